package tools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/codegraph"
	"goshawk/internal/graph"
	"goshawk/internal/index"
)

func queryGraphTool() *Tool {
	return define(Tool{
		Name: "query_graph",
		Summary: "Ask the code graph in read-only Cypher. " +
			"MATCH (a)-[c:CALLS]->(:Function|Method {name:'f'}) RETURN a.name, a.file_path, c.line",
		Details: "get_graph_schema lists the labels, edge types and properties. EXPLAIN shows the plan. " +
			"With graph=missed the nodes are the files that were skipped or read in part, with status and reason. " +
			"A query stops after 30 s or at 512 MiB.",
		Verb: Verb{Usage: "query CYPHER", Operands: []string{"query"},
			Example: `goshawk query "MATCH (f)<-[:CALLS]-() RETURN f.qualified_name, count(*) AS n ORDER BY n DESC LIMIT 20"` + "\n" +
				`goshawk query --csv --params '{"n": 200}' 'MATCH (f:Function) WHERE f.lines > $n RETURN f.name, f.lines'`},
	}, queryGraph)
}

type queryGraphArguments struct {
	Query   string         `arg:"query,required" help:"the Cypher query"`
	Params  map[string]any `arg:"params" help:"values of the query's $parameters, as a JSON object"`
	Graph   string         `arg:"graph" enum:"code,missed" default:"code" help:"the code, or the gaps in its coverage"`
	MaxRows int            `arg:"max_rows,more" default:"1000" min:"1" max:"1000000" short:"n" help:"most rows to give"`
	Offset  int            `arg:"offset" help:"rows to pass over"`
	CSV     bool           `arg:"csv" help:"write the text as CSV"`
}

func queryGraph(ctx context.Context, c *Call, a *queryGraphArguments) (*queryResult, error) {
	query, err := cypher.Parse(a.Query)
	if err != nil {
		return nil, UsageError{err}
	}
	params, err := cypherValue(a.Params)
	if err != nil {
		return nil, Usagef(`argument "params": %w`, err)
	}
	options := cypher.Options{Params: params.(map[string]any), Offset: a.Offset, MaxRows: a.MaxRows}
	var r queryResult
	return &r, c.ViewWhole(ctx, func(s *index.Snapshot) error {
		asked, err := c.graphFor(ctx, s, a)
		if err != nil {
			return err
		}
		queried := &anchoredGraph{Graph: asked}
		answer, err := query.Run(ctx, queried, options)
		if fault, ok := errors.AsType[*cypher.Error](err); ok && fault.Line > 0 {
			return UsageError{err}
		} else if err != nil {
			return err
		}
		r = queryResult{Columns: answer.Columns, Rows: answer.Rows, Page: pageAt(a.Offset, len(answer.Rows), answer.Total), csv: a.CSV}
		for _, note := range answer.Notes {
			c.Notef("%s", note)
		}
		if a.Graph == "code" {
			for _, missed := range queried.missed {
				c.noteMissedAnchor(graph.Of(s), missed)
			}
			c.noteGraphGaps(s, answer.Total == 0 && strings.Contains(a.Query, "CALLS"))
		}
		return nil
	})
}

// graphFor builds a relation only for a query that names it.
func (c *Call) graphFor(ctx context.Context, s *index.Snapshot, a *queryGraphArguments) (cypher.Graph, error) {
	if a.Graph == "missed" {
		return missedGraph(s), nil
	}
	code := codegraph.Of(s)
	if calls := c.observedCalls(ctx, s); calls != nil || strings.Contains(strings.ToLower(a.Query), "observed") {
		code = codegraph.WithObserved(code, calls)
	}
	for _, r := range relations {
		if strings.Contains(a.Query, r.name) {
			partners, err := r.build(ctx, c, graph.Of(s))
			if err != nil {
				return nil, err
			}
			code = codegraph.With(code, codegraph.Relation{Type: r.name, Properties: r.properties, Partners: partners})
		}
	}
	return code, nil
}

// noteGraphGaps says what a query of the code graph could not see.
func (c *Call) noteGraphGaps(s *index.Snapshot, foundNoCalls bool) {
	type key struct{}
	flawed := index.Memo(s, key{}, func() (count int) {
		for _, info := range flawedFiles(s) {
			if isSourceName(info.Path) {
				count++
			}
		}
		return count
	})
	if flawed > 0 {
		c.Notef("source files skipped or read in part: %d; query_graph with graph=missed lists them", flawed)
	}
	if unbound := s.Totals().Unresolved; foundNoCalls && unbound > 0 {
		c.Notef("calls in the project that could not be bound, and so have no CALLS edge: %d; MAY_CALL has their plausible targets", unbound)
	}
}

// cypherValue gives the numbers in decoded JSON their Cypher types, in place.
func cypherValue(v any) (_ cypher.Value, err error) {
	switch v := v.(type) {
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n, nil
		}
		return v.Float64()
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = cypherValue(v[i])
		}
	case map[string]any:
		for key, element := range v {
			if v[key], err = cypherValue(element); err != nil {
				break
			}
		}
	}
	return v, err
}
