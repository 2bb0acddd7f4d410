package ask

import (
	"net/http"
	"path/filepath"
	"testing"

	"goshawk/internal/encoder"
	"goshawk/internal/model"
	"goshawk/internal/model/modeltest"
	"goshawk/internal/project/projecttest"
)

// namesake returns an encoder that has the name of all others, and gives one vector for every text.
func namesake(t *testing.T, vector ...float32) *encoder.Encoder {
	server := modeltest.Start(t, func(r modeltest.Request) http.HandlerFunc {
		var data []any
		for i := range r.Input {
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		return modeltest.JSON(map[string]any{"data": data})
	})
	return encoder.AtEndpoint(model.Options{BaseURL: server.URL}, "default")
}

func open(t *testing.T, dir string, e *encoder.Encoder) *Space {
	t.Helper()
	s, err := Open(filepath.Join(dir, "index"), e)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func TestVectorsOfAnotherWriterAreNotFound(t *testing.T) {
	dir, one, other := t.TempDir(), namesake(t, 1, 0), namesake(t, 0, 1)
	snapshot := projecttest.Snapshot(t, "-- a.py --\ndef retry(): pass\n")
	// Both have opened the log before either writes, and the first is still at work when the second has begun.
	first, second := open(t, dir, one), open(t, dir, other)
	for _, s := range []*Space{first, second} {
		if _, err := s.Begin(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if done, err := first.Embed(t.Context(), snapshot, func(Embedded, int) {}); err != nil || done.Encoded == 0 {
		t.Fatal(done, err)
	}
	if r, err := open(t, dir, other).Ask(t.Context(), snapshot, Query{Text: "retry", Limit: 1}); err != nil || r.Unencoded != r.Passages {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestAHostedNamesakeLeavesTheLocalSpace(t *testing.T) {
	dir, local, hosted := t.TempDir(), namesake(t, 1, 0), namesake(t, 0, 1)
	hosted.Hosted = true
	for _, e := range []*encoder.Encoder{local, hosted, local} {
		if replaced, err := open(t, dir, e).Begin(t.Context()); replaced || err != nil {
			t.Error(replaced, err)
		}
	}
}
