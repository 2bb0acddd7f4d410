package project_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	"goshawk/internal/index"
	"goshawk/internal/project/projecttest"
)

// remnants tracks values without keeping them.
type remnants[T any] map[weak.Pointer[T]]bool

func (r remnants[T]) add(value *T) { r[weak.Make(value)] = true }

func (r remnants[T]) alive() (count int) {
	runtime.GC()
	for pointer := range r {
		if pointer.Value() != nil {
			count++
		}
	}
	return count
}

func TestMemoryHoldsOnlyThePresentFiles(t *testing.T) {
	const files = 20
	tree, cache := projecttest.NewTree(t, ""), t.TempDir()
	write := func(file, edit int) {
		tree.Write(fmt.Sprintf("f%d.go", file), fmt.Sprintf("package f\nfunc F%dx%d() { F0x0() }\n", file, edit))
	}
	for file := range files {
		write(file, 0)
	}
	server, other := tree.Open(cache, true), tree.Open(cache, false)
	snapshots, outlines := remnants[index.Snapshot]{}, remnants[index.Outline]{}
	for edit := range 40 {
		for file := 1 + edit%3; file < files; file += 3 {
			write(file, edit)
		}
		if edit%4 == 0 { // the server then starts from what another process stored
			describe(t, other)
		}
		describe(t, server)
		projecttest.View(t, server, func(s *index.Snapshot) {
			snapshots.add(s)
			for file := range index.FileID(s.Len()) {
				outlines.add(s.Outline(file))
			}
		})
	}
	_ = server.Close() // which waits for compacting; the project and its latest snapshot are still held
	if alive := snapshots.alive(); alive != 1 {
		t.Errorf("%d snapshots are in memory, want the latest alone", alive)
	}
	if alive := outlines.alive(); alive != files {
		t.Errorf("%d outlines are in memory for %d files", alive, files)
	}
	runtime.KeepAlive(server)
}
