// Package projecttest gives tests real projects in temporary folders.
package projecttest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

// Tree is a temporary folder of files.
type Tree struct {
	t    testing.TB
	Root string
}

// NewTree writes the files of a txtar archive to a new folder.
func NewTree(t testing.TB, archive string) Tree {
	t.Helper()
	tree := Tree{t: t, Root: filepath.Join(t.TempDir(), "repo")}
	tree.check(os.Mkdir(tree.Root, 0o700))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		tree.Write(file.Name, string(file.Data))
	}
	return tree
}

func (tree Tree) check(err error) {
	tree.t.Helper()
	if err != nil {
		tree.t.Fatal(err)
	}
}

// Path returns the absolute path of a file.
func (tree Tree) Path(name string) string { return filepath.Join(tree.Root, filepath.FromSlash(name)) }

// Write creates or replaces a file.
func (tree Tree) Write(name, text string) {
	tree.t.Helper()
	tree.check(os.MkdirAll(filepath.Dir(tree.Path(name)), 0o700))
	tree.check(os.WriteFile(tree.Path(name), []byte(text), 0o600))
}

// Open opens the tree as a project, which is closed when the test ends.
func (tree Tree) Open(cacheDir string, watch bool) *project.Project {
	tree.t.Helper()
	p, err := project.Open(tree.Root, settings.Settings{CacheDir: cacheDir, Watch: true}, project.Options{Watch: watch})
	tree.check(err)
	tree.t.Cleanup(func() { _ = p.Close() })
	return p
}

// View calls read with a fresh snapshot of a project.
func View(t testing.TB, p *project.Project, read func(*index.Snapshot)) {
	t.Helper()
	if err := p.View(t.Context(), project.Need{}, func(s *index.Snapshot) error { read(s); return nil }); err != nil {
		t.Fatal(err)
	}
}

// Snapshot indexes the files of a txtar archive.
func Snapshot(t testing.TB, archive string) (snapshot *index.Snapshot) {
	t.Helper()
	View(t, NewTree(t, archive).Open(t.TempDir(), false), func(s *index.Snapshot) { snapshot = s })
	return snapshot
}
