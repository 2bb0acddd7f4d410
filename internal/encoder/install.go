package encoder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"goshawk/internal/wholefile"
)

// Source says where an encoder's files come from.
type Source struct {
	// Folder, if set, holds the publisher's files or the converted weights. Hub is then not asked.
	Folder string
	// Hub is the address of Hugging Face or a mirror.
	Hub string
	// Progress is told how many bytes of a file have arrived.
	Progress func(file File, bytes int64)
}

// Install puts verified weights in their place, and reports whether they were there already.
// An interrupted download goes on where it stopped.
func (p Pinned) Install(ctx context.Context, dataDir string, from Source) (already bool, err error) {
	path := p.Path(dataDir)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), "lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return false, err
	}
	defer lock.Close()
	if p.Weights.check(path) == nil {
		return true, nil
	}
	removeDrafts(filepath.Dir(path))
	if from.Folder != "" {
		return false, p.installFrom(from.Folder, path)
	}
	downloads := path + ".download"
	if err := os.MkdirAll(downloads, 0o700); err != nil {
		return false, err
	}
	for _, file := range p.Sources {
		address := strings.Join([]string{strings.TrimRight(from.Hub, "/"), p.Repository, "resolve", p.Revision, file.Name}, "/")
		if err := download(ctx, address, filepath.Join(downloads, file.Name), file, from.Progress); err != nil {
			return false, err
		}
	}
	if err := p.installFrom(downloads, path); err != nil {
		return false, err
	}
	return false, os.RemoveAll(downloads)
}

// removeDrafts clears what a killed installation left. Call it with the lock held.
func removeDrafts(dir string) {
	drafts, _ := fs.Glob(os.DirFS(dir), wholefile.DraftPrefix+"*") // the pattern is sound
	for _, name := range drafts {
		_ = os.Remove(filepath.Join(dir, name)) // it only takes room
	}
}

func (p Pinned) installFrom(folder, path string) error {
	if converted, err := os.Open(filepath.Join(folder, p.Weights.Name)); err == nil {
		defer converted.Close()
		return p.place(path, wholefile.From(converted))
	}
	for _, file := range p.Sources {
		if err := file.check(filepath.Join(folder, file.Name)); err != nil {
			return fmt.Errorf("%w; the folder must hold %s, or the files of %s at revision %s", err, p.Weights.Name, p.Repository, p.Revision)
		}
	}
	return p.place(path, func(w io.Writer) error { return p.convert(w, os.DirFS(folder)) })
}

// place gives the weights their name only once they are whole and right.
func (p Pinned) place(path string, write func(io.Writer) error) error {
	draft, err := wholefile.Draft(path, write)
	if err != nil {
		return err
	}
	if err := p.Weights.check(draft); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return wholefile.Place(draft, path)
}
