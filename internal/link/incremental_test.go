package link_test

import (
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/link/linktest"
)

func TestIncrementalEqualsFreshOverRandomEdits(t *testing.T) {
	eachCase(t, func(t *testing.T, reader *lang.Reader, tree *linktest.Tree, _ []string) {
		editAtRandom(t, reader, tree)
	})
}

var realCode = flag.String("edit", "../facts", "the folder that TestIncrementalEqualsFreshOnRealCode edits in memory")

func TestIncrementalEqualsFreshOnRealCode(t *testing.T) {
	tree, err := linktest.Load(*realCode)
	if err != nil {
		t.Fatal(err)
	}
	var reader lang.Reader
	defer reader.Close()
	editAtRandom(t, &reader, tree)
}

// editAtRandom takes a tree through a seeded series of edits, renames, copies and deletions, a few files at a time.
func editAtRandom(t *testing.T, reader *lang.Reader, tree *linktest.Tree) {
	random := rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(t.Name())))))
	original := linktest.LinkAll(tree)
	before, relinked := original, []int{}
	for step := range 32 {
		if step%8 == 0 || before.Len() == 0 {
			before = original
		}
		edits := map[string][]byte{}
		for range 1 + random.IntN(2) {
			randomEdit(random, before.Tree, edits)
		}
		after := linktest.LinkAll(before.With(reader, edits))
		stale, err := linktest.Stale(before, after, slices.Collect(maps.Keys(edits))...)
		if err != nil {
			t.Fatalf("step %d, with %.2000q: %v", step, edits, err)
		}
		before, relinked = after, append(relinked, len(stale))
	}
	t.Logf("of %d files, these many were linked again: %v", tree.Len(), relinked)
}

var identifier = regexp.MustCompile(`[A-Za-z_]\w*`)

func randomEdit(random *rand.Rand, tree *linktest.Tree, edits map[string][]byte) {
	file, other := link.FileID(random.IntN(tree.Len())), link.FileID(random.IntN(tree.Len()))
	name, text := tree.Path(file), tree.Text(file)
	lines, otherLines := bytes.SplitAfter(text, []byte("\n")), bytes.SplitAfter(tree.Text(other), []byte("\n"))
	i, j := random.IntN(len(lines)), random.IntN(len(lines))
	switch random.IntN(10) {
	case 0:
		edits[name] = nil
	case 1:
		edits[name] = nil
		fallthrough
	case 2:
		edits[path.Join(path.Dir(tree.Path(other)), []string{"", "a", "z", "sub/"}[random.IntN(4)]+path.Base(name))] = text
	case 3:
		lines[i], lines[j] = lines[j], lines[i]
		edits[name] = bytes.Join(lines, nil)
	case 4:
		edits[name] = bytes.Join(slices.Insert(lines, i, otherLines[random.IntN(len(otherLines))]), nil)
	default:
		places, words := identifier.FindAllIndex(text, -1), identifier.FindAll(tree.Text(other), -1)
		if len(places) > 0 && len(words) > 0 {
			at := places[random.IntN(len(places))]
			edits[name] = slices.Concat(text[:at[0]], words[random.IntN(len(words))], text[at[1]:])
		}
	}
}

func goTree(reader *lang.Reader, files map[string]string) *linktest.Tree {
	texts := map[string][]byte{"go.mod": []byte("module example.test/m\n")}
	for name, text := range files {
		texts[name] = []byte(text)
	}
	return linktest.New(reader, texts)
}

func TestOnlyWhatDependsOnAnEditIsLinkedAgain(t *testing.T) {
	const kit = `package kit
import "strings"
type Saw struct{}
type Axe struct{}
func (Saw) Cut() {}
func (Axe) Cut() {}
func Pick() Saw { _ = strings.ToUpper("a"); return Saw{} }
func Count() int { return 1 }
`
	var reader lang.Reader
	defer reader.Close()
	before := linktest.LinkAll(goTree(&reader, map[string]string{
		"kit/kit.go": kit,
		"cut.go":     "package m\nimport \"example.test/m/kit\"\nfunc cut() { kit.Pick().Cut() }\n",
		"count.go":   "package m\nimport \"example.test/m/kit\"\nfunc count() { kit.Count(); later() }\n",
		"alone.go":   "package m\nfunc alone() {}\n",
	}))
	for _, c := range []struct{ edit, path, text, stale string }{
		{"a body", "kit/kit.go", strings.Replace(kit, "return 1", "Pick().Cut(); return 2", 1), ""},
		{"lines move", "kit/kit.go", "// Package kit.\n\n" + kit, ""},
		{"a new function", "kit/kit.go", kit + "func Sharpen() {}\n", ""},
		{"a new method", "kit/kit.go", kit + "func (Saw) Oil() {}\n", ""},
		{"a new import", "kit/kit.go", strings.Replace(kit, "import", "import \"os\"\nimport", 1), ""},
		{"a new file", "kit/more.go", "package kit\nfunc More() {}\n", ""},
		{"a result type", "kit/kit.go", strings.Replace(kit, "Pick() Saw", "Pick() Axe", 1), "cut.go"},
		{"a name that was missing", "alone.go", "package m\nfunc later() {}\n", "count.go"},
		{"the manifest", "go.mod", "module example.test/other\n", "count.go cut.go kit/kit.go"},
	} {
		after := linktest.LinkAll(before.With(&reader, map[string][]byte{c.path: []byte(c.text)}))
		stale, err := linktest.Stale(before, after, c.path)
		if got := strings.Join(stale, " "); err != nil || got != c.stale {
			t.Errorf("%s: linked %q again, want %q (%v)", c.edit, got, c.stale, err)
		}
	}
}

// Long chains and knots of declarations must end, and give the same edges to any number of goroutines.
func TestChainsAndKnotsEnd(t *testing.T) {
	const n = 260
	var types, values, uses strings.Builder
	for i := range n {
		next, far := (i+1)%n, (7*i+3)%n
		fmt.Fprintf(&types, "type S%d struct{ *S%d; *S%d }\ntype A%d = A%d\ntype N%d N%d\n", i, next, far, i, next, i, next)
		fmt.Fprintf(&types, "type I%d interface{ I%d; I%d; M%d() }\ntype G%d[T any] struct{ G%d[G%d[T]] }\n", i, next, far, i, i, next, far)
		fmt.Fprintf(&values, "var v%d = pair(v%d, v%d)\nfunc (S%d) M%d() {}\n", i, next, far, i, i)
		fmt.Fprintf(&uses, "func u%d(s S%[1]d, a A%[1]d, n N%[1]d, g G%[1]d[int]) { s.M%d(); a.X(); n.X(); n[0].X(); g.X(); v%[1]d.X() }\n", i, next)
	}
	var reader lang.Reader
	defer reader.Close()
	tree := goTree(&reader, map[string]string{
		"types.go":  "package m\n" + types.String(),
		"values.go": "package m\nfunc pair[T, U any](T, U) map[T][]U\n" + values.String(),
		"uses.go":   "package m\n" + uses.String(),
	})
	uses1, _ := tree.Find("uses.go")
	linker, stored := link.New(tree), make([]string, 3)
	var group sync.WaitGroup
	for i := range stored {
		group.Go(func() {
			var result link.Result
			linker.Link(link.FileID(i+1), &result)
			linker.Link(uses1, &result)
			stored[i] = tree.Stored(&result)
		})
	}
	group.Wait()
	if stored[0] != stored[1] || stored[0] != stored[2] {
		t.Error("goroutines disagree")
	}
	if calls := strings.Count(stored[0], "  CALLS "); calls != n {
		t.Errorf("%d calls, want %d", calls, n)
	}
}
