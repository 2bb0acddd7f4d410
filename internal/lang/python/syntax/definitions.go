package syntax

func (p *parser) decorated() {
	m, indent := p.open(), p.indent
	for p.token == "@" {
		decorator := p.open()
		p.next()
		p.expression()
		p.expect(newline)
		p.close(decorator, "decorator")
		require(p.indent == indent)
	}
	if definition := p.open(); p.token == "class" {
		p.class()
	} else {
		p.keep("async")
		p.function(definition)
	}
	p.tree.Fill("definition")
	p.close(m, "decorated_definition")
}

// heading reads a keyword, the name that it declares, and any type parameters.
func (p *parser) heading(keyword string) {
	p.expect(keyword)
	p.fill("name", p.identifier)
	if p.token == "[" {
		p.typeParameters()
	}
}

func (p *parser) class() {
	m := p.open()
	if p.heading("class"); p.token == "(" {
		p.enclosed("argument_list", "(", ")", p.argument)
		p.tree.Fill("superclasses")
	}
	p.fill("body", p.suite)
	p.close(m, "class_definition")
}

func (p *parser) function(m mark) {
	p.heading("def")
	p.enclosed("parameters", "(", ")", func() { p.parameter(true) })
	p.tree.Fill("parameters")
	if p.accept("->") {
		p.fill("return_type", p.annotation)
	}
	p.fill("body", p.suite)
	p.close(m, "function_definition")
}

func (p *parser) parameter(mayHaveType bool) {
	m, plain := p.open(), p.token == name
	switch {
	case plain:
		p.identifier()
	case p.accept("/"):
		p.close(m, "positional_separator")
		return
	case p.accept("**"):
		p.identifier()
		p.close(m, "dictionary_splat_pattern")
	default:
		if p.expect("*"); p.token != name {
			p.close(m, "keyword_separator")
			return
		}
		p.identifier()
		p.close(m, "list_splat_pattern")
	}
	withDefault := "default_parameter"
	if mayHaveType && p.accept(":") {
		withDefault = "typed_default_parameter"
		if p.fill("type", p.annotation); p.token != "=" {
			p.close(m, "typed_parameter")
		}
	}
	if plain && p.accept("=") {
		p.fill("value", p.expression)
		p.close(m, withDefault)
	}
}

func (p *parser) typeAlias() {
	m := p.open()
	p.next()
	p.annotation()
	p.expect("=")
	p.annotation()
	p.close(m, "type_alias_statement")
}

// annotation reads a type. The grammar has nodes of its own for one that starts with Name[...].
func (p *parser) annotation() {
	m := p.open()
	for p.typeOperand(); p.accept("|"); {
		p.typeOperand()
		p.closeType(m, "union_type")
	}
}

func (p *parser) typeOperand() {
	p.descend()
	switch m := p.open(); {
	case p.token == name && p.peek() == "[":
		require(!p.isWord("match") && !p.isWord("print") && !p.isWord("exec"))
		p.identifier()
		p.typeParameters()
		p.closeType(m, "generic_type")
	case p.accept("*") || p.accept("**"):
		p.identifier()
		require(p.token != "|")
		p.closeType(m, "splat_type")
	default:
		p.expression()
		p.close(m, "type")
	}
	p.ascend()
}

func (p *parser) typeParameters() {
	p.enclosed("type_parameter", "[", "]", func() {
		m := p.open()
		if p.annotation(); p.accept(":") {
			p.annotation()
			p.closeType(m, "constrained_type")
		}
	})
}

func (p *parser) closeType(m mark, kind string) {
	p.close(m, kind)
	p.close(m, "type")
}
