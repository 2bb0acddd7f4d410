package graph

import (
	"slices"

	"goshawk/internal/index"
)

// crossings pairs a type of edge with the one that it has between two members of a workspace.
var crossings = [...]struct{ within, across EdgeType }{
	{Calls, CrossCalls},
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
		for _, c := range crossings {
			if e := &dst[i]; e.Type == c.within && g.ProjectOf(g.FilePath(e.From)) != g.ProjectOf(g.FilePath(e.To)) {
				e.Type = c.across
			}
		}
	}
	return dst[:first+len(slices.DeleteFunc(dst[first:], func(e Edge) bool { return !types.Has(e.Type) }))]
}

// countCrossing counts the edges of a type that only joins members.
func (g *Graph) countCrossing(t EdgeType) (count int) {
	if g.Members() != nil {
		for n := range g.Nodes("") {
			count += g.Degree(n, Out, Types(t))
		}
	}
	return count
}

func (g *Graph) isMemberRoot(folder Node) bool {
	return slices.ContainsFunc(g.Members(), func(m index.Member) bool { return m.Prefix == g.FilePath(folder)+"/" })
}
