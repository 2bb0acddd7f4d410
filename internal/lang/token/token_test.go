package token

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
)

var languages = strings.Fields("c csharp perl cpp java typescript kotlin php python ruby rust")

// checkAll reads a text as every language, and checks what must hold of any facts.
func checkAll(t *testing.T, readers []func(*facts.Builder), b *facts.Builder, text string) {
	t.Helper()
	for i, read := range readers {
		b.Reset([]byte(text))
		read(b)
		open, f, size := b.Depth(), b.Finish(), uint32(len(text))
		fail := func(what any) { t.Fatalf("as %s: %+v in %.300q", languages[i], what, text) }
		if open != 0 {
			fail("a scope is left open")
		}
		for _, d := range f.Decls {
			if !slices.IsSorted([]uint32{d.Start, d.End, size}) || !slices.IsSorted([]uint32{d.SigStart, d.SigEnd, size}) ||
				!slices.IsSorted([]uint32{d.DocStart, d.DocEnd, size}) {
				fail(d)
			}
		}
		end := uint32(0)
		for _, span := range f.Spans {
			if !slices.IsSorted([]uint32{end, span.Start, span.End, size}) {
				fail(span)
			}
			end = span.End
		}
	}
}

func allReaders() (readers []func(*facts.Builder)) {
	for _, id := range languages {
		readers = append(readers, Reader(id))
	}
	return readers
}

func samples(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("../testdata/*/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			if slices.Contains([]string{".c", ".h", ".cs", ".pl", ".pm"}, filepath.Ext(file.Name)) {
				texts = append(texts, string(file.Data))
			}
		}
	}
	return texts
}

func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	readers := allReaders()
	var b facts.Builder
	f.Fuzz(func(t *testing.T, text string) { checkAll(t, readers, &b, text) })
}

// TestSplicedSamples joins random scraps of the samples, which breaks every construct in every place.
func TestSplicedSamples(t *testing.T) {
	random, texts, readers := rand.New(rand.NewPCG(1, 2)), samples(t), allReaders()
	var b facts.Builder
	for range 10000 {
		var spliced strings.Builder
		text := texts[random.IntN(len(texts))]
		for range 1 + random.IntN(12) {
			at := random.IntN(len(text))
			spliced.WriteString(text[at:min(len(text), at+random.IntN(1<<random.IntN(8)))])
		}
		checkAll(t, readers, &b, spliced.String())
	}
}

// TestRepetition would overflow the stack, or run for hours, if a construct cost more than its length.
func TestRepetition(t *testing.T) {
	readers := allReaders()
	var b facts.Builder
	for _, piece := range []string{"(", "{", "[)", "}", `"`, "/*", "a<", "a=>", "a=", "*", "a.", "(a)", "a(", "a b ", "f(a) int a;", `$"{`, "`${",
		"#if 0\n", "#if A\n{\n#else\n", "namespace a;", "struct a ", "<<A ", "my $a=", "sub a{", "class a\n ", "void f()=>", "a is b when ", "/[", "r#", "$",
		"const A(x)[{", "static A(x) * ", "static "} {
		checkAll(t, readers, &b, "void f() {"+strings.Repeat(piece, 200_000/len(piece)))
		checkAll(t, readers, &b, strings.Repeat(piece, 20_000/len(piece)))
	}
}

// BenchmarkRead reads the C files under the folders in GOSHAWK_BENCH_C, or else the samples.
func BenchmarkRead(b *testing.B) {
	var texts [][]byte
	for _, root := range filepath.SplitList(os.Getenv("GOSHAWK_BENCH_C")) {
		err := filepath.WalkDir(root, func(path string, _ os.DirEntry, err error) error {
			if extension := filepath.Ext(path); err == nil && (extension == ".c" || extension == ".h") {
				var text []byte
				text, err = os.ReadFile(path)
				texts = append(texts, text)
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	if texts == nil {
		texts = append(texts, []byte(strings.Join(samples(b), "\n")))
	}
	read := Reader("c")
	var builder facts.Builder
	size, encoded := 0, 0
	for _, text := range texts {
		builder.Reset(text)
		read(&builder)
		size, encoded = size+len(text), encoded+len(builder.Finish().Append(nil, facts.Linkable))
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, text := range texts {
			builder.Reset(text)
			read(&builder)
			builder.Finish()
		}
	}
	b.ReportMetric(100*float64(encoded)/float64(size), "%encoded")
}
