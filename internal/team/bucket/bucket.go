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

	"goshawk/internal/wholefile"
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
	if err := wholefile.Write(filepath.Join(string(f), key), wholefile.From(content)); err != nil {
		return err
	}
	return wholefile.SyncFolder(string(f)) // the key's folder may be new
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
