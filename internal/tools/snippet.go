package tools

import (
	"context"
	"fmt"

	"goshawk/internal/graph"
	"goshawk/internal/index"
)

func getCodeSnippetTool() *Tool {
	return define(Tool{
		Name:    "get_code_snippet",
		Summary: "Read one symbol's source by its qualified name or any tail of it.",
		Details: "An ambiguous name gives suggestions instead.",
	}, getCodeSnippet)
}

type snippetArguments struct {
	QualifiedName    string `arg:"qualified_name,required" help:"such as Server.Close or net/http/server.go::Server.Close"`
	IncludeNeighbors bool   `arg:"include_neighbors" help:"also list its callers and callees"`
}

// mention names a symbol and its place.
type mention struct {
	Name          string `json:"name"`
	QualifiedName string `json:"qualified_name"`
	Label         string `json:"label"`
	FilePath      string `json:"file_path"`
	StartLine     int    `json:"start_line"`
	EndLine       int    `json:"end_line"`
}

func mentionsOf(g *graph.Graph, nodes []graph.Node, limit int) []mention {
	mentions := []mention{}
	for _, n := range nodes[:min(limit, len(nodes))] {
		start, end := g.Span(n)
		mentions = append(mentions, mention{g.Name(n), g.QualifiedName(n), g.Label(n), g.FilePath(n), start, end})
	}
	return mentions
}

func renderMentions(t *Text, relation string, mentions []mention) {
	for _, m := range mentions {
		t.Linef("%s %s %s", Faint(relation), Span(m.FilePath, m.StartLine, m.EndLine), Name(m.QualifiedName))
	}
}

// neighbors returns the other ends of a node's edges of one type.
func neighbors(g *graph.Graph, n graph.Node, direction graph.Direction, edgeType graph.EdgeType) []graph.Node {
	var nodes []graph.Node
	for _, edge := range g.Edges(nil, n, direction, graph.Types(edgeType)) {
		nodes = append(nodes, edge.Other(direction))
	}
	return nodes
}

const maxMentions = 20

func getCodeSnippet(ctx context.Context, c *Call, a *snippetArguments) (*readResult, error) {
	var r readResult
	view := c.View
	if a.IncludeNeighbors {
		view = c.ViewWhole
	}
	return &r, view(ctx, func(s *index.Snapshot) error {
		r = readResult{}
		g := graph.Of(s)
		nodes := g.Resolve(a.QualifiedName)
		switch {
		case len(nodes) == 0 && !s.Complete():
			return fmt.Errorf("not ready: %s, and %q is not in it yet; ask again later", stillBuilding(s), clip(a.QualifiedName, 200))
		case len(nodes) == 0:
			return fmt.Errorf("no file or symbol is called %q; locate finds near names", clip(a.QualifiedName, 200))
		case len(nodes) > 1:
			r.Suggestions = mentionsOf(g, nodes, maxMentions)
			c.Notef("%q is ambiguous: pass one of the qualified names", a.QualifiedName)
			if len(nodes) > maxMentions {
				c.Notef("%d more candidates: search_graph lists them all", len(nodes)-maxMentions)
			}
			return nil
		case a.IncludeNeighbors:
			callers, callees := neighbors(g, nodes[0], graph.In, graph.Calls), neighbors(g, nodes[0], graph.Out, graph.Calls)
			r.Callers, r.Callees = mentionsOf(g, callers, maxMentions), mentionsOf(g, callees, maxMentions)
			c.Notef("%d proven callers and %d callees, up to %d of each listed; trace_path gives all, and the calls that were not resolved",
				len(callers), len(callees), maxMentions)
		}
		return c.readNode(g, nodes[0], &r)
	})
}

func (c *Call) readNode(g *graph.Graph, n graph.Node, r *readResult) error {
	file := n.Symbol().File
	text, err := g.Source(file, nil)
	if err != nil {
		return err
	}
	r.Path, r.Language, r.QualifiedName = g.Path(file), g.Language(file).Name, g.QualifiedName(n)
	start, end := g.Span(n)
	cut, err := r.fill(text, start, end)
	if r.Truncated {
		c.Notef("%s", cut)
	}
	c.noteFlaw(g.File(file))
	return err
}
