// Package web serves the page of "goshawk ui" to a browser on this machine.
//
// The page asks the tool registry, as an agent would, and asks this package only
// for what is drawn: a listing, a map, a galaxy. Every answer is JSON and needs
// the token. The scripts in static put answers into the page as text, never as
// markup, and the content security policy leaves them no other way.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"net"
	"net/http"
	"path"
	"sync/atomic"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/tools"
	"goshawk/internal/web/listing"
)

//go:embed static
var files embed.FS

const (
	headerTimeout   = 10 * time.Second
	connectionIdle  = 2 * time.Minute
	maxRequestBytes = 4 << 20
)

// Server is the page for one launch. Its secrets last as long as it does.
type Server struct {
	host *tools.Host
	root string
	// token opens everything. pass, a cookie, opens only the empty page, because
	// browsers send cookies to every port of a host. ticket stands for the token, once.
	token, pass, ticket string
	ticketUsed          atomic.Bool

	lister listing.Lister
}

// New returns a server whose first project is at root.
func New(host *tools.Host, root string) *Server {
	return &Server{host: host, root: root, token: rand.Text(), pass: rand.Text(), ticket: rand.Text()}
}

// Close ends what the server started.
func (s *Server) Close() { s.lister.Close() }

// Link returns the launch link.
func (s *Server) Link(address net.Addr) string { return linkTo(address, s.token) }

// OneTimeLink returns a link that is fit for a command line, which other users can see.
func (s *Server) OneTimeLink(address net.Addr) string { return linkTo(address, s.ticket) }

func linkTo(address net.Addr, secret string) string {
	return "http://" + address.String() + "/?token=" + secret
}

// Serve answers requests on the listener until the context ends. It starts on the index at once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// If this fails, so will the page's first request, which says why.
	go func() { _ = s.host.View(ctx, s.root, nil, func(*index.Snapshot) error { return nil }) }()
	server := &http.Server{Handler: s.Handler(), ReadHeaderTimeout: headerTimeout, IdleTimeout: connectionIdle}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler serves the page, its scripts and its questions.
func (s *Server) Handler() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("POST /api/tools/{name}", s.runTool)
	api.HandleFunc("POST /api/progress", s.reportProgress)
	api.Handle("POST /api/listing", answering(s.listing))
	api.Handle("POST /api/map", answering(s.treemap))
	api.Handle("POST /api/galaxy", answering(s.galaxy))

	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", s.servePage)
	routes.HandleFunc("GET /static/", serveStatic)
	routes.Handle("/api/", s.requireToken(http.MaxBytesHandler(api, maxRequestBytes)))
	return guard(routes)
}

// serveStatic names each type itself, as a system's table of types may call a script plain text.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	kind := map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}[path.Ext(r.URL.Path)]
	content, err := files.ReadFile(r.URL.Path[1:])
	if err != nil || kind == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", kind+"; charset=utf-8")
	_, _ = w.Write(content) // only a browser that has left can fail this
}
