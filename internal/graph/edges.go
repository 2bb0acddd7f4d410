package graph

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// Direction says which of a node's edges are meant.
type Direction = index.Direction

// The directions.
const (
	Out = index.Out
	In  = index.In
)

// EdgeType is the type of an edge: one that the resolver makes, or one derived here.
type EdgeType uint8

// The types that the resolver makes.
const (
	Calls         = EdgeType(link.Calls)
	MayCall       = EdgeType(link.MayCall)
	CallReference = EdgeType(link.CallReference)
	Usage         = EdgeType(link.Usage)
	Reads         = EdgeType(link.Reads)
	Writes        = EdgeType(link.Writes)
	Throws        = EdgeType(link.Throws)
	Decorates     = EdgeType(link.Decorates)
	Imports       = EdgeType(link.Imports)
	Inherits      = EdgeType(link.Inherits)
	Implements    = EdgeType(link.Implements)
	Override      = EdgeType(link.Override)
	DefinesMethod = EdgeType(link.DefinesMethod)
)

// The derived types.
const (
	ContainsFolder EdgeType = EdgeType(link.EdgeTypes) + iota
	ContainsFile
	Defines    // from a file to each of its declarations
	DependsOn  // from a package to one that it imports from
	Tests      // from test code to other code that it calls
	CrossCalls // a call of another member of the workspace

	Handles // from a handler to its Route
	HTTPCalls
	GRPCCalls
	GraphQLCalls
	TRPCCalls
	Emits
	ListensOn
	AsyncCalls // from an emitter to each listener of its Channel
	DataFlows  // from the maker of a request to each handler of its Route
	Configures // from a Resource to an EnvVar that it sets

	CrossHTTPCalls
	CrossGRPCCalls
	CrossGraphQLCalls
	CrossTRPCCalls
	CrossAsyncCalls
	CrossChannel // in place of EMITS

	EdgeTypes // the number of types
)

// ObservedCalls comes from run-time traces, not from the snapshot, so it is in no TypeSet and counts in no degree.
const ObservedCalls = ^EdgeType(0)

func (t EdgeType) String() string {
	if t == ObservedCalls {
		return "OBSERVED_CALLS"
	}
	if t < ContainsFolder {
		return link.EdgeType(t).String()
	}
	return [...]string{"CONTAINS_FOLDER", "CONTAINS_FILE", "DEFINES", "DEPENDS_ON", "TESTS", "CROSS_CALLS",
		"HANDLES", "HTTP_CALLS", "GRPC_CALLS", "GRAPHQL_CALLS", "TRPC_CALLS", "EMITS", "LISTENS_ON", "ASYNC_CALLS", "DATA_FLOWS", "CONFIGURES",
		"CROSS_HTTP_CALLS", "CROSS_GRPC_CALLS", "CROSS_GRAPHQL_CALLS", "CROSS_TRPC_CALLS", "CROSS_ASYNC_CALLS", "CROSS_CHANNEL"}[t-ContainsFolder]
}

// TypeSet is a set of edge types.
type TypeSet uint64

// Sets of types.
const (
	AllTypes TypeSet = 1<<EdgeTypes - 1
	// Uses are the proven edges of code. They make a node's degree.
	Uses = TypeSet(index.AllTypes)&^(1<<MayCall|1<<DefinesMethod) | 1<<CrossCalls | ofCodeOnly
	// ofCodeOnly leaves out the READS of environment variables, and so spares building their layer.
	ofCodeOnly TypeSet = 1 << 63
	// Requests lead from a caller to a Route or Channel, and Answers from the code that it then runs.
	Requests TypeSet = 1<<HTTPCalls | 1<<GRPCCalls | 1<<GraphQLCalls | 1<<TRPCCalls | 1<<Emits
	Answers  TypeSet = 1<<Handles | 1<<ListensOn
	// Services are the edges of routes and channels, which are built on first use.
	Services = Requests | Answers | 1<<AsyncCalls | 1<<DataFlows
)

// Types returns the set of some types.
func Types(types ...EdgeType) (set TypeSet) {
	for _, t := range types {
		set |= 1 << t
	}
	return set
}

// Has reports whether the set holds a type.
func (s TypeSet) Has(t EdgeType) bool { return s&(1<<t) != 0 }

// Edge joins two nodes. There is at most one of each type from one node to another.
type Edge struct {
	From, To Node
	Type     EdgeType
	// Strategy and Line, the first that gives the edge, are set where code gives it.
	Strategy link.Strategy
	Line     uint32
	// Repeats is set if later lines give it too; see Lines.
	Repeats bool
}

// Other returns the end that is reached by following the edge in a direction.
func (e Edge) Other(direction Direction) Node {
	if direction == Out {
		return e.To
	}
	return e.From
}

func between(n, other Node, direction Direction, t EdgeType) Edge {
	if direction == In {
		n, other = other, n
	}
	return Edge{From: n, To: other, Type: t}
}

// Edges appends a node's edges of some types, in an order that depends on the graph alone.
func (g *Graph) Edges(dst []Edge, n Node, direction Direction, types TypeSet) []Edge {
	if g.Members() != nil {
		return g.workspaceEdges(dst, n, direction, types)
	}
	return g.plainEdges(dst, n, direction, types)
}

func (g *Graph) plainEdges(dst []Edge, n Node, direction Direction, types TypeSet) []Edge {
	if n.InFile() {
		dst = g.codeEdges(dst, n, direction, types)
	}
	for e := range g.layerEdges(n, direction, types) {
		dst = append(dst, e.Edge)
	}
	for _, t := range [...]EdgeType{DefinesMethod, ContainsFolder, ContainsFile, Defines, DependsOn} {
		switch {
		case !types.Has(t), n.InLayer():
		case n.InFile():
			dst = g.outlineEdges(dst, n, direction, t)
		default:
			dst = g.folderEdges(dst, n, direction, t)
		}
	}
	return dst
}

func (g *Graph) codeEdges(dst []Edge, n Node, direction Direction, types TypeSet) []Edge {
	stored := index.TypeSet(types) & index.AllTypes
	wantsTests := types.Has(Tests) && g.IsTest(n) == (direction == Out)
	if wantsTests {
		stored |= 1 << Calls
	}
	if stored == 0 {
		return dst
	}
	var few [32]index.Site
	sites := g.Sites(few[:0], n.Symbol(), direction, stored)
	slices.SortFunc(sites, index.CompareSites)
	for len(sites) > 0 {
		site := sites[0]
		edge := between(n, NodeOf(site.Other), direction, EdgeType(site.Type))
		edge.Line, edge.Strategy = site.Line, site.Strategy
		for ; len(sites) > 0 && sites[0].Other == site.Other && sites[0].Type == site.Type; sites = sites[1:] {
			edge.Repeats = sites[0].Line != site.Line
		}
		if types.Has(edge.Type) {
			dst = append(dst, edge)
		}
		if wantsTests && edge.Type == Calls && g.IsTest(edge.Other(direction)) == (direction == In) {
			edge.Type = Tests
			dst = append(dst, edge)
		}
	}
	return dst
}

// outlineEdges appends the edges of one type of structure at a file or declaration.
func (g *Graph) outlineEdges(dst []Edge, n Node, direction Direction, t EdgeType) []Edge {
	symbol := n.Symbol()
	kind, _ := g.Traits(symbol)
	add := func(other Node) { dst = append(dst, between(n, other, direction, t)) }
	sibling := func(decl facts.DeclID) Node { return NodeOf(index.Symbol{File: symbol.File, Decl: decl}) }
	switch isFile := symbol.Decl == 0; {
	case t == ContainsFile && direction == In && isFile:
		add(g.folderNode(folderGroup, source.Parent(g.Path(symbol.File))))
		if g.isCode(symbol.File) {
			add(g.folderNode(packageGroup, source.Parent(g.Path(symbol.File))))
		}
	case t == Defines && direction == In && !isFile:
		add(sibling(0))
	case t == Defines && direction == Out && isFile:
		for other := range g.NodesIn(symbol.File, "") {
			if other != n {
				add(other)
			}
		}
	case t == DefinesMethod && direction == In && kind == facts.Method:
		if outline, d := g.decl(n); holdsMethods(&outline.Decls[d.Parent]) {
			add(sibling(d.Parent))
		}
	case t == DefinesMethod && direction == Out && g.CountKind(symbol.File, facts.Method) > 0:
		outline, owner := g.decl(n)
		// Declarations inside another follow it, and end at the first whose parent lies before it.
		for id := symbol.Decl + 1; holdsMethods(owner) && int(id) < len(outline.Decls) && outline.Decls[id].Parent >= symbol.Decl; id++ {
			if d := &outline.Decls[id]; d.Parent == symbol.Decl && d.Kind == facts.Method && d.IsNode() {
				add(sibling(id))
			}
		}
	}
	return dst
}

func holdsMethods(d *facts.Decl) bool { return d.IsNode() && !d.Kind.IsCallable() }

// Lines returns, in order, every line that makes a call, or else the edge's one line.
func (g *Graph) Lines(e Edge) []int {
	if e.Type = e.Type.Within(); e.Type == Tests {
		e.Type = Calls
	}
	if e.Type >= ContainsFolder || e.From.InLayer() || e.To.InLayer() {
		found := g.layerEdge(e)
		return found.lines
	}
	var lines []int
	for _, site := range g.Sites(nil, e.From.Symbol(), Out, 1<<e.Type) {
		if NodeOf(site.Other) == e.To {
			lines = append(lines, int(site.Line))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// Degree returns the number of a node's edges of some types.
func (g *Graph) Degree(n Node, direction Direction, types TypeSet) int {
	var few [32]Edge
	return len(g.Edges(few[:0], n, direction, types))
}

// UnresolvedCalls returns the calls that could not be bound and may mean a node:
// those of its name, in a language that can call it.
func (g *Graph) UnresolvedCalls(n Node) []index.Site {
	if !n.IsDecl() {
		return nil
	}
	language := g.Language(n.Symbol().File)
	return slices.DeleteFunc(slices.Compact(g.Unresolved(g.Name(n))), func(site index.Site) bool {
		return !link.CanCall(g.Language(site.Other.File), language) || g.Members() != nil && g.isBoundAcross(site, g.Name(n))
	})
}
