// Package server is the team server's HTTP front: the API of Goshawk's own
// client, and MCP for any other. It keeps nothing that another node would
// need. Every request is authenticated, authorised for its workspace and audited.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"goshawk/internal/loopback"
	"goshawk/internal/mcpserver"
	"goshawk/internal/team/jobs"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

const (
	headerTimeout = 10 * time.Second
	// transferTimeout lets the largest pack cross a slow line.
	transferTimeout = 10 * time.Minute
	connectionIdle  = 2 * time.Minute
	// drainTimeout is longer than any call may take.
	drainTimeout = 55 * time.Second
)

// Server answers requests.
type Server struct {
	*Backend
	// url is the address at which clients reach it.
	url      string
	host     *tools.Host
	mcp      http.Handler
	store    *store.Store
	queue    *jobs.Queue
	provider provider
	limits   limits
	events   chan store.Event
	// cores has room for as many calls as can run at once.
	cores chan struct{}
}

// New returns a server that runs tools through a host, and takes over that host's calls.
func New(backend *Backend, host *tools.Host, profile tools.Profile, url, version string) (*Server, error) {
	config := backend.config
	if (config.Issuer == "") != (config.ClientID == "") {
		return nil, errors.New("team_oidc_issuer and team_oidc_client_id must be set together")
	}
	// Whoever could change the provider's keys on their way here could sign in as anyone.
	if err := loopback.OrEncrypted(config.Issuer); err != nil && config.Issuer != "" {
		return nil, fmt.Errorf("team_oidc_issuer: %w", err)
	}
	queue, err := jobs.NewQueue(backend.node.Store)
	s := &Server{
		Backend: backend, url: strings.TrimSuffix(url, "/"), host: host, store: backend.node.Store, queue: queue,
		limits: limits{perSecond: config.Rate}, events: make(chan store.Event, maxWaitingEvents), cores: make(chan struct{}, runtime.GOMAXPROCS(0)),
	}
	s.provider = provider{issuer: config.Issuer, claim: config.Claim, audiences: []string{config.ClientID, s.url + "/mcp"}}
	host.Team = s
	s.mcp = mcpserver.New(host, profile.WithoutLocal(), version).Stateless()
	return s, err
}

// Serve answers on the listener until the context ends, and then finishes the requests under way.
func (s *Server) Serve(ctx context.Context, listener net.Listener, certificates *tls.Config) error {
	server := &http.Server{
		Handler: s.Handler(), TLSConfig: certificates, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerTimeout, ReadTimeout: transferTimeout, WriteTimeout: transferTimeout, IdleTimeout: connectionIdle,
	}
	var auditor sync.WaitGroup
	drained, stopAuditing := context.WithCancel(context.WithoutCancel(ctx))
	auditor.Go(func() { s.writeEvents(drained) })
	defer auditor.Wait()
	defer stopAuditing()

	group, ctx := errgroup.WithContext(ctx)
	if s.config.Jobs {
		group.Go(func() error { return s.Worker().Run(ctx) })
	}
	group.Go(func() error {
		if certificates != nil {
			return server.ServeTLS(listener, "", "")
		}
		return server.Serve(listener)
	})
	<-ctx.Done()
	patience, cancel := context.WithTimeout(drained, drainTimeout)
	defer cancel()
	if server.Shutdown(patience) != nil {
		_ = server.Close()
	}
	if err := group.Wait(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler routes every request.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)
	for _, r := range Routes() {
		mux.HandleFunc(r.Pattern, func(w http.ResponseWriter, request *http.Request) { s.handle(r, w, request) })
	}
	return http.NewCrossOriginProtection().Handler(mux)
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(r.Context(), patience)
	defer cancel()
	if err := errors.Join(s.store.DB.PingContext(ctx), s.node.Bucket.Check(ctx)); err != nil {
		s.log.Error("not ready", "error", err)
		http.Error(w, wire.ErrUnavailable.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// Certificates returns a TLS configuration that notices renewed files.
func Certificates(certificateFile, keyFile string) (*tls.Config, error) {
	current, err := tls.LoadX509KeyPair(certificateFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("team_tls_cert and team_tls_key: %w", err)
	}
	var mu sync.Mutex
	loaded := time.Now()
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(loaded) > time.Minute {
			// A pair that is half written does not load, and the one before serves on.
			if renewed, err := tls.LoadX509KeyPair(certificateFile, keyFile); err == nil {
				current = renewed
			}
			loaded = time.Now()
		}
		return new(current), nil
	}}, nil
}
