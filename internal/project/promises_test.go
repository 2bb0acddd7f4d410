package project_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"goshawk/internal/graph"
	"goshawk/internal/grep"
	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/terms"
)

var words = []string{"anchor", "buoy", "cleat", "davit", "eddy", "fathom", "galley"}

// workshop makes random edits to a tree of Go, Python, C and text.
type workshop struct {
	projecttest.Tree
	t     *testing.T
	rng   *rand.Rand
	files map[string]string
}

func newWorkshop(t *testing.T, seed uint64, files int) *workshop {
	w := &workshop{Tree: projecttest.NewTree(t, "-- go.mod --\nmodule yard\n"), t: t,
		rng: rand.New(rand.NewPCG(seed, 1)), files: map[string]string{}}
	for range files {
		w.create()
	}
	return w
}

func (w *workshop) word() string { return words[w.rng.IntN(len(words))] }

func (w *workshop) path(extension string) string {
	return []string{"", "a/", "a/b/", "c/"}[w.rng.IntN(4)] + w.word() + []string{"", "", "", "1", "2"}[w.rng.IntN(5)] + extension
}

func (w *workshop) text(extension string) string {
	head, declaration := "", "# %s\n\nA %s near the %s, and a %s.\n\n"
	switch extension {
	case ".go":
		head, declaration = "package yard\n", "type T%[1]s struct{}\n\n// Moors the %[4]s.\nfunc %[1]s() T%[2]s { %[3]s().%[4]s() }\n\nfunc (T%[2]s) %[4]s() {}\n"
	case ".py":
		head, declaration = "from "+w.word()+" import *\n", "def %s(x):\n    %s(%s(), x.%s())\n"
	case ".c":
		declaration = "int %s(void) { return %s() + %s(); /* %s */ }\n"
	}
	for range w.rng.IntN(4) {
		head += fmt.Sprintf(declaration, w.word(), w.word(), w.word(), w.word())
	}
	return head
}

func (w *workshop) put(path, text string) {
	w.files[path] = text
	w.Write(path, text)
}

func (w *workshop) create() {
	extension := []string{".go", ".go", ".py", ".c", ".md"}[w.rng.IntN(5)]
	w.put(w.path(extension), w.text(extension))
}

func (w *workshop) edit() {
	paths := slices.Sorted(maps.Keys(w.files))
	if len(paths) < 3 {
		w.create()
		return
	}
	path := paths[w.rng.IntN(len(paths))]
	text, extension := w.files[path], filepath.Ext(path)
	switch w.rng.IntN(7) {
	case 0:
		w.create()
	case 1:
		w.put(path, w.text(extension))
	case 2:
		w.put(path, strings.Replace(text, "anchor", "galley", 1)) // keeps the size
	case 3:
		w.put(path, "\x00"+text)
	case 4:
		w.put(w.path(extension), text)
	case 5:
		defer w.put(w.path(extension), text)
		fallthrough
	default:
		delete(w.files, path)
		if err := os.Remove(w.Path(path)); err != nil {
			w.t.Fatal(err)
		}
	}
}

// describe writes out everything that a snapshot can be asked.
func describe(t *testing.T, p *project.Project) string {
	t.Helper()
	var out strings.Builder
	err := p.View(t.Context(), project.Need{}, func(s *index.Snapshot) error {
		out.Reset()
		totals := *s.Totals()
		totals.IndexBytes = 0
		fmt.Fprintln(&out, totals)
		g := graph.Of(s)
		reader := g.Reader()
		for n := range g.Nodes("") {
			for _, property := range graph.Properties {
				fmt.Fprint(&out, property.Get(reader, n), " ")
			}
			fmt.Fprintln(&out, g.Edges(nil, n, graph.Out, graph.AllTypes), g.Edges(nil, n, graph.In, graph.AllTypes))
		}
		for _, word := range words {
			var postings []string
			for symbol, counts := range s.Postings(terms.Stem(word)) {
				postings = append(postings, fmt.Sprint(symbol, counts))
			}
			slices.Sort(postings)
			found, err := grep.Search(t.Context(), s, grep.Query{Pattern: word, Limit: 1000})
			if err != nil {
				return err
			}
			fmt.Fprintln(&out, word, postings, s.Declared(nil, word), s.Unresolved(word), found)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// fresh describes a new index of the tree.
func (w *workshop) fresh() string { return w.indexIn(w.t.TempDir()) }

func (w *workshop) indexIn(cache string) string {
	p := w.Open(cache, false)
	defer func() { _ = p.Close() }()
	return describe(w.t, p)
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"end", "\n"), strings.Split(want+"end", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s differs from a fresh index at line %d:\n got %s\nwant %s", what, i, gotLines[i], wantLines[i])
		}
	}
}

// Queries follow edits with no pause, so this shows "never stale" too.
func TestIncrementalEqualsFresh(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, cache := newWorkshop(t, seed, 25), t.TempDir()
			watching, polling, alone := w.Open(cache, true), w.Open(cache, false), w.Open(t.TempDir(), true)
			for step := range 30 {
				for range []int{1, 1, 1, 2, 3, 150}[w.rng.IntN(6)] {
					w.edit()
				}
				want, what := w.fresh(), fmt.Sprintf("step %d: ", step)
				same(t, what+"a server with its own cache", describe(t, alone), want)
				newcomer := w.Open(cache, false)
				for _, i := range w.rng.Perm(3)[:2] {
					same(t, what+"a user of the shared cache", describe(t, []*project.Project{watching, polling, newcomer}[i]), want)
				}
				_ = newcomer.Close()
			}
		})
	}
}

func TestSegmentsDoNotPileUp(t *testing.T) {
	t.Parallel()
	tree, cache := projecttest.NewTree(t, ""), t.TempDir()
	for i := range 60 {
		tree.Write(fmt.Sprintf("f%d.go", i), fmt.Sprintf("package f\nfunc F%d() { F0() }\n", i))
		p := tree.Open(cache, false)
		describe(t, p)
		_ = p.Close()
	}
	if segments := storedFiles(t, cache); len(segments) > 30 {
		t.Errorf("60 edits left %d files", len(segments))
	}
	same(t, "the compacted index", describe(t, tree.Open(cache, false)), describe(t, tree.Open(t.TempDir(), false)))
}

func storedFiles(t *testing.T, cache string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(cache, "indexes", "*", "*", "*"))
	if files = slices.DeleteFunc(files, func(f string) bool { return filepath.Base(f) == "lock" }); err != nil || len(files) < 3 {
		t.Fatalf("stored files: %v, %v", files, err)
	}
	return files
}

func damage(t *testing.T, rng *rand.Rand, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	switch at := rng.IntN(len(data)); rng.IntN(6) {
	case 0:
		err = os.Remove(path)
	case 1:
		err = os.Truncate(path, int64(at))
	case 2:
		err = os.WriteFile(path, make([]byte, len(data)), 0o600)
	default:
		data[at] ^= 1 << rng.IntN(8)
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestDamageCostsOnlyTime(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, 7, 30)
	sound := t.TempDir()
	want := w.indexIn(sound)
	for round := range 60 {
		cache := t.TempDir()
		if err := os.CopyFS(cache, os.DirFS(sound)); err != nil {
			t.Fatal(err)
		}
		p := w.Open(cache, true)
		if round%2 == 1 { // damage under a running server; otherwise between runs
			describe(t, p)
		}
		files := storedFiles(t, cache)
		damage(t, w.rng, files[w.rng.IntN(len(files))])
		if round%3 == 0 {
			w.edit()
			sound = t.TempDir()
			want = w.indexIn(sound)
		}
		same(t, fmt.Sprintf("round %d", round), describe(t, p), want)
		_ = p.Close()
	}
}

func TestWorksWithoutItsCache(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, 8, 20)
	p := w.Open(w.Path("go.mod/cache"), true)
	for range 5 {
		w.edit()
		same(t, "an index in memory", describe(t, p), w.fresh())
	}
	if notes := strings.Join(p.Notes(), "\n"); !strings.Contains(notes, "GOSHAWK_CACHE_DIR") {
		t.Errorf("notes give no remedy: %q", notes)
	}
}

func holdLock(t *testing.T, p *project.Project) (release func()) {
	t.Helper()
	lock := flock.New(filepath.Join(p.IndexDir(), "lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	return func() { _ = lock.Unlock() }
}

func TestEditsAreSeenWhileAnotherWriterHoldsTheLock(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, 9, 20)
	p := w.Open(t.TempDir(), true)
	describe(t, p)
	defer holdLock(t, p)()
	for range 3 {
		w.edit()
		same(t, "an overlay", describe(t, p), w.fresh())
	}
}

func TestALargeUpdateOutwaitsAWriterThatNeverLetsGo(t *testing.T) {
	t.Parallel()
	w := newWorkshop(t, 9, 150)
	p := w.Open(t.TempDir(), false)
	if err := os.MkdirAll(p.IndexDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	defer holdLock(t, p)()
	const serverPatience = 30 * time.Second
	err := p.View(t.Context(), project.Need{Patience: serverPatience}, func(s *index.Snapshot) error {
		if !s.Complete() {
			t.Error("the answer is partial")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImpatientCallerGetsALabelledPart(t *testing.T) {
	t.Parallel()
	tree := projecttest.NewTree(t, "-- old.txt --\nkept\n-- edited.txt --\nbefore\n")
	p := tree.Open(t.TempDir(), false)
	time.Sleep(100 * time.Millisecond) // so that stamps are trusted
	describe(t, p)
	release := holdLock(t, p)
	tree.Write("edited.txt", "after\n")
	for i := range 100 {
		tree.Write(fmt.Sprintf("new%d.txt", i), "text\n")
	}
	err := p.View(t.Context(), project.Need{Patience: 500 * time.Millisecond}, func(s *index.Snapshot) error {
		if edited, found := s.Find("edited.txt"); s.Complete() || found && !s.File(edited).Pending {
			t.Errorf("complete: %v; edited.txt is not pending", s.Complete())
		}
		return nil
	})
	if release(); err != nil {
		t.Fatal(err)
	}
	projecttest.View(t, p, func(s *index.Snapshot) {
		if !s.Complete() || s.Totals().Files != 102 {
			t.Errorf("afterwards complete: %v, files: %d", s.Complete(), s.Totals().Files)
		}
	})
}

func TestAFileThatNeverRestsCanStillBeCited(t *testing.T) {
	t.Parallel()
	tree := projecttest.NewTree(t, "-- log.txt --\nstart\n")
	attempts := 0
	projecttest.View(t, tree.Open(t.TempDir(), true), func(s *index.Snapshot) {
		attempts++
		tree.Write("log.txt", strings.Repeat("entry\n", attempts+1))
		if lines := strings.Count(string(s.Text(0)), "\n"); lines != s.File(0).Lines {
			t.Errorf("the text has %d lines and its facts %d", lines, s.File(0).Lines)
		}
	})
	if attempts != 2 {
		t.Errorf("took %d attempts, want 2", attempts)
	}
}

func TestEachOfManyCallersSeesItsOwnEdit(t *testing.T) {
	t.Parallel()
	tree, cache := projecttest.NewTree(t, ""), t.TempDir()
	servers := []*project.Project{tree.Open(cache, true), tree.Open(cache, true), tree.Open(cache, false)}
	var callers sync.WaitGroup
	for caller := range 6 {
		callers.Go(func() {
			for edit := range 20 {
				name := fmt.Sprintf("F%dx%d", caller, edit)
				tree.Write(fmt.Sprintf("f%d.go", caller), "package f\nfunc "+name+"() {}\n")
				projecttest.View(t, servers[caller%len(servers)], func(s *index.Snapshot) {
					if len(graph.Of(s).Named(name)) != 1 {
						t.Errorf("%s is missing", name)
					}
				})
			}
		})
	}
	callers.Wait()
}

func TestAnEditDuringALongUpdateLeavesTheFilePending(t *testing.T) {
	t.Parallel()
	tree := projecttest.NewTree(t, "-- edited.txt --\nbefore\n")
	p := tree.Open(t.TempDir(), false)
	time.Sleep(100 * time.Millisecond) // so that stamps are trusted
	describe(t, p)
	defer holdLock(t, p)()
	for i := range 100 {
		tree.Write(fmt.Sprintf("new%d.txt", i), "text\n")
	}
	for listed := false; !listed; {
		err := p.View(t.Context(), project.Need{Patience: time.Millisecond}, func(s *index.Snapshot) error {
			var edited index.FileID
			if edited, listed = s.Find("edited.txt"); listed {
				tree.Write("edited.txt", "after\n")
				if text := s.Text(edited); !s.File(edited).Pending {
					t.Errorf("the file is not pending, and holds %q", text)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
