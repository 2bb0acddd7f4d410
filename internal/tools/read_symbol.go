package tools

import (
	"context"
	"fmt"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/trace"
)

func getCodeSnippetTool() *Tool {
	return define(Tool{
		Name:    "get_code_snippet",
		Summary: "Read one declaration by its name or qualified name. A name that fits several gives suggestions.",
	}, func(ctx context.Context, c *Call, a *getCodeSnippetArguments) (*readResult, error) {
		return readSymbol(ctx, c, a.QualifiedName, a.IncludeNeighbors)
	})
}

type getCodeSnippetArguments struct {
	QualifiedName    string `arg:"qualified_name,required" help:"qualified name, any tail of it that is unique, or path:line"`
	IncludeNeighbors bool   `arg:"include_neighbors" help:"also name its callers and callees"`
}

// symbolDetail is what a read by symbol gives besides the text.
type symbolDetail struct {
	QualifiedName string `json:"qualified_name,omitempty"`
	Label         string `json:"label,omitempty"`
	// Docstring is given where it stands above the lines that were read.
	Docstring string `json:"docstring,omitempty"`
	*Neighbourhood
}

const maxNeighbours = 10

// mayBeSymbol tells a name from the path of a file that is not there.
func mayBeSymbol(a *readArguments) bool {
	return a.Start == 0 && a.End == 0 && (strings.Contains(a.Path, "::") || !strings.Contains(a.Path, "/"))
}

func looksLikeFile(name string) bool { return !strings.Contains(name, "::") && hasTextName(name) }

func readSymbol(ctx context.Context, c *Call, name string, withNeighbours bool) (*readResult, error) {
	view := c.View
	if withNeighbours {
		view = c.ViewWhole
	}
	var r readResult
	return &r, view(ctx, func(s *index.Snapshot) error {
		r = readResult{}
		g := graph.Of(s)
		n, err := c.resolve(ctx, g, name, &r.Choice)
		if err != nil || r.isOpen() {
			return err
		}
		row, symbol := rowOf(g, n), n.Symbol()
		r.Path, r.Language, r.QualifiedName, r.Label = row.FilePath, row.Language, row.QualifiedName, row.Label
		if d := &s.Outline(symbol.File).Decls[symbol.Decl]; d.DocStart < d.Start {
			r.Docstring = g.Reader().Doc(n)
		}
		cut, err := r.fill(s.Text(symbol.File), row.StartLine, row.EndLine)
		if r.Truncated {
			c.Notef("%s", cut)
		}
		if c.noteFlaw(s.File(symbol.File)); err == nil && withNeighbours {
			r.Neighbourhood, err = neighbourhoodOf(ctx, g, n, maxNeighbours)
		}
		return err
	})
}

func (d *symbolDetail) render(t *Text) {
	if d.Neighbourhood != nil {
		d.Neighbourhood.render(t)
	}
	for line := range strings.Lines(d.Docstring) {
		t.Linef("%s\t%s", Faint("doc"), strings.TrimSuffix(line, "\n"))
	}
}

// Neighbourhood names the first few nodes one call away from a node, and counts them all.
type Neighbourhood struct {
	Callers      []nodeRow `json:"callers"`
	Callees      []nodeRow `json:"callees"`
	Tests        []nodeRow `json:"tests"`
	CallersTotal int       `json:"callers_total"`
	CalleesTotal int       `json:"callees_total"`
	TestsTotal   int       `json:"tests_total"`
	// UnresolvedTotal counts calls of the same name that may be further callers.
	UnresolvedTotal int `json:"unresolved_total"`
}

func neighbourhoodOf(ctx context.Context, g *graph.Graph, n graph.Node, few int) (*Neighbourhood, error) {
	var callers, callees, tests []graph.Node
	for _, direction := range [...]graph.Direction{graph.In, graph.Out} {
		found, err := trace.Walk(ctx, g, trace.Query{Starts: []graph.Node{n}, Direction: direction, Depth: 1, Types: graph.Types(graph.Calls), IncludeTests: true})
		if err != nil {
			return nil, err
		}
		for _, step := range found.Steps {
			switch {
			case step.Edge.Type.Within() != graph.Calls:
			case direction == graph.Out:
				callees = append(callees, step.Node)
			case g.IsTest(step.Node):
				tests = append(tests, step.Node)
			default:
				callers = append(callers, step.Node)
			}
		}
	}
	first := func(nodes []graph.Node) []nodeRow { return rowsOf(g, nodes[:min(few, len(nodes))]) }
	return &Neighbourhood{Callers: first(callers), Callees: first(callees), Tests: first(tests),
		CallersTotal: len(callers), CalleesTotal: len(callees), TestsTotal: len(tests), UnresolvedTotal: len(g.UnresolvedCalls(n))}, nil
}

func (n *Neighbourhood) render(t *Text) {
	list := func(heading string, rows []nodeRow, total int) {
		var names []string
		for _, row := range rows {
			names = append(names, fmt.Sprintf("%s (%s:%d)", row.symbol(), row.FilePath, row.StartLine))
		}
		if total > len(rows) {
			names = append(names, t.Hint(fmt.Sprintf("%d more by trace_path", total-len(rows))))
		}
		if total > 0 {
			t.Linef("  %s %s", Faint(heading), strings.Join(names, ", "))
		}
	}
	list("callers:", n.Callers, n.CallersTotal)
	list("unresolved calls:", nil, n.UnresolvedTotal)
	list("callees:", n.Callees, n.CalleesTotal)
	list("tests:", n.Tests, n.TestsTotal)
}
