package codegraph

import (
	"math"
	"slices"

	"goshawk/internal/cypher"
	"goshawk/internal/graph"
	"goshawk/internal/index"
)

// withCoChanges adds one edge for each pair of files that change together, from the
// earlier path to the later. Only a pattern that names the type matches it.
type withCoChanges struct {
	cypher.Graph
	schema  cypher.Schema
	changes *graph.CoChanges
}

const changesWith = cypher.EdgeType(graph.EdgeTypes)

// WithCoChanges adds FILE_CHANGES_WITH to a graph that Of returned.
func WithCoChanges(code cypher.Graph, changes *graph.CoChanges) cypher.Graph {
	schema := *code.Schema()
	schema.EdgeTypes = append(slices.Clone(schema.EdgeTypes), cypher.Kind{Name: graph.FileChangesWith, OnRequest: true})
	schema.EdgeProperties = append(slices.Clone(schema.EdgeProperties), "co_changes", "coupling_score")
	return &withCoChanges{code, schema, changes}
}

func (w *withCoChanges) Schema() *cypher.Schema { return &w.schema }

func (w *withCoChanges) Edges(n cypher.Node, direction cypher.Direction, types []cypher.EdgeType, yield func(cypher.Edge) bool) bool {
	at := slices.Index(types, changesWith)
	if at < 0 {
		return w.Graph.Edges(n, direction, types, yield)
	}
	self := graph.Node(n).Symbol()
	for _, partner := range w.changes.Partners[self.File] {
		other := cypher.Node(graph.NodeOf(index.Symbol{File: partner.File}))
		if self.Decl == 0 && (n < other) == (direction == cypher.Outgoing) && !yield(cypher.Edge{From: min(n, other), To: max(n, other), Type: changesWith}) {
			return false
		}
	}
	return w.Graph.Edges(n, direction, slices.Concat(types[:at], types[at+1:]), yield)
}

func (w *withCoChanges) EdgeProperty(e cypher.Edge, key string) cypher.Value {
	if e.Type != changesWith {
		return w.Graph.EdgeProperty(e, key)
	}
	partners := w.changes.Partners[graph.Node(e.From).Symbol().File]
	partner := partners[slices.IndexFunc(partners, func(p graph.Partner) bool { return p.File == graph.Node(e.To).Symbol().File })]
	switch key {
	case "co_changes":
		return int64(partner.Count)
	case "coupling_score":
		return math.Round(100*partner.Coupling) / 100
	}
	return nil
}
