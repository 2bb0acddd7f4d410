// Package codegraph lets Cypher queries run directly on a snapshot's graph. It
// copies nothing but the edges of the nodes that a query is standing on.
package codegraph

import (
	"iter"

	"goshawk/internal/cypher"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// adapter serves one query.
type adapter struct {
	reader *graph.Reader
	*vocabulary
	// edges is a stack: each call of Edges that is under way has a run of it.
	edges []graph.Edge
}

// Of returns a snapshot's graph, for one goroutine, under index.Guard.
func Of(snapshot *index.Snapshot) cypher.Graph {
	g := graph.Of(snapshot)
	type key struct{}
	return &adapter{reader: g.Reader(), vocabulary: index.Memo(snapshot, key{}, func() *vocabulary { return vocabularyOf(g) })}
}

// vocabulary is the schema, and the tables that turn its names into the graph's.
type vocabulary struct {
	schema     cypher.Schema
	labels     []string // sliced, to give a node its one label without allocating
	properties map[string]func(*graph.Reader, graph.Node) any
}

// vocabularyOf guesses the counts that only a walk of the graph could give.
func vocabularyOf(g *graph.Graph) *vocabulary {
	v := &vocabulary{
		schema:     cypher.Schema{Key: "qualified_name", EdgeProperties: []string{"line", "lines", "strategy", "confidence"}},
		properties: map[string]func(*graph.Reader, graph.Node) any{},
		labels:     graph.Labels(),
	}
	for _, property := range graph.Properties {
		v.schema.NodeProperties = append(v.schema.NodeProperties, property.Name)
		v.properties[property.Name] = property.Get
	}
	for _, label := range v.labels {
		kind := cypher.Kind{Name: label, Count: 1}
		switch {
		case label == graph.ProjectLabel:
		case label == graph.FolderLabel, label == graph.PackageLabel, graph.IsLayerLabel(label):
			kind.Count += g.Totals().Files / filesPerFolder
		default:
			kind.Count = g.CountNodes(label)
		}
		v.schema.Labels = append(v.schema.Labels, kind)
		v.schema.Nodes += kind.Count
	}
	for t := range graph.EdgeTypes {
		kind := cypher.Kind{Name: t.String(), Count: g.Totals().Files}
		if t < graph.DefinesMethod || t == graph.Defines {
			kind.Count = g.CountEdges(t)
		}
		v.schema.EdgeTypes = append(v.schema.EdgeTypes, kind)
	}
	return v
}

const filesPerFolder = 10

func (a *adapter) Schema() *cypher.Schema { return &a.schema }

func (a *adapter) Nodes(label string, yield func(cypher.Node) bool) bool {
	return yieldAll(a.reader.Nodes(label), yield) && (label != "" || yieldAll(a.reader.LayerNodes(""), yield))
}

func yieldAll(nodes iter.Seq[graph.Node], yield func(cypher.Node) bool) bool {
	more := true
	nodes(func(n graph.Node) bool {
		more = yield(cypher.Node(n))
		return more
	})
	return more
}

// An edge's Key carries its line and, in the low bits, its strategy.
const strategyBits = 3

func typeSetOf(types []cypher.EdgeType) (set graph.TypeSet) {
	for _, t := range types {
		set |= graph.Types(graph.EdgeType(t))
	}
	return set
}

func (a *adapter) Edges(n cypher.Node, direction cypher.Direction, types []cypher.EdgeType, yield func(cypher.Edge) bool) bool {
	first, more := len(a.edges), true
	a.edges = a.reader.Edges(a.edges, graph.Node(n), way(direction), typeSetOf(types))
	for i := first; more && i < len(a.edges); i++ {
		e := a.edges[i]
		more = yield(cypher.Edge{
			From: cypher.Node(e.From), To: cypher.Node(e.To), Type: cypher.EdgeType(e.Type),
			Key: e.Line<<strategyBits | uint32(e.Strategy),
		})
	}
	a.edges = a.edges[:first]
	return more
}

func way(direction cypher.Direction) graph.Direction {
	if direction == cypher.Incoming {
		return graph.In
	}
	return graph.Out
}

func (a *adapter) Labels(n cypher.Node) []string {
	label := a.reader.Label(graph.Node(n))
	for i, known := range a.labels {
		if known == label {
			return a.labels[i : i+1]
		}
	}
	return []string{label}
}

func (a *adapter) NodeProperty(n cypher.Node, key string) cypher.Value {
	get := a.properties[key]
	if get == nil {
		return nil
	}
	value := get(a.reader, graph.Node(n))
	if number, ok := value.(int); ok {
		return int64(number)
	}
	return value
}

func (a *adapter) EdgeProperty(e cypher.Edge, key string) cypher.Value {
	line := e.Key >> strategyBits
	if line == 0 { // no code gives the edge
		return nil
	}
	edge := graph.Edge{From: graph.Node(e.From), To: graph.Node(e.To), Type: graph.EdgeType(e.Type)}
	switch key {
	case "confidence":
		if confidence := a.reader.Confidence(edge); confidence != "" {
			return confidence
		}
	case "line":
		return int64(line)
	case "strategy":
		return link.Strategy(e.Key % (1 << strategyBits)).String()
	case "lines":
		lines := []cypher.Value{}
		for _, line := range a.reader.Lines(edge) {
			lines = append(lines, int64(line))
		}
		return lines
	}
	return nil
}
