package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"goshawk/internal/sealed"
	"goshawk/internal/wholefile"
)

// load reads one of the client's files. One that does not exist leaves the value as it is.
func load(file string, value any) error {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		if err = sealed.Unmarshal(content, value); err != nil {
			err = fmt.Errorf("%s is damaged (%w); delete it, and sign in or set up again", file, err)
		}
	}
	return err
}

func save(file string, value any) error {
	content, err := sealed.Marshal(value)
	if err != nil {
		return err
	}
	return wholefile.Write(file, wholefile.From(bytes.NewReader(content)))
}

// lock waits to be the one user of a file, among goroutines and processes.
func lock(ctx context.Context, file string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	turn := flock.New(file + ".lock")
	_, err = turn.TryLockContext(ctx, 5*time.Millisecond)
	return func() { _ = turn.Close() }, err
}
