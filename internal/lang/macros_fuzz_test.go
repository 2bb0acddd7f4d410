package lang_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/lang/cpp"
	"goshawk/internal/lang/rust"
	"goshawk/internal/lang/sitter"
)

// The readers of Rust and C++ parse the input of macros themselves.

func FuzzRust(f *testing.F) { fuzzGrammar(f, "rust", rust.Grammar()) }

func FuzzCpp(f *testing.F) { fuzzGrammar(f, "cpp", cpp.Grammar()) }

func fuzzGrammar(f *testing.F, language string, g *sitter.Grammar) {
	paths, _ := filepath.Glob(filepath.Join("testdata", language, "*.txtar"))
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for text := archive.Files[0].Data; len(text) > 0; text = text[:max(len(text)-97, 0)] {
			f.Add(text)
		}
	}
	var parser sitter.Parser
	f.Cleanup(parser.Close)
	f.Fuzz(func(t *testing.T, text []byte) {
		var b facts.Builder
		b.Reset(text)
		parser.Read(g, &b)
		file := b.Finish()
		for i := 1; i < len(file.Spans); i++ {
			if file.Spans[i].Start < file.Spans[i-1].End {
				t.Fatalf("the spans %v and %v overlap", file.Spans[i-1], file.Spans[i])
			}
		}
		for id, d := range file.Decls {
			if id > 0 && int(d.Parent) >= id || d.Start > d.End || d.SigStart > d.SigEnd || int(d.SigEnd) > len(text) {
				t.Fatalf("declaration %d is malformed: %+v", id, d)
			}
		}
	})
}
