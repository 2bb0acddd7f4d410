package graph

import (
	"slices"

	"goshawk/internal/index"
)

// crossings pairs a type of edge with the one that it has between two members of a workspace.
var crossings = [...]struct{ within, across EdgeType }{
	{Calls, CrossCalls}, {HTTPCalls, CrossHTTPCalls}, {GRPCCalls, CrossGRPCCalls}, {GraphQLCalls, CrossGraphQLCalls},
	{TRPCCalls, CrossTRPCCalls}, {AsyncCalls, CrossAsyncCalls}, {Emits, CrossChannel},
}

// WithCrossing adds to a set the types that its edges have between members.
func (s TypeSet) WithCrossing() TypeSet {
	for _, c := range crossings {
		if s.Has(c.within) {
			s |= Types(c.across)
		}
	}
	return s
}

// Within returns the type that an edge would have if both its ends were in one project.
func (t EdgeType) Within() EdgeType {
	for _, c := range crossings {
		if t == c.across {
			return c.within
		}
	}
	return t
}

// Crossed returns the name that a type of edge has between members.
func Crossed(name string) string {
	for _, c := range crossings {
		if name == c.within.String() {
			return c.across.String()
		}
	}
	return name
}

// workspaceEdges is Edges for a joined snapshot.
func (g *Graph) workspaceEdges(dst []Edge, n Node, direction Direction, types TypeSet) []Edge {
	sought, first := types, len(dst)
	for _, c := range crossings {
		if types.Has(c.across) {
			sought |= Types(c.within)
		}
	}
	dst = g.plainEdges(dst, n, direction, sought)
	for i := first; i < len(dst); i++ {
		dst[i].Type = g.typeInWorkspace(dst[i])
	}
	return dst[:first+len(slices.DeleteFunc(dst[first:], func(e Edge) bool { return !types.Has(e.Type) }))]
}

func (g *Graph) typeInWorkspace(e Edge) EdgeType {
	for _, c := range crossings {
		if e.Type == c.within && g.leavesMember(e) {
			return c.across
		}
	}
	return e.Type
}

// leavesMember reports whether an edge from code leads to another member. A Route or
// Channel belongs to the members that answer it, wherever a schema may declare it.
func (g *Graph) leavesMember(e Edge) bool {
	home, answered := g.MemberOf(e.From.Symbol().File), false
	if e.To.InLayer() {
		for answer := range g.layerEdges(e.To, In, Answers) {
			if answered = true; g.MemberOf(answer.From.Symbol().File) == home {
				return false
			}
		}
	}
	file, _ := g.FileOf(e.To)
	return answered || e.Type != Emits && g.MemberOf(file) != home
}

// isBoundAcross reports whether a call that its own project could not bind leads to another member.
func (g *Graph) isBoundAcross(call index.Site, name string) bool {
	return slices.ContainsFunc(g.Sites(nil, call.Other, Out, 1<<Calls), func(site index.Site) bool {
		return site.Line == call.Line && g.MemberOf(site.Other.File) != g.MemberOf(call.Other.File) && g.Name(NodeOf(site.Other)) == name
	})
}

func (g *Graph) isMemberRoot(folder Node) bool {
	return slices.ContainsFunc(g.Members(), func(m index.Member) bool { return m.Prefix == g.FilePath(folder)+"/" })
}
