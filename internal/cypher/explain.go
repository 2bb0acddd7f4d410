package cypher

import (
	"fmt"
	"slices"
)

// explain adds a step to the plan that EXPLAIN shows.
func (c *compiler) explain(format string, args ...any) {
	c.plan = append(c.plan, fmt.Sprintf(format, args...))
}

// explainApart lists the steps that compile adds under a heading of their own.
func (c *compiler) explainApart(e *expr, compile func()) {
	outer := c.plan
	c.plan = nil
	compile()
	c.subplans = append(c.subplans, "Subquery "+c.source(e))
	for _, step := range c.plan {
		c.subplans = append(c.subplans, "  "+step)
	}
	c.plan = outer
}

func (c *compiler) source(e *expr) string {
	const enough = 400 // for an excerpt, however long the expression
	return excerpt(c.text[e.pos:min(e.end, e.pos+enough)])
}

func (c *compiler) explanation() table {
	column := newVariable(shape{typ: typeString})
	rows := func(yield func() bool) {
		for _, step := range slices.Concat(c.plan, c.subplans) {
			column.slot.set(step)
			if !yield() {
				return
			}
		}
	}
	return table{rows: rows, names: []string{"plan"}, columns: []*variable{column}}
}
