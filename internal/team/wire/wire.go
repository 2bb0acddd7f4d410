// Package wire is what a team server and its clients say to each other, and
// the limits on it. Trees and manifests are also stored, so their JSON form
// may gain fields but never changes.
package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"goshawk/internal/source"
	"goshawk/internal/tools"
)

// API is the start of every path but those of MCP, health and metadata.
const API = "/api/v1"

// IsPattern reports whether a project stands for all workspaces whose names match it, as "*" and "billing-*" do.
func IsPattern(project string) bool { return strings.Contains(project, "*") }

// A workspace's ID is this prefix and so many random characters.
const (
	WorkspacePrefix   = "ws_"
	WorkspaceIDLength = 16
)

// IsWorkspaceID tells an ID from a name.
func IsWorkspaceID(text string) bool {
	return strings.HasPrefix(text, WorkspacePrefix) && len(text) == len(WorkspacePrefix)+WorkspaceIDLength
}

// ListTool is the one tool that is about no workspace.
const ListTool = "list_projects"

// TelemetryHeader is in the answers of a server that forwards telemetry.
const TelemetryHeader = "Goshawk-Telemetry"

// SignIn says how to sign in. Without an issuer, it takes an enrolment token.
type SignIn struct {
	Issuer   string `json:"issuer,omitempty"`
	ClientID string `json:"client_id,omitempty"`
}

// TokenKind is the use of one of the server's own tokens, and the start of its text.
type TokenKind string

// The kinds of token.
const (
	Enrolment TokenKind = "gke_"
	Access    TokenKind = "gka_"
	Refresh   TokenKind = "gkr_"
)

// ErrBadToken is the one refusal of a token, whatever is wrong with it.
var ErrBadToken error = &Error{http.StatusUnauthorized, "the token is missing, unknown, expired or revoked; sign in again"}

// Grant asks for tokens in return for an enrolment token or a refresh token. It also names the session to sign out of.
type Grant struct {
	Token string `json:"token"`
}

// Tokens answers a Grant.
type Tokens struct {
	Access    string `json:"access_token"`
	Refresh   string `json:"refresh_token"`
	ExpiresIn int64  `json:"expires_in"`
}

// Identity is who the server takes the caller for.
type Identity struct {
	Person string `json:"person"`
}

// Workspace is one repository on the server. Registering one gives RepoID and Name.
type Workspace struct {
	ID     string `json:"id"`
	RepoID string `json:"repo_id"`
	Name   string `json:"name"`
	// Role is the caller's.
	Role string `json:"role"`
	// New is set if registering made it.
	New bool `json:"new,omitzero"`
}

// Push sets the tree of one of the caller's checkouts.
type Push struct {
	Tree Tree `json:"tree"`
	// BaseTime is when the base was committed, in seconds since 1970. The latest base is the one that is shared.
	BaseTime int64 `json:"base_time"`
	// BaseIsHead is set if the tree's history holds no commit that is not in the base.
	BaseIsHead bool `json:"base_is_head"`
}

// Pushed answers a Push. If contents are missing nothing was set: upload them and push again.
type Pushed struct {
	Missing []string `json:"missing"`
}

// Checkout names a tree that the caller has pushed.
type Checkout struct {
	ID   string `json:"id"`
	Tree string `json:"tree"`
}

// Call runs a tool. Its answer is a [tools.Rendered].
type Call struct {
	Arguments map[string]json.RawMessage `json:"arguments"`
	Form      tools.Form                 `json:"form"`
	// Checkouts, by workspace, are the trees to answer from. If the server has another, it answers 409.
	Checkouts map[string]Checkout `json:"checkouts,omitempty"`
	// Among is a pattern for the names of the workspaces to search, in a call that is about no single one.
	Among   string            `json:"among,omitempty"`
	Changes *source.ChangeSet `json:"changes,omitempty"`
	Notes   []string          `json:"notes,omitempty"`
}

// Added counts what an import of notes, or a trace, has added. ID is that of the one trace.
type Added struct {
	Records int    `json:"records"`
	Traces  int    `json:"traces"`
	ID      string `json:"id,omitempty"`
}

// Error is the body of every answer that is not a success.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

// Errorf formats an [Error].
func Errorf(status int, format string, a ...any) error {
	return &Error{status, fmt.Sprintf(format, a...)}
}

// ErrUnavailable stands for any fault of the server's own, whose cause is in its log.
var ErrUnavailable error = &Error{http.StatusServiceUnavailable, "the server cannot reach its database or its storage; try again shortly"}

// maxValues is twice what the largest manifest has.
const maxValues = 8 * MaxFiles

// Decode reads JSON from a client. A value of two bytes may take a hundred in memory, so their number is bounded first.
func Decode(content []byte, into any) error {
	if bytes.Count(content, []byte(",")) > maxValues {
		return fmt.Errorf("it has more than %d values", maxValues)
	}
	return json.Unmarshal(content, into)
}

// IsFolderName reports whether text is fit to name a workspace or a tree, either of which becomes one part of a path.
func IsFolderName(text string) bool {
	return IsName(text) && isRelative(text) && !strings.ContainsAny(text, `/\`)
}

// IsName reports whether text is fit to name a person, a repository or a checkout.
func IsName(text string) bool {
	return text != "" && len(text) <= 1024 && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
