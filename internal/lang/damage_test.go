package lang_test

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// TestDamagedScriptsAndPython cuts and splices the samples, as half-made edits do.
// No handler may fail on the trees that the grammars recover.
func TestDamagedScriptsAndPython(t *testing.T) {
	var reader lang.Reader
	defer reader.Close()
	random := rand.New(rand.NewPCG(1, 2))
	for _, language := range []string{"python", "javascript", "typescript"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", language, "declarations.txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for range 400 {
			text := archive.Files[0].Data
			for range 1 + random.IntN(4) {
				at, from := random.IntN(len(text)-20), random.IntN(len(text)-20)
				text = slices.Concat(text[:at], text[from:from+random.IntN(20)], text[at+random.IntN(20):])
			}
			file := reader.Read(lang.ByID(language), text)
			if checkSound(t, file, text); file.Gap == facts.ParserDied || t.Failed() {
				t.Fatalf("gap %q on\n%s", file.Gap, text)
			}
		}
	}
}
