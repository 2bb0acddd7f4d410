//go:build unix

package project

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceFileKeepsPipesAndLinks(t *testing.T) {
	dir := t.TempDir()
	pipe, link, target := filepath.Join(dir, "pipe"), filepath.Join(dir, "link"), filepath.Join(dir, "target")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	for path, kind := range map[string]fs.FileMode{pipe: fs.ModeNamedPipe, link: fs.ModeSymlink} {
		err := ReplaceFile(path, func(io.Reader) error { return nil }, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			return err
		})
		if info, _ := os.Lstat(path); (err != nil) != (path == pipe) || info.Mode().Type() != kind {
			t.Errorf("%s is now %v: %v", path, info.Mode(), err)
		}
	}
	if text, _ := os.ReadFile(target); string(text) != "new" {
		t.Errorf("the link's target holds %q", text)
	}
}
