package cypher

// loop is the "x IN list" of a comprehension, a quantifier or reduce.
type loop struct {
	*compiler
	list    func() Value
	element *slot
	scope   *scope // in which x is defined
}

func (c *compiler) loop(e *expr, s *scope) loop {
	list := c.expr(e.args[0], s)
	element, inner := newVariable(list.ofElement()), newScope(s)
	inner.variables[e.names[0]] = element
	return loop{c, checked(list, typeList, e.args[0].pos, "IN"), element.slot, inner}
}

// run calls body for each element until it returns false, and reports whether
// there was a list rather than null.
func (l loop) run(body func() bool) bool {
	list, ok := l.list().([]Value)
	for _, v := range list {
		l.tick()
		l.element.set(v)
		if !body() {
			break
		}
	}
	return ok
}

func (c *compiler) comprehension(e *expr, s *scope) *operand {
	l := c.loop(e, s)
	passes, value := c.test(e.args[1], l.scope), l.element.get
	if e.args[2] != nil {
		value = c.expr(e.args[2], l.scope).eval
	}
	memory := c.account()
	return computing(typeList, func() Value {
		memory.release()
		result := []Value{}
		isList := l.run(func() bool {
			if passes() {
				result = append(result, memory.keep(value()))
			}
			return true
		})
		if !isList {
			return nil
		}
		return result
	})
}

// quantifier compiles all, any, none and single. Each counts witnesses: elements
// for which the condition holds or, in all, fails.
func (c *compiler) quantifier(e *expr, s *scope) *operand {
	l := c.loop(e, s)
	condition := c.condition(e.args[1], l.scope)
	witness, decisive := e.name != "all", 1
	if e.name == "single" {
		decisive = 2
	}
	o := computing(typeBool, func() Value {
		witnesses, unknown := 0, false
		isList := l.run(func() bool {
			if v, known := condition().(bool); !known {
				unknown = true
			} else if v == witness {
				witnesses++
			}
			return witnesses < decisive
		})
		switch {
		case !isList || unknown && witnesses < decisive:
			return nil
		case e.name == "any" || e.name == "single":
			return witnesses == 1
		}
		return witnesses == 0
	})
	o.local = l.element
	return o
}

func (c *compiler) reduce(e *expr, s *scope) *operand {
	l, initial := c.loop(e, s), c.expr(e.args[1], s)
	accumulator := newVariable(shape{typ: typeAny})
	l.scope.variables[e.names[1]] = accumulator
	next := c.expr(e.args[2], l.scope)
	return computing(typeAny, func() Value {
		accumulator.slot.set(initial.eval())
		isList := l.run(func() bool {
			accumulator.slot.set(next.eval())
			return true
		})
		if !isList {
			return nil
		}
		return accumulator.slot.get()
	})
}

// subquery compiles EXISTS, COUNT and COLLECT, and patterns that stand for them.
func (c *compiler) subquery(e *expr, s *scope) *operand {
	if e.kind == exprPattern {
		c.requireDefined(e.query.parts[0][0].(*matchClause).patterns[0], s)
	}
	var inner table
	c.explainApart(e, func() { inner = c.query(e.query, s, consumer{ignoresRepeats: e.name == "exists"}) })
	if e.name == "collect" {
		return c.collectSubquery(e, inner)
	}
	var count int64
	counts := e.name == "count"
	onRow := func() bool {
		count++
		return counts
	}
	run := func() int64 {
		count = 0
		inner.rows(onRow)
		return count
	}
	if counts {
		return computing(typeInt, func() Value { return run() })
	}
	return computing(typeBool, func() Value { return run() > 0 })
}

func (c *compiler) collectSubquery(e *expr, inner table) *operand {
	if len(inner.columns) != 1 {
		panic(errorAt(e.pos, "COLLECT must return one column"))
	}
	memory := c.account()
	return computing(typeList, func() Value {
		memory.release()
		list := []Value{}
		inner.rows(func() bool {
			list = append(list, memory.keep(inner.columns[0].slot.get()))
			return true
		})
		return list
	})
}

func (c *compiler) requireDefined(p *pattern, s *scope) {
	require := func(id identifier) {
		if !isAnonymous(id.name) && s.lookup(id.name) == nil {
			panic(errorAt(id.pos, "the variable %s is not defined, and a pattern in a condition cannot define it: write EXISTS { pattern }", id.name))
		}
	}
	for _, node := range p.nodes {
		require(node.identifier)
	}
	for _, edge := range p.edges {
		require(edge.identifier)
	}
}
