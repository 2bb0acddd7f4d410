package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"goshawk/internal/daemon"
	"goshawk/internal/notes"
	"goshawk/internal/project"
	"goshawk/internal/tools"
)

// ask runs a tool, waiting for its index however long that takes, and prints the answer.
func (a *app) ask(ctx context.Context, tool *tools.Tool, arguments json.RawMessage, asJSON bool) error {
	bar := newProgressBar(a.err)
	answer, err := a.answer(ctx, tools.Request{Tool: tool, Arguments: arguments, Progress: bar.update,
		Form: tools.Form{JSON: asJSON, Person: !asJSON, Terminal: a.out.style.Terminal, Color: a.out.style.Color}})
	bar.erase()
	switch {
	case asJSON && err != nil:
		return err
	case asJSON:
		return a.out.println(answer.Text)
	case err != nil:
		return respelled{err, tool}
	}
	for _, remark := range answer.Remarks {
		a.err.remark(remark)
	}
	if answer.Text != "" {
		_, err = fmt.Fprintln(a.out.file, answer.Text)
	}
	for _, note := range answer.Notes {
		a.err.remark("note: " + tools.ForPerson(note, tool))
	}
	if err == nil && answer.Ambiguous {
		return errAmbiguous
	}
	return err
}

// errAmbiguous is bad usage that the answer has already explained.
var errAmbiguous = errors.New("the name fits several symbols")

// respelled is a tool's error, with verbs and flags in its hints.
type respelled struct {
	cause error
	tool  *tools.Tool
}

func (e respelled) Error() string { return tools.ForPerson(e.cause.Error(), e.tool) }
func (e respelled) Unwrap() error { return e.cause }

// answer runs a tool in the daemon if there is one, and else here.
func (a *app) answer(ctx context.Context, request tools.Request) (*tools.Rendered, error) {
	host, err := tools.NewHost(project.AnyFolder, a.repo)
	if err != nil {
		return nil, err
	}
	defer host.Close()
	disconnect, err := a.connect(host, false)
	if err != nil {
		return nil, err
	}
	defer disconnect()
	request.Arguments = nameWorkspace(host, request.Arguments)
	if host.Team == nil && daemon.Serves(host.Settings, request.Tool) {
		request.ID = notes.NewID()
		call := daemon.Call{ID: request.ID, Tool: request.Tool.Name, Arguments: request.Arguments, WorkDir: host.Scope.WorkDir, Repo: a.repo, Form: request.Form}
		if answer, err := daemon.Ask(ctx, host.Settings, call, request.Progress); !errors.Is(err, daemon.ErrAbsent) {
			return answer, err
		}
	}
	answer, err := host.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return answer.Render(request.Form)
}
