package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"goshawk/internal/team/store"
	"goshawk/internal/team/telemetry"
	"goshawk/internal/team/wire"
)

// Route is an endpoint, and who may use it.
type Route struct {
	Pattern string
	// Public routes need no token. They give no data of any workspace.
	Public bool
	// Role is needed in the workspace that the path names, if it names one.
	Role store.Role

	// action names the route in the audit log and in telemetry.
	action string
	// routine requests are audited only if they fail.
	routine  bool
	maxBytes int64
	serve    func(*Server, *request) (any, error)
}

const metadataPath = "/.well-known/oauth-protected-resource"

// Routes returns every endpoint but the health checks.
func Routes() []Route {
	const small, large, in = 16 << 10, 64 << 20, wire.API + "/workspaces/{workspace}"
	return []Route{
		{Pattern: "GET " + metadataPath, Public: true, action: "metadata", routine: true, serve: (*Server).metadata},
		{Pattern: "GET " + metadataPath + "/mcp", Public: true, action: "metadata", routine: true, serve: (*Server).metadata},
		{Pattern: "GET " + wire.API + "/sign-in", Public: true, action: "sign-in", routine: true, serve: (*Server).signIn},
		{Pattern: "POST " + wire.API + "/token", Public: true, action: "token", maxBytes: small, serve: (*Server).exchange},
		{Pattern: "POST " + wire.API + "/sign-out", Public: true, action: "sign-out", maxBytes: small, serve: (*Server).signOut},
		{Pattern: "GET " + wire.API + "/me", action: "me", serve: (*Server).me},
		{Pattern: "POST " + wire.API + "/workspaces", action: "register", maxBytes: small, serve: (*Server).register},
		{Pattern: "GET " + in, Role: store.Reader, action: "workspace", serve: (*Server).describe},
		{Pattern: "POST " + in + "/packs", Role: store.Writer, action: "upload", maxBytes: wire.MaxPackBytes, serve: (*Server).upload},
		{Pattern: "POST " + in + "/deltas", Role: store.Writer, action: "upload", maxBytes: wire.MaxDeltaBytes, serve: (*Server).applyDeltas},
		{Pattern: "GET " + in + "/notes", Role: store.Reader, action: "export_notes", serve: (*Server).exportNotes},
		{Pattern: "POST " + in + "/notes", Role: store.Writer, action: "import_notes", maxBytes: large, serve: (*Server).importNotes},
		{Pattern: "POST " + in + "/traces", Role: store.Writer, action: "ingest_file", maxBytes: large, serve: (*Server).addTrace},
		{Pattern: "POST " + in + "/traces/forget", Role: store.Writer, action: "forget_traces", maxBytes: small, serve: (*Server).forgetTraces},
		{Pattern: "PUT " + in + "/checkouts/{checkout}", Role: store.Writer, action: "push", maxBytes: large, serve: (*Server).push},
		{Pattern: "POST " + in + "/tools/{tool}", Role: store.Reader, action: "call", maxBytes: large, serve: (*Server).call},
		{Pattern: "POST " + wire.API + "/tools/{tool}", action: "call", maxBytes: large, serve: (*Server).call},
		{Pattern: "POST " + wire.API + "/otel/{signal}", action: "telemetry", routine: true, maxBytes: 4 << 20, serve: (*Server).forwardTelemetry},
		{Pattern: "POST /mcp", action: "mcp", routine: true, maxBytes: 4 << 20, serve: (*Server).serveMCP},
	}
}

// request is one that is being answered. Handlers add to its event as they learn more.
type request struct {
	*http.Request
	writer    http.ResponseWriter
	caller    store.Caller
	workspace store.Workspace
	event     store.Event
}

type requestKey struct{}

// written is the result of a handler that has answered by itself.
type written struct{}

func (s *Server) handle(route Route, w http.ResponseWriter, given *http.Request) {
	ctx, span := s.telemetry.Start(telemetry.Extract(given.Context(), given.Header), telemetry.Server)
	address, _, _ := net.SplitHostPort(given.RemoteAddr)
	r := &request{writer: w, event: store.Event{Time: time.Now(), Action: route.action, Status: http.StatusOK, Address: address, Trace: span.Trace}}
	r.Request = given.WithContext(context.WithValue(ctx, requestKey{}, r))
	r.Body = http.MaxBytesReader(w, r.Body, route.maxBytes)
	w.Header().Set("X-Trace-Id", span.Trace)
	w.Header().Set("Cache-Control", "no-store")
	if s.telemetry != nil {
		w.Header().Set(wire.TelemetryHeader, "on")
	}

	var result any
	err := s.admit(route, r)
	if err == nil {
		result, err = route.serve(s, r)
	}
	// Only strangers' failures count against an address, as everyone behind a proxy shares it.
	if err != nil && r.event.Person == "" {
		err = cmp.Or(s.limits.spend("address "+address), err)
	}
	if err != nil {
		refusal := s.refusal(err, r.event)
		result, r.event.Status = refusal, refusal.Status
	}
	if route.action != "telemetry" {
		span.End(r.outcome())
	}
	if !route.routine || err != nil {
		s.audit(r.event)
	}
	s.respond(w, r.event.Status, result)
}

// outcome names only a workspace that was found. The event's may be the caller's own text.
func (r *request) outcome() telemetry.Outcome {
	e := r.event
	return telemetry.Outcome{Operation: e.Action, Workspace: r.workspace.ID, Status: e.Status, Failed: e.Status >= http.StatusBadRequest}
}

func (s *Server) respond(w http.ResponseWriter, status int, result any) {
	if _, done := result.(written); done {
		return
	}
	w.Header().Set("Content-Type", "application/json")
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata="%s%s/mcp"`, s.url, metadataPath))
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(result) // a caller that has gone needs no more
}

// refusal turns an error into what the caller is told. Any that was not written for callers is only logged.
func (s *Server) refusal(err error, event store.Event) *wire.Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &wire.Error{Status: http.StatusRequestEntityTooLarge, Message: fmt.Sprintf("this request may be at most %d bytes", tooLarge.Limit)}
	}
	refusal, ok := errors.AsType[*wire.Error](err)
	if !ok {
		s.log.Error("request failed", "action", event.Action, "workspace", event.Workspace, "trace_id", event.Trace, "error", s.store.Explain(err))
		refusal, _ = errors.AsType[*wire.Error](wire.ErrUnavailable)
	}
	return refusal
}

func (r *request) decode(into any) error {
	body, err := io.ReadAll(r.Body)
	if err == nil {
		err = wire.Decode(body, into)
	}
	return badRequest("the request is malformed", err)
}

// badRequest blames an error, if there is one, on the caller.
func badRequest(what string, err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err == nil || tooLarge {
		return err
	}
	return wire.Errorf(http.StatusBadRequest, "%s: %v", what, err)
}

func (s *Server) serveMCP(r *request) (any, error) {
	s.mcp.ServeHTTP(r.writer, r.Request)
	return written{}, nil
}
