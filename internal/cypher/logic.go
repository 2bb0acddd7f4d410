package cypher

// logic compiles AND, OR, XOR and NOT, in which null means "unknown".
func (c *compiler) logic(e *expr, s *scope) *operand {
	args := make([]func() Value, len(e.args))
	for i, arg := range e.args {
		args[i] = c.condition(arg, s)
	}
	switch e.kind {
	case exprAnd:
		return decidedBy(false, args)
	case exprOr:
		return decidedBy(true, args)
	}
	return computing(typeBool, func() Value {
		result := e.kind == exprNot // NOT x is true XOR x
		for _, arg := range args {
			v, known := arg().(bool)
			if !known {
				return nil
			}
			result = result != v
		}
		return result
	})
}

// decidedBy is AND if one false argument decides it, and OR if one true one does.
func decidedBy(decisive bool, args []func() Value) *operand {
	return computing(typeBool, func() Value {
		var result Value = !decisive
		for _, arg := range args {
			if v, known := arg().(bool); !known {
				result = nil
			} else if v == decisive {
				return decisive
			}
		}
		return result
	})
}

// chain compiles a < b <= c, evaluating b once.
func (c *compiler) chain(e *expr, s *scope) *operand {
	operands := c.exprs(e.args, s)
	site := &call{compiler: c, pos: e.pos, args: make([]Value, 2)}
	links := make([]func() Value, len(e.names))
	for i, operator := range e.names {
		compare := functions()[operator].apply
		links[i] = func() Value {
			site.args[0], site.args[1] = site.args[1], operands[i+1].eval()
			return compare(site)
		}
	}
	all := decidedBy(false, links)
	return computing(typeBool, func() Value {
		site.args[1] = operands[0].eval()
		return all.eval()
	})
}

func (c *compiler) caseOf(e *expr, s *scope) *operand {
	subject, otherwise := c.expr(e.args[0], s), c.expr(e.args[1], s)
	if e.args[0] == nil {
		subject = constant(true)
	}
	var whens, thens []func() Value
	for i := 2; i < len(e.args); i += 2 {
		if e.args[0] == nil {
			whens = append(whens, c.condition(e.args[i], s))
		} else {
			whens = append(whens, c.expr(e.args[i], s).eval)
		}
		thens = append(thens, c.expr(e.args[i+1], s).eval)
	}
	return computing(typeAny, func() Value {
		value := subject.eval()
		for i, when := range whens {
			if equals(value, when()) == true {
				return thens[i]()
			}
		}
		return otherwise.eval()
	})
}
