package ask

import (
	"errors"
	"math/rand/v2"
	"net/http"
	"os"
	"reflect"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"goshawk/internal/encoder"
	"goshawk/internal/model"
	"goshawk/internal/model/modeltest"
	"goshawk/internal/project/projecttest"
)

// scattering returns an encoder that gives each text a random vector of its own.
func scattering(t *testing.T) *encoder.Encoder {
	server := modeltest.Start(t, func(r modeltest.Request) http.HandlerFunc {
		var data []any
		for i, text := range r.Input {
			random, vector := rand.New(rand.NewPCG(xxh3.HashString(text), 0)), make([]float64, 16)
			for j := range vector {
				vector[j] = random.NormFloat64()
			}
			data = append(data, map[string]any{"index": i, "embedding": vector})
		}
		return modeltest.JSON(map[string]any{"data": data})
	})
	return encoder.AtEndpoint(model.Options{BaseURL: server.URL}, "default")
}

func TestADamagedLogGivesTheCleanAnswerOrSaysWhatItLacks(t *testing.T) {
	dir, e, random := t.TempDir(), scattering(t), rand.New(rand.NewPCG(1, 2))
	snapshot := projecttest.Snapshot(t, `-- a.py --
def retry(): pass
def retry_later(): pass
def give_up(): pass
-- b.py --
def upload(): retry()
def download(): retry_later()
`)
	embed := func() {
		if _, err := open(t, dir, e).Embed(t.Context(), snapshot, func(Embedded, int) {}); err != nil {
			t.Fatal(err)
		}
	}
	ask := func(followEdits bool) (Result, error) {
		s := open(t, dir, e)
		defer s.Close()
		return s.Ask(t.Context(), snapshot, Query{Text: "retry an upload", Limit: 5, FollowEdits: followEdits})
	}
	path := open(t, dir, e).path
	embed()
	clean, err := ask(false)
	whole, unread := os.ReadFile(path)
	if err != nil || unread != nil || len(clean.Citations) != 5 {
		t.Fatal(clean, err, unread)
	}
	for round := range 120 {
		data := slices.Clone(whole)
		if at := random.IntN(len(data)); round%2 == 0 {
			data[at] ^= 1 << random.IntN(8)
		} else {
			data = data[:at]
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		followEdits := round%4 < 2
		got, err := ask(followEdits)
		admitsLoss := errors.Is(err, ErrNotEmbedded) || err == nil && got.Unencoded > 0 && !followEdits
		if !admitsLoss && (err != nil || !reflect.DeepEqual(got, clean)) {
			t.Fatalf("round %d: got %+v, %v, want %+v", round, got, err, clean)
		}
		embed()
		if got, err := ask(false); err != nil || !reflect.DeepEqual(got, clean) {
			t.Fatalf("round %d: encoding again gave %+v, %v, want %+v", round, got, err, clean)
		}
	}
}
