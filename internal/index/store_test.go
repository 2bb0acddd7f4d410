package index_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/source"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// flakyTree fails every read while failure is set.
type flakyTree struct {
	source.Tree
	failure error
}

func (f *flakyTree) Read(path string, buf []byte) (source.Text, error) {
	if f.failure != nil {
		return source.Text{}, f.failure
	}
	return f.Tree.Read(path, buf)
}

func newTree(t *testing.T) *flakyTree {
	t.Helper()
	folder, err := source.OpenFolder(projecttest.NewTree(t, "-- a.go --\npackage a\nfunc F() { F() }\n").Root, source.Options{})
	check(t, err)
	return &flakyTree{Tree: folder}
}

// stored opens the index in dir as a new process would.
func stored(dir string, tree source.Tree) *index.Snapshot {
	store := index.NewStore(dir, "/", tree, lang.Detector{})
	return store.Newer(store.Empty())
}

func update(t *testing.T, dir string, tree source.Tree) (*index.Snapshot, error) {
	t.Helper()
	listing, err := tree.List(t.Context())
	check(t, err)
	return (&index.Update{Base: stored(dir, tree), Listing: listing}).Run(t.Context())
}

// zeroSegments overwrites each segment in place, and returns their paths.
func zeroSegments(t *testing.T, dir string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.seg"))
	check(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		check(t, err)
		check(t, os.WriteFile(path, bytes.Repeat([]byte{0}, len(data)), 0o600))
	}
	return paths
}

func TestDamageIsSeenAfterAnotherProcessHasRemovedTheFile(t *testing.T) {
	dir, tree := t.TempDir(), newTree(t)
	_, err := update(t, dir, tree)
	check(t, err)
	mapped := stored(dir, tree)
	if mapped.Len() != 1 || mapped.Altered() {
		t.Fatalf("a sound index has %d files, altered: %v", mapped.Len(), mapped.Altered())
	}
	for _, path := range zeroSegments(t, dir) {
		check(t, os.Remove(path))
	}
	if !mapped.Altered() {
		t.Error("the snapshot still trusts its overwritten mappings")
	}
}

func TestARebuildReplacesDamagedSegmentsOfTheSameName(t *testing.T) {
	dir, tree := t.TempDir(), newTree(t)
	for range 2 {
		zeroSegments(t, dir)
		_, err := update(t, dir, tree)
		check(t, err)
	}
	if files := stored(dir, tree).Len(); files != 1 {
		t.Errorf("the stored index has %d files, want 1", files)
	}
}

func TestRunningOutOfDescriptorsSaysNothingAboutAFile(t *testing.T) {
	tree := newTree(t)
	snapshot, err := update(t, t.TempDir(), tree)
	check(t, err)
	tree.failure = syscall.EMFILE
	if _, err := snapshot.Source(0, nil); !errors.Is(err, syscall.EMFILE) {
		t.Errorf("reading a file's text: got %v", err)
	}
	if _, err := update(t, t.TempDir(), tree); !errors.Is(err, syscall.EMFILE) {
		t.Errorf("indexing: got %v", err)
	}
}

func TestAFailedMemoIsBuiltAgain(t *testing.T) {
	tree := newTree(t)
	snapshot, err := update(t, t.TempDir(), tree)
	check(t, err)
	type key struct{}
	for _, tree.failure = range []error{syscall.EMFILE, nil} {
		err := index.Guard(func() error {
			index.Memo(snapshot, key{}, func() []byte { return snapshot.Text(0) })
			return nil
		})
		if !errors.Is(err, tree.failure) {
			t.Errorf("got %v, want %v", err, tree.failure)
		}
	}
}
