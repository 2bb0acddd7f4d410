package token

import (
	"strings"

	"goshawk/internal/facts"
)

// argument reads up to a comma, semicolon or closer. Its value is unknown if
// that takes more than one expression, as a macro's argument may.
func (p *parser) argument() facts.ExprID {
	value := p.expression()
	for k := p.kind(); k != ',' && k != ';' && k != closer; k = p.kind() {
		value = 0
		if first := p.i; k == '{' {
			p.block()
		} else if p.expression(); p.i == first {
			p.skip()
		}
	}
	return value
}

// group reads the brackets at the cursor and returns the value in them, if there is just one.
func (p *parser) group() facts.ExprID {
	next := p.after(p.i)
	p.i++
	var value facts.ExprID
	if p.kind() == '{' {
		p.block()
	}
	for value = p.argument(); p.kind() != closer; value = 0 {
		p.i++
		p.argument()
	}
	p.i = next
	return value
}

// expression reads operands joined by operators. Precedence matters only as far as the type of the result does.
func (p *parser) expression() facts.ExprID {
	value, questions := p.operand(), 0
	var chosen, target facts.ExprID
	for {
		k := p.kind()
		switch k {
		case '?':
			questions++
			p.b.Branch()
		case ':':
			if questions--; questions < 0 {
				return p.either(chosen, value)
			}
			chosen = value
		case logicalOp, coalesceOp:
			p.b.Branch()
		case kwIs:
			p.i++
			p.pattern()
			value = p.b.Literal("bool")
			continue
		case kwAs:
			p.i++
			value = p.b.Add(facts.Expr{Op: facts.Cast, X: p.typeInExpression(), Y: value})
			continue
		case '=':
			target = value
		case assignOp, compareOp, otherOp, '<', '>', '+', '-', '*', '/', '%', '&', '|', '^':
		default:
			if p.typeFirst {
				p.b.Store(facts.Assigned, target, value)
			}
			return p.either(chosen, value)
		}
		if p.i++; k == '>' && p.touches(p.i) && (p.take('>') || p.take(compareOp)) {
			k = otherOp
		}
		value = p.combined(k, value, p.operand())
	}
}

func (p *parser) either(x, y facts.ExprID) facts.ExprID {
	if !p.typeFirst {
		if x != 0 {
			return 0
		}
		return y
	}
	if p.b.IsLiteral(x, "null") {
		return y
	} else if p.b.IsLiteral(y, "null") {
		return x
	}
	return p.b.Either(x, y)
}

// combined returns what is known of the result of a binary operator.
func (p *parser) combined(op kind, x, y facts.ExprID) facts.ExprID {
	switch {
	case op == '?' || op == ':' || op == '=':
		return y
	case !p.typeFirst:
		return 0
	case op == coalesceOp:
		return p.either(x, y)
	case op == logicalOp || op == compareOp || op == '<' || op == '>':
		return p.b.Literal("bool")
	case op == '+' && (p.b.IsLiteral(x, "string") || p.b.IsLiteral(y, "string")):
		return p.b.Sum(p.b.Literal("string"), x, y)
	case p.b.Exprs[x].Op == facts.Literal || op == '|' || op == '&':
		return x
	case op == '+':
		return p.b.Sum(0, x, y)
	}
	return 0
}

// operand reads a value with its prefixes, members, calls and indexes. It may pass no token.
func (p *parser) operand() facts.ExprID {
	use, awaited, negated := facts.Reads, false, false
	var cast facts.ExprID
	for prefixed := true; prefixed; {
		switch k := p.kind(); k {
		case '&', '*', '-', '+', '~', '^', '#', '!', logicalOp, ellipsis, kwPassing, kwSizeof:
			negated = negated || k == '!'
		case stepOp:
			use = facts.Writes
		case kwAwait:
			awaited = true
		case kwThrow:
			use = facts.Throws
		case '(':
			if prefixed = p.isCast(); prefixed {
				p.possibleCall()
				if typ := p.castType(); cast == 0 {
					cast = typ
				}
			}
			continue
		default:
			prefixed = false
			continue
		}
		p.i++
	}
	if p.kind() == '{' && p.t[p.i-1].kind == closer {
		p.initialiser(cast)
		return 0
	}
	first := p.i
	value := p.suffixes(p.primary(), first, use)
	if awaited {
		value = p.b.Wrap(facts.Await, value)
	}
	switch {
	case use == facts.Throws:
		p.b.Refer(facts.Throws, value, p.t[first].start)
		return 0
	case negated && p.typeFirst:
		return p.b.Literal("bool")
	case cast != 0:
		return p.b.Add(facts.Expr{Op: facts.Cast, X: cast, Y: value})
	}
	return value
}

func (p *parser) isCast() bool {
	if p.typeFirst {
		return p.isTypedCast()
	}
	first, last := p.i+1, int(p.t[p.i].mate)-1
	switch p.t[first].kind {
	case kwBuiltin, kwStruct, kwEnum, kwConst, kwModifier, kwTypeof:
		return true
	case word:
		if first < last {
			return p.t[last].kind == '*' || p.t[first+1].kind.isWord()
		}
		next := p.t[last+2]
		return next.kind == word && next.breaks == 0 || next.kind.isLiteral() || next.kind == '~' || next.kind == kwSizeof ||
			(next.kind == '(' || next.kind == '{') && p.b.Bound(p.str(first)) == 0
	}
	return false
}

// possibleCall notes C's (f)(x) as a call as well as a cast. Only the linker knows whether f is a type.
func (p *parser) possibleCall() {
	if name := p.i + 1; !p.typeFirst && p.peek(1) == word && p.peek(2) == closer && p.peek(3) == '(' && !strings.HasSuffix(p.text(name), "_t") {
		p.b.Invoke(facts.Call, p.b.Wrap(facts.Same, p.freeName(p.str(name))), nil, p.t[name].start)
	}
}

// castType reads a type in parentheses.
func (p *parser) castType() facts.ExprID {
	next := p.after(p.i)
	p.i++
	var typ facts.ExprID
	if p.typeFirst {
		typ = p.typ()
	} else {
		typ = p.cType()
	}
	p.i = next
	return typ
}

// cType reads a C type that declares no name.
func (p *parser) cType() facts.ExprID {
	var d declarator
	p.declarator(&d)
	p.endOfType(&d)
	return p.declaredType(&d)
}

func (p *parser) primary() facts.ExprID {
	if p.typeFirst {
		return p.typedPrimary()
	}
	switch p.kind() {
	case word:
		if p.i++; p.kind() == paste || p.peek(-2) == paste {
			return p.pasted()
		}
		name := p.str(p.i - 1)
		if bound := p.b.Bound(name); bound != 0 && name != p.macroName {
			return bound
		}
		return p.freeName(name)
	case number, character, kwNull:
		p.i++
	case quoted:
		for p.i++; p.kind() == quoted; {
			p.i++
		}
	case '(':
		return p.group()
	case '[':
		p.group()
	case kwStruct, kwEnum, kwBuiltin, kwConst:
		p.cType()
	}
	return 0
}

// freeName returns a name that is no local's. Only in its own macro and in conditional code does its scope matter.
func (p *parser) freeName(name facts.Str) facts.ExprID {
	in := p.b.Current()
	if name != p.macroName {
		in = p.conditionalScope()
	}
	if in != 0 {
		return p.shared(facts.Expr{Op: facts.Name, Name: name, X: facts.ExprID(in)})
	}
	return p.global(name)
}

// pasted passes a name that a macro puts together, which could be anything.
func (p *parser) pasted() facts.ExprID {
	for p.take(paste) {
		p.i += oneIf(p.kind().isWord() || p.kind() == number)
	}
	return 0
}

// suffixes applies members, calls and indexes to a value whose name is at a token.
func (p *parser) suffixes(x facts.ExprID, name int, use facts.RefKind) facts.ExprID {
	for {
		switch k := p.kind(); {
		case k == '.' && p.typeFirst && p.unwrapsNullable(x):
			p.refer(facts.Reads, x, name)
			if p.i += 2; p.kind() == '(' {
				p.group()
			}
			x = p.b.Wrap(facts.Same, x)
		case k == '.' && p.peek(1).isWord():
			p.refer(facts.Reads, x, name)
			name = p.i + 1
			if p.i += 2; p.kind() == paste {
				x = p.pasted()
			} else if x != 0 || p.typeFirst || p.kind() == '(' {
				x = p.member(x, p.str(name))
			}
		case k == '(':
			if x = p.call(facts.Call, x, name); p.typeFirst && p.is(name, "ToString") {
				x = p.b.Literal("string") // whatever it was called on
			}
		case k == '[':
			if p.group(); p.typeFirst {
				p.refer(facts.Reads, x, name)
				x = p.b.Wrap(facts.Element, x)
			}
		case k == stepOp:
			p.i++
			use = facts.Writes
		case k == '=' || k == assignOp:
			p.refer(facts.Writes, x, name)
			return x
		case p.typeFirst && p.typedSuffix(&x):
		default:
			if use != facts.Throws {
				p.refer(use, x, name)
			}
			return x
		}
	}
}

// call reads the arguments at the cursor.
func (p *parser) call(op facts.Op, callee facts.ExprID, name int) facts.ExprID {
	next, height, first := p.after(p.i), len(p.items), facts.ExprID(len(p.b.Exprs))
	for p.i++; p.kind() != closer; p.i += oneIf(p.kind() != closer) {
		var arg facts.ExprID
		if p.typeFirst {
			arg = p.typedArgument()
		} else {
			arg = p.argument()
		}
		p.items = append(p.items, arg)
	}
	p.i = next
	args := p.popItems(height)
	if callee == 0 || !p.typeFirst && p.b.Exprs[callee].Op.IsVariable() {
		return 0
	}
	call := p.b.Invoke(op, callee, args, p.t[name].start)
	for i, arg := range args {
		if e := p.b.Exprs[arg]; arg >= first && e.Op == facts.Local && e.X == 0 && e.Y == 0 { // declared by "out var"
			p.b.Bind(facts.Local, e.Name, 0, p.b.Add(facts.Expr{Op: facts.Supplied, X: call, Y: facts.ExprID(i<<8 | facts.OutParam)}))
		}
	}
	return call
}

// numberType names the type of a C# number.
func numberType(text string) string {
	last := text[len(text)-1] | 0x20
	switch {
	case last == 'l':
		return "long"
	case last == 'u':
		return "uint"
	case len(text) > 1 && text[1]|0x20 == 'x':
		return "int"
	case last == 'f':
		return "float"
	case last == 'm':
		return "decimal"
	case strings.ContainsAny(text, ".eEdD"):
		return "double"
	}
	return "int"
}
