// Package bucket stores objects by key, in a folder or an S3-compatible
// service. An object that Put has accepted is durable, and is read whole or not at all.
package bucket

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Bucket is safe for concurrent use. Keys are chosen by the server, and are relative paths.
type Bucket interface {
	Put(ctx context.Context, key string, content io.ReadSeeker) error
	// Get fails with [fs.ErrNotExist] if there is no such object.
	Get(ctx context.Context, key string) (io.ReadCloser, error)
	// Delete succeeds if there is no such object.
	Delete(ctx context.Context, key string) error
	// Check reports whether the bucket can be reached.
	Check(ctx context.Context) error
}

// Folder is a bucket on disk.
type Folder string

// Put implements Bucket.
func (f Folder) Put(_ context.Context, key string, content io.ReadSeeker) error {
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	file := filepath.Join(string(f), key)
	if err := WriteFile(file, content); err != nil || runtime.GOOS == "windows" {
		return err
	}
	return errors.Join(syncFolder(filepath.Dir(file)), syncFolder(string(f)))
}

// Get implements Bucket.
func (f Folder) Get(_ context.Context, key string) (io.ReadCloser, error) {
	return os.Open(filepath.Join(string(f), key))
}

// Delete implements Bucket.
func (f Folder) Delete(_ context.Context, key string) error {
	if err := os.Remove(filepath.Join(string(f), key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Check implements Bucket.
func (f Folder) Check(context.Context) error { return os.MkdirAll(string(f), 0o700) }

// DraftPrefix starts the name of a file that WriteFile has not finished.
const DraftPrefix = "new-"

// WriteFile replaces a file whole or not at all, for its owner's eyes only.
func WriteFile(file string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(file), DraftPrefix)
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), file)
	}
	if err != nil {
		_ = os.Remove(draft.Name())
	}
	return err
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
