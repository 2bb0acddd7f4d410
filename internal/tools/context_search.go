package tools

import (
	"context"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/locate"
	"goshawk/internal/terms"
)

func contextSearchTool() *Tool {
	return define(Tool{
		Name:    "context_search",
		Summary: "Like locate, with each symbol's signature, doc summary, callers, callees, routes and tests, and no source.",
		Details: "It names the first few of each and counts the rest; trace_path gives them all.",
	}, contextSearch)
}

// surroundings is what the graph knows of a cited symbol.
type surroundings struct {
	QualifiedName string `json:"qualified_name"`
	Signature     string `json:"signature"`
	DocSummary    string `json:"doc_summary"`
	*Neighbourhood
	// Routes are the nearest of those whose handlers reach it.
	Routes      []routeRow `json:"routes"`
	RoutesTotal int        `json:"routes_total"`
}

func contextSearch(ctx context.Context, c *Call, q *question) (*locateResult, error) {
	const few = 3
	return c.rank(ctx, *q, "", locate.IndexOnly, func(s *index.Snapshot, cited *citation) (err error) {
		if cited.of.Decl == 0 || !s.Outline(cited.of.File).Decls[cited.of.Decl].IsNode() {
			return nil
		}
		g, n := graph.Of(s), graph.NodeOf(cited.of)
		reader := g.Reader()
		cited.surroundings = &surroundings{QualifiedName: g.QualifiedName(n), Signature: reader.Signature(n), DocSummary: reader.Summary(n)}
		if !s.Complete() {
			c.Notef("callers, callees and tests are not ready")
			return nil
		}
		routes, err := routesReaching(ctx, g, []graph.Node{n})
		if err != nil {
			return err
		}
		cited.Routes, cited.RoutesTotal = routeRowsOf(g, routes[:min(few, len(routes))]), len(routes)
		cited.Neighbourhood, err = neighbourhoodOf(ctx, g, n, few)
		return err
	})
}

func (s *surroundings) render(t *Text) {
	for _, line := range []string{s.Signature, s.DocSummary} {
		if line != "" {
			t.Linef("  %s", terms.Clip(line, 200))
		}
	}
	if s.Neighbourhood != nil {
		s.Neighbourhood.render(t)
	}
	var names []string
	for _, route := range s.Routes {
		names = append(names, route.Method+" "+route.Path)
	}
	if names != nil {
		t.Linef("  %s %s", Faint("routes:"), joinSome(names, s.RoutesTotal))
	}
}
