// Package wholefile replaces files whole or not at all. The content goes to a draft beside
// the file, which only its owner may read, and takes the file's name once it is on disk.
package wholefile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// DraftPrefix starts the name of every draft.
const DraftPrefix = ".new-"

// Write replaces a file for good, and makes its folder if need be.
func Write(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := Draft(path, write)
	if err != nil {
		return err
	}
	if err := Place(draft, path); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(path))
}

// From is the write function that copies a reader.
func From(content io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	}
}

// Draft writes and syncs a new file beside a path, and returns its name. One that fails is removed.
func Draft(path string, write func(io.Writer) error) (string, error) {
	return newDraft(path, func(file *os.File) error { return errors.Join(write(file), file.Sync()) })
}

// UnsyncedDraft is Draft for a cache that checks what it reads, as a loss of power may leave the file damaged.
func UnsyncedDraft(path string, write func(io.Writer) error) (string, error) {
	return newDraft(path, func(file *os.File) error { return write(file) })
}

func newDraft(path string, write func(*os.File) error) (string, error) {
	draft, err := os.CreateTemp(filepath.Dir(path), DraftPrefix)
	if err != nil {
		return "", err
	}
	whole := false
	defer func() { // write may panic
		if !whole {
			_, _ = draft.Close(), os.Remove(draft.Name())
		}
	}()
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return "", err
	}
	whole = true
	return draft.Name(), nil
}

// Place renames a draft over a path, or else removes it. Windows refuses while the old file is being read, which soon ends.
func Place(draft, path string) error {
	const tries, pause = 10, 20 * time.Millisecond
	err := os.Rename(draft, path)
	for try := 0; err != nil && runtime.GOOS == "windows" && try < tries; try++ {
		time.Sleep(pause)
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// SyncFolder makes the renames in a folder durable, where the system can do so for a folder.
func SyncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return nil //nolint:nilerr // A folder may allow writing and not reading.
	}
	defer folder.Close()
	if err := folder.Sync(); runtime.GOOS != "windows" && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}
