package syntax

// simpleStatements reads the rest of a logical line.
func (p *parser) simpleStatements() {
	for p.simpleStatement(); p.accept(";") && p.token != newline; {
		p.simpleStatement()
	}
	p.expect(newline)
}

func (p *parser) simpleStatement() {
	m := p.open()
	switch p.token {
	case "pass":
		p.leaf("pass_statement")
	case "break":
		p.leaf("break_statement")
	case "continue":
		p.leaf("continue_statement")
	case "return":
		if p.next(); p.startsExpression() {
			p.expressions()
		}
		p.close(m, "return_statement")
	case "raise":
		if p.next(); p.startsExpression() {
			if p.expression(); p.accept("from") {
				p.expression()
			}
		}
		p.close(m, "raise_statement")
	case "del":
		p.next()
		p.expressions()
		p.close(m, "delete_statement")
	case "assert":
		p.listing("assert_statement", p.expression)
	case "global":
		p.listing("global_statement", p.identifier)
	case "nonlocal":
		p.listing("nonlocal_statement", p.identifier)
	case "import":
		p.listing("import_statement", p.imported)
	case "from":
		p.importFrom()
	default:
		p.expressionStatement()
	}
}

// listing reads a keyword and its items.
func (p *parser) listing(kind string, item func()) {
	m := p.open()
	p.next()
	p.separated(",", item)
	p.close(m, kind)
}

func (p *parser) expressionStatement() {
	m, startsWithType := p.open(), p.isWord("type")
	if startsWithType && p.peek() == name {
		p.typeAlias()
		return
	}
	mayBeAlias := false
	if startsWithType || p.isWord("print") || p.isWord("match") {
		second := p.peek()
		require(second != ">>" && second != newline)
		p.twofold = second != "=" && second != "."
		mayBeAlias = startsWithType && p.twofold && second != ":"
	}
	p.assignment(false)
	require(!mayBeAlias || p.tree.Top().Kind() != "assignment") // the grammar takes type(x).y = z for one
	p.close(m, "expression_statement")
}

// assignment reads values that may prove to be the targets of further values.
func (p *parser) assignment(isRight bool) {
	if p.token == "yield" {
		p.yield()
		return
	}
	p.descend()
	m, starred, splats := p.open(), false, p.splats
	several := p.series(func() {
		starred = starred || p.token == "*"
		p.element()
	})
	switch p.token {
	case "=", ":":
		if p.targets(m, several); p.accept(":") {
			p.fill("type", p.annotation)
		}
		if p.accept("=") {
			p.assignment(true)
			p.tree.Fill("right")
		}
		p.close(m, "assignment")
	case "+=", "-=", "*=", "/=", "@=", "//=", "%=", "**=", ">>=", "<<=", "&=", "^=", "|=":
		p.targets(m, several)
		p.operator()
		p.assignment(true)
		p.close(m, "augmented_assignment")
	default:
		// The grammar binds a bare star to the first name alone, and reads on into the next line after a last comma.
		require(!starred && p.done == int(p.tree.Top().End()))
		if several && !isRight && p.token == newline {
			next := p.peek() // the grammar may take the next line's bracket for the rest of a target
			require(next != "(" && next != "[")
		}
		if several && isRight {
			require(p.splats == splats) // a, [*b] may be a pattern to the grammar
			p.close(m, "expression_list")
		}
	}
	p.ascend()
}

func (p *parser) dottedName() {
	m := p.open()
	p.separated(".", p.identifier)
	p.close(m, "dotted_name")
}

func (p *parser) imported() {
	m := p.open()
	if p.dottedName(); p.accept("as") {
		p.identifier()
		p.close(m, "aliased_import")
	}
}

func (p *parser) importFrom() {
	m, kind := p.open(), "import_from_statement"
	p.next()
	switch module := p.open(); {
	case p.isWord("__future__"):
		kind = "future_import_statement"
		p.next()
	case p.token == name:
		p.dottedName()
	default:
		require(p.token == "." || p.token == "...")
		for p.token == "." || p.token == "..." {
			p.next()
		}
		if p.close(module, "import_prefix"); p.token == name {
			p.dottedName()
		}
		p.close(module, "relative_import")
	}
	p.expect("import")
	switch {
	case p.token == "*":
		p.leaf("wildcard_import")
	case p.accept("("):
		require(p.token != ")")
		p.until(")", p.imported)
		p.expect(")")
	default:
		p.separated(",", p.imported)
	}
	p.close(m, kind)
}
