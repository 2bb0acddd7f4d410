package index

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"strings"
	"testing"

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
