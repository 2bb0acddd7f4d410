package cypher

import (
	"maps"
	"slices"
)

// operand is a compiled expression.
type operand struct {
	eval func() Value
	shape
	// slot is set for a plain variable, which can be read without boxing it.
	slot *slot
	// constant is set when eval always gives the same value and is safe to call now.
	constant bool
	// reads lists the slots on which the value depends.
	reads []*slot
	// local is the slot of a quantifier's own variable.
	local *slot
}

func constant(v Value) *operand {
	o := &operand{eval: func() Value { return v }, shape: shape{typ: typeOf(v)}, constant: true}
	list, _ := v.([]Value)
	for _, element := range list {
		o.element |= typeOf(element)
	}
	return o
}

func computing(typ typeSet, eval func() Value) *operand {
	return &operand{eval: eval, shape: shape{typ: typ}}
}

// expr compiles an expression. One that was left out is null.
func (c *compiler) expr(e *expr, s *scope) *operand {
	if e == nil {
		return constant(nil)
	}
	if e.kind == exprPattern {
		panic(errorAt(e.pos, "a pattern is a condition, not a value: write COUNT { pattern }, EXISTS { pattern } or [pattern | value]"))
	}
	return c.compile(e, s)
}

func (c *compiler) exprs(list []*expr, s *scope) []*operand {
	operands := make([]*operand, len(list))
	for i, e := range list {
		operands[i] = c.expr(e, s)
	}
	return operands
}

// typed compiles an expression whose value must be null or of a wanted type.
func (c *compiler) typed(e *expr, s *scope, want typeSet, user string) func() Value {
	return checked(c.expr(e, s), want, e.pos, user)
}

func checked(o *operand, want typeSet, pos int, user string) func() Value {
	o.typ.require(want, pos, user)
	if o.typ&^want == 0 {
		return o.eval
	}
	return func() Value {
		v := o.eval()
		typeOf(v).require(want, pos, user)
		return v
	}
}

// condition compiles an expression that gives true, false or nil.
func (c *compiler) condition(e *expr, s *scope) func() Value {
	return checked(c.compile(e, s), typeBool, e.pos, "a condition")
}

// test compiles a WHERE, which null does not pass. One that was left out passes.
func (c *compiler) test(e *expr, s *scope) func() bool {
	if e == nil {
		return func() bool { return true }
	}
	condition := c.condition(e, s)
	return func() bool { return condition() == true }
}

func (c *compiler) compile(e *expr, s *scope) *operand {
	c.tick()
	mark := len(c.reads)
	var o *operand
	if v := s.findComputed(e); v != nil {
		o = c.read(v)
	} else {
		o = c.compileKind(e, s)
	}
	o.reads = c.reads[mark:]
	c.operands[e] = o
	return o
}

func (c *compiler) compileKind(e *expr, s *scope) *operand {
	switch e.kind {
	case exprLiteral:
		return constant(e.value)
	case exprParameter:
		return c.parameter(e)
	case exprVariable:
		return c.read(c.resolve(identifier{e.name, e.pos}, s))
	case exprProperty:
		return c.property(e, s)
	case exprLabels:
		return c.hasLabels(e, s)
	case exprList:
		return c.list(e, s)
	case exprMap:
		return c.mapOf(e, s)
	case exprCall:
		return c.call(e, s)
	case exprAnd, exprOr, exprXor, exprNot:
		return c.logic(e, s)
	case exprChain:
		return c.chain(e, s)
	case exprCase:
		return c.caseOf(e, s)
	case exprComprehension:
		return c.comprehension(e, s)
	case exprQuantifier:
		return c.quantifier(e, s)
	case exprReduce:
		return c.reduce(e, s)
	}
	return c.subquery(e, s)
}

func (c *compiler) parameter(e *expr) *operand {
	v, ok := c.params[e.name]
	if !ok {
		panic(errorAt(e.pos, "the parameter $%s was not given", e.name))
	}
	c.measure(v)
	return constant(v)
}

func (c *compiler) resolve(id identifier, s *scope) *variable {
	v := s.lookup(id.name)
	if v == nil {
		panic(errorAt(id.pos, "the variable %s is not defined", id.name))
	}
	if v.lost {
		panic(errorAt(id.pos, "%s has no single value after aggregation or DISTINCT: list it, or this property of it, as a column of its own", id.name))
	}
	return v
}

func (c *compiler) read(v *variable) *operand {
	c.reads = append(c.reads, v.slot)
	return &operand{eval: v.slot.get, shape: v.shape, slot: v.slot}
}

// metered charges the latest value of an expression that builds lists, maps or
// strings. Summed over the query, that bounds what its expressions keep alive.
func (c *compiler) metered(o *operand) *operand {
	memory, build := c.account(), o.eval
	o.eval = func() Value {
		memory.release()
		return memory.keep(build())
	}
	return o
}

func (c *compiler) list(e *expr, s *scope) *operand {
	elements := c.exprs(e.args, s)
	o := computing(typeList, func() Value {
		list := make([]Value, len(elements))
		for i, element := range elements {
			list[i] = element.eval()
		}
		return list
	})
	o = c.metered(o)
	if !slices.ContainsFunc(elements, func(element *operand) bool { return !element.constant }) {
		return constant(o.eval())
	}
	return o
}

// mapOf compiles a map literal or a map projection.
func (c *compiler) mapOf(e *expr, s *scope) *operand {
	values := c.exprs(e.args[:len(e.names)], s)
	var subject func() Value
	if len(e.args) > len(e.names) {
		subject = c.typed(e.args[len(e.names)], s, typeKeyed, "a map projection")
	}
	return c.metered(computing(typeMap, func() Value {
		fields := make(map[string]Value, len(values))
		if subject != nil {
			of := subject()
			if of == nil {
				return nil
			}
			if e.star {
				maps.Copy(fields, c.properties(of))
			}
		}
		for i, value := range values {
			fields[e.names[i]] = value.eval()
		}
		return fields
	}))
}
