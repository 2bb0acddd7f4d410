package services

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/index"
	"goshawk/internal/overlay"
	"goshawk/internal/project/projecttest"
)

var update = flag.Bool("update", false, "rewrite the findings of the cases in testdata/libraries")

// A case is a sentence, a blank line, one finding a line, and then files.
type testCase struct {
	path, sentence string
	findings       []string
	archive        *txtar.Archive
}

func readCases(t *testing.T, folder string) (cases []testCase) {
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txtar"))
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sentence, rest, _ := strings.Cut(string(archive.Comment), "\n\n")
		cases = append(cases, testCase{path, strings.TrimSpace(sentence), strings.FieldsFunc(rest, func(r rune) bool { return r == '\n' }), archive})
	}
	if len(cases) == 0 {
		t.Fatal("no cases in " + folder)
	}
	return cases
}

func (c testCase) snapshot(t *testing.T) *index.Snapshot {
	return projecttest.Snapshot(t, string(txtar.Format(c.archive)))
}

// findings spells all that a snapshot's Map holds. In detail, it names libraries and confidence too.
func findings(s *index.Snapshot, inDetail bool) (lines []string) {
	node := func(site Site) string {
		if site.In.Decl == 0 {
			return s.Path(site.In.File)
		}
		outline := s.Outline(site.In.File)
		return s.Path(site.In.File) + ":" + qualify(outline.ParentClass(site.In.Decl), outline.Text(outline.Decls[site.In.Decl].Name))
	}
	add := func(detail, format string, args ...any) {
		line := fmt.Sprintf(format, args...)
		if inDetail && detail != "" {
			line += " (" + strings.Join(strings.Fields(detail), " ") + ")"
		}
		lines = append(lines, line)
	}
	m := Of(s)
	for _, r := range m.Routes {
		if r.Handlers == nil {
			add(r.Framework, "route %s", r.Name())
		}
		for _, h := range r.Handlers {
			add(r.Framework, "route %s -> %s", r.Name(), node(h.Site))
		}
	}
	for _, r := range m.Requests {
		detail := fmt.Sprint(r.Client, " ", r.Host, " ", strings.Join(r.Env, " "), " ", r.Confidence)
		if r.Path == "" {
			add(detail, "unresolved request %s", node(r.Site))
		} else if r.Routes == nil {
			add(detail, "unmatched %s -> %s %s", node(r.Site), r.Method, r.Path)
		}
		for _, i := range r.Routes {
			add(detail, "requests %s -> %s", node(r.Site), m.Routes[i].Name())
		}
	}
	for _, c := range m.Channels {
		for _, site := range c.Emitters {
			add(c.Transport, "emits %s -> %s", node(site), c.Name)
		}
		for _, listener := range c.Listeners {
			add(c.Transport, "listens %s -> %s", node(listener.Site), c.Name)
		}
	}
	for _, site := range m.UnknownRoutes {
		add("", "unresolved route %s", node(site))
	}
	for _, site := range m.UnknownChannels {
		add("", "unresolved channel %s", node(site))
	}
	for _, read := range EnvReads(s) {
		add("", "reads %s -> $%s", node(read.Site), read.Name)
	}
	return slices.Compact(lines)
}

// TestAcceptance checks cases that list some findings, and with "no-route" paths that must not be found.
func TestAcceptance(t *testing.T) {
	for _, c := range readCases(t, "acceptance") {
		t.Run(filepath.Base(c.path), func(t *testing.T) {
			got := strings.Join(findings(c.snapshot(t), false), "\n")
			for _, want := range c.findings {
				pattern := "(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\*\.`, `(\w+\.)?`) + "$"
				path, isAbsent := strings.CutPrefix(want, "no-route ")
				if isAbsent {
					pattern = `(?m)^route \w+ ` + regexp.QuoteMeta(path) + "( |$)"
				}
				if regexp.MustCompile(pattern).MatchString(got) == isAbsent {
					t.Errorf("%s\nnot so: %s\nfound:\n%s", c.sentence, want, got)
				}
			}
		})
	}
}

// TestLibraries checks cases that list every finding.
func TestLibraries(t *testing.T) {
	for _, c := range readCases(t, "libraries") {
		t.Run(filepath.Base(c.path), func(t *testing.T) {
			got := strings.Join(findings(c.snapshot(t), true), "\n") + "\n"
			if *update {
				c.archive.Comment = []byte(c.sentence + "\n\n" + got)
				if err := os.WriteFile(c.path, txtar.Format(c.archive), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if d := diff.Diff("want", []byte(strings.Join(c.findings, "\n")+"\n"), "got", []byte(got)); d != nil {
				t.Errorf("%s\n%s", c.sentence, d)
			}
		})
	}
}

func TestEveryLibraryHasACase(t *testing.T) {
	shown := map[*library]bool{}
	for _, c := range readCases(t, "libraries") {
		e := newEvaluator(overlay.NewWitness(c.snapshot(t)))
		for _, file := range e.users(e.takeStock().families, func(*library) bool { return true }) {
			for _, l := range e.frameOf(file).marked {
				shown[l] = shown[l] || slices.ContainsFunc(c.findings, func(finding string) bool {
					return strings.Contains(finding, " "+e.Path(file)) || strings.Contains(finding, "("+l.name) || strings.Contains(finding, "("+l.transport)
				})
			}
		}
	}
	for _, l := range libraries() {
		if !shown[l] {
			t.Errorf("no case shows %s of %s", l.name, l.family)
		}
	}
}

// TestDamagedFiles cuts stretches out of the cases. Whatever is left must be surveyed without a fault, and alike each time.
func TestDamagedFiles(t *testing.T) {
	const copies = 6
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range readCases(t, "libraries") {
		var damaged txtar.Archive
		for n := range copies {
			for _, file := range c.archive.Files {
				from := random.IntN(len(file.Data) + 1)
				to := min(from+random.IntN(12), len(file.Data))
				damaged.Files = append(damaged.Files, txtar.File{Name: fmt.Sprint(n, "/", file.Name), Data: slices.Concat(file.Data[:from], file.Data[to:])})
			}
		}
		s := projecttest.Snapshot(t, string(txtar.Format(&damaged)))
		if first, second := survey(overlay.NewWitness(s)), survey(overlay.NewWitness(s)); !reflect.DeepEqual(first, second) || len(findings(s, true)) == 0 {
			t.Errorf("%s: two surveys differ, or found nothing:\n%+v\n%+v", c.path, first, second)
		}
	}
}

// TestIncrementalEqualsFresh takes each file of each case away, changes its strings, and puts it back.
func TestIncrementalEqualsFresh(t *testing.T) {
	for _, c := range readCases(t, "acceptance") {
		if len(c.archive.Files) == 1 {
			continue // no other file depends on it
		}
		t.Run(filepath.Base(c.path), func(t *testing.T) {
			tree := projecttest.NewTree(t, string(txtar.Format(c.archive)))
			kept := tree.Open(t.TempDir(), false)
			var first, now []string
			projecttest.View(t, kept, func(s *index.Snapshot) { first = findings(s, true) })
			changes := 0
			for _, file := range c.archive.Files {
				for _, text := range []string{"", strings.NewReplacer(`"/`, `"/v9/`, `= "`, `= "x`, `'/`, `'/v9/`, `"api`, `"v9`).Replace(string(file.Data)), string(file.Data)} {
					tree.Write(file.Name, text)
					projecttest.View(t, kept, func(s *index.Snapshot) { now = findings(s, true) })
					projecttest.View(t, tree.Open(t.TempDir(), false), func(s *index.Snapshot) {
						if fresh := findings(s, true); !slices.Equal(now, fresh) {
							t.Errorf("after writing %s:\n%q\nbut a new index gives\n%q", file.Name, now, fresh)
						}
					})
					if !slices.Equal(now, first) {
						changes++
					}
				}
			}
			if changes == 0 || !slices.Equal(now, first) {
				t.Errorf("%d edits changed the findings, which went from %q to %q", changes, first, now)
			}
		})
	}
}
