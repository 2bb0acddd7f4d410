package tools

import (
	"fmt"
	"slices"
	"strconv"

	"goshawk/internal/analysis"
	"goshawk/internal/diagram"
	"goshawk/internal/graph"
)

// drawable is a result that can also be written as a diagram.
type drawable interface {
	draw() *diagram.Graph
}

// offerDiagrams adds the formats of a diagram to a tool.
func (t *Tool) offerDiagrams() {
	format := t.Param("format")
	format.Enum, format.Help = append(format.Enum, diagram.Mermaid, diagram.DOT), "compact rows, JSON, or a diagram"
}

// Draws reports whether the tool can answer with a diagram.
func (t *Tool) Draws() bool { return len(t.Param("format").Enum) > 2 }

// diagramFormat is the kind of diagram that the caller asked for, or "".
func (c *Call) diagramFormat() string {
	if format := c.arguments.common.Format; format == diagram.Mermaid || format == diagram.DOT {
		return format
	}
	return ""
}

func (a *Answer) diagram(style Style) string {
	drawn := a.result.(drawable).draw()
	if !style.Person {
		drawn.Remarks = append(drawn.Remarks, a.Notes()...)
	}
	return drawn.Write(a.diagramFormat)
}

func boxOf(n nodeRow) diagram.Box {
	return diagram.Box{Key: n.QualifiedName, Title: string(n.symbol()), Detail: fmt.Sprintf("%s:%d", n.FilePath, n.StartLine)}
}

// draw points every arrow the way of the call. What is not proven is dashed.
func (r *tracePathResult) draw() *diagram.Graph {
	g := &diagram.Graph{Sideways: true}
	if r.isOpen() {
		for _, row := range r.Suggestions {
			g.Add(boxOf(row))
		}
		return g
	}
	start := boxOf(*r.Function)
	start.Bold = true
	g.Add(start)
	join := func(row traceRow, from, to string) {
		g.Add(boxOf(row.nodeRow))
		arrow := diagram.Arrow{From: from, To: to, Dashed: row.Via == graph.MayCall.String() || row.Via == graph.Override.String()}
		if row.Via != graph.Calls.String() {
			arrow.Label = row.Via
		}
		g.Join(arrow)
	}
	for _, row := range r.Callers {
		join(row, row.QualifiedName, row.From)
	}
	for _, row := range r.Callees {
		join(row, row.From, row.QualifiedName)
	}
	if r.HasMore {
		g.Remarks = append(g.Remarks, fmt.Sprintf("%d of %d callers and callees are drawn. Raise limit for more.", len(r.Callers)+len(r.Callees), r.Total))
	}
	if r.UnresolvedTotal+r.TestsLeftOut > 0 {
		g.Remarks = append(g.Remarks, fmt.Sprintf("%d unresolved calls of this name and %d rows in tests are not drawn.", r.UnresolvedTotal, r.TestsLeftOut))
	}
	return g
}

// drawnAspects are those that a diagram of the architecture is made from.
func drawnAspects() []string { return []string{"packages", "boundaries", "layers"} }

// draw joins the packages by their uses. A use that goes up the layers is red.
func (r *architectureResult) draw() *diagram.Graph {
	g := &diagram.Graph{}
	levels := map[string]int{}
	for _, layer := range r.Layers {
		for _, name := range layer.Packages {
			levels[name] = layer.Level + 1
		}
	}
	for _, p := range r.Packages {
		// A package whose arrows were all cut would seem to stand alone.
		if p.FanIn+p.FanOut == 0 || slices.ContainsFunc(r.Boundaries, func(b analysis.Boundary) bool { return b.From == p.Name || b.To == p.Name }) {
			g.Add(diagram.Box{Key: p.Name, Title: p.Name, Detail: roughly(p.Lines) + " lines"})
		}
	}
	for _, b := range r.Boundaries {
		g.Join(diagram.Arrow{From: b.From, To: b.To, Label: strconv.Itoa(b.Uses), Red: levels[b.From] > 0 && levels[b.To] > levels[b.From]})
	}
	if packages, uses := r.Pages["packages"], r.Pages["boundaries"]; packages.HasMore || uses.HasMore {
		g.Remarks = append(g.Remarks, fmt.Sprintf("The heaviest %d of %d dependencies among %d packages are drawn. Raise limit for more.",
			len(r.Boundaries), uses.Total, packages.Total))
	}
	return g
}
