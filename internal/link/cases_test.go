package link_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/link/linktest"
)

// eachCase runs a test on every file of testdata/cases; its README gives the format.
func eachCase(t *testing.T, test func(t *testing.T, reader *lang.Reader, tree *linktest.Tree, assertions []string)) {
	paths, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	var reader lang.Reader
	defer reader.Close()
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			_, assertions, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n\n")
			test(t, &reader, linktest.New(&reader, textsOf(archive)), strings.Split(assertions, "\n"))
		})
	}
}

func TestCases(t *testing.T) {
	eachCase(t, func(t *testing.T, _ *lang.Reader, tree *linktest.Tree, assertions []string) {
		g := graph{linktest.LinkAll(tree)}
		for _, assertion := range assertions {
			if holds, err := g.holds(strings.Fields(assertion)); err != nil {
				t.Errorf("%s: %v", assertion, err)
			} else if !holds {
				t.Error(assertion)
			}
		}
		g.checkEnds(t)
	})
}

// Each file of each case is removed, emptied and robbed of each line in turn, and then restored.
func TestIncrementalEqualsFreshOnCases(t *testing.T) {
	eachCase(t, func(t *testing.T, reader *lang.Reader, tree *linktest.Tree, _ []string) {
		whole := linktest.LinkAll(tree)
		for id := range link.FileID(tree.Len()) {
			path, lines := tree.Path(id), bytes.SplitAfter(tree.Text(id), []byte("\n"))
			versions := [][]byte{nil, {}}
			for i := range lines {
				if tree.Len() > 1 && len(bytes.TrimSpace(lines[i])) > 0 {
					versions = append(versions, bytes.Join(slices.Concat(lines[:i], lines[i+1:]), nil))
				}
			}
			for _, text := range versions {
				edited := linktest.LinkAll(tree.With(reader, map[string][]byte{path: text}))
				_, there := linktest.Stale(whole, edited, path)
				_, back := linktest.Stale(edited, whole, path)
				if err := errors.Join(there, back); err != nil {
					t.Fatalf("with %s as\n%s\n%v", path, text, err)
				}
			}
		}
	})
}

func TestResultsDoNotDependOnWhatWasLinkedBefore(t *testing.T) {
	eachCase(t, func(t *testing.T, _ *lang.Reader, tree *linktest.Tree, _ []string) {
		for id, inTurn := range tree.Link() {
			var alone link.Result
			link.New(tree).Link(link.FileID(id), &alone)
			if tree.Stored(&alone) != tree.Stored(&inTurn) || !slices.Equal(alone.Consulted, inTurn.Consulted) {
				t.Errorf("%s alone gives\n%s\nbut in turn\n%s", tree.Path(link.FileID(id)), tree.Stored(&alone), tree.Stored(&inTurn))
			}
		}
	})
}

// A new first file gives every other a new FileID.
func TestResultsDoNotDependOnHowFilesAreNumbered(t *testing.T) {
	eachCase(t, func(t *testing.T, reader *lang.Reader, tree *linktest.Tree, _ []string) {
		shifted := tree.With(reader, map[string][]byte{"!.txt": {}})
		if _, err := linktest.Stale(linktest.LinkAll(tree), linktest.LinkAll(shifted), "!.txt"); err != nil {
			t.Error(err)
		}
	})
}

// FuzzLink covers the manifests that the resolver reads, and code that leads it in circles. An input is a whole case.
func FuzzLink(f *testing.F) {
	paths, _ := filepath.Glob("testdata/cases/*.txtar")
	for _, path := range paths {
		archive, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(archive)
	}
	var reader lang.Reader
	f.Cleanup(reader.Close)
	f.Fuzz(func(t *testing.T, archive []byte) {
		if bytes.Contains(archive, []byte("-- --")) {
			t.Skip("the txtar library panics on a marker with no name")
		}
		texts := textsOf(txtar.Parse(archive))
		maps.DeleteFunc(texts, func(path string, _ []byte) bool { return !fs.ValidPath(path) || path == "." })
		graph{linktest.LinkAll(linktest.New(&reader, texts))}.checkEnds(t)
	})
}

func textsOf(archive *txtar.Archive) map[string][]byte {
	texts := map[string][]byte{}
	for _, f := range archive.Files {
		texts[f.Name] = append([]byte{}, f.Data...)
	}
	return texts
}

type graph struct{ linktest.Linked }

// checkEnds checks that edges join nodes, and shows them all if the test has failed.
func (g graph) checkEnds(t *testing.T) {
	for id := range g.Results {
		for _, e := range g.Results[id].Edges {
			if !g.isNode(e.From) || !g.isNode(e.To) {
				t.Errorf("%s %s -> %s does not join two nodes", e.Type, g.Name(e.From), g.Name(e.To))
			}
		}
		if t.Failed() {
			t.Logf("%s\n%s", g.Path(link.FileID(id)), g.Stored(&g.Results[id]))
		}
	}
}

var errMalformed = errors.New("malformed assertion")

func (g graph) holds(words []string) (bool, error) {
	switch {
	case len(words) == 3 && words[0] == "declares":
		found, err := g.find(words[2])
		return err == nil && (words[1] == "*" || g.Decl(found[0]).Kind.Label() == words[1]), err
	case len(words) == 2 && words[0] == "no-node":
		return !g.declares(words[1]), nil
	case len(words) == 2 && words[0] == "no-callers":
		to, err := g.find(words[1])
		return !g.hasEdge(func(e link.Edge) bool { return e.Type <= link.MayCall && slices.Contains(to, e.To) }), err
	case len(words) == 3 && words[0] == "unresolved":
		in, err := g.find(words[1])
		return err == nil && slices.ContainsFunc(g.Results[in[0].File].Unresolved, func(u link.Unresolved) bool {
			return u.In == in[0].Decl && u.Name == words[2]
		}), err
	case len(words) > 1 && words[0] == "not":
		holds, err := g.holds(words[1:])
		return !holds, err
	case len(words) == 4 && words[2] == "->":
		return g.linked(words[1], words[0], words[3])
	}
	return false, errMalformed
}

func (g graph) linked(source, edgeType, target string) (bool, error) {
	from, fromErr := g.find(source)
	to, toErr := g.find(target)
	for t := range link.EdgeTypes {
		if t.String() == edgeType {
			return g.hasEdge(func(e link.Edge) bool {
				return e.Type == t && slices.Contains(from, e.From) && slices.Contains(to, e.To)
			}), errors.Join(fromErr, toErr)
		}
	}
	return false, errMalformed
}

func (g graph) hasEdge(matches func(link.Edge) bool) bool {
	return slices.ContainsFunc(g.Results, func(r link.Result) bool { return slices.ContainsFunc(r.Edges, matches) })
}

func (g graph) isNode(s link.Symbol) bool { return s.Decl == 0 || g.Decl(s).IsNode() }

func (g graph) declares(name string) bool {
	return slices.ContainsFunc(g.Declared(nil, name), func(s link.Symbol) bool {
		d := g.Decl(s)
		return d.IsNode() && d.Kind != facts.Module && strings.EqualFold(g.Outline(s.File).Text(d.Name), name)
	})
}

var nodePattern = regexp.MustCompile(`^([^:@]+)(?::(?:([^.@]+)\.)?([^.@]+)(?:@(\d+))?)?$`)

func (g graph) find(node string) ([]link.Symbol, error) {
	parts := nodePattern.FindStringSubmatch(node)
	if parts == nil {
		return nil, errMalformed
	}
	parent, name := parts[2], parts[3]
	line, _ := strconv.Atoi(parts[4])
	file, exists := g.Find(parts[1])
	if !exists {
		return nil, fmt.Errorf("no file %s", parts[1])
	}
	var found []link.Symbol
	outline := g.Outline(file)
	for i, d := range outline.Decls {
		id := facts.DeclID(i)
		named := d.IsNode() && outline.Text(d.Name) == name && (parent == "*" || parent == outline.ParentClass(id)) &&
			(line == 0 || int(d.StartLine) <= line && line <= int(d.EndLine))
		if named || name == "*" || name == "" && id == 0 {
			found = append(found, link.Symbol{File: file, Decl: id})
		}
	}
	if name != "*" && len(found) != 1 {
		return nil, fmt.Errorf("%d nodes match %s", len(found), node)
	}
	return found, nil
}
