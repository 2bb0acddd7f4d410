package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"goshawk/internal/loopback"
	"goshawk/internal/team/wire"
	"goshawk/internal/tools"
)

// credentials are what is kept of signing in to one server.
type credentials struct {
	Access  string `json:"access_token,omitempty"`
	Refresh string `json:"refresh_token,omitempty"`
	// Renew is a little before Access expires.
	Renew time.Time `json:"renew,omitzero"`
	// Provider renews the tokens. If it is nil, the team server does.
	Provider *provider `json:"provider,omitempty"`
	// Pending is a device flow that the user has yet to confirm.
	Pending *deviceFlow `json:"pending,omitempty"`
}

type provider struct {
	ClientID string `json:"client_id"`
	TokenURL string `json:"token_url"`
}

type deviceFlow struct {
	Provider provider                   `json:"provider"`
	Device   *oauth2.DeviceAuthResponse `json:"device"`
	// Expires is kept apart, as Device's own is stored as a time from now.
	Expires time.Time `json:"expires"`
}

func (p provider) config() *oauth2.Config {
	return &oauth2.Config{ClientID: p.ClientID, Endpoint: oauth2.Endpoint{TokenURL: p.TokenURL, AuthStyle: oauth2.AuthStyleInParams}}
}

func (k *credentials) usable(refused string) bool {
	return k.Access != "" && k.Access != refused && time.Now().Before(k.Renew)
}

func renewAfter(lifetime time.Duration) time.Time { return time.Now().Add(lifetime * 9 / 10) }

// update changes the stored credentials, in turn with every other process: a refresh token must not be spent twice.
func (c *Client) update(ctx context.Context, change func(*credentials) error) (credentials, error) {
	var stored credentials
	file := filepath.Join(c.dir, "credentials.json")
	unlock, err := lock(ctx, file)
	if err != nil {
		return stored, err
	}
	defer unlock()
	if err := load(file, &stored); err != nil {
		return stored, err
	}
	before := stored
	if err = change(&stored); err == nil && stored != before {
		err = save(file, stored)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.signedIn = stored
	return stored, err
}

// accessToken returns a token other than one that was refused, renewing it if need be.
func (c *Client) accessToken(ctx context.Context, refused string) (string, error) {
	if c.token != "" && !strings.HasPrefix(c.token, string(wire.Enrolment)) {
		return c.token, nil
	}
	c.mu.Lock()
	known := c.signedIn
	c.mu.Unlock()
	if known.usable(refused) {
		return known.Access, nil
	}
	stored, err := c.update(ctx, func(k *credentials) (err error) {
		switch {
		case k.usable(refused):
			return nil
		case k.Refresh == "":
			err = wire.ErrBadToken
		case k.Provider != nil:
			err = k.renewAtProvider(ctx)
		default:
			err = c.redeem(ctx, k, k.Refresh)
		}
		if statusOf(err) == http.StatusUnauthorized && c.token != "" {
			err = c.redeem(ctx, k, c.token)
		}
		return err
	})
	if statusOf(err) == http.StatusUnauthorized {
		err = wire.Errorf(http.StatusUnauthorized, "you are not signed in to %s; call login, or run: goshawk login --remote %[1]s", c.url)
	}
	return stored.Access, err
}

// renewAtProvider outlasts its call: a provider that rotates refresh tokens ends the sign-in if its answer is dropped.
func (k *credentials) renewAtProvider(ctx context.Context) error {
	const patience = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	return k.adopt(k.Provider.config().TokenSource(ctx, &oauth2.Token{RefreshToken: k.Refresh}).Token())
}

// redeem trades an enrolment token or a refresh token with the team server.
func (c *Client) redeem(ctx context.Context, k *credentials, token string) error {
	var tokens wire.Tokens
	err := c.do(ctx, exchange{operation: "token", method: http.MethodPost, path: "/token", public: true, repeatable: true,
		body: wire.Grant{Token: token}, answer: &tokens})
	if err == nil {
		*k = credentials{Access: tokens.Access, Refresh: tokens.Refresh, Renew: renewAfter(time.Duration(tokens.ExpiresIn) * time.Second)}
	}
	return err
}

// adopt takes the provider's answer. The server is shown the ID token, as only that is sure to be signed and meant for it.
func (k *credentials) adopt(token *oauth2.Token, err error) error {
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.Response.StatusCode < http.StatusInternalServerError {
		return wire.Errorf(http.StatusUnauthorized, "the identity provider refused: %v", err)
	} else if err != nil {
		return err
	}
	identity, _ := token.Extra("id_token").(string)
	if identity == "" {
		return wire.Errorf(http.StatusUnauthorized, "the identity provider gave no ID token")
	}
	// If the ID token expires sooner than this, the server's refusal renews it.
	k.Access, k.Refresh, k.Renew = identity, token.RefreshToken, renewAfter(max(time.Until(token.Expiry), time.Hour))
	return nil
}

// Login implements [tools.Remote].
func (c *Client) Login(ctx context.Context, enrolment string) (tools.SignIn, error) {
	if enrolment != "" {
		if _, err := c.update(ctx, func(k *credentials) error { return c.redeem(ctx, k, enrolment) }); err != nil {
			return tools.SignIn{}, err
		}
		return c.identity(ctx)
	}
	var how wire.SignIn
	if err := c.do(ctx, exchange{operation: "sign-in", method: http.MethodGet, path: "/sign-in", public: true, repeatable: true, answer: &how}); err != nil {
		return tools.SignIn{}, err
	}
	if how.Issuer == "" {
		state, err := c.identity(ctx)
		if statusOf(err) == http.StatusUnauthorized {
			err = fmt.Errorf("%s has no identity provider; get an enrolment token from its operator and run: goshawk login --remote %[1]s TOKEN", c.url)
		}
		return state, err
	}
	flow, err := startDeviceFlow(ctx, how)
	if err != nil {
		return tools.SignIn{}, fmt.Errorf("signing in at %s: %w", how.Issuer, err)
	}
	_, err = c.update(ctx, func(k *credentials) error { k.Pending = flow; return nil })
	return flow.pending(), err
}

func startDeviceFlow(ctx context.Context, how wire.SignIn) (*deviceFlow, error) {
	if err := loopback.OrEncrypted(how.Issuer); err != nil {
		return nil, err
	}
	found, err := oidc.NewProvider(ctx, how.Issuer)
	if err != nil {
		return nil, err
	}
	config := oauth2.Config{ClientID: how.ClientID, Endpoint: found.Endpoint(), Scopes: []string{oidc.ScopeOpenID, "email", "profile", oidc.ScopeOfflineAccess}}
	if err := cmp.Or(loopback.OrEncrypted(config.Endpoint.DeviceAuthURL), loopback.OrEncrypted(config.Endpoint.TokenURL)); err != nil {
		return nil, fmt.Errorf("its endpoints for the device flow: %w", err)
	}
	device, err := config.DeviceAuth(ctx)
	if err != nil {
		return nil, err
	}
	return &deviceFlow{provider{how.ClientID, config.Endpoint.TokenURL}, device, device.Expiry}, nil
}

func (f *deviceFlow) pending() tools.SignIn {
	return tools.SignIn{State: tools.Pending, LoginURL: cmp.Or(f.Device.VerificationURIComplete, f.Device.VerificationURI), UserCode: f.Device.UserCode}
}

// Confirm implements [tools.Remote].
func (c *Client) Confirm(ctx context.Context, patience time.Duration) (tools.SignIn, error) {
	stored, err := c.update(ctx, func(*credentials) error { return nil })
	flow := stored.Pending
	if err != nil {
		return tools.SignIn{}, err
	} else if flow == nil {
		return c.identity(ctx)
	}
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	flow.Device.Expiry = flow.Expires
	token, err := flow.Provider.config().DeviceAccessToken(waiting, flow.Device)
	if err != nil && waiting.Err() != nil {
		return flow.pending(), nil
	}
	granted := credentials{Provider: &flow.Provider}
	if err := granted.adopt(token, err); err != nil {
		return tools.SignIn{}, fmt.Errorf("signing in failed, or the code has expired (%w); call login again", err)
	}
	if _, err := c.update(ctx, func(k *credentials) error { *k = granted; return nil }); err != nil {
		return tools.SignIn{}, err
	}
	return c.identity(ctx)
}

// Logout forgets the stored tokens, and has the server revoke those that are its own.
// They are forgotten even if it cannot be reached, which the error then says.
func (c *Client) Logout(ctx context.Context) error {
	var old credentials
	if _, err := c.update(ctx, func(k *credentials) error { old, *k = *k, credentials{}; return nil }); err != nil {
		return err
	}
	if old.Refresh == "" || old.Provider != nil {
		return nil
	}
	err := c.do(ctx, exchange{operation: "sign-out", method: http.MethodPost, path: "/sign-out", public: true, body: wire.Grant{Token: old.Refresh}})
	if err != nil && statusOf(err) != http.StatusUnauthorized {
		return fmt.Errorf("the tokens are gone from this machine, but the server has not revoked them (%w); its operator can, with `goshawk team revoke`", err)
	}
	return nil
}

func (c *Client) identity(ctx context.Context) (tools.SignIn, error) {
	var me wire.Identity
	err := c.do(ctx, exchange{operation: "me", method: http.MethodGet, path: "/me", repeatable: true, answer: &me})
	return tools.SignIn{State: tools.SignedIn, Person: me.Person}, err
}
