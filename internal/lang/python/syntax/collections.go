package syntax

import "goshawk/internal/lang/sitter"

// element reads an item of a tuple, list, set or call.
func (p *parser) element() {
	if p.token != "*" {
		p.expression()
		return
	}
	p.splats++
	p.splat("list_splat")
	require(!p.twofold || !p.isLooseSplat())
}

// isLooseSplat reports whether the last node is like *a.b, which the grammar
// reads as (*a).b on a twofold line, or when it is alone in a list or set.
func (p *parser) isLooseSplat() bool {
	n := p.tree.Top()
	return n.Kind() == "list_splat" && n.First().Kind() != "identifier"
}

func (p *parser) splat(kind string) {
	m := p.open()
	p.next()
	p.expression()
	p.close(m, kind)
}

// collection reads what follows the first item in brackets: more items, or the clauses of a comprehension.
func (p *parser) collection(m mark, plain, comprehension, closing string, item func()) {
	kind := plain
	switch p.token {
	case "for", "async":
		first := p.tree.Top().Kind()
		require(first != "list_splat" && first != "dictionary_splat" && first != "keyword_argument")
		kind = comprehension
		p.clauses()
	case ",":
		p.next()
		p.until(closing, item)
	default:
		require(plain == "argument_list" || !p.isLooseSplat())
	}
	p.expect(closing)
	p.close(m, kind)
}

// isEmpty passes an opening bracket, and makes a node if the closing one follows.
func (p *parser) isEmpty(m mark, kind, closing string) bool {
	if p.next(); !p.accept(closing) {
		return false
	}
	p.close(m, kind)
	return true
}

func (p *parser) parenthesized() {
	m := p.open()
	if p.isEmpty(m, "tuple", ")") {
		return
	}
	if p.token == "yield" {
		p.yield()
		require(p.token == ")")
	} else {
		p.element()
	}
	kind := "tuple"
	if p.token == ")" {
		require(p.tree.Top().Kind() != "list_splat")
		kind = "parenthesized_expression"
	}
	p.collection(m, kind, "generator_expression", ")", p.element)
}

func (p *parser) list() {
	if m := p.open(); !p.isEmpty(m, "list", "]") {
		p.element()
		p.collection(m, "list", "list_comprehension", "]", p.element)
	}
}

func (p *parser) braced() {
	m := p.open()
	if p.isEmpty(m, "dictionary", "}") {
		return
	}
	if first := p.open(); p.token == "**" {
		p.entry()
	} else if p.element(); p.token == ":" {
		require(p.tree.Top().Kind() != "list_splat")
		p.pair(first)
	} else {
		p.collection(m, "set", "set_comprehension", "}", p.element)
		return
	}
	p.collection(m, "dictionary", "dictionary_comprehension", "}", p.entry)
}

func (p *parser) entry() {
	if p.token == "**" {
		p.splat("dictionary_splat")
		return
	}
	m := p.open()
	p.expression()
	p.pair(m)
}

// pair reads what follows a key.
func (p *parser) pair(key mark) {
	p.expect(":")
	p.fill("value", p.expression)
	p.close(key, "pair")
}

func (p *parser) arguments() {
	if m := p.open(); !p.isEmpty(m, "argument_list", ")") {
		p.argument()
		p.collection(m, "argument_list", "generator_expression", ")", p.argument)
	}
}

func (p *parser) argument() {
	if p.token == "**" {
		p.splat("dictionary_splat")
		return
	}
	m := p.open()
	if p.element(); p.token == "=" {
		require(p.tree.Top().Kind() == "identifier")
		p.tree.Fill("name")
		p.next()
		p.fill("value", p.expression)
		p.close(m, "keyword_argument")
	}
}

func (p *parser) clauses() {
	for {
		switch p.token {
		case "if":
			p.prefixed("if_clause", levelOr)
		case "for", "async":
			m := p.open()
			p.keep("async")
			p.loopTargets()
			p.operation(levelOr)
			p.tree.Fill("right")
			p.close(m, "for_in_clause")
		default:
			return
		}
	}
}

// loopTargets reads from "for" to "in".
func (p *parser) loopTargets() {
	p.expect("for")
	m := p.open()
	p.targets(m, p.series(func() {
		if p.token == "*" {
			p.prefixed("list_splat", levelPower)
		} else {
			p.operation(levelPower)
		}
	}))
	p.expect("in")
}

// targets turns the expressions read since a mark into what is assigned to.
func (p *parser) targets(m mark, several bool) {
	if several {
		p.close(m, "pattern_list")
	}
	p.toPattern(p.tree.Top())
	p.tree.Fill("left")
}

func (p *parser) toPattern(n sitter.Node) {
	switch n.Kind() {
	case "identifier", "attribute", "subscript":
		return
	case "tuple", "parenthesized_expression":
		p.tree.Rename(n, "tuple_pattern")
	case "list":
		p.tree.Rename(n, "list_pattern")
	case "list_splat":
		require(n.First().Kind() == "identifier")
		p.tree.Rename(n, "list_splat_pattern")
	default:
		require(n.Kind() == "pattern_list")
	}
	for c := n.First(); c.Exists(); c = c.Next() {
		p.toPattern(c)
	}
}
