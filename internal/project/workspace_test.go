package project_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/project/projecttest"
)

// versions are the texts that each file of two projects may have. Any may also be missing.
var versions = map[string][]string{
	"app/go.mod":  {"module example.com/app\n"},
	"app/main.go": {"package main\nimport \"example.com/kit\"\nvar box *kit.Box\nfunc main() { kit.Cut() }\n", "package main\nvar box int\nfunc main() {}\n"},
	"app/use.go":  {"package main\nfunc use() { box.Open() }\n", "package main\n\nfunc first() {}\nfunc use() { box.Open(); first() }\n"},
	"app/web.js":  {"import { saw } from 'kit'\nexport function page() { saw() }\n"},
	"kit/go.mod":  {"module example.com/kit\n", "module example.com/other\n"},
	"kit/cut.go":  {"package kit\nfunc Cut() {}\n", "package kit\nfunc Before() {}\nfunc Cut() { Before() }\n", "package kit\nfunc Renamed() {}\n"},
	"kit/box.go":  {"package kit\ntype Box struct{}\nfunc (b *Box) Open() {}\n", "package kit\ntype Box struct{ Lid }\ntype Lid struct{}\nfunc (Lid) Open() {}\n"},

	"kit/package.json": {`{"name": "kit"}`, `{"name": "kit", "main": "other.js"}`, `{"name": "unrelated"}`},
	"kit/index.js":     {"export function saw() {}\n", "export { saw } from './other.js'\n"},
	"kit/back.js":      {"import { page } from '../app/web.js'\nexport function back() { page() }\n"},
	"kit/other.js":     {"export function drill() {}\nexport function saw() {}\n"},
}

// workspaceEdges lists every edge of the workspace of app and kit, as a pool sees it.
func workspaceEdges(t *testing.T, pool *project.Pool, tree projecttest.Tree) (edges []string) {
	t.Helper()
	home, err := pool.Acquire(tree.Path("app"))
	if err != nil {
		t.Fatal(err)
	}
	defer home.Release()
	w, err := pool.Gather(home, []string{tree.Path("kit")})
	if err != nil {
		t.Fatal(err)
	}
	defer w.Release()
	if err := w.View(t.Context(), project.Need{}, func(s *index.Snapshot) error {
		g := graph.Of(s)
		edges = nil
		for n := range g.Nodes("") {
			for _, e := range g.Edges(g.Edges(nil, n, graph.Out, graph.Uses), n, graph.In, graph.Uses) {
				edges = append(edges, fmt.Sprint(g.QualifiedName(e.From), " ", e.Type, " ", g.QualifiedName(e.To), " ", e.Line))
			}
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return edges
}

func TestAWorkspaceAfterEditsEqualsAFreshOne(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("GOSHAWK_CONFIG", os.DevNull)
	tree, rng := projecttest.NewTree(t, "-- app/README --\n-- kit/README --\n"), rand.New(rand.NewPCG(8, 8))
	var paths []string
	for path, texts := range versions {
		paths = append(paths, path)
		tree.Write(path, texts[0])
	}
	slices.Sort(paths)
	inNewProcess := func(cache string) []string {
		t.Setenv("GOSHAWK_CACHE_DIR", cache)
		pool := project.NewPool(project.Options{})
		defer pool.Close()
		return workspaceEdges(t, pool, tree)
	}
	server := project.NewPool(project.Options{Watch: true})
	defer server.Close()
	crossing := map[string]bool{}
	for step := range 60 {
		fresh := inNewProcess(t.TempDir())
		t.Setenv("GOSHAWK_CACHE_DIR", cache)
		if got := workspaceEdges(t, server, tree); !slices.Equal(got, fresh) {
			t.Fatalf("step %d: a server has\n%s\nand a fresh index\n%s", step, strings.Join(got, "\n"), strings.Join(fresh, "\n"))
		}
		if stored, _ := filepath.Glob(filepath.Join(cache, "indexes", "*", "*", "cross-links")); step%7 == 0 && len(stored) > 0 {
			_ = os.WriteFile(stored[0], []byte("damaged"), 0o600)
		}
		if got := inNewProcess(cache); !slices.Equal(got, fresh) {
			t.Fatalf("step %d: the stored index has\n%s\nand a fresh one\n%s", step, strings.Join(got, "\n"), strings.Join(fresh, "\n"))
		}
		for _, edge := range fresh {
			if strings.Contains(edge, "CROSS_CALLS") {
				crossing[edge] = true
			}
		}
		path := paths[rng.IntN(len(paths))]
		if rng.IntN(8) == 0 {
			_ = os.Remove(tree.Path(path))
		} else {
			tree.Write(path, versions[path][rng.IntN(len(versions[path]))])
		}
	}
	if len(crossing) < 5 || !crossing["../kit/back.js::back CROSS_CALLS web.js::page 2"] {
		t.Errorf("the edits gave only these calls between members: %v", crossing)
	}
}

func TestANetworkClientGetsNoMemberThatIsNotServed(t *testing.T) {
	tree := projecttest.NewTree(t, `
-- app/goshawk-workspace.toml --
members = ["../listed", "../served", "../absent", "inner", ".kube"]
-- app/.kube/config --
-- app/inner/a.txt --
-- listed/.git/HEAD --
-- linked/.git/HEAD --
-- served/a.txt --
`)
	top, err := filepath.EvalSymlinks(tree.Root)
	if err != nil {
		t.Fatal(err)
	}
	at := func(name string) string { return filepath.Join(top, name) }
	links := project.Links{DataDir: t.TempDir()}
	if err := links.Set(at("linked"), []string{at("app")}); err != nil {
		t.Fatal(err)
	}
	for access, want := range map[project.Access][]string{
		project.GivenFolders: {at("app/inner"), at("served")},
		project.KnownFolders: {at("app/inner"), at("linked"), at("served")},
	} {
		scope := &project.Scope{Access: access, Repo: at("app"), Allowed: []string{at("served")}, Indexed: func() []string { return nil }}
		got, notes, err := scope.Members(at("app"), links, nil)
		if err != nil || !slices.Equal(got, want) || len(notes) != 6-len(want) {
			t.Errorf("access %d: members %v, notes %q, error %v; want %v", access, got, notes, err, want)
		}
	}
}
