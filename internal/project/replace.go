package project

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"goshawk/internal/wholefile"
)

// ReplaceFile writes a file that the user named, whole or not at all, for only them to read. It goes through a
// link. What is there already must be a regular file, and either empty or one in which check finds nothing to lose.
func ReplaceFile(path string, check func(old io.Reader) error, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return wholefile.Write(path, write)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file, so it was left alone", path)
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	if info.Size() > 0 {
		old, err := os.Open(path)
		if err != nil {
			return err
		}
		if err := errors.Join(check(old), old.Close()); err != nil {
			return err
		}
	}
	return wholefile.Write(path, write)
}
