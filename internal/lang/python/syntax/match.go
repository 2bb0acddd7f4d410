package syntax

// startsMatch tells the keyword from a variable named match. A wrong guess ends in declining the text.
func (p *parser) startsMatch() bool {
	if !p.isWord("match") {
		return false
	}
	switch p.peek() {
	case name, integer, float, openQuote, "{", "True", "False", "None", "await":
		return true
	case "(", "[":
		return p.byteAt(p.at) == ' '
	}
	return false
}

func (p *parser) match(m mark) {
	p.next()
	p.twofold = true
	p.series(func() { p.fill("subject", p.expression) })
	p.expect(":")
	p.block(p.caseClause)
	p.tree.Fill("body")
	p.close(m, "match_statement")
}

func (p *parser) caseClause() {
	m := p.open()
	require(p.isWord("case"))
	p.next()
	require(p.token != ":")
	if p.until(":", p.casePattern); p.token == "if" {
		guard := p.open()
		p.next()
		p.expression()
		p.close(guard, "if_clause")
	}
	p.fill("consequence", p.suite)
	p.close(m, "case_clause")
}

func (p *parser) casePattern() {
	p.descend()
	m := p.open()
	if p.token == name && p.peek() == "=" {
		p.identifier()
		p.next()
		p.alternatives()
		p.close(m, "keyword_pattern")
	} else {
		p.alternatives()
	}
	if p.close(m, "case_pattern"); p.accept("as") {
		p.identifier()
		p.close(m, "as_pattern")
		p.close(m, "case_pattern")
	}
	p.ascend()
}

func (p *parser) alternatives() {
	m := p.open()
	if p.simplePattern(); p.accept("|") {
		p.separated("|", p.simplePattern)
		p.close(m, "union_pattern")
	}
}

func (p *parser) simplePattern() {
	p.descend()
	switch m := p.open(); {
	case p.isWord("_"):
		p.next()
	case p.token == name:
		if p.dottedName(); p.accept("(") {
			p.until(")", p.casePattern)
			p.expect(")")
			p.close(m, "class_pattern")
		}
	case p.accept("*") || p.accept("**"):
		if p.isWord("_") {
			p.next()
		} else {
			p.identifier()
		}
		p.close(m, "splat_pattern")
	case p.token == "(":
		p.enclosed("tuple_pattern", "(", ")", p.casePattern)
	case p.token == "[":
		p.enclosed("list_pattern", "[", "]", p.casePattern)
	case p.token == "{":
		p.enclosed("dict_pattern", "{", "}", func() {
			if p.alternatives(); p.accept(":") {
				p.casePattern()
			}
		})
	case p.token == openQuote:
		p.strings()
	default:
		p.accept("-")
		p.constant()
	}
	p.ascend()
}
