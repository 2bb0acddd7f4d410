package graph

import (
	"cmp"
	"iter"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/infra"
	"goshawk/internal/link"
	"goshawk/internal/overlay"
	"goshawk/internal/services"
)

// provider adds a layer of nodes and edges, which is built only when a question needs it.
type provider struct {
	labels, properties []string
	// types are those of its edges, and intoCode those that may end at a node of code.
	// Asking such a node for an edge that it could have builds the layer.
	types, intoCode TypeSet
	build           func(*index.Snapshot) *overlay.Layer
}

var providers = [...]provider{
	{labels: []string{services.RouteLabel, services.ChannelLabel}, types: Services, intoCode: 1<<AsyncCalls | 1<<DataFlows, build: services.Layer,
		properties: []string{"method", "path", "protocol", "framework", "transport"}},
	{labels: []string{infra.ResourceLabel, infra.EnvVarLabel}, types: 1<<Configures | 1<<DependsOn | 1<<Reads, intoCode: 1 << DependsOn, build: infra.Layer,
		properties: []string{"kind", "tool", "namespace", "is_external"}},
}

// The nodes of provider i are in the group firstLayerGroup+i.
const (
	maxProviders    = 8
	firstLayerGroup = packageGroup - maxProviders
)

// InLayer reports whether a node is one that no file, declaration or folder stands for, such as a Route.
func (n Node) InLayer() bool { return !n.InFile() && n.Symbol().File < packageGroup }

// IsLayerLabel reports whether nodes with a label are built on first use.
func IsLayerLabel(label string) bool {
	return slices.ContainsFunc(providers[:], func(p provider) bool { return slices.Contains(p.labels, label) })
}

// TouchesLayers reports whether a node that is built on first use can have an edge of one of the types.
func (s TypeSet) TouchesLayers() bool {
	return slices.ContainsFunc(providers[:], func(p provider) bool { return p.types.WithCrossing()&s != 0 })
}

// layer is an overlay.Layer with its edges filed by node.
type layer struct {
	nodes []overlay.Node
	edges [2]map[Node][]layerEdge // by Direction
}

type layerEdge struct {
	Edge
	lines      []int
	confidence string
	endLine    uint32
	verbs      overlay.Verbs
}

type layerKey int

func (g *Graph) layer(number int) *layer {
	return index.Memo(g.Snapshot, layerKey(number), func() *layer {
		built := providers[number].build(g.Snapshot)
		l := &layer{nodes: built.Nodes, edges: [2]map[Node][]layerEdge{{}, {}}}
		for _, e := range mergeEdges(built.Edges, firstLayerGroup+index.FileID(number)) {
			l.edges[Out][e.From], l.edges[In][e.To] = append(l.edges[Out][e.From], e), append(l.edges[In][e.To], e)
		}
		return l
	})
}

// mergeEdges sorts edges, and makes one of those that have the same ends and type.
func mergeEdges(given []overlay.Edge, group index.FileID) (merged []layerEdge) {
	types := map[string]EdgeType{}
	for t := range EdgeTypes {
		types[t.String()] = t
	}
	node := func(end overlay.End) Node {
		if end.Own == 0 {
			return NodeOf(end.Code)
		}
		return groupNode(group, end.Own-1)
	}
	all := make([]layerEdge, len(given))
	for i, e := range given {
		all[i] = layerEdge{Edge: Edge{From: node(e.From), To: node(e.To), Type: types[e.Type], Line: e.Line, Strategy: link.ByImport},
			confidence: e.Confidence, endLine: e.EndLine, verbs: e.Verbs}
	}
	slices.SortStableFunc(all, func(a, b layerEdge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Line, b.Line))
	})
	for _, e := range all {
		if len(merged) == 0 || !merged[len(merged)-1].joins(e.Edge) {
			merged = append(merged, e)
		}
		last := &merged[len(merged)-1]
		if last.verbs |= e.verbs; e.Line != 0 {
			last.lines = slices.Compact(append(last.lines, int(e.Line)))
			last.Repeats = len(last.lines) > 1
		}
	}
	return merged
}

func (e Edge) joins(other Edge) bool {
	return e.From == other.From && e.To == other.To && e.Type == other.Type
}

// LayerNode returns what is known of a node that is InLayer.
func (g *Graph) LayerNode(n Node) *overlay.Node {
	return &g.layer(int(n.Symbol().File - firstLayerGroup)).nodes[n.Symbol().Decl]
}

// LayerNodes yields the nodes that are InLayer and have a label; all of them if it is empty.
func (g *Graph) LayerNodes(label string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for number, p := range providers {
			if label != "" && !slices.Contains(p.labels, label) {
				continue
			}
			for i, node := range g.layer(number).nodes {
				if (label == "" || node.Label == label) && !yield(groupNode(firstLayerGroup+index.FileID(number), i)) {
					return
				}
			}
		}
	}
}

// layerEdges yields the edges of some types that layers give a node.
func (g *Graph) layerEdges(n Node, direction Direction, types TypeSet) iter.Seq[layerEdge] {
	return func(yield func(layerEdge) bool) {
		if types&ofCodeOnly != 0 && !n.InLayer() {
			types &^= Types(Reads)
		}
		for number, p := range providers {
			atCode := [...]TypeSet{Out: p.types, In: p.intoCode}[direction]
			if n.Symbol().File != firstLayerGroup+index.FileID(number) && (!n.InFile() || atCode&types == 0) {
				continue
			}
			for _, e := range g.layer(number).edges[direction][n] {
				if types.Has(e.Type) && !yield(e) {
					return
				}
			}
		}
	}
}

// layerEdge finds an edge that a layer gives, or returns the zero one.
func (g *Graph) layerEdge(wanted Edge) layerEdge {
	wanted.Type = wanted.Type.Within()
	from, direction := wanted.From, Out
	if wanted.To.InLayer() {
		from, direction = wanted.To, In
	}
	for e := range g.layerEdges(from, direction, Types(wanted.Type)) {
		if e.joins(wanted) {
			return e
		}
	}
	return layerEdge{}
}

// Confidence returns high, medium or low for an edge that was matched rather than proven, and else "".
func (g *Graph) Confidence(e Edge) string {
	return g.layerEdge(e).confidence
}

// Verbs returns the HTTP methods for which an edge holds.
func (g *Graph) Verbs(e Edge) overlay.Verbs {
	return cmp.Or(g.layerEdge(e).verbs, overlay.AllVerbs)
}

// EndLine returns the last line of the anonymous function that gives an edge, or zero if a whole declaration does.
func (g *Graph) EndLine(e Edge) int {
	return int(g.layerEdge(e).endLine)
}

// layerProperties returns the properties that only the nodes of layers have.
func layerProperties() (properties []Property) {
	for _, p := range providers {
		for _, name := range p.properties {
			if !slices.ContainsFunc(properties, func(known Property) bool { return known.Name == name }) {
				properties = append(properties, Property{name, where(Node.InLayer, func(r *Reader, n Node) any { return r.LayerNode(n).Properties[name] })})
			}
		}
	}
	return properties
}

// RouteNode returns the node of a route, by its place in services.Map.
func RouteNode(number int) Node { return groupNode(firstLayerGroup, number) }
