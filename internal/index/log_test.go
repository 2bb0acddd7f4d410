package index_test

import (
	"context"
	"errors"
	"testing"

	"goshawk/internal/source"
)

// scriptedHistory is a tree whose log is read by a function of the test's.
type scriptedHistory struct {
	source.Tree
	source.History
	log func() ([]source.Commit, error)
}

func (*scriptedHistory) Head(context.Context) (string, error) { return "head", nil }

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
