package graph

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/overlay"
)

type countKey string

// CountNodes returns how many nodes have a label. If it is empty, that is all but those of layers.
func (g *Graph) CountNodes(label string) (count int) {
	switch kind, isDecl := declKind(label); {
	case isDecl:
		return g.Totals().Nodes[kind]
	case label == FileLabel:
		return g.Totals().Files
	case label == "":
		for _, label := range slices.DeleteFunc(Labels(), IsLayerLabel) {
			count += g.CountNodes(label)
		}
		return count
	}
	return index.Memo(g.Snapshot, countKey(label), func() int { return len(slices.Collect(g.Nodes(label))) })
}

// CountEdges returns the number of edges of a type, less those of layers.
func (g *Graph) CountEdges(t EdgeType) int {
	switch {
	case t == Defines:
		return g.Totals().Symbols
	case t == ContainsFolder:
		return len(g.folders()) - 1
	case t == ContainsFile:
		return g.sumDegrees(t, In, g.Nodes(FileLabel))
	case t == DefinesMethod:
		return g.sumDegrees(t, In, g.Nodes(facts.Method.Label()))
	case t == DependsOn:
		return g.sumDegrees(t, Out, g.Nodes(PackageLabel))
	case t == Tests:
		return g.sumDegrees(t, Out, g.nodesBesideTests)
	case t == CrossCalls && g.Members() != nil:
		return g.sumDegrees(t, Out, g.Nodes(""))
	case t < ContainsFolder:
		return g.Totals().Edges[t]
	}
	return 0
}

// sumDegrees counts the edges of a type that are not stored, given the nodes at one of their ends.
func (g *Graph) sumDegrees(t EdgeType, direction Direction, ends iter.Seq[Node]) int {
	count, _ := index.Kept(g.Snapshot, t.String(), func() (int, error) {
		defer overlay.Begin(g.Snapshot, "counting edges", 0).End()
		var sum atomic.Int64
		nodes := slices.Collect(ends)
		inBatches(len(nodes), func(i int) { sum.Add(int64(g.Degree(nodes[i], direction, Types(t)))) })
		return int(sum.Load()), nil
	})
	return count
}

// inBatches does many small jobs on all cores.
func inBatches(n int, do func(job int)) {
	const batch = 64
	batches := (n + batch - 1) / batch
	index.Raise(index.Parallel(context.Background(), index.Workers(batches, 4), batches, func(jobs func(func(int) bool)) error {
		for i := range jobs {
			for job := i * batch; job < min((i+1)*batch, n); job++ {
				do(job)
			}
		}
		return nil
	}))
}

// nodesBesideTests yields the nodes of the files that hold any test code.
func (g *Graph) nodesBesideTests(yield func(Node) bool) {
	inBatches(g.Len(), func(file int) { g.testsIn(index.FileID(file)) })
	for file := range index.FileID(g.Len()) {
		if marks := g.testsIn(file); (marks.all || marks.decls != nil) && !g.nodesIn(file, "", yield) {
			return
		}
	}
}

// CountLayerEdges returns the number of edges of a type that CountEdges leaves out, as they are built on first use.
func (g *Graph) CountLayerEdges(t EdgeType) (count int) {
	for number, p := range providers {
		if !p.types.Has(t.Within()) {
			continue
		}
		for _, edges := range g.layer(number).edges[Out] {
			for _, e := range edges {
				if e.Type == t.Within() && g.typeInWorkspace(e.Edge) == t {
					count++
				}
			}
		}
	}
	return count
}
