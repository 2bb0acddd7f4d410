package linktest

import (
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/link"
)

// Linked is a tree with the result of linking each of its files.
type Linked struct {
	*Tree
	Results []link.Result
}

// LinkAll links a tree afresh.
func LinkAll(t *Tree) Linked { return Linked{t, t.Link()} }

// Stale returns the files that an index would link again on going from one tree
// to the next, beside the changed ones. It fails if any other file's links differ.
func Stale(before, after Linked, changed ...string) ([]string, error) {
	clues := link.Changes(before.Tree, after.Tree, changed)
	var stale []string
	for id, path := range before.paths {
		if slices.Contains(changed, path) {
			continue
		}
		old := &before.Results[id]
		if slices.ContainsFunc(clues, func(c link.Clue) bool {
			_, found := slices.BinarySearch(old.Consulted, c)
			return found
		}) {
			stale = append(stale, path)
			continue
		}
		now, _ := after.Find(path)
		if fresh := &after.Results[now]; !slices.Equal(old.Unresolved, fresh.Unresolved) ||
			!slices.EqualFunc(old.Edges, fresh.Edges, func(a, b link.Edge) bool { return before.stored(a) == after.stored(b) }) {
			return nil, fmt.Errorf("%s is not linked again, but had\n%s\nand should have\n%s", path, before.Stored(old), after.Stored(fresh))
		}
		if !slices.Equal(old.Consulted, after.Results[now].Consulted) {
			return nil, fmt.Errorf("%s is not linked again, but would now consult other clues", path)
		}
	}
	return stale, nil
}

// storedEdge is an edge as an index keeps it: each end by path and key.
type storedEdge struct {
	link.Edge
	from, to string
}

func (t *Tree) stored(e link.Edge) storedEdge {
	s := storedEdge{Edge: e, from: t.Path(e.From.File), to: t.Path(e.To.File)}
	s.From = link.Symbol{Decl: facts.DeclID(t.files[e.From.File].keys[e.From.Decl])}
	s.To = link.Symbol{Decl: facts.DeclID(t.files[e.To.File].keys[e.To.Decl])}
	return s
}

// Stored spells out a result.
func (t *Tree) Stored(result *link.Result) string {
	var out strings.Builder
	end := func(s link.Symbol) string { return fmt.Sprintf("%s#%x", t.Name(s), t.files[s.File].keys[s.Decl]) }
	for _, e := range result.Edges {
		fmt.Fprintf(&out, "  %s %s -> %s, line %d, by %s\n", e.Type, end(e.From), end(e.To), e.Line, e.Strategy)
	}
	for _, u := range result.Unresolved {
		fmt.Fprintf(&out, "  unresolved %s, line %d\n", u.Name, u.Line)
	}
	return out.String()
}
