package tools

import (
	"context"
	"encoding/json"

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
	// Root finds the project among this machine's folders.
	Root func() (string, error)
	Form Form
	// Changes is what the tool will compare the files with, or nil.
	Changes *source.Base
}

// Form is how an answer will be shown. The zero value is text for an agent.
type Form struct {
	JSON   bool `json:"json,omitzero"`
	Person bool `json:"person,omitzero"`
	// Terminal and Color are as in [Style]. A team server is not told, as its text may not drive a terminal.
	Terminal bool `json:"-"`
	Color    bool `json:"-"`
}

// Rendered is an answer in one form, as it crosses the network.
type Rendered struct {
	Text string `json:"text"`
	// Remarks are said about the answer to a person, but are no part of it.
	Remarks []string `json:"remarks,omitempty"`
	Notes   []string `json:"notes,omitempty"`
}

// Hosted is the project that a team server has opened for one call.
type Hosted struct {
	// Workspace names it in the answer.
	Workspace string
	Lease     *project.Lease
	// Others are asked together with it. Their prefixes are of the form "../name/".
	Others []project.Member
	// Person is who asks.
	Person string
	// Store holds the workspace's notes, which Person writes.
	Store *notes.Store
	// Changes, if set, was worked out by the client, which has the whole history.
	Changes *source.ChangeSet
	Notes   []string
}

// Render gives the answer in a form.
func (a *Answer) Render(form Form) (_ *Rendered, err error) {
	r := &Rendered{Notes: a.Notes()}
	style := Style{Person: form.Person, Terminal: form.Terminal, Color: form.Color}
	if form.Person {
		style.Remark = func(remark string) { r.Remarks = append(r.Remarks, remark) }
	}
	if form.JSON {
		r.Text, err = a.JSON()
	} else {
		r.Text, err = a.Text(style)
	}
	return r, err
}

func (r *Rendered) show(style Style) string {
	for i := 0; style.Remark != nil && i < len(r.Remarks); i++ {
		style.Remark(r.Remarks[i])
	}
	if style.Terminal {
		return Visible(r.Text)
	}
	return r.Text
}

// bareResult carries the notes of an answer that is already rendered.
type bareResult struct{ Envelope }

func (*bareResult) Render(*Text) {}

func (c *Call) forward(ctx context.Context) (*Answer, error) {
	tool, err := Find(c.request.Tool.Name) // a profile may have renamed it
	if err != nil {
		return nil, err
	}
	call := Forwarded{Tool: tool, Project: c.arguments.common.Project, Root: c.Root, Form: c.request.Form}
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

// confined returns the host as a hosted call has it: no folder of this machine is in its scope.
func (h *Host) confined() *Host {
	confined := *h
	confined.Team, confined.Scope = nil, &project.Scope{Access: project.GivenFolders, Indexed: func() []string { return nil }}
	return &confined
}

func (c *Call) changes(ctx context.Context, open *project.Workspace, base source.Base) (*source.ChangeSet, error) {
	if hosted := c.request.Hosted; hosted != nil && hosted.Changes != nil {
		return hosted.Changes, nil
	}
	return open.Changes(ctx, base)
}
