package tools

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/notes"
	"goshawk/internal/overlay"
	"goshawk/internal/project"
	"goshawk/internal/source"
)

// Call is one run of a tool: its way to the project, and what the answer must say besides.
type Call struct {
	host      *Host
	request   Request
	arguments arguments
	started   time.Time

	root  project.Root
	lease *project.Lease
	// workspace has the lease as its first member.
	workspace *project.Workspace
	// snapshot is the last that was viewed.
	snapshot *index.Snapshot
	notes    []string
	// steps counts the statuses that have been told.
	steps   int
	stepsMu sync.Mutex
	// notesDB is the local user's, once it has been opened.
	notesDB *notes.DB
}

func (c *Call) run(ctx context.Context) (_ *Answer, err error) {
	defer survive(&err)
	defer c.release()
	if hosted := c.request.Hosted; hosted != nil {
		c.enter(hosted)
	} else if c.host.Team != nil && !c.request.Tool.Local {
		return c.forward(ctx)
	}
	ctx = source.AskedAt(ctx, c.started)
	result, err := c.request.Tool.run(ctx, c, c.arguments.own)
	if err != nil {
		return nil, err
	}
	if shown, ok := result.(showsCode); ok {
		c.mentionNotes(ctx, shown)
	}
	e := result.envelope()
	e.Complete, e.Notes = c.snapshot == nil || c.snapshot.Complete(), []string{}
	if c.root.Dir != "" {
		e.Project, e.ProjectSource = project.Name(c.root.Dir), c.root.Source
	}
	if c.request.Hosted != nil {
		e.Project = c.request.Hosted.Workspace
	}
	if !e.Complete {
		e.Notes = append(e.Notes, stillBuilding(c.snapshot)+", so this answer is partial; ask again later")
	}
	if e.Notes = append(e.Notes, c.notes...); c.snapshot != nil && c.workspace != nil {
		e.Notes = append(e.Notes, c.workspace.Notes()...)
	} else if c.snapshot != nil {
		e.Notes = append(e.Notes, c.lease.Notes()...)
	}
	return &Answer{WantsJSON: c.arguments.common.Format == "json", diagramFormat: c.diagramFormat(),
		result: result, wantsMore: c.arguments.wantsMore, snapshot: c.snapshot}, nil
}

// release lets go of what the call opened.
func (c *Call) release() {
	if c.workspace != nil && c.request.Hosted == nil {
		c.workspace.Release()
	}
	if c.lease != nil && c.request.Hosted == nil {
		c.lease.Release()
	}
	if c.notesDB != nil {
		_ = c.notesDB.Close() // every write was committed before it was acknowledged
	}
}

func stillBuilding(s *index.Snapshot) string {
	if s.Len() == 0 {
		return "the index is still being built"
	}
	return fmt.Sprintf("the index is still being built (%d of %d files read)", s.Totals().Files, s.Len())
}

// Notef names a gap that bears on the answer.
func (c *Call) Notef(format string, a ...any) {
	if note := fmt.Sprintf(format, a...); !slices.Contains(c.notes, note) {
		c.notes = append(c.notes, note)
	}
}

// status tells a waiting caller what the tool is doing.
func (c *Call) status(doing string) {
	c.stepsMu.Lock()
	defer c.stepsMu.Unlock()
	if c.steps++; c.request.Progress != nil {
		c.request.Progress(index.Progress{Done: c.steps, Status: doing})
	}
}

// Root returns the folder of the project that the call is about.
func (c *Call) Root() (string, error) {
	if c.root.Dir == "" {
		root, err := c.host.Scope.Resolve(c.arguments.common.Project, c.request.ClientRoots)
		if err != nil {
			return "", err
		}
		c.root = root
	}
	return c.root.Dir, nil
}

// Project opens the project for the rest of the call.
func (c *Call) Project() (*project.Lease, error) {
	root, err := c.Root()
	if err == nil && c.lease == nil {
		c.lease, err = c.host.pool.Acquire(root)
	}
	return c.lease, err
}

// Workspace opens the project and those that are asked together with it, for the rest of the call.
func (c *Call) Workspace() (*project.Workspace, error) {
	home, err := c.Project()
	if err != nil || c.workspace != nil {
		return c.workspace, err
	}
	others, notes, err := c.host.Scope.Members(c.root.Dir, c.links(), c.request.ClientRoots)
	if err == nil {
		c.notes = append(c.notes, notes...)
		c.workspace, err = c.host.pool.Gather(home, others)
	}
	return c.workspace, err
}

// View calls read with a fresh snapshot of the workspace, which is partial if a server has waited
// long enough. read may be called again, and must then start afresh; its notes do.
func (c *Call) View(ctx context.Context, read func(*index.Snapshot) error) error {
	return c.viewWorkspace(ctx, project.Need{Patience: c.host.patience}, read)
}

// ViewWhole is View for questions about absence, which a partial snapshot would answer wrongly.
func (c *Call) ViewWhole(ctx context.Context, read func(*index.Snapshot) error) error {
	return c.View(ctx, whole(read))
}

func whole(read func(*index.Snapshot) error) func(*index.Snapshot) error {
	return func(s *index.Snapshot) error {
		if !s.Complete() {
			return fmt.Errorf("not ready: %s, and this question needs all of it; ask again later", stillBuilding(s))
		}
		return read(s)
	}
}

// view reads the project alone, whatever its workspace.
func (c *Call) view(ctx context.Context, need project.Need, read func(*index.Snapshot) error) error {
	open, err := c.Project()
	if err != nil {
		return err
	}
	need.Progress = c.request.Progress
	return open.View(ctx, need, c.afresh(read))
}

func (c *Call) viewWorkspace(ctx context.Context, need project.Need, read func(*index.Snapshot) error) error {
	open, err := c.Workspace()
	if err != nil {
		return err
	}
	need.Progress = c.request.Progress
	return open.View(ctx, need, c.afresh(read))
}

// afresh drops the notes of an earlier attempt before each read, and reports on anything slow that the read builds.
func (c *Call) afresh(read func(*index.Snapshot) error) func(*index.Snapshot) error {
	earlier := len(c.notes)
	return func(s *index.Snapshot) error {
		c.snapshot, c.notes = s, c.notes[:earlier]
		if c.request.Progress != nil {
			defer overlay.Watch(s, c.status)()
		}
		return read(s)
	}
}

func (c *Call) elapsedMilliseconds() float64 {
	return float64(time.Since(c.started).Microseconds()) / 1000
}
