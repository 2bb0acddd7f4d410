package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/time/rate"

	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
)

// admit finds who is calling, and whether they may.
func (s *Server) admit(route Route, r *request) (err error) {
	if route.Public {
		return nil
	}
	if r.caller, err = s.authenticate(r); err != nil {
		return err
	}
	if err := s.charge(r, r.caller); err != nil || route.Role == 0 {
		return err
	}
	return s.enter(r, r.PathValue("workspace"), route.Role)
}

// charge counts a request against a person's rate.
func (s *Server) charge(r *request, caller store.Caller) error {
	r.event.Person = caller.Person
	return s.limits.spend("person " + caller.Person)
}

func (s *Server) authenticate(r *request) (store.Caller, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case !strings.EqualFold(scheme, "Bearer"):
		return store.Caller{}, wire.ErrBadToken
	case strings.HasPrefix(token, string(wire.Access)):
		return s.store.Authenticate(r.Context(), token)
	}
	person, err := s.provider.verify(r.Context(), token)
	if err != nil {
		return store.Caller{}, err
	}
	disabled, err := s.store.Disabled(r.Context(), person)
	if disabled {
		err = wire.ErrBadToken
	}
	return store.Caller{Person: person}, err
}

// enter chooses the request's workspace. One that the caller may not read is answered like one that does not exist.
func (s *Server) enter(r *request, name string, role store.Role) (err error) {
	if wire.IsWorkspaceID(name) && wire.IsName(name) {
		r.event.Workspace = name
	}
	var found []store.Workspace
	if name == "" {
		found, err = s.store.Workspaces(r.Context(), r.caller)
	} else if wire.IsName(name) {
		found, err = s.store.Find(r.Context(), r.caller, name)
	}
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return wire.Errorf(http.StatusNotFound, "you may read no workspace %.200q; list_projects shows yours, and the operator adds members", name)
	case len(found) > 1:
		var choices strings.Builder
		for _, w := range found[:min(len(found), 20)] {
			fmt.Fprintf(&choices, "\n  %s (%s)", w.ID, w.Name)
		}
		return wire.Errorf(http.StatusBadRequest, "%d workspaces could be meant; pass one as project, or * to locate in all:%s", len(found), &choices)
	}
	r.workspace, r.event.Workspace = found[0], found[0].ID
	return r.need(role)
}

func (r *request) need(role store.Role) error {
	if r.workspace.Role < role {
		return wire.Errorf(http.StatusForbidden, "this needs the %v role in the workspace, and you are a %v", role, r.workspace.Role)
	}
	return nil
}

func (s *Server) exchange(r *request) (any, error) {
	var grant wire.Grant
	if err := r.decode(&grant); err != nil {
		return nil, err
	}
	lifetime := time.Duration(s.config.TokenSeconds) * time.Second
	return s.store.Exchange(r.Context(), grant.Token, lifetime, func(caller store.Caller) error { return s.charge(r, caller) })
}

// signOut ends the session of the token that it is shown.
func (s *Server) signOut(r *request) (any, error) {
	var grant wire.Grant
	if err := r.decode(&grant); err != nil {
		return nil, err
	}
	caller, err := s.store.SignOut(r.Context(), grant.Token)
	r.event.Person = caller.Person
	return struct{}{}, err
}

func (s *Server) me(r *request) (any, error) { return wire.Identity{Person: r.caller.Person}, nil }

func (s *Server) signIn(*request) (any, error) {
	return wire.SignIn{Issuer: s.config.Issuer, ClientID: s.config.ClientID}, nil
}

// metadata is that of RFC 9728, from which an MCP client learns where to sign in.
func (s *Server) metadata(*request) (any, error) {
	described := map[string]any{"resource": s.url + "/mcp", "resource_name": "Goshawk", "bearer_methods_supported": []string{"header"}}
	if s.config.Issuer != "" {
		described["authorization_servers"] = []string{s.config.Issuer}
	}
	return described, nil
}

// provider checks the signed tokens of the organisation's OIDC provider.
type provider struct {
	issuer, claim string
	// A token must be meant for one of the audiences.
	audiences []string

	mu       sync.Mutex
	verifier *oidc.IDTokenVerifier
}

// discover waits for the first token, so that the server starts while the provider is down.
func (p *provider) discover(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.verifier == nil {
		found, err := oidc.NewProvider(oidc.ClientContext(ctx, &http.Client{Timeout: headerTimeout}), p.issuer)
		if err != nil {
			return nil, err
		}
		p.verifier = found.Verifier(&oidc.Config{SkipClientIDCheck: true})
	}
	return p.verifier, nil
}

func (p *provider) verify(ctx context.Context, token string) (person string, err error) {
	if p.issuer == "" || strings.Count(token, ".") != 2 {
		return "", wire.ErrBadToken
	}
	verifier, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	var claims map[string]any
	verified, err := verifier.Verify(ctx, token)
	if err != nil || verified.Claims(&claims) != nil ||
		!slices.ContainsFunc(verified.Audience, func(audience string) bool { return slices.Contains(p.audiences, audience) }) {
		return "", wire.ErrBadToken
	}
	person, _ = claims[p.claim].(string)
	if !wire.IsName(person) || person == store.All || p.claim == "email" && fmt.Sprint(claims["email_verified"]) != "true" {
		return "", wire.Errorf(http.StatusUnauthorized, "the provider's token has no verified %s claim to name you by", p.claim)
	}
	return person, nil
}

// limits holds each person, and the refused requests of each address, to a rate on this node.
type limits struct {
	perSecond int

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	cleared time.Time
}

func (l *limits) spend(key string) error {
	const burstSeconds = 4
	l.mu.Lock()
	defer l.mu.Unlock()
	if now := time.Now(); now.Sub(l.cleared) > 10*time.Minute {
		l.buckets, l.cleared = map[string]*rate.Limiter{}, now
	}
	if l.buckets[key] == nil {
		l.buckets[key] = rate.NewLimiter(rate.Limit(l.perSecond), burstSeconds*l.perSecond)
	}
	if !l.buckets[key].Allow() {
		return wire.Errorf(http.StatusTooManyRequests, "too many requests: the server's team_rate is %d a second", l.perSecond)
	}
	return nil
}
