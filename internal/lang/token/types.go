package token

import "goshawk/internal/facts"

// typeEnd returns the index after the type that starts at a token, or zero if none does.
func (p *parser) typeEnd(i int) int { return p.typeEndBefore(i, i+maxLookahead) }

func (p *parser) typeEndBefore(i, limit int) int {
	switch k := p.t[i].kind; {
	case i > limit:
		return 0
	case k == kwBuiltin:
		i++
	case k == word:
		for more := true; more && i <= limit; i += oneIf(more) {
			if i++; p.t[i].kind == '<' {
				i = max(i, p.typeArgumentsEnd(i, limit))
			}
			more = p.t[i].kind == '.' && p.t[i+1].kind == word
		}
	case k == '(':
		if i = p.tupleTypeEnd(i, limit); i == 0 {
			return 0
		}
	default:
		return 0
	}
	for i <= limit && p.isTypeSuffix(i) {
		i = p.after(i)
	}
	return i
}

func (p *parser) isTypeSuffix(i int) bool {
	k, next := p.t[i].kind, p.t[i+1].kind
	return (k == '?' || k == '*') && (p.touches(i) || p.touches(i+1)) || k == '[' && (next == closer || next == ',')
}

func (p *parser) typeArgumentsEnd(i, limit int) int {
	for i <= limit {
		if i++; p.t[i].kind != ',' && p.t[i].kind != '>' {
			if i = p.typeEndBefore(i, limit); i == 0 {
				return 0
			}
		}
		if k := p.t[i].kind; k != ',' {
			return (i + 1) * oneIf(k == '>')
		}
	}
	return 0
}

func (p *parser) tupleTypeEnd(i, limit int) int {
	for items := 1; ; items++ {
		if i = p.typeEndBefore(i+1, limit); i == 0 {
			return 0
		}
		if i += oneIf(p.t[i].kind == word); p.t[i].kind != ',' {
			return (i + 1) * oneIf(p.t[i].kind == closer && items > 1)
		}
	}
}

// typ reads a type, if one is at the cursor, and records the use of the types that it names.
func (p *parser) typ() facts.ExprID { return p.typeTo(p.typeEnd(p.i)) }

// typeInExpression leaves a question mark that starts a conditional, as in "a is T ? b : c".
func (p *parser) typeInExpression() facts.ExprID {
	end := p.typeEnd(p.i)
	if end != 0 && p.t[end-1].kind == '?' && !p.touches(end-1) {
		end--
	}
	return p.typeTo(end)
}

// typeTo reads a type that is known to end no later than an index.
func (p *parser) typeTo(end int) (typ facts.ExprID) {
	if p.i >= end {
		return 0
	}
	switch p.kind() {
	case kwBuiltin:
		typ = p.b.Literal(p.text(p.i))
		p.i++
	case '(':
		next, height := p.after(p.i), len(p.items)
		for p.i++; p.kind() != closer; p.take(',') {
			item := p.typeTo(next - 1)
			p.items = append(p.items, item)
			p.skipTo(',', ',')
		}
		typ, p.i = p.b.Apply(facts.Tuple, 0, p.popItems(height)...), next
	case word:
		typ = p.namedType(end)
	}
	for ; p.i < end && p.isTypeSuffix(p.i); p.skip() {
		if p.kind() == '[' {
			typ = p.b.Wrap(facts.Sequence, typ)
		} else if typ != 0 {
			typ = p.shared(facts.Expr{Op: facts.Pointer, X: typ}) // a nullable type has the members of its own
		}
	}
	return typ
}

func (p *parser) namedType(end int) (typ facts.ExprID) {
	if p.is(p.i, "var") || p.is(p.i, "dynamic") || p.is(p.i, "_") {
		p.i++
		return 0
	}
	p.skipGlobalAlias()
	first := p.i
	for typ = p.typeName(p.identifier(p.i)); ; typ = p.member(typ, p.identifier(p.i)) {
		named := typ
		if p.i++; p.i < end && p.kind() == '<' {
			typ = p.typeArguments(typ, end)
		}
		if p.i >= end || p.kind() != '.' || p.peek(1) != word {
			p.refer(facts.UsesType, named, first)
			return typ
		}
		p.i++
	}
}

// typeName looks past a variable that has the name of a type.
func (p *parser) typeName(name facts.Str) facts.ExprID {
	if bound := p.b.Bound(name); bound != 0 && p.b.Exprs[bound].Op != facts.TypeParam {
		return p.shared(facts.Expr{Op: facts.Name, Name: name, X: facts.ExprID(p.b.Current())})
	}
	return p.b.Name(name)
}

// identifier returns a name without the "@" that lets a keyword be one.
func (p *parser) identifier(i int) facts.Str {
	t := p.t[i]
	return p.b.Slice(t.start+uint32(oneIf(hasAt(p.b.Source, int(t.start), "@"))), t.end)
}

func (p *parser) skipGlobalAlias() {
	if p.peek(1) == '.' && p.peek(2) == word && p.text(p.i+1) == "::" {
		p.i += 2
	}
}

func (p *parser) typeArguments(of facts.ExprID, end int) facts.ExprID {
	height := len(p.items)
	for more := true; more && p.i < end; more = p.kind() == ',' {
		p.i++
		argument := p.typeTo(end)
		p.items = append(p.items, argument)
	}
	p.take('>')
	return p.b.Apply(facts.Generic, of, p.popItems(height)...)
}

// typeParameters binds those in the angle brackets at the cursor, if there are any.
func (p *parser) typeParameters() {
	if p.kind() != '<' {
		return
	}
	for p.i++; p.kind().isWord() || p.kind() == ',' || p.kind() == '['; p.skip() {
		if p.kind() == word {
			p.b.Bind(facts.TypeParam, p.identifier(p.i), 0, 0)
		}
	}
	p.take('>')
}

// constraints reads "where T : Bound" clauses, and gives each type parameter its first bound.
func (p *parser) constraints() {
	for p.is(p.i, "where") && p.peek(1) == word && p.peek(2) == ':' {
		param := p.b.Bound(p.identifier(p.i + 1))
		for p.i += 2; p.take(':') || p.take(','); {
			if p.kind() > word {
				p.i++
				p.take('?')
				if p.kind() == '(' {
					p.skip()
				}
			} else if bound := p.typ(); p.b.Exprs[param].Op == facts.TypeParam && p.b.Exprs[param].X == 0 && bound != param {
				p.b.Exprs[param].X = bound
			}
		}
	}
}
