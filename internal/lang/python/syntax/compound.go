package syntax

func (p *parser) statement() {
	m := p.open()
	p.twofold = false
	if p.keep("async") {
		require(p.token == "def" || p.token == "for" || p.token == "with")
	}
	switch p.token {
	case "def":
		p.function(m)
	case "class":
		p.class()
	case "@":
		p.decorated()
	case "if":
		p.conditional(m)
	case "for", "while":
		p.loop(m)
	case "try":
		p.try(m)
	case "with":
		p.with(m)
	default:
		if p.startsMatch() {
			p.match(m)
		} else {
			p.simpleStatements()
		}
	}
}

// suite reads a colon and the block after it.
func (p *parser) suite() {
	require(p.keep(":"))
	if p.token == newline {
		p.block(p.statement)
		return
	}
	m := p.open()
	p.simpleStatements()
	p.close(m, "block")
}

// block reads a line's end and the indented lines after it. It reaches over
// the comments that follow them, as far as they are indented as deeply.
func (p *parser) block(line func()) {
	p.descend()
	outer := p.indent
	p.expect(newline)
	m, indent := p.open(), p.indent
	require(indent > outer)
	for p.indent == indent {
		line()
	}
	require(p.indent <= outer)
	for ; len(p.above) > 0 && p.above[0].indent >= indent; p.above = p.above[1:] {
		p.done = p.above[0].end
	}
	p.close(m, "block")
	p.ascend()
}

// continues reports whether a keyword adds a clause to the statement at an indent.
func (p *parser) continues(indent int, keyword string) bool {
	return p.indent == indent && p.token == keyword
}

// lastClause reads an else or a finally, if there is one.
func (p *parser) lastClause(indent int, keyword, kind string) {
	if m := p.open(); p.continues(indent, keyword) {
		p.next()
		p.fill("body", p.suite)
		p.close(m, kind)
		p.tree.Fill("alternative")
	}
}

func (p *parser) conditional(m mark) {
	indent := p.indent
	for p.guarded(); p.continues(indent, "elif"); {
		clause := p.open()
		p.guarded()
		p.close(clause, "elif_clause")
		p.tree.Fill("alternative")
	}
	p.lastClause(indent, "else", "else_clause")
	p.close(m, "if_statement")
}

func (p *parser) guarded() {
	p.next()
	p.expression()
	p.fill("consequence", p.suite)
}

func (p *parser) loop(m mark) {
	indent, kind := p.indent, "for_statement"
	if p.accept("while") {
		kind = "while_statement"
		p.expression()
	} else {
		p.loopTargets()
		p.fill("right", p.expressions)
	}
	p.fill("body", p.suite)
	p.lastClause(indent, "else", "else_clause")
	p.close(m, kind)
}

func (p *parser) try(m mark) {
	indent := p.indent
	p.next()
	p.fill("body", p.suite)
	require(p.continues(indent, "except") || p.continues(indent, "finally"))
	for p.continues(indent, "except") {
		clause := p.open()
		p.next()
		if p.accept("*"); p.token != ":" {
			p.aliased()
		}
		p.suite()
		p.close(clause, "except_clause")
	}
	p.lastClause(indent, "else", "else_clause")
	p.lastClause(indent, "finally", "finally_clause")
	p.close(m, "try_statement")
}

// aliased reads an expression that "as" may follow.
func (p *parser) aliased() {
	m := p.open()
	if p.expression(); p.token != "as" {
		return
	}
	kind := p.tree.Top().Kind() // the grammar gives the alias to the last part of these
	require(kind != "conditional_expression" && kind != "lambda" && kind != "named_expression")
	p.aliasTarget()
	p.close(m, "as_pattern")
}

func (p *parser) aliasTarget() {
	p.next()
	m := p.open()
	p.primary()
	p.close(m, "as_pattern_target")
}

func (p *parser) with(m mark) {
	p.next()
	clause := p.open()
	if !p.withItemsInBrackets() {
		p.separated(",", p.withItem)
	}
	p.close(clause, "with_clause")
	p.fill("body", p.suite)
	p.close(m, "with_statement")
}

func (p *parser) withItem() {
	m := p.open()
	p.aliased()
	p.close(m, "with_item")
}

// withItemsInBrackets reads nothing if a bracket only starts the first item.
func (p *parser) withItemsInBrackets() bool {
	m, saved := p.open(), p.lexer
	if !p.accept("(") {
		return false
	}
	first := p.open()
	p.twofold = true
	p.aliased()
	several := p.token == ","
	if several {
		p.close(first, "with_item")
		p.next()
		require(p.token != ")") // the grammar takes (a,) for a tuple
		p.until(")", p.withItem)
	}
	if !p.accept(")") || p.token != ":" {
		p.lexer = saved
		p.tree.Rewind(m.since)
		return false
	}
	if !several {
		p.close(m, "parenthesized_expression")
		p.close(m, "with_item")
	}
	return true
}
