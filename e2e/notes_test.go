package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

// profileIndexing writes a CPU profile of indexing a folder of Go many times.
func (s sandbox) profileIndexing(folder, file string) {
	out, err := os.Create(file)
	s.check(err)
	defer out.Close()
	s.check(pprof.StartCPUProfile(out))
	defer pprof.StopCPUProfile()
	open, err := project.Open(folder, settings.Settings{CacheDir: s.TempDir()}, project.Options{})
	s.check(err)
	defer open.Close()
	for range 30 {
		s.check(open.View(s.Context(), project.Need{Rebuild: true}, func(*index.Snapshot) error { return nil }))
	}
}

func TestOwnProfileLinksUp(t *testing.T) {
	s := newSandbox(t)
	source, err := filepath.Abs("..")
	s.check(err)
	file := filepath.Join(s.dir, "cpu.pprof")
	s.profileIndexing(filepath.Join(source, "internal", "index"), file)
	report, err := s.command(binary, "notes", "ingest", file, "--repo", source).CombinedOutput()
	if t.Logf("%s", report); err != nil {
		t.Fatal(err)
	}
	answer, err := s.command(binary, "query", "--json", "--repo", source,
		"MATCH (a)-[r:OBSERVED_CALLS]->(b) RETURN a.qualified_name, b.qualified_name, coalesce(r.confirms, 'nothing')").Output()
	s.check(err)
	var edges struct{ Rows [][3]string }
	s.check(json.Unmarshal(answer, &edges))
	proven := 0
	for _, edge := range edges.Rows {
		if edge[2] == "CALLS" {
			proven++
		} else {
			t.Logf("%s -> %s confirms %s", edge[0], edge[1], edge[2])
		}
	}
	// The rest go through interfaces and function values.
	if t.Logf("%d of %d edges are also CALLS", proven, len(edges.Rows)); proven < 20 || proven < len(edges.Rows)*2/3 {
		t.Error("too few observed edges agree with the code")
	}
}

// The files in testdata/notes-format-1 were written by the first release, and must never be made again.
func TestFirstVersionStillOpens(t *testing.T) {
	s := newSandbox(t)
	frozen := filepath.Join("testdata", "notes-format-1")
	s.check(os.CopyFS(filepath.Join(s.dir, "data"), os.DirFS(frozen)))
	tree, err := txtar.ParseFile(filepath.Join(frozen, "tree.txt"))
	s.check(err)
	for _, file := range tree.Files {
		s.write(file.Name, string(file.Data))
	}
	s.check(s.command("git", "init", "-q").Run())
	s.check(s.command("git", "remote", "add", "origin", "git@example.com:org/shop.git").Run())
	want, err := os.ReadFile(filepath.Join(frozen, "export.jsonl"))
	s.check(err)
	if got, err := s.command(binary, "notes", "export").Output(); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the export is\n%s%v", got, err)
	}
	for _, c := range [][2]string{
		{"notes", "on net/send.py:1-5 transmit (attached, was upload.py::upload)"},
		{"notes", "on cart.py:1-3 sum_up (edited, was cart.py::total)"},
		{"trace sum_up", "transmit OBSERVED_CALLS from sum_up (observed 4)"},
		{"notes import " + filepath.Join(s.dir, "data", "export.jsonl"), "added 0 records and 0 traces"},
	} {
		if got, err := s.command(binary, strings.SplitN(c[0], " ", 3)...).CombinedOutput(); err != nil || !strings.Contains(string(got), c[1]) {
			t.Errorf("%s gives\n%s%v\nwant %s", c[0], got, err, c[1])
		}
	}
}
