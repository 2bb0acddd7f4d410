package syntax

// The levels at which operators bind, loosest first.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelComparison
	levelBitOr
	levelBitAnd
	levelBitXor // above "&", as the grammar has it
	levelShift
	levelSum
	levelProduct
	levelUnary
	levelPower
)

// levelOf returns zero for a token that joins no two operands.
func levelOf(token string) int {
	switch token {
	case "or":
		return levelOr
	case "and":
		return levelAnd
	case "<", "<=", "==", "!=", ">=", ">", "in", "not", "is":
		return levelComparison
	case "|":
		return levelBitOr
	case "&":
		return levelBitAnd
	case "^":
		return levelBitXor
	case "<<", ">>":
		return levelShift
	case "+", "-":
		return levelSum
	case "*", "@", "/", "%", "//":
		return levelProduct
	case "**":
		return levelPower
	}
	return 0
}

func (p *parser) startsExpression() bool {
	switch p.token {
	case name, integer, float, openQuote, "(", "[", "{", "-", "+", "~", "*", "...",
		"True", "False", "None", "not", "lambda", "await":
		return true
	}
	return false
}

func (p *parser) expression() {
	p.descend()
	m := p.open()
	if p.token == "lambda" {
		p.lambda()
	} else {
		p.operation(levelOr)
	}
	switch p.token {
	case "if":
		p.next()
		p.operation(levelOr)
		p.expect("else")
		p.expression()
		p.close(m, "conditional_expression")
	case ":=":
		require(p.tree.Top().Kind() == "identifier")
		p.next()
		p.operation(levelOr) // the grammar leaves a conditional outside
		p.close(m, "named_expression")
	}
	p.ascend()
}

func (p *parser) lambda() {
	m := p.open()
	if p.next(); p.token != ":" {
		parameters := p.open()
		p.until(":", func() { p.parameter(false) })
		p.close(parameters, "lambda_parameters")
		p.tree.Fill("parameters")
	}
	p.expect(":")
	p.fill("body", p.expression)
	p.close(m, "lambda")
}

// operation reads operands joined by operators of a level or a tighter one.
func (p *parser) operation(loosest int) {
	p.descend()
	m := p.open()
	p.operand(loosest)
	for level := levelOf(p.token); level >= loosest; level = levelOf(p.token) {
		switch level {
		case levelOr, levelAnd:
			p.tree.Fill("left")
			p.operator()
			p.operation(level + 1)
			p.tree.Fill("right")
			p.close(m, "boolean_operator")
		case levelComparison:
			p.comparisons()
			p.close(m, "comparison_operator")
		default:
			p.operator()
			p.operation(min(level+1, levelPower))
			p.close(m, "binary_operator")
		}
	}
	p.ascend()
}

// operator makes the next token fill the field of that name.
func (p *parser) operator() {
	p.keep(p.token)
	p.tree.Fill("operator")
}

func (p *parser) comparisons() {
	for levelOf(p.token) == levelComparison {
		switch {
		case p.accept("not"):
			p.expect("in")
		case p.accept("is"):
			p.accept("not")
		default:
			p.next()
		}
		p.operation(levelBitOr)
	}
}

func (p *parser) operand(loosest int) {
	switch p.token {
	case "not":
		require(loosest <= levelNot)
		p.prefixed("not_operator", levelNot)
	case "-", "+", "~":
		p.prefixed("unary_operator", levelUnary)
	case "await":
		p.prefixed("await", levelUnary)
	default:
		p.primary()
	}
}

func (p *parser) prefixed(kind string, level int) {
	m := p.open()
	p.next()
	p.operation(level)
	p.close(m, kind)
}

// primary reads an atom with its attributes, calls and subscripts.
func (p *parser) primary() {
	m := p.open()
	p.atom()
	for {
		switch p.token {
		case ".":
			p.tree.Fill("object")
			p.next()
			p.fill("attribute", p.identifier)
			p.close(m, "attribute")
		case "(":
			p.fill("arguments", p.arguments)
			p.close(m, "call")
		case "[":
			p.next()
			require(p.token != "]")
			p.until("]", p.index)
			p.expect("]")
			p.close(m, "subscript")
		default:
			return
		}
	}
}

func (p *parser) atom() {
	switch p.token {
	case name:
		p.leaf("identifier")
	case openQuote:
		p.strings()
	case "(":
		p.parenthesized()
	case "[":
		p.list()
	case "{":
		p.braced()
	case "...":
		p.leaf("ellipsis")
	default:
		p.constant()
	}
}

func (p *parser) constant() {
	switch p.token {
	case integer:
		p.leaf("integer")
	case float:
		p.leaf("float")
	case "True":
		p.leaf("true")
	case "False":
		p.leaf("false")
	default:
		require(p.token == "None")
		p.leaf("none")
	}
}

func (p *parser) index() {
	m := p.open()
	if p.token != ":" {
		if p.expression(); p.token != ":" {
			return
		}
	}
	for range 2 {
		if p.accept(":") && p.startsExpression() {
			p.expression()
		}
	}
	p.close(m, "slice")
}

func (p *parser) yield() {
	m := p.open()
	if p.next(); p.keep("from") {
		p.expression()
	} else if p.startsExpression() {
		p.expressions()
	}
	p.close(m, "yield")
}

// series reads items without brackets, and reports whether there was a comma.
func (p *parser) series(item func()) (comma bool) {
	for item(); p.accept(","); item() {
		if comma = true; !p.startsExpression() {
			break
		}
	}
	return comma
}

func (p *parser) expressions() {
	if m := p.open(); p.series(p.expression) {
		p.close(m, "expression_list")
	}
}
