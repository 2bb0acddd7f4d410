package index_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"goshawk/internal/source"
)

// scriptedHistory is a tree whose log is read by a function of the test's.
type scriptedHistory struct {
	source.Tree
	source.History
	head string
	log  func() ([]source.Commit, error)
}

func (h *scriptedHistory) LogKey(context.Context) (string, error) { return "head" + h.head, nil }

func (h *scriptedHistory) Log(context.Context, int) ([]source.Commit, error) { return h.log() }

func TestAFailedLogIsReadAgain(t *testing.T) {
	broken := errors.New("git failed")
	tree := &scriptedHistory{Tree: newTree(t), log: func() ([]source.Commit, error) { return nil, broken }}
	snapshot, err := update(t, t.TempDir(), tree)
	check(t, err)
	if _, err := snapshot.Log(t.Context()); !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	tree.log = func() ([]source.Commit, error) { return []source.Commit{{ID: "head"}}, nil }
	if commits, err := snapshot.Log(t.Context()); err != nil || len(commits) != 1 {
		t.Errorf("got %v, %v", commits, err)
	}
}

func TestWaitingForAnotherReaderOfTheLogCanBeCancelled(t *testing.T) {
	tree := &scriptedHistory{Tree: newTree(t)}
	snapshot, err := update(t, t.TempDir(), tree)
	check(t, err)
	tree.log = func() ([]source.Commit, error) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := snapshot.Log(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("the second reader got %v", err)
		}
		return nil, nil
	}
	_, err = snapshot.Log(t.Context())
	check(t, err)
}

func TestALongLogIsStoredUntilTheHeadMoves(t *testing.T) {
	dir, root, reads := t.TempDir(), t.TempDir(), 0
	files, err := source.OpenFolder(root, source.Options{})
	check(t, err)
	tree := &scriptedHistory{Tree: files, log: func() ([]source.Commit, error) {
		reads++
		return slices.Repeat([]source.Commit{{Subject: "\xff", Files: []string{"a"}}}, 2000), nil
	}}
	ask := func(after string, want int) {
		t.Helper()
		snapshot, err := update(t, dir, tree)
		check(t, err)
		commits, err := snapshot.Log(t.Context())
		if check(t, err); reads != want || len(commits) != 2000 || commits[1999].Subject != "\xff" {
			t.Errorf("after %s: %d commits in %d reads, want %d reads", after, len(commits), reads, want)
		}
	}
	ask("the start", 1)
	check(t, os.WriteFile(filepath.Join(root, "new.go"), []byte("package a"), 0o600))
	ask("an edit", 1)
	tree.head = "2"
	ask("a commit", 2)
	check(t, os.WriteFile(filepath.Join(dir, "log.3000"), []byte("damaged"), 0o600))
	ask("damage", 3)
}
