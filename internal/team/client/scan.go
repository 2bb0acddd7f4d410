package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/source"
	"goshawk/internal/team/wire"
)

// seen is a file as it was last read.
type seen struct {
	wire.Entry
	// Stamp is zero if the file had only just been written, and so may change again unnoticed.
	Stamp source.Stamp `json:"stamp,omitzero"`
}

// scan describes a listing's files, less some that are in order too. It reads only those that differ from before.
func scan(ctx context.Context, folder *source.Folder, listing *source.Listing, leftOut []string, before []seen) ([]seen, error) {
	files := make([]seen, 0, len(listing.Entries))
	var unread []int
	for _, listed := range listing.Entries {
		if len(leftOut) > 0 && leftOut[0] == listed.Path {
			leftOut = leftOut[1:]
			continue
		}
		for len(before) > 0 && string(before[0].Path) < listed.Path {
			before = before[1:]
		}
		file := seen{Entry: wire.Entry{Path: wire.Path(listed.Path), Size: listed.Stamp.Size, Skip: listed.Skip}}
		switch {
		case listed.Skip != source.NotSkipped:
		case len(before) > 0 && before[0].Path == file.Path && before[0].Stamp == listed.Stamp:
			file = before[0]
		default:
			unread = append(unread, len(files))
		}
		files = append(files, file)
	}
	const filesPerWorker = 64
	err := index.Parallel(ctx, index.Workers(len(unread), filesPerWorker), len(unread), func(jobs func(func(int) bool)) error {
		var buffer []byte
		for job := range jobs {
			file, now := &files[unread[job]], time.Now()
			text, err := folder.Read(string(file.Path), buffer)
			if errors.Is(err, fs.ErrNotExist) {
				continue // it is left looking deleted
			} else if err != nil {
				return err
			}
			if file.Entry, buffer = entryOf(file.Path, text), text.Bytes; !index.IsRecent(text.Stamp, now) {
				file.Stamp = text.Stamp
			}
		}
		return nil
	})
	return slices.DeleteFunc(files, seen.Deleted), err
}

func entryOf(path wire.Path, text source.Text) wire.Entry {
	if len(text.Bytes) > wire.MaxContentBytes {
		text.Skip = source.TooLarge
	}
	if text.Skip != source.NotSkipped {
		return wire.Entry{Path: path, Size: text.Stamp.Size, Skip: text.Skip}
	}
	return wire.Entry{Path: path, Hash: wire.Hash(text.Bytes), Size: int64(len(text.Bytes)), Undecodable: text.Undecodable}
}

func manifestOf(files []seen) wire.Manifest {
	manifest := make(wire.Manifest, len(files))
	for i := range files {
		manifest[i] = files[i].Entry
	}
	return manifest
}

// base is the part of a checkout that may be shared: in git, its latest commit that was pushed to the default branch.
type base struct {
	// Head is the commit that the checkout was at.
	Head    string        `json:"head"`
	Files   wire.Manifest `json:"files"`
	Hash    string        `json:"hash"`
	History string        `json:"history"`
	// Fork is the base's own commit. Outside git it has only a time.
	Fork source.Fork `json:"fork"`
	// contents holds, by hash, those that are in no file on disk.
	contents map[string][]byte
}

// isHead reports whether the checkout has no commit beyond its base.
func (b *base) isHead() bool { return b.Fork.Commit == b.Head }

func (b *base) hold(content []byte) string {
	hash := wire.Hash(content)
	b.contents[hash] = content
	return hash
}

// findBase works out the base of some files. Outside git it is all of them.
func findBase(ctx context.Context, folder *source.Folder, files wire.Manifest) (*base, error) {
	b := &base{Files: files, Fork: source.Fork{Time: time.Now().Unix()}, contents: map[string][]byte{}}
	for _, step := range []func(context.Context, *source.Folder) error{b.readHistory, b.undoChanges} {
		if err := step(ctx, folder); err != nil && !errors.Is(err, source.ErrNoHistory) {
			return nil, err
		}
	}
	if err := b.Files.Check(); err != nil {
		return nil, fmt.Errorf("%w; leave some out with .goshawkignore", err)
	}
	manifest, err := json.Marshal(b.Files)
	b.Hash = b.hold(manifest)
	return b, err
}

func (b *base) undoChanges(ctx context.Context, folder *source.Folder) error {
	set, err := folder.Changes(ctx, source.Base{Published: true})
	if err != nil {
		return err
	}
	undone := map[string]wire.Entry{}
	for _, change := range set.Files {
		undone[change.Path] = wire.Entry{Path: wire.Path(change.Path)}
	}
	for _, change := range set.Files {
		if change.Kind == source.Added {
			continue
		}
		old := source.Text{Bytes: change.Old}
		if change.Opaque {
			now, _ := b.Files.Find(change.Path)
			old.Skip = cmp.Or(now.Skip, source.Unreadable)
		} else {
			b.hold(old.Bytes)
		}
		undone[change.OldPath] = entryOf(wire.Path(change.OldPath), old)
	}
	b.Files = b.Files.With(slices.SortedFunc(maps.Values(undone), func(x, y wire.Entry) int { return x.Compare(y.Path) }))
	return nil
}

func (b *base) readHistory(ctx context.Context, folder *source.Folder) (err error) {
	if b.Head, err = folder.Head(ctx); err != nil {
		return err
	}
	if b.Fork, err = folder.Fork(ctx); err != nil {
		return err
	}
	log, err := folder.Log(ctx, index.LogLength)
	if err != nil {
		return err
	}
	commits := make([]wire.Commit, len(log))
	for i, commit := range log {
		commits[i] = wire.Commit{ID: commit.ID, Time: commit.Time.Unix(), Subject: commit.Subject}
		for _, file := range commit.Files {
			commits[i].Files = append(commits[i].Files, wire.Path(file))
		}
	}
	history, err := json.Marshal(commits)
	b.History = b.hold(history)
	return err
}
