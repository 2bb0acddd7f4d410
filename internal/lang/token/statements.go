package token

import "goshawk/internal/facts"

// block reads the statements in the braces at the cursor, as a scope.
func (p *parser) block() {
	next := p.after(p.i)
	p.i++
	p.b.OpenBlock()
	p.statements()
	p.i = next
	p.b.Close(0)
}

// statements reads up to a closer. It takes a keyword and what it governs as
// separate statements, so a macro may stand for either.
func (p *parser) statements() {
	for p.kind() != closer {
		p.statement()
	}
}

// statement passes at least one token.
func (p *parser) statement() {
	first := p.i
	p.catchUp()
	switch k := p.kind(); k {
	case ';', ',', ':', kwPlain:
		p.i++
	case '{':
		p.block()
	case kwBranch, kwLoop, kwCatch, kwSwitch, kwHeader, kwImport:
		p.header(k)
	case kwCase:
		p.i++
		p.b.Branch()
		p.casePattern()
	case kwGoto:
		p.i += 1 + oneIf(p.peek(1) == word)
	case kwReturn:
		p.i++
		p.returned()
	case kwAttribute:
		for p.i++; p.kind() > word; {
			p.i++
		}
		if p.kind() == '(' {
			p.group()
		}
	case word:
		if p.peek(1) == ':' {
			p.i += 2
			return
		}
		fallthrough
	default:
		if !p.locals() {
			p.expression()
		}
	}
	if p.i == first {
		p.skip()
	}
	p.take(';')
}

// header reads a keyword and its parentheses. What they declare stays bound to the end of the enclosing block.
func (p *parser) header(k kind) {
	if p.i++; k == kwBranch || k == kwLoop || k == kwCatch {
		p.b.Branch()
	}
	if p.kind() != '(' {
		return
	}
	if k == kwBranch || k == kwSwitch {
		p.group()
		return
	}
	next := p.after(p.i)
	if p.i++; k == kwCatch && p.typeEnd(p.i) != 0 {
		p.patternOfType()
	}
	p.statements()
	p.i = next
}

func (p *parser) casePattern() {
	if p.typeFirst {
		p.pattern()
	} else {
		p.expression()
	}
}

func (p *parser) returned() {
	if !p.typeFirst {
		p.expression()
		return
	}
	p.b.Return(p.valueOf(p.b.Decls[p.b.Current()].Type))
}

// locals reads the statement at the cursor if it declares variables.
func (p *parser) locals() bool {
	if p.typeFirst {
		return p.typedLocals()
	}
	switch p.kind() {
	case kwBuiltin, kwStruct, kwEnum, kwConst, kwModifier, kwStatic, kwExtern, kwTypedef, kwTypeof:
	default:
		if !p.startsCLocal() {
			return false
		}
	}
	p.cLocals()
	return true
}

// initialValue reads what is assigned to something of a known type.
func (p *parser) initialValue(typ facts.ExprID) facts.ExprID {
	if p.kind() != '{' {
		return p.valueOf(typ)
	}
	p.initialiser(typ)
	return 0
}

// valueOf reads an expression whose type is known, which "new()" may leave out.
func (p *parser) valueOf(typ facts.ExprID) facts.ExprID {
	if p.kind() == kwNew && p.peek(1) == '(' {
		p.impliedType = typ
	}
	return p.argument()
}

// initialiser reads braces that fill in a value, and records the members that they set.
func (p *parser) initialiser(holder facts.ExprID) {
	next := p.after(p.i)
	for p.i++; p.kind() != closer; p.take(',') {
		first, target := p.i, holder
		p.catchUp()
		for !p.typeFirst && (p.kind() == '[' || p.kind() == '.' && p.peek(1) == word) {
			if p.kind() == '[' {
				p.group()
			} else if p.i += 2; target != 0 {
				target = p.member(target, p.str(p.i-1))
			}
		}
		if p.typeFirst && p.kind() == word && p.peek(1) == '=' {
			target = p.member(holder, p.str(p.i))
			p.i++
		}
		if p.take('=') && target != holder {
			p.refer(facts.Writes, target, first)
		}
		if p.kind() == '{' {
			p.initialiser(target)
		} else if value := p.argument(); p.i == first {
			p.skip()
		} else if p.typeFirst && target != holder {
			p.b.Store(facts.Assigned, target, value)
		}
	}
	p.i = next
}
