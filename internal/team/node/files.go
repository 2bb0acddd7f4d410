package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"goshawk/internal/settings"
	"goshawk/internal/source"
	"goshawk/internal/team/wire"
)

// rootsFolder is where uploaded trees seem to be. Nothing is there.
const rootsFolder = "/goshawk-team"

// state is a tree at one moment. It never changes once listed.
type state struct {
	wire.Tree
	base, entries wire.Manifest
	listing       *source.Listing
}

func (s *state) list() {
	s.entries = s.base
	if len(s.Edits) > 0 {
		s.entries = s.base.With(s.Edits)
	}
	s.listing = &source.Listing{Entries: make([]source.Entry, len(s.entries))}
	for i, e := range s.entries {
		s.listing.Entries[i] = source.Entry{Path: string(e.Path), Stamp: stampOf(e), Skip: e.Skip}
	}
}

// stampOf depends on the content alone, so it means the same on every node.
func stampOf(e wire.Entry) source.Stamp {
	stamp := source.Stamp{Size: e.Size, Changed: source.FromContent}
	if e.Hash != "" {
		stamp.Inode, _ = strconv.ParseUint(e.Hash[:16], 16, 64)
		stamp.Modified, _ = strconv.ParseInt(e.Hash[16:31], 16, 64)
	}
	if e.Undecodable {
		stamp.Modified = ^stamp.Modified
	}
	return stamp
}

func (s *state) settings() wire.Entry {
	entry, _ := s.entries.Find(settings.FileName)
	return entry
}

// files is an uploaded tree, as the index and the tools read it.
type files struct {
	root     string
	contents *contents
	now      atomic.Pointer[state]
}

var _ source.Files = (*files)(nil)

func (f *files) Root() string     { return f.root }
func (f *files) Close() error     { return nil }
func (f *files) Unwatched() error { return nil }

func (f *files) List(context.Context) (*source.Listing, error) { return f.now.Load().listing, nil }

func (f *files) Respell(path string) (string, bool) { return f.now.Load().listing.Respell(path) }

func (f *files) Read(path string, buf []byte) (source.Text, error) {
	entry, found := f.now.Load().entries.Find(path)
	if !found {
		return source.Text{}, &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	return f.text(entry, buf)
}

func (f *files) text(entry wire.Entry, buf []byte) (text source.Text, err error) {
	text = source.Text{Stamp: stampOf(entry), Skip: entry.Skip, Undecodable: entry.Undecodable}
	if entry.Hash == "" {
		return text, nil
	}
	if text.Bytes, err = f.contents.read(f.contents.node.life, entry.Hash, buf); err == nil && int64(len(text.Bytes)) != entry.Size {
		err = fmt.Errorf("%s was uploaded with a wrong size", entry.Path)
	}
	return text, err
}

func (f *files) Explain(path string) source.Explanation {
	entries := f.now.Load().entries
	if _, found := entries.Find(path); found {
		return source.Explanation{}
	}
	folder := wire.Path(path + "/")
	at, _ := slices.BinarySearchFunc(entries, folder, wire.Entry.Compare)
	if path == "" || at < len(entries) && strings.HasPrefix(string(entries[at].Path), string(folder)) {
		return source.Explanation{IsFolder: true}
	}
	return source.Explanation{Standing: source.Missing, Reason: path + " is not in the uploaded tree: it does not exist, or is ignored or untracked"}
}

// LogKey names the history, which changes whenever the commit does.
func (f *files) LogKey(context.Context) (string, error) {
	if history := f.now.Load().History; history != "" {
		return history, nil
	}
	return "", source.ErrNoHistory
}

func (f *files) Log(ctx context.Context, limit int) ([]source.Commit, error) {
	history, err := f.LogKey(ctx)
	if err != nil {
		return nil, err
	}
	content, err := f.contents.read(ctx, history, nil)
	if err != nil {
		return nil, err
	}
	var stored []wire.Commit
	if err := wire.Decode(content, &stored); err != nil {
		return nil, fmt.Errorf("the uploaded history is malformed: %w", err)
	}
	commits := make([]source.Commit, min(limit, len(stored)))
	for i := range commits {
		commits[i] = source.Commit{ID: stored[i].ID, Time: time.Unix(stored[i].Time, 0), Subject: stored[i].Subject}
		for _, file := range stored[i].Files {
			commits[i].Files = append(commits[i].Files, string(file))
		}
	}
	return commits, nil
}

// maxComparedBytes bounds the texts of one comparison.
const maxComparedBytes = 256 << 20

// Changes compares the edits with their base, for a caller that has no repository to ask.
func (f *files) Changes(_ context.Context, base source.Base) (*source.ChangeSet, error) {
	if base != (source.Base{}) {
		return nil, errors.New("base_branch and since need the repository's whole history; ask through goshawk serve --remote")
	}
	now, room := f.now.Load(), int64(maxComparedBytes)
	set := &source.ChangeSet{Base: "the committed tree that the edits were pushed against"}
	for _, edit := range now.Edits {
		old, existed := now.base.Find(string(edit.Path))
		change := source.Change{Path: string(edit.Path), OldPath: string(old.Path), Kind: source.Modified, Stage: "pushed"}
		if !existed {
			change.Kind = source.Added
		} else if edit.Deleted() {
			change.Kind = source.Deleted
		}
		room -= old.Size + edit.Size
		if change.Opaque = room < 0 || old.Skip != source.NotSkipped || edit.Skip != source.NotSkipped; !change.Opaque {
			before, oldErr := f.text(old, nil)
			after, newErr := f.text(edit, nil)
			if err := errors.Join(oldErr, newErr); err != nil {
				return nil, err
			}
			change.Old, change.New = before.Bytes, after.Bytes
		}
		set.Files = append(set.Files, change)
	}
	return set, nil
}
