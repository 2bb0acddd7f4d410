package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"goshawk/internal/encoder"
	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

// Clients give up on a call after 60 s. A server waits this long for an index, and then this long in all.
const (
	serverPatience = 30 * time.Second
	serverDeadline = 44 * time.Second
)

// Host runs tools for one process. It is safe for concurrent use.
type Host struct {
	// Settings are the user's, without any project's.
	Settings settings.Settings
	Scope    *project.Scope

	// Team, if set, answers in the host's place.
	Team Team

	pool *project.Pool
	// runner holds the llama-server of ask, once there is one.
	runner *encoder.Runner
	// guest is set if the pool is not the host's own.
	guest bool
	// Both are zero on the command line, which waits.
	patience, deadline time.Duration
}

// NewHost reads the user's settings and nothing else. Any access but [project.AnyFolder]
// means a server, which watches its projects and answers in time. repo is the --repo flag.
func NewHost(access project.Access, repo string) (*Host, error) {
	workDir, _ := os.Getwd() // a project can still be named without one
	serves := access != project.AnyFolder
	h, err := newHost(access, project.NewPool(project.Options{Watch: serves, Neighbours: true}), workDir, repo)
	if err == nil && serves {
		h.patience, h.deadline = serverPatience, serverDeadline
	}
	return h, err
}

// NewGuest returns the host of a command that was given in some folder, over projects that outlive it.
func NewGuest(pool *project.Pool, workDir, repo string) (*Host, error) {
	h, err := newHost(project.AnyFolder, pool, workDir, repo)
	if err == nil {
		h.guest = true
	}
	return h, err
}

func newHost(access project.Access, pool *project.Pool, workDir, repo string) (*Host, error) {
	config, err := settings.Load("")
	if err != nil {
		return nil, err
	}
	return &Host{Settings: config, pool: pool, runner: &encoder.Runner{}, Scope: &project.Scope{
		Access: access, Repo: repo, WorkDir: workDir, Allowed: config.AllowedRoots, Private: []string{config.DataDir},
		Indexed: func() []string { return project.Known(config.CacheDir) },
	}}, nil
}

// Close releases the open projects, and stops the encoder.
func (h *Host) Close() {
	h.runner.Close()
	if !h.guest {
		h.pool.Close()
	}
}

// Request asks for one run of a tool.
type Request struct {
	// ID, if set, is given to the note or trace that the run stores, so that a second run stores no other.
	ID        string
	Tool      *Tool
	Arguments json.RawMessage
	// ClientRoots and Progress may be nil.
	ClientRoots project.ClientRoots
	Progress    func(index.Progress)
	// Form is how the answer will be shown, which a team server must know beforehand.
	Form Form
	// Hosted is set by a team server, which has chosen and opened the project.
	Hosted *Hosted
}

// Run checks the arguments and runs the tool. A panic in it is an error, not the end of the process.
func (h *Host) Run(ctx context.Context, request Request) (*Answer, error) {
	arguments, err := request.Tool.decode(request.Arguments)
	if err != nil {
		return nil, err
	}
	call := &Call{host: h, request: request, arguments: arguments, started: time.Now()}
	if h.deadline == 0 {
		return call.run(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, h.deadline)
	defer cancel()
	type outcome struct {
		answer *Answer
		err    error
	}
	// On its own goroutine, so that even a tool that is stuck cannot make the answer late.
	done := make(chan outcome, 1)
	go func() {
		answer, err := call.run(ctx)
		done <- outcome{answer, err}
	}()
	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
		o.err = ctx.Err()
	}
	if errors.Is(o.err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s did not finish in %v; narrow the question, or ask on the command line, which waits", request.Tool.Name, h.deadline)
	}
	return o.answer, o.err
}

// View calls read with a fresh, whole snapshot of a project, for a front that draws what no tool gives.
// It waits however long that takes. read may be called again, and must then start afresh.
func (h *Host) View(ctx context.Context, name string, progress func(index.Progress), read func(*index.Snapshot) error) (err error) {
	defer survive(&err)
	call := &Call{host: h, request: Request{Progress: progress}}
	call.arguments.common.Project = name
	defer call.release()
	return call.viewWorkspace(ctx, project.Need{}, read)
}

// survive, when deferred, turns a panic into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "goshawk: panic: %v\n%s", cause, debug.Stack())
		*err = fmt.Errorf("a bug in Goshawk stopped this call: %v", cause)
	}
}
