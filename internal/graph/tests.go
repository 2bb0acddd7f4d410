package graph

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/source"
)

// IsTest reports whether a node is a test, or lies in a test or a file of tests.
func (g *Graph) IsTest(n Node) bool {
	if n.InLayer() {
		return g.testsIn(g.LayerNode(n).File).all
	}
	if !n.InFile() {
		return source.RoleOf(g.FilePath(n) + "/_").Has(source.Test)
	}
	symbol := n.Symbol()
	tests := g.testsIn(symbol.File)
	return tests.all || tests.decls != nil && tests.decls[symbol.Decl]
}

// testMarks says which of a file's declarations are test code.
type testMarks struct {
	all   bool
	decls []bool
}

func (g *Graph) testsIn(file index.FileID) *testMarks {
	known := &g.tests()[file]
	if marks := known.Load(); marks != nil {
		return marks
	}
	marks := &testMarks{all: source.RoleOf(g.Path(file)).Has(source.Test)}
	if !marks.all && slices.ContainsFunc(g.Units(file), func(u index.Unit) bool { return u.Flags().Has(facts.Test) }) {
		decls := g.Outline(file).Decls
		marks.decls = make([]bool, len(decls))
		for id := range decls {
			marks.decls[id] = decls[id].Flags.Has(facts.Test) || marks.decls[decls[id].Parent]
		}
	}
	known.Store(marks)
	return marks
}
