package cypher

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// column is a compiled item of a projection.
type column struct {
	item
	operand *operand
	output  *variable
}

func (c *compiler) column(it item, s *scope) column {
	o := c.expr(it.value, s)
	return column{it, o, newVariable(o.shape)}
}

// fill computes columns for the current row.
func fill(columns []column) {
	for i := range columns {
		col := &columns[i]
		if source := col.operand.slot; source != nil {
			*col.output.slot = *source
		} else {
			col.output.slot.set(col.operand.eval())
		}
	}
}

// lost returns a scope in which the variables of s are known but have no value.
func (s *scope) lost(outer *scope) *scope {
	after := newScope(outer)
	for name := range s.variables {
		after.variables[name] = &variable{lost: true}
	}
	return after
}

// keep gives a grouping key back its value, if it is a variable or a property of one.
func (s *scope) keep(key column) {
	root := key.value
	for root.kind == exprProperty {
		root = root.args[0]
	}
	switch {
	case key.value.kind == exprVariable:
		s.variables[key.value.name] = key.output
	case root.kind == exprVariable:
		s.computed = append(s.computed, computed{key.value, key.output})
	}
}

// project compiles WITH or RETURN. Its steps run in this order: columns,
// DISTINCT, ORDER BY, SKIP, LIMIT, WHERE.
func (c *compiler) project(p *pipeline, pr *projection, window *window) table {
	items := itemsOf(pr, p.scope)
	rows, aggregates := p.rows, pr.aggregates()
	var columns, pending []column // pending columns are still to be computed
	if aggregates {
		rows, columns = c.group(p, items)
	} else {
		for _, it := range items {
			columns = append(columns, c.column(it, p.scope))
		}
		pending = columns
	}

	result, next := table{}, newScope(p.outer)
	for _, col := range columns {
		if next.declares(col.name) {
			panic(errorAt(col.pos, "there are two columns named %s", excerpt(col.name)))
		}
		next.variables[col.name] = col.output
		result.names, result.columns = append(result.names, col.name), append(result.columns, col.output)
	}
	if pr.distinct {
		rows, pending = c.distinct(filling(rows, pending), result.columns), nil
	}

	visible := &scope{parent: p.scope, variables: next.variables}
	if aggregates || pr.distinct {
		visible = scopeAfterMerging(p, columns)
	}
	mark := len(c.reads)
	passes := c.test(pr.where, visible)
	filterReads := c.reads[mark:]

	skip, limit := c.rowCount(pr.skip, "SKIP", 0), c.rowCount(pr.limit, "LIMIT", math.MaxInt)
	if pr.order != nil {
		s := c.sorter(pr.order, visible, pending)
		s.carry(result.columns, filterReads)
		s.bound(skip, limit, window)
		rows, pending = s.stream(rows), nil
	}
	rows = c.slice(rows, skip, limit)
	if window == nil {
		rows = filling(rows, pending)
	} else {
		rows = rows.each(func() {
			if window.isOpen() {
				fill(pending)
			}
		})
	}
	c.explain("Project %s", excerpt(strings.Join(result.names, ", ")))
	if pr.where != nil {
		c.explain("Filter %s", c.source(pr.where))
		rows = rows.filter(passes)
	}
	p.rows, p.scope, p.leader, result.rows = rows, next, nil, rows
	return result
}

func filling(rows stream, columns []column) stream {
	if len(columns) == 0 {
		return rows
	}
	return rows.each(func() { fill(columns) })
}

// itemsOf spells out a projection's *.
func itemsOf(pr *projection, s *scope) []item {
	if !pr.star {
		return pr.items
	}
	var items []item
	for _, name := range slices.Sorted(maps.Keys(s.variables)) {
		if !isAnonymous(name) {
			items = append(items, item{identifier{name, pr.pos}, &expr{kind: exprVariable, name: name, pos: pr.pos, end: pr.pos}})
		}
	}
	if items = append(items, pr.items...); len(items) == 0 && pr.returns && s.parent == nil {
		panic(errorAt(pr.pos, "RETURN * needs a variable to return"))
	}
	return items
}

// scopeAfterMerging is what ORDER BY and WHERE see once rows have been merged:
// the columns, by their names or written out again.
func scopeAfterMerging(p *pipeline, columns []column) *scope {
	s := p.scope.lost(p.outer)
	renamed := map[string]bool{}
	for _, col := range columns {
		renamed[col.name] = !col.value.isVariable(col.name)
	}
	for _, col := range columns {
		switch {
		case col.value.kind == exprVariable:
			s.keep(col)
		case isAggregate(col.value) || !col.value.mentions(func(name string) bool { return renamed[name] }):
			s.computed = append(s.computed, computed{col.value, col.output})
		}
	}
	for _, col := range columns {
		s.variables[col.name] = col.output
	}
	return s
}

func (c *compiler) distinct(input stream, columns []*variable) stream {
	c.explain("Distinct")
	seen := c.keySet()
	var key []byte
	return func(yield func() bool) {
		defer seen.release()
		input(func() bool {
			key = key[:0]
			for _, col := range columns {
				key = appendKey(key, col.slot.get())
			}
			return !seen.add(key) || yield()
		})
	}
}

// rowCount evaluates the argument of SKIP or LIMIT.
func (c *compiler) rowCount(e *expr, clause string, otherwise int) int {
	if e == nil {
		return otherwise
	}
	n, ok := c.expr(e, newScope(nil)).eval().(int64)
	if !ok || n < 0 {
		panic(errorAt(e.pos, "%s needs an integer that is not negative", clause))
	}
	return int(n)
}

// slice applies SKIP and LIMIT. It stops its input at the limit.
func (c *compiler) slice(input stream, skip, limit int) stream {
	if skip > 0 {
		c.explain("Skip %d", skip)
	}
	switch {
	case limit < math.MaxInt:
		c.explain("Limit %d", limit)
	case skip == 0:
		return input
	}
	return func(yield func() bool) {
		if limit == 0 {
			return
		}
		seen := 0
		input(func() bool {
			seen++
			return seen <= skip || yield() && seen-skip < limit
		})
	}
}
