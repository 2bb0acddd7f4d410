package tools

import (
	"context"
	"errors"
	"path/filepath"

	"goshawk/internal/notes"
	"goshawk/internal/project"
)

// notebook is where a call keeps notes, decision records and traces, and who it writes as.
type notebook struct {
	*notes.Store
	author string
	// repoID is known only on the user's own machine.
	repoID string
	// seesMore is set if the call sees code that the notebook's other readers may not.
	seesMore bool
}

// purpose is what a notebook is wanted for.
type purpose uint8

const (
	// glancing is in passing, so a doubt about the repository's identity is not mentioned.
	glancing purpose = iota
	reading
	writing
)

// notebook returns the project's notebook. Unless it is for writing, it is nil if there is none, and no file is made.
func (c *Call) notebook(ctx context.Context, why purpose) (*notebook, error) {
	switch hosted := c.request.Hosted; {
	case hosted != nil && hosted.Store != nil:
		return &notebook{Store: hosted.Store, author: hosted.Person, seesMore: !hosted.Committed}, nil
	case hosted != nil && why == writing:
		return nil, errors.New("this server keeps no notes")
	case hosted != nil, why != writing && !notes.Exists(c.host.Settings.DataDir):
		return nil, nil
	}
	open, err := c.Project()
	if err != nil {
		return nil, err
	}
	id, err := notes.Identify(ctx, c.root.Dir, memoOf(open, why))
	if err != nil && why != glancing {
		c.Notef("notes from other clones may be missing: %v", err)
	}
	if c.notesDB == nil {
		if c.notesDB, err = notes.OpenFolder(ctx, c.host.Settings.DataDir); err != nil {
			return nil, err
		}
	}
	store, err := c.notesDB.Find(ctx, id, why == writing)
	if store == nil || err != nil {
		return nil, err
	}
	return &notebook{Store: store, author: id.Author, repoID: id.RepoID}, nil
}

// memoOf says where a project's identity is remembered. Only a writer needs to ask git who the user now is.
func memoOf(open *project.Lease, why purpose) notes.Memo {
	return notes.Memo{File: filepath.Join(filepath.Dir(open.IndexDir()), "lineage.json"), Trusted: why != writing}
}

// Archive is a project's notes as the verbs that move them in bulk need them, on this machine or on a team server.
type Archive interface {
	Export(ctx context.Context) (notes.Contents, error)
	Import(ctx context.Context, contents notes.Contents) (records, traces int, err error)
	AddTrace(ctx context.Context, trace *notes.Trace) (added bool, err error)
	ForgetTraces(ctx context.Context, ids []string) error
}

// AddTrace stores a trace under the writer's name.
func (b *notebook) AddTrace(ctx context.Context, trace *notes.Trace) (added bool, err error) {
	trace.Author = b.author
	return b.Store.AddTrace(ctx, trace)
}

// archive is the team server's if one is named, and else the notebook, or nil as that is.
func (c *Call) archive(ctx context.Context, why purpose) (Archive, error) {
	if remote, ok := c.host.Team.(Remote); ok {
		return remote.Archive(c.forwarded(c.request.Tool))
	}
	if _, err := c.Root(); err != nil {
		return nil, err
	}
	book, err := c.notebook(ctx, why)
	if book == nil {
		return nil, err
	}
	return book, nil
}
