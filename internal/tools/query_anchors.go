package tools

import (
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/cypher"
	"goshawk/internal/graph"
	"goshawk/internal/source"
	"goshawk/internal/terms"
)

// anchoredGraph remembers the names and paths that a query started from and no node has,
// so that a slip in one does not pass for "nothing calls it".
type anchoredGraph struct {
	cypher.Graph
	missed []cypher.Lookup
}

const maxMissedAnchors = 3

func (g *anchoredGraph) Seek(lookup cypher.Lookup, yield func(cypher.Node) bool) bool {
	if lookup.Prefix || len(g.missed) == maxMissedAnchors {
		return g.Graph.Seek(lookup, yield)
	}
	found := false
	ended := g.Graph.Seek(lookup, func(n cypher.Node) bool {
		found = found || g.NodeProperty(n, lookup.Property) == lookup.Text
		return yield(n)
	})
	isSame := func(other cypher.Lookup) bool { return other.Property == lookup.Property && other.Text == lookup.Text }
	if ended && !found && !slices.ContainsFunc(g.missed, isSame) {
		g.missed = append(g.missed, lookup)
	}
	return ended
}

func (c *Call) noteMissedAnchor(g *graph.Graph, missed cypher.Lookup) {
	const named = 3
	hint := ""
	if missed.Property == "file_path" {
		if path, why, err := c.place(missed.Text); err == nil && why.Standing != source.Included {
			hint = ": " + why.Reason
		} else if err == nil && path != missed.Text {
			hint = "; did you mean " + strconv.Quote(path) + "?"
		}
	} else if meant := g.Resolve(missed.Text); len(meant) > 0 {
		var names []string
		for _, n := range meant[:min(named, len(meant))] {
			names = append(names, strconv.Quote(g.QualifiedName(n)))
		}
		hint = "; did you mean the qualified_name " + strings.Join(names, " or ") + "?"
	}
	c.Notef("no node has the %s %q%s", missed.Property, terms.Clip(missed.Text, 200), hint)
}
