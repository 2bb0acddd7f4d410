package wire

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"goshawk/internal/source"
)

func randomManifest(random *rand.Rand) (m Manifest) {
	for _, path := range []Path{"a", "a.go", "a/b", "a/c", "caf\xe9", "caf\xea", "z z"} {
		switch version := byte(random.IntN(4)); version {
		case 0:
		case 1:
			m = append(m, Entry{Path: path, Skip: source.Binary})
		default:
			m = append(m, Entry{Path: path, Hash: Hash([]byte{version}), Size: 1})
		}
	}
	return m
}

func TestEditsCarryAnyChangeThroughJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		base, files := randomManifest(random), randomManifest(random)
		encoded, _ := json.Marshal(base.EditsTo(files))
		edits, err := ParseManifest(encoded)
		if got := base.With(edits); err != nil || !slices.Equal(got, files) || len(files.EditsTo(got)) > 0 {
			t.Fatalf("%v with %s gives %v, %v; want %v", base, encoded, got, err, files)
		}
	}
}

// Manifests store these numbers.
func TestSkipsKeepTheirNumbers(t *testing.T) {
	for i, skip := range []source.Skip{source.NotSkipped, source.Binary, source.TooLarge, source.NotRegular, source.Symlink, source.Secret, source.Unreadable} {
		if int(skip) != i {
			t.Errorf("%v is now %d, and stored as %d", skip, skip, i)
		}
	}
}

// Whatever is accepted must be found at the places that were given for it.
func FuzzScanPack(f *testing.F) {
	var writer PackWriter
	for _, content := range []string{"", "one", string(make([]byte, 513))} {
		if err := writer.Add(Hash([]byte(content)), []byte(content)); err != nil {
			f.Fatal(err)
		}
	}
	plain := slices.Clone(writer.plain.Bytes())
	sound, _ := writer.Finish()
	if extents, err := ScanPack(bytes.NewReader(sound)); len(extents) != 3 || err != nil {
		f.Fatalf("got %v, %v", extents, err)
	}
	f.Add(plain)
	encoder, _ := zstd.NewWriter(nil)
	f.Fuzz(func(t *testing.T, archive []byte) {
		extents, _ := ScanPack(bytes.NewReader(encoder.EncodeAll(archive, nil)))
		for _, e := range extents {
			if Hash(archive[e.Start:e.Start+e.Size]) != e.Hash {
				t.Fatalf("%+v is not there", e)
			}
		}
	})
}
