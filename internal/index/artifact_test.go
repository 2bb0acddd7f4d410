package index

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"goshawk/internal/lang"
	"goshawk/internal/source"
)

func TestForgedFactsAreRefused(t *testing.T) {
	honest, forged := []byte("package a\nfunc F() { G() }\n"), []byte("package a\nfunc F() { H() }\n")
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.go"), honest, 0o600); err != nil {
		t.Fatal(err)
	}
	folder, _ := source.OpenFolder(root, source.Options{})
	listing, _ := folder.List(t.Context())
	store := NewStore(t.TempDir(), root, folder, lang.Detector{})

	for _, text := range [][]byte{honest, forged} {
		var writer contentWriter
		var reader lang.Reader
		key := contentKey{hash: sha256.Sum256(honest), language: lang.ByID("go")}
		m := manifest{rows: []fileRow{{content: place{slot: 1, row: writer.add(key, text, reader.Read(key.language, text))}}}}
		m.paths.items = []byte("a.go")
		m.paths.endRow()
		var artifact bytes.Buffer
		if err := store.newSnapshot(m, []*content{openContent(store.keep(writer.finish(), false))}, nil).Export(t.Context(), &artifact, "edition"); err != nil {
			t.Fatal(err)
		}
		_, err := store.Import(t.Context(), &artifact, t.TempDir(), "edition", listing)
		if refused := err != nil && strings.Contains(err.Error(), "a.go is not what the file holds"); refused != bytes.Equal(text, forged) {
			t.Errorf("facts of %q: %v", text, err)
		}
	}
}

// FuzzImport alters an artifact, or the archive in it, which then gets a sound frame so that the change reaches the parts.
func FuzzImport(f *testing.F) {
	must := func(err error) {
		if err != nil {
			f.Fatal(err)
		}
	}
	root := f.TempDir()
	must(os.WriteFile(filepath.Join(root, "a.go"), []byte("package a\nfunc F() { F() }\n"), 0o600))
	folder, _ := source.OpenFolder(root, source.Options{})
	listing, _ := folder.List(f.Context())
	store := NewStore(f.TempDir(), root, folder, lang.Detector{})
	snapshot, err := (&Update{Base: store.Empty(), Listing: listing}).Run(f.Context())
	must(err)
	var sound bytes.Buffer
	must(snapshot.Export(f.Context(), &sound, "edition"))
	_, err = store.Import(f.Context(), bytes.NewReader(sound.Bytes()), f.TempDir(), "edition", listing)
	must(err)
	frame, _ := zstd.NewReader(bytes.NewReader(sound.Bytes()))
	defer frame.Close()
	archive, err := io.ReadAll(frame)
	must(err)
	f.Add(sound.Bytes(), false)
	f.Add(sound.Bytes()[:sound.Len()/2], false)
	f.Add(archive, true)
	for at := 0; at < len(archive); at += 97 {
		altered := bytes.Clone(archive)
		altered[at] ^= 0xff
		f.Add(altered, true)
	}
	compressor, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	f.Fuzz(func(t *testing.T, data []byte, framed bool) {
		if framed {
			data = compressor.EncodeAll(data, nil)
		}
		dir := t.TempDir()
		imported, err := store.Import(t.Context(), bytes.NewReader(data), dir, "edition", listing)
		if errors.Is(err, errBug) || err == nil && (imported.Len() != 1 || imported.Path(0) != "a.go") {
			t.Errorf("neither refused nor whole: %v", err)
		}
		if beside, _ := os.ReadDir(filepath.Dir(dir)); len(beside) != 1 {
			t.Errorf("it wrote outside its folder: %v", beside)
		}
	})
}
