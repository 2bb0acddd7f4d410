package tools

import (
	"context"
	"fmt"
	"strings"

	"goshawk/internal/cypher/codegraph"
	"goshawk/internal/graph"
	"goshawk/internal/index"
)

func getGraphSchemaTool() *Tool {
	return define(Tool{
		Name:    "get_graph_schema",
		Summary: "List the graph's labels, edge types and properties, with counts. Use it before writing a query for query_graph.",
		Verb:    Verb{Usage: "schema", Example: "goshawk schema"},
	}, getGraphSchema)
}

type countedName struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

type graphSchemaResult struct {
	Nodes     int           `json:"nodes"`
	Edges     int           `json:"edges"`
	Labels    []countedName `json:"labels"`
	EdgeTypes []countedName `json:"edge_types"`
	// OnRequest are the edge types that only a pattern naming them matches.
	OnRequest      []string `json:"edge_types_on_request"`
	NodeProperties []string `json:"node_properties"`
	EdgeProperties []string `json:"edge_properties"`
	Envelope
}

func getGraphSchema(ctx context.Context, c *Call, _ *struct{}) (*graphSchemaResult, error) {
	var r graphSchemaResult
	return &r, c.ViewWhole(ctx, func(s *index.Snapshot) error {
		g, schema := graph.Of(s), codegraph.WithObserved(codegraph.Of(s), nil).Schema()
		r = graphSchemaResult{NodeProperties: schema.NodeProperties, EdgeProperties: schema.EdgeProperties}
		for _, relation := range relations {
			r.OnRequest = append(r.OnRequest, relation.name)
		}
		for _, label := range graph.Labels() {
			count := g.CountNodes(label)
			r.Labels, r.Nodes = append(r.Labels, countedName{label, count}), r.Nodes+count
		}
		for t := range graph.EdgeTypes {
			count := g.CountEdges(t) + g.CountLayerEdges(t)
			r.EdgeTypes, r.Edges = append(r.EdgeTypes, countedName{t.String(), count}), r.Edges+count
		}
		seen := c.observedCalls(ctx, s).Len()
		r.EdgeTypes, r.Edges = append(r.EdgeTypes, countedName{graph.ObservedCalls.String(), seen}), r.Edges+seen
		return nil
	})
}

func (r *graphSchemaResult) Render(t *Text) {
	counts := func(kinds []countedName) string {
		words := make([]string, len(kinds))
		for i, kind := range kinds {
			words[i] = fmt.Sprint(kind.Name, " ", kind.Count)
		}
		return strings.Join(words, ", ")
	}
	t.Linef("%s %s", Name(fmt.Sprintf("%d nodes:", r.Nodes)), counts(r.Labels))
	t.Linef("%s %s", Name(fmt.Sprintf("%d edges:", r.Edges)), counts(r.EdgeTypes))
	t.Linef("%s %s", Name("edges only when named:"), strings.Join(r.OnRequest, ", "))
	t.Linef("%s %s", Name("node properties:"), strings.Join(r.NodeProperties, ", "))
	t.Linef("%s %s", Name("edge properties:"), strings.Join(r.EdgeProperties, ", "))
}
