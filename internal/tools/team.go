package tools

import (
	"context"
	"encoding/json"
	"slices"

	"goshawk/internal/notes"
	"goshawk/internal/project"
	"goshawk/internal/source"
)

// Team answers in a host's place. A client's passes each call to a team
// server, and the server's finds the workspace and runs it with [Hosted].
type Team interface {
	Forward(ctx context.Context, call Forwarded) (*Rendered, error)
}

// Forwarded is a call whose arguments have been checked.
type Forwarded struct {
	Tool *Tool
	// Arguments go by their parameters' own names. Project is taken out of them.
	Arguments map[string]json.RawMessage
	Project   string
	// Root finds a project, or the one at hand, among this machine's folders.
	Root func(project string) (string, error)
	Form Form
	// Changes is what the tool will compare the files with, or nil.
	Changes *source.Base
}

// Hosted is the project that a team server has opened for one call.
type Hosted struct {
	// Workspace names it in the answer.
	Workspace string
	Lease     *project.Lease
	// Others are asked together with it. Their prefixes are of the form "../name/".
	Others []project.Member
	// Prefix is its own, if no workspace is the caller's more than the others.
	Prefix string
	// Projects are what list_projects shows. That tool alone gets no Lease.
	Projects []KnownProject
	// Person is who asks.
	Person string
	// Store holds the workspace's notes, which Person writes.
	Store *notes.Store
	// Committed is set if the call sees only code that all the workspace's members may: no one's edits, and no other workspace.
	Committed bool
	// Changes, if set, was worked out by the client, which has the whole history.
	Changes *source.ChangeSet
	Notes   []string
}

// bareResult carries the notes of an answer that is already rendered.
type bareResult struct{ Envelope }

func (*bareResult) Render(*Text) {}

// forwarded describes the call, but for its arguments.
func (c *Call) forwarded(tool *Tool) Forwarded {
	return Forwarded{Tool: tool, Project: c.arguments.common.Project, Form: c.request.Form, Root: func(name string) (string, error) {
		root, err := c.host.Scope.Resolve(name, c.request.ClientRoots)
		return root.Dir, err
	}}
}

func (c *Call) forward(ctx context.Context) (*Answer, error) {
	tool, err := Find(c.request.Tool.Name) // a profile may have renamed it
	if err != nil {
		return nil, err
	}
	call := c.forwarded(tool)
	if call.Arguments, err = tool.byParam(c.request.Arguments); err != nil {
		return nil, err
	}
	delete(call.Arguments, "project")
	call.Form.JSON = call.Form.JSON || c.arguments.common.Format == "json"
	if a, ok := c.arguments.own.(*detectChangesArguments); ok {
		call.Changes = new(a.base())
	}
	rendered, err := c.host.Team.Forward(ctx, call)
	if err != nil {
		return nil, err
	}
	return &Answer{WantsJSON: call.Form.JSON, rendered: rendered, result: &bareResult{Envelope{Notes: rendered.Notes}}}, nil
}

// enter gives a call what a team server has opened for it, and a host in whose scope no folder of this machine is.
func (c *Call) enter(hosted *Hosted) {
	confined := *c.host
	confined.Team, confined.Scope = nil, &project.Scope{Access: project.GivenFolders, Indexed: func() []string { return nil }}
	c.host, c.lease, c.notes = &confined, hosted.Lease, slices.Clone(hosted.Notes)
	if hosted.Lease != nil {
		home := project.Member{Lease: hosted.Lease, Name: hosted.Workspace, Prefix: hosted.Prefix}
		c.workspace = &project.Workspace{Members: append([]project.Member{home}, hosted.Others...)}
		c.root = project.Root{Dir: hosted.Lease.Folder().Root(), Source: "team_server"}
	}
}

func (c *Call) changes(ctx context.Context, open *project.Workspace, base source.Base) (*source.ChangeSet, error) {
	if hosted := c.request.Hosted; hosted != nil && hosted.Changes != nil {
		return hosted.Changes, nil
	}
	return open.Changes(ctx, base)
}
