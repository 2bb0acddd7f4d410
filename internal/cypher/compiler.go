package cypher

import (
	"slices"
	"strings"
)

// stream produces rows: it fills slots and calls yield, until yield returns false.
// A stream inside a subquery is run many times, but never within itself.
type stream func(yield func() bool)

// oneRow is where every query starts.
func oneRow(yield func() bool) { yield() }

// exhaust runs the stream and reports whether yield wanted more.
func (s stream) exhaust(yield func() bool) bool {
	more := true
	s(func() bool {
		more = yield()
		return more
	})
	return more
}

func (s stream) filter(holds func() bool) stream {
	return func(yield func() bool) {
		s(func() bool { return !holds() || yield() })
	}
}

// each runs an action on every row.
func (s stream) each(action func()) stream {
	return func(yield func() bool) {
		s(func() bool {
			action()
			return yield()
		})
	}
}

// table is a stream and the slots in which its rows appear.
type table struct {
	rows    stream
	names   []string
	columns []*variable
}

// consumer is what is known about the reader of a stream.
type consumer struct {
	// window is set when rows go straight to the caller.
	window *window
	// ignoresRepeats is set when a row that comes twice counts once.
	ignoresRepeats bool
	// groupsBy names the variable on which all the grouping keys depend, if any.
	groupsBy string
}

// compiler checks one query and turns it into closures, which go on using its
// graph and budget as they run.
type compiler struct {
	budget
	graph  Graph
	schema *Schema
	text   string
	params map[string]Value

	// reads logs the slot behind each use of a variable.
	reads []*slot
	// operands keeps what each expression became, for the planner to reuse.
	operands map[*expr]*operand

	plan, subplans []string
	notes          []string
}

func newCompiler(graph Graph, text string, params map[string]Value) *compiler {
	return &compiler{graph: graph, schema: graph.Schema(), text: text, params: params, operands: map[*expr]*operand{}}
}

// query compiles a query that can see the variables of outer.
func (c *compiler) query(q *query, outer *scope, reader consumer) table {
	if q.distinct {
		reader = consumer{ignoresRepeats: true}
	}
	parts := make([]table, len(q.parts))
	for i, clauses := range q.parts {
		if i > 0 {
			c.explain("Union")
		}
		parts[i] = c.clauses(clauses, outer, reader)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	union := c.union(q, parts)
	if q.distinct {
		union.rows = c.distinct(union.rows, union.columns)
	}
	return union
}

func (c *compiler) union(q *query, parts []table) table {
	union := table{names: parts[0].names}
	for range union.names {
		union.columns = append(union.columns, newVariable(shape{typ: typeAny}))
	}
	streams := make([]stream, len(parts))
	for i, part := range parts {
		if !slices.Equal(slices.Sorted(slices.Values(part.names)), slices.Sorted(slices.Values(union.names))) {
			pos := nowhere
			if last, ok := q.parts[i][len(q.parts[i])-1].(*projection); ok {
				pos = last.pos
			}
			panic(errorAt(pos, "every part of a UNION must return the same columns: %s", strings.Join(union.names, ", ")))
		}
		sources := make([]*slot, len(union.names))
		for j, name := range union.names {
			sources[j] = part.columns[slices.Index(part.names, name)].slot
		}
		streams[i] = part.rows.each(func() {
			for j, source := range sources {
				*union.columns[j].slot = *source
			}
		})
	}
	union.rows = func(yield func() bool) {
		for _, part := range streams {
			if !part.exhaust(yield) {
				return
			}
		}
	}
	return union
}

// pipeline is a run of clauses, as far as it has been compiled.
type pipeline struct {
	rows  stream
	scope *scope
	outer *scope // what a subquery sees of the query around it
	// started is set once there may be more than one row.
	started bool
	// leader, if set, holds a node whose rows all come together.
	leader *slot
}

func (c *compiler) clauses(clauses []clause, outer *scope, reader consumer) table {
	p := &pipeline{rows: oneRow, scope: newScope(outer), outer: outer}
	for i, cl := range clauses {
		switch cl := cl.(type) {
		case *matchClause:
			c.match(p, cl, consumerOf(clauses[i+1:], reader))
		case *unwindClause:
			c.unwind(p, cl)
		case *projection:
			if cl.returns {
				return c.project(p, cl, reader.window)
			}
			c.project(p, cl, nil)
		}
		p.started = true
	}
	return table{rows: p.rows}
}

// consumerOf describes how the clauses that follow a MATCH read its rows.
func consumerOf(rest []clause, last consumer) consumer {
	for _, cl := range rest {
		pr, ok := cl.(*projection)
		switch {
		case !ok:
		case pr.aggregates():
			return consumer{ignoresRepeats: pr.aggregatesIgnoreRepeats(), groupsBy: pr.soleKeyVariable()}
		case pr.distinct:
			return consumer{ignoresRepeats: true}
		case pr.skip != nil || pr.limit != nil:
			return consumer{}
		}
	}
	return consumer{ignoresRepeats: last.ignoresRepeats}
}

func (c *compiler) unwind(p *pipeline, u *unwindClause) {
	list := c.expr(u.list, p.scope)
	element := c.declare(p.scope, u.as, list.ofElement()).slot
	c.explain("Unwind %s AS %s", c.source(u.list), u.as.name)
	input := p.rows
	p.rows = func(yield func() bool) {
		input(func() bool {
			value := list.eval()
			values, isList := value.([]Value)
			if !isList && value != nil {
				values = []Value{value}
			}
			for _, v := range values {
				c.tick()
				element.set(v)
				if !yield() {
					return false
				}
			}
			return true
		})
	}
}

// declare adds a name that must be new.
func (c *compiler) declare(s *scope, id identifier, sh shape) *variable {
	if s.lookup(id.name) != nil {
		panic(errorAt(id.pos, "the variable %s is already defined", id.name))
	}
	v := newVariable(sh)
	s.variables[id.name] = v
	return v
}
