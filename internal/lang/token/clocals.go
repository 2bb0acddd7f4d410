package token

import "goshawk/internal/facts"

// startsCLocal reports whether the statement at the cursor declares variables.
func (p *parser) startsCLocal() bool {
	if p.kind() != word {
		return false
	}
	switch next := &p.t[p.i+1]; next.kind {
	case word, kwBuiltin, kwStruct, kwConst, kwModifier, kwStatic:
		// A lone word on the line above a statement is a macro.
		return next.breaks == 0 && (next.kind != word || p.peek(2) != '(')
	case '*':
		i := p.i + 2
		for i < p.i+padding/2 && p.t[i].kind == '*' {
			i++
		}
		k := p.t[i+1].kind
		return p.t[i].kind == kwConst || p.t[i].kind == word && (k == '=' || k == ';' || k == ',' || k == '[' || k == word)
	case '(':
		after := p.after(p.i + 1)
		return p.peek(2) == '*' && p.peek(3) == word && p.peek(4) == closer && p.t[after].kind == '(' ||
			p.t[after].kind == '*' && p.t[after].breaks == 0 && p.t[after+1].kind == word && isShouted(p.text(p.i))
	}
	return false
}

// cLocals binds the variables that a statement declares.
func (p *parser) cLocals() {
	var d declarator
	first := p.i
	p.declarator(&d)
	if d.name == 0 && d.macro != 0 {
		p.invocationAt(d.macro)
		return
	}
	var typ facts.ExprID
	if d.body != 0 {
		typ = p.aggregate(&d, first)
	} else {
		typ = p.declaredType(&d)
	}
	for {
		if d.name != 0 && d.params == 0 && !d.extern {
			p.b.Bind(facts.Local, p.str(d.name), typ, 0)
		}
		if d.params != 0 && p.kind() == '{' {
			p.nestedFunction(d.params)
			return
		}
		if p.take('=') {
			p.initialValue(typ)
		}
		if !p.take(',') {
			return
		}
		d = declarator{specifiers: specifiers{typed: true, extern: d.extern}}
		p.declarator(&d)
	}
}

// nestedFunction reads a definition inside a macro or function as part of that.
func (p *parser) nestedFunction(params int) {
	body := p.i
	p.b.OpenLambda()
	p.i = params
	p.inside(p.cParameters)
	p.i = body
	p.inside(p.statements)
	p.b.Close(p.end())
}
