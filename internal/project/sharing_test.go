package project_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/project/projecttest"
	"goshawk/internal/settings"
)

func exported(t *testing.T, p *project.Project) []byte {
	t.Helper()
	var artifact bytes.Buffer
	if err := p.View(t.Context(), project.Need{}, func(s *index.Snapshot) error { return p.Export(t.Context(), s, &artifact) }); err != nil {
		t.Fatal(err)
	}
	return artifact.Bytes()
}

func unpacked(t *testing.T, artifact []byte) []byte {
	t.Helper()
	frame, _ := zstd.NewReader(bytes.NewReader(artifact))
	defer frame.Close()
	data, err := io.ReadAll(frame)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// copyOf gives another copy of a workshop's tree, some edits on.
func copyOf(t *testing.T, seed uint64, files, edits int) *workshop {
	w := newWorkshop(t, seed, files)
	for range edits {
		w.edit()
	}
	return w
}

func TestImportedEqualsFresh(t *testing.T) {
	for seed := range uint64(6) {
		artifact := exported(t, newWorkshop(t, seed, 40).Open(t.TempDir(), false))
		w, cache := copyOf(t, seed, 40, 2*int(seed)), t.TempDir()
		imported, err := w.Open(cache, false).Import(t.Context(), bytes.NewReader(artifact), nil)
		if err != nil || imported.Read > 2*int(seed) || imported.Reused == 0 {
			t.Fatalf("seed %d: %+v, %v", seed, imported, err)
		}
		same(t, fmt.Sprint("seed ", seed), w.indexIn(cache), w.fresh())
	}
}

func TestArtifactHoldsOnlyTheTree(t *testing.T) {
	w := newWorkshop(t, 1, 20)
	w.Write("hush.go", "package yard\n\nfunc zqxjkvpassword() { anchor() }\n")
	p := w.Open(t.TempDir(), false)
	if data := unpacked(t, exported(t, p)); !bytes.Contains(data, []byte("zqxjkvpassword")) {
		t.Fatal("the name cannot be seen even while its file is indexed")
	}
	w.Write(".goshawkignore", "h*.go\n")
	data := unpacked(t, exported(t, p))
	for _, private := range []string{"zqxjkv", "hush", w.Root} {
		if bytes.Contains(data, []byte(private)) {
			t.Errorf("the artifact holds %q", private)
		}
	}
}

func TestDamagedArtifactIsRefused(t *testing.T) {
	w, rng := newWorkshop(t, 2, 30), rand.New(rand.NewPCG(2, 2))
	artifact, want := exported(t, w.Open(t.TempDir(), false)), w.fresh()
	plain, packer := unpacked(t, artifact), must(zstd.NewWriter(nil))
	p, refused := w.Open(t.TempDir(), false), 0
	for round := range 90 {
		bad := slices.Clone(artifact)
		switch round % 3 {
		case 0:
			bad = bad[:len(bad)-1-rng.IntN(len(bad))*min(round, 1)]
		case 1:
			bad[rng.IntN(len(bad))] ^= 1 << rng.IntN(8)
		default: // with a frame that is in order
			bad = slices.Clone(plain)
			bad[rng.IntN(len(bad))] ^= 1 << rng.IntN(8)
			bad = packer.EncodeAll(bad, nil)
		}
		if _, err := p.Import(t.Context(), bytes.NewReader(bad), nil); err != nil {
			refused++
		} else if round%3 == 0 {
			t.Errorf("%d of %d bytes were accepted", len(bad), len(artifact))
		}
		same(t, fmt.Sprint("round ", round), describe(t, p), want)
	}
	if refused < 75 { // padding is all that may be flipped unnoticed
		t.Errorf("only %d were refused", refused)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// indexAmongNeighbours indexes a tree in a shared cache, and returns what it holds and its folder.
func indexAmongNeighbours(t *testing.T, tree projecttest.Tree, cache string, budget int64) (description, dir string) {
	p := must(project.Open(tree.Root, settings.Settings{CacheDir: cache, CacheSize: budget}, project.Options{Neighbours: true}))
	defer p.Close()
	return describe(t, p), p.IndexDir()
}

func TestSecondCopyStartsFromTheFirst(t *testing.T) {
	cache := t.TempDir()
	_, first := indexAmongNeighbours(t, newWorkshop(t, 3, 150).Tree, cache, 1<<30)
	w := copyOf(t, 3, 150, 8)
	got, second := indexAmongNeighbours(t, w.Tree, cache, 1<<30)
	same(t, "the copy", got, w.fresh())
	shared := slices.DeleteFunc(must(filepath.Glob(filepath.Join(second, "*.seg"))), func(path string) bool {
		twin, err := os.Stat(filepath.Join(first, filepath.Base(path)))
		return err != nil || !os.SameFile(twin, must(os.Stat(path)))
	})
	if len(shared) == 0 {
		t.Fatal("no segment is shared")
	}

	// Damage that the two share is mended, not borrowed again.
	for _, path := range shared {
		data := must(os.ReadFile(path))
		clear(data[:len(data)/2])
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, _ = indexAmongNeighbours(t, w.Tree, cache, 1<<30)
	same(t, "the damaged copy", got, w.fresh())
}

func TestCacheKeepsToItsBudget(t *testing.T) {
	cache := t.TempDir()
	var trees []projecttest.Tree
	var size int64
	add := func(budget int64) {
		tree := projecttest.NewTree(t, fmt.Sprintf("-- a.txt --\n%d %s", len(trees), strings.Join(words, " ")))
		trees = append(trees, tree)
		_, dir := indexAmongNeighbours(t, tree, cache, budget)
		size = 0
		for _, entry := range must(os.ReadDir(dir)) {
			size += must(entry.Info()).Size()
		}
		// The earlier the tree, the longer ago it was used.
		if err := os.Chtimes(filepath.Dir(dir), time.Time{}, time.Now().Add(time.Duration(len(trees)-100)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(kept ...int) {
		t.Helper()
		var want []string
		for _, i := range kept {
			want = append(want, trees[i].Root)
		}
		if got := project.Known(cache); !slices.Equal(got, want) {
			t.Fatalf("the cache holds %v, want %v", got, want)
		}
	}
	for range 4 {
		add(1 << 30)
	}
	if err := os.RemoveAll(trees[3].Root); err != nil {
		t.Fatal(err)
	}
	add(1 << 30)
	expect(0, 1, 2, 4)
	indexAmongNeighbours(t, trees[0], cache, 1<<30)
	add(size*4 - size/4)
	expect(0, 4, 5)
	add(1)
	expect(6)
}

// cache_dir may name a folder that holds other things.
func TestTidyingDropsOnlyItsOwn(t *testing.T) {
	cache, longAgo := t.TempDir(), time.Now().AddDate(-1, 0, 0)
	others := []string{filepath.Join(cache, "incoming", "mail"), filepath.Join(cache, "indexes", "catalogue")}
	for _, dir := range others {
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chtimes(dir, longAgo, longAgo)); err != nil {
			t.Fatal(err)
		}
	}
	indexAmongNeighbours(t, projecttest.NewTree(t, "-- a.txt --\na"), cache, 1)
	for _, dir := range others {
		if _, err := os.Stat(dir); err != nil {
			t.Error(err)
		}
	}
}
