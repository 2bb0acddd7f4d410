package tools

import (
	"context"
	"errors"
	"time"
)

// The states of signing in.
const (
	SignedIn  = "signed_in"
	SignedOut = "signed_out"
	Pending   = "pending"
)

// SignIn is how far signing in has come.
type SignIn struct {
	State    string `json:"state"`
	Person   string `json:"person,omitempty"`
	LoginURL string `json:"loginUrl,omitempty"`
	UserCode string `json:"userCode,omitempty"`
}

type signInResult struct {
	SignIn
	Envelope
}

// ErrNoRemote reports that there is no team server to sign in to.
var ErrNoRemote = errors.New("no team server is named, and local use needs no sign-in; pass --remote URL or set the remote setting")

func loginTool() *Tool {
	return define(Tool{
		Name:    "login",
		Summary: "Sign in to the team server. Show the user the link and code.",
		Effect:  Additive,
		Local:   true,
	}, func(ctx context.Context, c *Call, _ *struct{}) (*signInResult, error) {
		remote, ok := c.host.Team.(Remote)
		if !ok {
			return nil, ErrNoRemote
		}
		state, err := remote.Login(ctx, "")
		return &signInResult{SignIn: state}, err
	})
}

func confirmLoginTool() *Tool {
	return define(Tool{
		Name:    "confirm_login",
		Summary: "Finish signing in once the user approves.",
		Details: "It answers pending if the user has not done so within the call's time; call it again.",
		Effect:  Additive,
		Local:   true,
	}, confirmLogin)
}

type confirmArguments struct {
	Confirmed bool `arg:"userConfirmed,required" help:"whether the user says that they have approved the code"`
	Timeout   int  `arg:"timeout" default:"300" min:"1" max:"3600" help:"most seconds to wait"`
}

func confirmLogin(ctx context.Context, c *Call, a *confirmArguments) (*signInResult, error) {
	remote, ok := c.host.Team.(Remote)
	if !ok {
		return nil, ErrNoRemote
	}
	patience := time.Duration(a.Timeout) * time.Second
	if !a.Confirmed {
		patience = 0
	} else if c.host.patience > 0 {
		patience = min(patience, c.host.patience)
	}
	state, err := remote.Confirm(ctx, patience)
	return &signInResult{SignIn: state}, err
}

func (r *signInResult) Render(t *Text) {
	if r.State == SignedIn {
		t.Linef("signed in as %s", Name(r.Person))
		return
	}
	t.Linef("pending: the user must open %s and approve the code %s; then call confirm_login", Place(r.LoginURL), Name(r.UserCode))
}
