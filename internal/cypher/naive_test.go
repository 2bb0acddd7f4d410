package cypher_test

import (
	"maps"
	"slices"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/memgraph"
)

// This file evaluates patterns the slow and evident way: left to right, over
// all nodes and edges, testing conditions last. It shares nothing with the engine.

type world struct {
	graph *memgraph.Graph
	nodes []cypher.Node
	edges []cypher.Edge
}

type row map[string]any

func (r row) with(name string, value any) (row, bool) {
	if name == "" {
		return r, true
	}
	if old, bound := r[name]; bound {
		return r, old == value
	}
	extended := maps.Clone(r)
	extended[name] = value
	return extended, true
}

type naiveNode struct {
	name   string
	labels []string // alternatives
	named  string   // the name property, if any
}

type naiveEdge struct {
	name     string
	types    []string
	arrow    int // 1 right, -1 left, 0 either
	repeated bool
	min, max int
	weight   int64 // the w property, if not 0
}

type naivePattern struct {
	name     string
	shortest bool
	nodes    []naiveNode
	edges    []naiveEdge
}

// truth is true, false or nil.
type condition struct {
	text  string
	truth func(row) any
}

type naiveMatch struct {
	optional bool
	patterns []naivePattern
	where    *condition
	defines  []string
}

func (w *world) fits(n cypher.Node, p naiveNode) bool {
	hasLabel := slices.ContainsFunc(w.graph.Labels(n), func(l string) bool { return slices.Contains(p.labels, l) })
	return (p.labels == nil || hasLabel) && (p.named == "" || w.graph.NodeProperty(n, "name") == p.named)
}

func (w *world) typeOf(e cypher.Edge) string { return w.graph.Schema().EdgeTypes[e.Type].Name }

// walks calls found with each way to extend path over the edge pattern.
func (w *world) walks(p naiveEdge, path cypher.Path, used []cypher.Edge, length int, found func(cypher.Path)) {
	if length >= p.min {
		found(path)
	}
	if length == p.max {
		return
	}
	at := path.Nodes[len(path.Nodes)-1]
	for _, e := range w.edges {
		if slices.Contains(used, e) || slices.Contains(path.Edges, e) || p.types != nil && !slices.Contains(p.types, w.typeOf(e)) ||
			p.weight != 0 && w.graph.EdgeProperty(e, "w") != p.weight {
			continue
		}
		to := e.To
		if e.From != at || p.arrow < 0 {
			if to = e.From; e.To != at || p.arrow > 0 {
				continue
			}
		}
		longer := cypher.Path{Nodes: append(slices.Clone(path.Nodes), to), Edges: append(slices.Clone(path.Edges), e)}
		w.walks(p, longer, used, length+1, found)
	}
}

// follow binds node i of the pattern to the path's end, and goes on from there.
func (w *world) follow(p naivePattern, i int, path cypher.Path, r row, used []cypher.Edge, found func(row, cypher.Path)) {
	at := path.Nodes[len(path.Nodes)-1]
	r, ok := r.with(p.nodes[i].name, at)
	if !ok || !w.fits(at, p.nodes[i]) {
		return
	}
	if i == len(p.edges) {
		found(r, path)
		return
	}
	w.walks(p.edges[i], path, used, 0, func(longer cypher.Path) {
		next, ok := r, true
		if name := p.edges[i].name; name != "" {
			next, ok = r.with(name, longer.Edges[len(longer.Edges)-1])
		}
		if ok {
			w.follow(p, i+1, longer, next, used, found)
		}
	})
}

func (w *world) matchAll(patterns []naivePattern, r row, used []cypher.Edge, found func(row)) {
	if len(patterns) == 0 {
		found(r)
		return
	}
	p := patterns[0]
	for _, start := range w.nodes {
		var rows []row
		var paths []cypher.Path
		least := map[cypher.Node]int{}
		w.follow(p, 0, cypher.Path{Nodes: []cypher.Node{start}}, r, used, func(r row, path cypher.Path) {
			rows, paths = append(rows, r), append(paths, path)
			end := path.Nodes[len(path.Edges)]
			if n, seen := least[end]; !seen || len(path.Edges) < n {
				least[end] = len(path.Edges)
			}
		})
		for i, path := range paths {
			length := len(path.Edges)
			if end := path.Nodes[length]; p.shortest && (length > least[end] || end == start && length > 0) {
				continue
			}
			next, _ := rows[i].with(p.name, &path)
			w.matchAll(patterns[1:], next, slices.Concat(used, path.Edges), found)
		}
	}
}

func (w *world) match(m naiveMatch, input []row) []row {
	var output []row
	for _, r := range input {
		before := len(output)
		w.matchAll(m.patterns, r, nil, func(r row) {
			if m.where == nil || m.where.truth(r) == true {
				output = append(output, r)
			}
		})
		if m.optional && len(output) == before {
			for _, name := range m.defines {
				r, _ = r.with(name, nil)
			}
			output = append(output, r)
		}
	}
	return output
}
