package python_test

import (
	"bytes"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/lang/python"
	"goshawk/internal/lang/sitter"
)

// comparer reads texts with both the direct parser and the grammar.
type comparer struct {
	parser  sitter.Parser
	builder facts.Builder
}

func newComparer(tb testing.TB) *comparer {
	c := &comparer{}
	tb.Cleanup(c.parser.Close)
	return c
}

// compare reports whether the direct parser accepts a text, and whether the grammar then finds other facts.
func (c *comparer) compare(text []byte) (accepted, differs bool) {
	if c.builder.Reset(text); !c.parser.ReadDirect(python.Grammar(), &c.builder) {
		return false, false
	}
	direct := c.builder.Finish().AppendImage(nil)
	if c.builder.Reset(text); !c.parser.Read(python.Grammar(), &c.builder) || c.builder.Gap != facts.Whole {
		return true, false
	}
	return true, !bytes.Equal(direct, c.builder.Finish().AppendImage(nil))
}

// sources returns the Python files in the archives that match some patterns.
func sources(tb testing.TB, patterns ...string) (texts [][]byte) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			tb.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				tb.Fatal(err)
			}
			for _, file := range archive.Files {
				if strings.HasSuffix(file.Name, ".py") {
					texts = append(texts, file.Data)
				}
			}
		}
	}
	return texts
}

func samples(tb testing.TB) [][]byte {
	return sources(tb, "testdata/*.txtar", "../testdata/python/*.txtar", "../../link/testdata/cases/python-*.txtar")
}

func TestDirectAcceptsValidForms(t *testing.T) {
	c := newComparer(t)
	for _, text := range sources(t, "testdata/forms.txtar") {
		for _, saved := range [][]byte{text, bytes.TrimSpace(text), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))} {
			if accepted, differs := c.compare(saved); !accepted || differs || c.builder.Gap != facts.Whole {
				t.Errorf("accepted %v, differs %v, gap %q:\n%q", accepted, differs, c.builder.Gap, saved)
			}
		}
	}
}

func TestDirectDeclines(t *testing.T) {
	c := newComparer(t)
	for _, text := range []string{
		"print 'a'", "f(1", "x = 'a\n'", "if x:\npass", "if x:\n    a\n  b", "f() = 1", "f'{x'", "x = )", "1__0", "0b2",
		strings.Repeat("(", 1e5) + strings.Repeat(")", 1e5), "a" + strings.Repeat(".b", 1e5), strings.Repeat("a=", 1e5) + "1",
	} {
		if accepted, _ := c.compare([]byte(text)); accepted {
			t.Errorf("accepted %.40q", text)
		}
	}
}

func TestDirectWhereTheGrammarIsPeculiar(t *testing.T) {
	c := newComparer(t)
	for _, text := range []string{
		"a,\nb = 0", "x = [*a.b()]", "print(a, b(), *c.d.e())", `r"\\"`, `r"""a"\\"""`, "type(a).b = c", "type\na = b",
		"with a if b else c as d: d.e()", "(a := b if c else d).e()", "x = *a.b(), c", "x = a, [b, *c]", "with (a(),): b()",
		"a, b\n[c] = d", "a, b\n(c).d = e", "if x:\n    a, b\n    [c] = d", "if x:\n    a, b\n[c] = d", "a, b  # c\n\n[c] = d",
	} {
		if _, differs := c.compare([]byte(text + "\n")); differs {
			t.Errorf("the facts differ for %q", text)
		}
	}
}

func TestDirectGivesTheSameFacts(t *testing.T) {
	c, random := newComparer(t), rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("\n|\n    |\\\n| # c\n|\t| |,|*|(x)|[x]|.x|:|=| if a else b| as y|not |await |lambda: |'s'|f'{x}'|1| or x|;|_", "|")
	for _, text := range samples(t) {
		if _, differs := c.compare(text); differs {
			t.Fatalf("the facts differ for:\n%s", text)
		}
		for range len(text) / 2 {
			at := random.IntN(len(text))
			mutant := slices.Concat(text[:at], []byte(pieces[random.IntN(len(pieces))]), text[min(at+random.IntN(3), len(text)):])
			if _, differs := c.compare(mutant); differs {
				t.Errorf("the facts differ after a change within %q", mutant[max(at-30, 0):min(at+30, len(mutant))])
			}
		}
	}
}

func FuzzDirect(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	c := newComparer(f)
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, differs := c.compare(text); differs {
			t.Errorf("the facts differ for %q", text)
		}
	})
}

// folder returns the Python files under the folder that PYTHON_SOURCES names, by path.
func folder(tb testing.TB) map[string][]byte {
	root, texts := os.Getenv("PYTHON_SOURCES"), map[string][]byte{}
	if root == "" {
		tb.Skip("PYTHON_SOURCES names no folder")
	}
	if err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, ".py") {
			texts[path], err = os.ReadFile(path)
		}
		return err
	}); err != nil {
		tb.Fatal(err)
	}
	return texts
}

func TestDirectOnAFolder(t *testing.T) {
	c, texts := newComparer(t), folder(t)
	var all, taken int
	for path, text := range texts {
		all += len(text)
		accepted, differs := c.compare(text)
		if accepted {
			taken += len(text)
		} else {
			t.Logf("declined %s", path)
		}
		if differs {
			t.Errorf("the facts differ for %s", path)
		}
	}
	t.Logf("accepted %d of %d bytes in %d files", taken, all, len(texts))
}

func BenchmarkDirect(b *testing.B) {
	c, texts := newComparer(b), folder(b)
	for b.Loop() {
		size := 0
		for _, text := range texts {
			size += len(text)
			c.parser.ParseDirect(python.Grammar(), text)
		}
		b.SetBytes(int64(size))
	}
}
