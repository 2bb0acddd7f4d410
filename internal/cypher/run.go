package cypher

import (
	"cmp"
	"context"
	"math"
	"time"
)

// Options are a query's parameters and bounds.
type Options struct {
	Params map[string]Value
	// Offset rows are passed over and at most MaxRows are kept; the others are
	// only counted. A MaxRows of 0 keeps all.
	Offset, MaxRows int
	Limits          Limits
}

// Result is a query's answer. Its values can be given to Format and to
// encoding/json: a NodeRecord, EdgeRecord or PathRecord stands for each Node,
// Edge or Path.
type Result struct {
	Columns []string
	Rows    [][]Value
	// Total counts the rows of the whole answer, kept or not.
	Total int
	// Notes name the labels, types and properties that the graph does not have.
	Notes []string
}

// Query is a parsed query, which may be run many times.
type Query struct {
	text    string
	tree    *query
	explain bool
}

// Parse finds syntax errors and refused clauses without needing a graph. The error is an *Error.
func Parse(text string) (_ *Query, err error) {
	defer catch(text, &err)
	tree, explain := parse(text)
	return &Query{text, tree, explain}, nil
}

// Run parses a query and answers it.
func Run(ctx context.Context, graph Graph, text string, options Options) (*Result, error) {
	q, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return q.Run(ctx, graph, options)
}

// Run answers the query. After EXPLAIN, the answer is the plan, a step a row.
// The error is an *Error.
func (q *Query) Run(ctx context.Context, graph Graph, options Options) (result *Result, err error) {
	defer catch(q.text, &err)
	c := newCompiler(graph, q.text, options.Params)
	c.ctx = ctx
	c.Limits = Limits{cmp.Or(options.Limits.Time, DefaultTime), cmp.Or(options.Limits.Memory, DefaultMemory)}
	defer c.finish()
	expire := func() { c.expired.Store(true) }
	defer time.AfterFunc(c.Time, expire).Stop()
	defer context.AfterFunc(ctx, expire)()
	c.expired.CompareAndSwap(false, ctx.Err() != nil)

	window := &window{first: options.Offset, end: math.MaxInt}
	if options.MaxRows > 0 {
		window.end = saturatingSum(options.Offset, options.MaxRows)
	}
	answer := c.query(q.tree, nil, consumer{window: window})
	if q.explain {
		answer = c.explanation()
	}
	result = c.gather(answer, window)
	result.Notes = c.notes
	return result, nil
}

// window is the part of the answer whose values the caller will look at. Rows
// outside it must still be yielded, to be counted, but need not be computed.
type window struct {
	first, end int
	passed     int // rows yielded so far
}

func (w *window) isOpen() bool { return w.first <= w.passed && w.passed < w.end }

func (c *compiler) gather(answer table, window *window) *Result {
	result := &Result{Columns: answer.names, Rows: [][]Value{}}
	memory := c.account()
	answer.rows(func() bool {
		if window.isOpen() {
			row := make([]Value, len(answer.columns))
			for i, column := range answer.columns {
				row[i] = c.record(column.slot.get(), memory)
			}
			result.Rows = append(result.Rows, row)
		}
		window.passed++
		return true
	})
	result.Total = window.passed
	return result
}

func saturatingSum(a, b int) int { return min(a, math.MaxInt-b) + b }
