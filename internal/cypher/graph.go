// Package cypher answers read-only openCypher queries over a Graph.
//
// A query is parsed, checked and compiled into a chain of closures over one
// row of slots, and rows stream through that chain: only sorting, grouping and
// DISTINCT hold anything. A query is answered by openCypher's rules or refused
// with an *Error; it never changes the graph, and it stops at its Limits.
package cypher

// Node identifies a node of one Graph.
type Node uint64

// EdgeType is an index into Schema.EdgeTypes.
type EdgeType uint32

// Edge identifies an edge of one Graph: equal values are the same edge.
type Edge struct {
	From, To Node
	Type     EdgeType
	// Key tells apart edges that agree in the other fields.
	Key uint32
}

// Direction says which of a node's edges are meant.
type Direction uint8

// The directions. A Graph is only ever asked for Outgoing or Incoming.
const (
	Outgoing Direction = iota
	Incoming
	either
)

// Kind is a label or an edge type, and how many nodes or edges have it.
type Kind struct {
	Name  string
	Count int
	// OnRequest marks an edge type that only a pattern naming it can match.
	OnRequest bool
}

// Schema is what a Graph can hold. Its counts only guide the planner.
type Schema struct {
	Nodes          int
	Labels         []Kind
	EdgeTypes      []Kind
	NodeProperties []string
	EdgeProperties []string
	// Key, if set, is a property that every node has and no two share.
	Key string
}

// Lookup asks for the nodes whose string property equals Text, or starts with it.
type Lookup struct {
	Property string
	Text     string
	Prefix   bool
	// Label, if set, is one that the nodes must have, so Seek may leave out any others.
	Label string
	// EdgeTypes, if set, are types of which the nodes must have an edge, so Seek may leave out any others.
	EdgeTypes []EdgeType
}

// Graph is an unchanging property graph. The methods that take yield stop when
// it returns false and report whether they reached the end; yield may call the
// Graph again.
type Graph interface {
	Schema() *Schema

	// Nodes yields the nodes with a label, or every node if label is empty.
	Nodes(label string, yield func(Node) bool) bool
	// Indexed reports whether Seek serves look-ups of this kind; Text is ignored.
	Indexed(Lookup) bool
	// Seek yields, once each, at least the nodes that satisfy the look-up.
	Seek(lookup Lookup, yield func(Node) bool) bool
	// Edges yields a node's edges of the given types, which are distinct.
	Edges(node Node, direction Direction, types []EdgeType, yield func(Edge) bool) bool

	// Labels returns a node's labels. The caller does not change them.
	Labels(Node) []string
	// NodeProperty and EdgeProperty return nil for a property that is not set.
	NodeProperty(node Node, key string) Value
	EdgeProperty(edge Edge, key string) Value
}

// Value is nil, bool, int64, float64, string, []Value, map[string]Value, Node,
// Edge or Path.
type Value = any

// Path is a walk: Edges[i] joins Nodes[i] and Nodes[i+1], in either direction.
type Path struct {
	Nodes []Node
	Edges []Edge
}
