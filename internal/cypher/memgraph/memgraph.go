// Package memgraph is a cypher.Graph held in memory, for graphs small enough to
// build on the spot. It may be changed between queries, not during one.
package memgraph

import (
	"maps"
	"slices"
	"strings"

	"goshawk/internal/cypher"
)

// Properties are a node's or an edge's. A nil value is not set.
type Properties = map[string]cypher.Value

// Graph is empty when zero.
type Graph struct {
	// Indexes lists the properties that Seek serves. They must hold only strings.
	Indexes []string

	schema cypher.Schema
	nodes  []node
	edges  []Properties // by Edge.Key
}

type node struct {
	labels     []string
	properties Properties
	edges      [2][]cypher.Edge // by direction
}

// AddNode adds a node.
func (g *Graph) AddNode(labels []string, properties Properties) cypher.Node {
	for _, label := range labels {
		count(&g.schema.Labels, label)
	}
	learn(&g.schema.NodeProperties, properties)
	g.nodes = append(g.nodes, node{labels: labels, properties: properties})
	g.schema.Nodes++
	return cypher.Node(len(g.nodes) - 1)
}

// AddEdge adds an edge, even if there is one like it.
func (g *Graph) AddEdge(from cypher.Node, edgeType string, to cypher.Node, properties Properties) cypher.Edge {
	edge := cypher.Edge{From: from, To: to, Type: cypher.EdgeType(count(&g.schema.EdgeTypes, edgeType)), Key: uint32(len(g.edges))}
	learn(&g.schema.EdgeProperties, properties)
	g.edges = append(g.edges, properties)
	g.nodes[from].edges[cypher.Outgoing] = append(g.nodes[from].edges[cypher.Outgoing], edge)
	g.nodes[to].edges[cypher.Incoming] = append(g.nodes[to].edges[cypher.Incoming], edge)
	return edge
}

// count adds one to a kind and returns its index.
func count(kinds *[]cypher.Kind, name string) int {
	i := slices.IndexFunc(*kinds, func(kind cypher.Kind) bool { return kind.Name == name })
	if i < 0 {
		i, *kinds = len(*kinds), append(*kinds, cypher.Kind{Name: name})
	}
	(*kinds)[i].Count++
	return i
}

func learn(known *[]string, properties Properties) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if !slices.Contains(*known, key) {
			*known = append(*known, key)
		}
	}
}

// Schema returns the graph's own schema, to which the caller may add names
// that nothing uses yet, and a Key.
func (g *Graph) Schema() *cypher.Schema { return &g.schema }

// Nodes implements cypher.Graph.
func (g *Graph) Nodes(label string, yield func(cypher.Node) bool) bool {
	return g.each(func(n *node) bool { return label == "" || slices.Contains(n.labels, label) }, yield)
}

// Indexed implements cypher.Graph.
func (g *Graph) Indexed(lookup cypher.Lookup) bool {
	return slices.Contains(g.Indexes, lookup.Property)
}

// Seek implements cypher.Graph.
func (g *Graph) Seek(lookup cypher.Lookup, yield func(cypher.Node) bool) bool {
	return g.each(func(n *node) bool {
		text, ok := n.properties[lookup.Property].(string)
		return ok && (text == lookup.Text || lookup.Prefix && strings.HasPrefix(text, lookup.Text))
	}, yield)
}

func (g *Graph) each(wanted func(*node) bool, yield func(cypher.Node) bool) bool {
	for i := range g.nodes {
		if wanted(&g.nodes[i]) && !yield(cypher.Node(i)) {
			return false
		}
	}
	return true
}

// Edges implements cypher.Graph.
func (g *Graph) Edges(n cypher.Node, direction cypher.Direction, types []cypher.EdgeType, yield func(cypher.Edge) bool) bool {
	for _, edge := range g.nodes[n].edges[direction] {
		if slices.Contains(types, edge.Type) && !yield(edge) {
			return false
		}
	}
	return true
}

// Labels implements cypher.Graph.
func (g *Graph) Labels(n cypher.Node) []string { return g.nodes[n].labels }

// NodeProperty implements cypher.Graph.
func (g *Graph) NodeProperty(n cypher.Node, key string) cypher.Value {
	return g.nodes[n].properties[key]
}

// EdgeProperty implements cypher.Graph.
func (g *Graph) EdgeProperty(e cypher.Edge, key string) cypher.Value { return g.edges[e.Key][key] }
