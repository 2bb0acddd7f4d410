package codegraph

import (
	"slices"

	"goshawk/internal/cypher"
	"goshawk/internal/graph"
)

// Relation is a type of edge that is built on request and has no direction of its own.
type Relation struct {
	Type       string
	Properties []string
	// Partners returns the nodes that a node is paired with. It must hold each pair under both its nodes.
	Partners func(graph.Node) []Partner
}

// Partner is the other node of a pair, with a value for each of the relation's properties.
type Partner struct {
	Node   graph.Node
	Values []cypher.Value
}

// withRelation adds one edge for each pair, from the earlier node to the later.
// Only a pattern that names the type matches it.
type withRelation struct {
	cypher.Graph
	schema   cypher.Schema
	relation Relation
	edgeType cypher.EdgeType
	// own yields a node's edges of the added type.
	own func(cypher.Node, cypher.Direction, func(cypher.Edge) bool) bool
}

// With adds a relation to a graph that Of or With returned.
func With(code cypher.Graph, relation Relation) cypher.Graph {
	w := extend(code, relation)
	w.own = w.pairs
	return w
}

func extend(code cypher.Graph, relation Relation) *withRelation {
	schema := *code.Schema()
	schema.EdgeTypes = append(slices.Clone(schema.EdgeTypes), cypher.Kind{Name: relation.Type, OnRequest: true})
	schema.EdgeProperties = slices.Concat(schema.EdgeProperties, relation.Properties)
	return &withRelation{Graph: code, schema: schema, relation: relation, edgeType: cypher.EdgeType(len(schema.EdgeTypes) - 1)}
}

func (w *withRelation) Schema() *cypher.Schema { return &w.schema }

func (w *withRelation) Edges(n cypher.Node, direction cypher.Direction, types []cypher.EdgeType, yield func(cypher.Edge) bool) bool {
	at := slices.Index(types, w.edgeType)
	if at < 0 {
		return w.Graph.Edges(n, direction, types, yield)
	}
	return w.own(n, direction, yield) && w.Graph.Edges(n, direction, slices.Concat(types[:at], types[at+1:]), yield)
}

func (w *withRelation) pairs(n cypher.Node, direction cypher.Direction, yield func(cypher.Edge) bool) bool {
	for _, partner := range w.relation.Partners(graph.Node(n)) {
		other := cypher.Node(partner.Node)
		if (n < other) == (direction == cypher.Outgoing) && !yield(cypher.Edge{From: min(n, other), To: max(n, other), Type: w.edgeType}) {
			return false
		}
	}
	return true
}

func (w *withRelation) EdgeProperty(e cypher.Edge, key string) cypher.Value {
	if e.Type != w.edgeType {
		return w.Graph.EdgeProperty(e, key)
	}
	if at := slices.Index(w.relation.Properties, key); at >= 0 {
		for _, partner := range w.relation.Partners(graph.Node(e.From)) {
			if partner.Node == graph.Node(e.To) {
				return partner.Values[at]
			}
		}
	}
	return nil
}
