package cypher

import "strings"

// node completes an expression that began at pos and ends with the last token read.
func (p *parser) node(pos int, e *expr) *expr {
	e.pos, e.end = pos, p.token(p.next-1).end
	for _, arg := range e.args {
		if arg != nil {
			e.height = max(e.height, arg.height+1)
		}
	}
	checkNesting(pos, e.height)
	return e
}

func checkNesting(pos, depth int) {
	if depth > maxNesting {
		panic(errorAt(pos, "the query is nested more than %d deep", maxNesting))
	}
}

func (p *parser) operation(pos int, operator string, args ...*expr) *expr {
	return p.node(pos, &expr{kind: exprCall, name: operator, args: args})
}

// nested guards every way in which the parser calls itself.
func (p *parser) nested(read func() *expr) *expr {
	p.depth++
	checkNesting(p.peek().pos, p.depth)
	e := read()
	p.depth--
	return e
}

// expr reads an expression. The functions below it bind ever more tightly.
func (p *parser) expr() *expr { return p.nested(p.or) }

func (p *parser) or() *expr  { return p.connective("OR", exprOr, p.xor) }
func (p *parser) xor() *expr { return p.connective("XOR", exprXor, p.and) }
func (p *parser) and() *expr { return p.connective("AND", exprAnd, p.not) }

func (p *parser) connective(word string, kind exprKind, operand func() *expr) *expr {
	pos := p.peek().pos
	first := operand()
	if !p.at(word) {
		return first
	}
	args := []*expr{first}
	for p.accept(word) {
		args = append(args, operand())
	}
	return p.node(pos, &expr{kind: kind, args: args})
}

func (p *parser) not() *expr {
	pos := p.peek().pos
	if p.accept("NOT") {
		return p.node(pos, &expr{kind: exprNot, args: []*expr{p.nested(p.not)}})
	}
	return p.comparison()
}

func (p *parser) comparison() *expr {
	pos := p.peek().pos
	args := []*expr{p.predicate()}
	var operators []string
	for p.atAny("=", "<>", "!=", "<", "<=", ">", ">=") {
		operators = append(operators, strings.Replace(p.peek().text, "!=", "<>", 1))
		p.next++
		args = append(args, p.predicate())
	}
	switch len(operators) {
	case 0:
		return args[0]
	case 1:
		return p.operation(pos, operators[0], args...)
	}
	return p.node(pos, &expr{kind: exprChain, names: operators, args: args})
}

func (p *parser) predicate() *expr {
	pos := p.peek().pos
	e := p.sum()
	for {
		switch {
		case p.accept("IS", "NULL"):
			e = p.operation(pos, "IS NULL", e)
		case p.accept("IS", "NOT", "NULL"):
			e = p.operation(pos, "IS NOT NULL", e)
		case p.accept("STARTS", "WITH"):
			e = p.operation(pos, "STARTS WITH", e, p.sum())
		case p.accept("ENDS", "WITH"):
			e = p.operation(pos, "ENDS WITH", e, p.sum())
		case p.atAny("CONTAINS", "IN", "=~"):
			operator := strings.ToUpper(p.peek().text)
			p.next++
			e = p.operation(pos, operator, e, p.sum())
		case p.at("NOT") && p.isName(p.next+1):
			panic(errorAt(p.peek().pos, "NOT goes before the whole test, as in NOT x IN list"))
		default:
			return e
		}
	}
}

func (p *parser) sum() *expr     { return p.leftToRight(p.product, "+", "-") }
func (p *parser) product() *expr { return p.leftToRight(p.power, "*", "/", "%") }
func (p *parser) power() *expr   { return p.leftToRight(p.signed, "^") }

func (p *parser) leftToRight(operand func() *expr, operators ...string) *expr {
	pos := p.peek().pos
	e := operand()
	for p.atAny(operators...) {
		operator := p.peek().text
		p.next++
		e = p.operation(pos, operator, e, operand())
	}
	return e
}

func (p *parser) signed() *expr {
	t := p.peek()
	if !p.accept("-") && !p.accept("+") {
		return p.postfix()
	}
	if p.peek().kind == tokenInteger { // the least integer has no positive twin to negate
		return p.node(t.pos, &expr{kind: exprLiteral, value: p.integer(t.text)})
	}
	return p.operation(t.pos, "unary "+t.text, p.nested(p.signed))
}

func (p *parser) postfix() *expr {
	pos := p.peek().pos
	e := p.atom()
	for {
		switch {
		case p.accept("."):
			e = p.node(pos, &expr{kind: exprProperty, name: p.name("a property").name, args: []*expr{e}})
		case p.accept("["):
			e = p.subscript(pos, e)
		case p.at(":"):
			e = p.node(pos, &expr{kind: exprLabels, labels: p.labelTest(), args: []*expr{e}})
		default:
			return e
		}
	}
}

func (p *parser) subscript(pos int, subject *expr) *expr {
	from := &expr{kind: exprLiteral, value: int64(0)}
	if !p.at("..") {
		from = p.expr()
	}
	if !p.accept("..") {
		p.expect("]")
		return p.operation(pos, "[]", subject, from)
	}
	args := []*expr{subject, from}
	if !p.at("]") {
		args = append(args, p.expr())
	}
	p.expect("]")
	return p.operation(pos, "[..]", args...)
}
