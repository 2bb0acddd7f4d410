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
	"net"
	"net/http"
	"path"
	"sync/atomic"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/loopback"
	"goshawk/internal/tools"
	"goshawk/internal/web/listing"
)

//go:embed static
var files embed.FS

const (
	maxRequestBytes = 4 << 20
	ticketLifetime  = time.Minute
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

// New returns a server whose first project is at root. It takes away the host's
// model server: the page asks at each keystroke, and a link must not spend a key.
func New(host *tools.Host, root string) *Server {
	host.Settings.Models.APIBase = ""
	return &Server{host: host, root: root, token: rand.Text(), pass: rand.Text(), ticket: rand.Text()}
}

// Close ends what the server started.
func (s *Server) Close() { s.lister.Close() }

// Link returns the launch link.
func (s *Server) Link(address net.Addr) string { return linkTo(address, s.token) }

// OneTimeLink returns a link for a command line, which other users can see. It
// ends with its first use, after a minute, or when it is withdrawn.
func (s *Server) OneTimeLink(address net.Addr) (link string, withdraw func()) {
	withdraw = func() { s.ticketUsed.Store(true) }
	time.AfterFunc(ticketLifetime, withdraw)
	return linkTo(address, s.ticket), withdraw
}

func linkTo(address net.Addr, secret string) string {
	return "http://" + address.String() + "/?token=" + secret
}

// Serve answers requests on the listener until the context ends. It starts on the index at once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	// If this fails, so will the page's first request, which says why.
	go func() { _ = s.host.View(ctx, s.root, nil, func(*index.Snapshot) error { return nil }) }()
	return loopback.Serve(ctx, listener, s.Handler())
}

// Handler serves the page, its scripts and its questions.
func (s *Server) Handler() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("POST /api/tools/{name}", s.runTool)
	api.HandleFunc("POST /api/progress", s.reportProgress)
	api.Handle("POST /api/listing", s.drawing(s.drawListing))
	api.Handle("POST /api/map", s.drawing(drawMap))
	api.Handle("POST /api/galaxy", s.drawing(drawGalaxy))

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
