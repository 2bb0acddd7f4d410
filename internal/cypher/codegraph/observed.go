package codegraph

import (
	"goshawk/internal/cypher"
	"goshawk/internal/graph"
	"goshawk/internal/notes/observed"
)

// withObserved adds the calls that were seen at run time. Unlike a relation's, they have a direction and match any pattern.
type withObserved struct {
	*withRelation
	calls *observed.Calls
}

// WithObserved adds OBSERVED_CALLS to a graph, and the property "observed" to its other calls. The calls may be nil.
func WithObserved(code cypher.Graph, calls *observed.Calls) cypher.Graph {
	w := withObserved{extend(code, Relation{Type: graph.ObservedCalls.String(), Properties: []string{"count", "confirms", "observed"}}), calls}
	w.schema.EdgeTypes[w.edgeType].OnRequest, w.schema.EdgeTypes[w.edgeType].Count = false, calls.Len()
	w.own = func(n cypher.Node, direction cypher.Direction, yield func(cypher.Edge) bool) bool {
		for _, e := range calls.Edges(graph.Node(n), way(direction)) {
			if !yield(cypher.Edge{From: cypher.Node(e.From), To: cypher.Node(e.To), Type: w.edgeType}) {
				return false
			}
		}
		return true
	}
	return w
}

func (w withObserved) EdgeProperty(e cypher.Edge, key string) cypher.Value {
	from, to := graph.Node(e.From), graph.Node(e.To)
	isCall := e.Type < cypher.EdgeType(graph.EdgeTypes) && graph.Types(graph.Calls, graph.MayCall).Has(graph.EdgeType(e.Type).Within())
	switch {
	case key == "observed" && isCall, key == "count" && e.Type == w.edgeType:
		return w.calls.Count(from, to)
	case e.Type != w.edgeType:
		return w.Graph.EdgeProperty(e, key)
	case key == "confirms":
		if static, found := w.calls.Static(from, to); found {
			return static.Type.String()
		}
	}
	return nil
}
