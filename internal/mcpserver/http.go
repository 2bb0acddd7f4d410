package mcpserver

import (
	"bytes"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"goshawk/internal/loopback"
)

const sessionIdleTimeout = 24 * time.Hour

// Handler serves /mcp to holders of the bearer token, and /healthz to anyone on this machine.
func (s *Server) Handler(token string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.Handle("/mcp", requireToken(token, http.MaxBytesHandler(s.everyRevision(), maxRequestBytes)))
	return loopback.Only(routes)
}

// Stateless serves MCP with no sessions, so that any of several servers may take any request.
// The caller authenticates requests. A tool's context holds the values of its request's.
func (s *Server) Stateless() http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.mcp }, &mcp.StreamableHTTPOptions{
		// A proxy on the same machine passes on its public name as the Host.
		Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true,
	})
}

func requireToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if token == "" || !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", `Bearer realm="goshawk"`)
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// everyRevision gives a session to clients that begin with initialize, because they cancel a
// call from another request. The newest revision has no sessions, and cancels by hanging up.
func (s *Server) everyRevision() http.Handler {
	server := func(*http.Request) *mcp.Server { return s.mcp }
	stateful := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{SessionTimeout: sessionIdleTimeout})
	stateless := mcp.NewStreamableHTTPHandler(server, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, fmt.Sprintf("a request may be at most %d bytes", maxRequestBytes), http.StatusRequestEntityTooLarge)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		var message struct{ Method string }
		opensSession := json.Unmarshal(body, &message) == nil && message.Method == "initialize"
		if r.Header.Get("Mcp-Protocol-Version") < firstStatelessRevision && (opensSession || r.Header.Get("Mcp-Session-Id") != "") {
			stateful.ServeHTTP(w, r)
		} else {
			stateless.ServeHTTP(w, r)
		}
	})
}
