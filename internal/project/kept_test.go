package project_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"goshawk/internal/index"
	"goshawk/internal/project/projecttest"
)

func TestKeptValuesOutliveTheProcessButNoEditOrDamage(t *testing.T) {
	tree, cache := projecttest.NewTree(t, ""), t.TempDir()
	for i := range 1000 {
		tree.Write(fmt.Sprint(i, ".txt"), "")
	}
	// ask is a new process each time. It reports whether the value had to be built.
	ask := func(want int) (built bool, dir string) {
		t.Helper()
		p := tree.Open(cache, false)
		projecttest.View(t, p, func(s *index.Snapshot) {
			if got, _ := index.Kept(s, "count", func() (int, error) { built = true; return s.Len(), nil }); got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		})
		return built, p.IndexDir()
	}
	// The snapshot changes for as long as files are too recent for their stamps to be trusted.
	built, dir := ask(1000)
	for try := 0; built; try++ {
		if built, _ = ask(1000); try == 1000 {
			t.Fatal("the value is never found again")
		}
	}
	for seed := range uint64(6) {
		damage(t, rand.New(rand.NewPCG(seed, 0)), must(filepath.Glob(filepath.Join(dir, "*.count")))[0])
		ask(1000)
	}
	tree.Write("more.txt", "")
	ask(1001)
	if kept := must(filepath.Glob(filepath.Join(dir, "*.count"))); len(kept) != 1 {
		t.Errorf("kept: %v", kept)
	}
}
