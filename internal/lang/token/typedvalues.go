package token

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// typedLocals reads the statement at the cursor if it declares variables or a local function.
func (p *parser) typedLocals() bool {
	first := p.i
	p.i += oneIf(p.is(p.i, "yield") && p.peek(1) > word)
	h := p.head(nil)
	name := p.typeEnd(p.i)
	switch {
	case p.is(p.i, "var") && p.peek(1) == '(':
		p.deconstruction(p.i + 1)
	case p.kind() == '(' && name != 0 && (p.t[name].kind == '=' || p.t[name].kind == kwPassing) && p.t[name-3].kind != ',' && p.t[name-3].kind != '.':
		p.deconstruction(p.i)
	case name == 0 || p.t[name].kind != word:
		return p.i > first && p.t[first].kind != '['
	case p.t[name+1].kind == '(' || p.t[name+1].kind == '<':
		typeAt := p.i
		p.i = name + 1
		p.b.Hoisting()
		if p.descend() {
			p.method(h, facts.Decl{Name: p.identifier(name), Kind: facts.Function, Start: p.t[first].start}, typeAt)
			p.ascend()
		}
	case p.t[name+1].kind == '=' || p.t[name+1].kind == ';' || p.t[name+1].kind == ',' || p.t[name+1].kind == kwPassing:
		typ := p.typeTo(name)
		for more := true; more && p.kind() == word; more = p.take(',') {
			p.i++
			p.b.Bind(facts.Local, p.identifier(p.i-1), typ, p.source(typ))
		}
	default:
		return p.i > first
	}
	return true
}

// source reads "= value" or "in collection", and returns what a variable gets from it.
func (p *parser) source(typ facts.ExprID) facts.ExprID {
	if p.take('=') {
		return p.initialValue(typ)
	} else if p.take(kwPassing) {
		return p.b.Wrap(facts.Iterated, p.expression())
	}
	return 0
}

// deconstruction binds the names in parentheses to the items of the value after them.
func (p *parser) deconstruction(open int) {
	p.i = p.after(open)
	tuple := p.source(0)
	for i, n := open+1, 0; p.t[i].kind != closer; i = p.after(i) {
		if next := p.t[i+1].kind; p.t[i].kind == word && (next == ',' || next == closer) {
			p.b.Bind(facts.Local, p.identifier(i), 0, p.b.Add(facts.Expr{Op: facts.Nth, X: tuple, Y: facts.ExprID(n)}))
		}
		n += oneIf(p.t[i].kind == ',')
	}
}

func (p *parser) isTypedCast() bool {
	closing := int(p.t[p.i].mate)
	switch next := p.t[closing+1].kind; next {
	case word, kwNew, kwSelf, kwSuper, kwBuiltin, kwTypeof, kwNull, kwBool, kwAwait, kwDelegate, number, quoted, character, '(', '~':
		return p.typeEnd(p.i+1) == closing && !p.isClauseWord(closing+1)
	case '-', '*', '&':
		return p.peek(1) == kwBuiltin && p.typeEnd(p.i+1) == closing
	}
	return false
}

// isClauseWord reports whether a word goes on with the pattern or query before it.
func (p *parser) isClauseWord(i int) bool {
	if p.t[i].kind != word || p.t[i+1].kind == '.' || p.t[i+1].kind == '=' || p.t[i+1].kind == ';' || p.t[i+1].kind == closer {
		return false
	}
	switch p.text(i) {
	case "and", "or", "not", "when", "with", "where", "select", "orderby", "group", "by", "on", "equals":
		return p.t[i+1].kind != ','
	}
	return false
}

func (p *parser) typedPrimary() facts.ExprID {
	b, k := p.b, p.kind()
	if p.startsLambda() {
		return p.lambda()
	}
	switch k {
	case word:
		return p.typedName()
	case '(':
		return p.parenthesised()
	case '[':
		p.group()
		return 0
	case kwNew:
		return p.construction()
	case kwTypeof:
		return p.typeOperator()
	case kwSelf, kwSuper, kwBuiltin, kwBool, kwNull, number, character, quoted:
		p.i++
	default:
		return 0
	}
	switch k {
	case kwSelf:
		return p.shared(facts.Expr{Op: facts.Self, X: facts.ExprID(b.Current())})
	case kwSuper:
		return b.Receiver(facts.Super)
	case kwBool:
		return b.Literal("bool")
	case number:
		return b.Literal(numberType(p.text(p.i - 1)))
	case character:
		return b.Literal("char")
	case quoted:
		return p.typedString()
	}
	return b.Literal(p.text(p.i - 1))
}

// typedString reads the holes of the string just passed.
func (p *parser) typedString() facts.ExprID {
	b, whole, height := p.b, p.t[p.i-1], len(p.items)
	text := p.text(p.i - 1)
	from := whole.end - uint32(len(strings.TrimLeft(text, `$@"`)))
	to := max(from, whole.start+uint32(len(strings.TrimRight(text, `"`))))
	for p.kind() == hole {
		before := b.Quote("string", terms.View(b.Source[from:max(from, p.t[p.i].start)]))
		from = p.t[p.t[p.i].mate].end
		value := p.group()
		p.items = append(p.items, before, value)
	}
	last := b.Quote("string", terms.View(b.Source[from:max(from, to)]))
	if len(p.items) == height {
		return last
	}
	p.items = append(p.items, last)
	return b.Written(b.Literal("string"), facts.Joined, p.popItems(height)...)
}

func (p *parser) typedName() facts.ExprID {
	switch {
	case p.peek(1) == '(' && p.is(p.i, "nameof"):
		p.i = p.after(p.i + 1)
		return p.b.Literal("string")
	case p.peek(2) == kwPassing && p.peek(1) == word && (p.is(p.i, "from") || p.is(p.i, "join")),
		p.peek(2) == '=' && p.peek(1) == word && p.is(p.i, "let"):
		if p.i += 2; p.descend() {
			p.b.Bind(facts.Local, p.identifier(p.i-1), 0, p.source(0))
			p.ascend()
		}
		return 0
	case p.t[p.i-1].kind.endsOperand() && p.isClauseWord(p.i) && p.descend():
		p.i++
		p.operand()
		p.ascend()
		return 0
	}
	p.skipGlobalAlias()
	p.i++
	return p.b.Name(p.identifier(p.i - 1))
}

// parenthesised reads a value or a tuple.
func (p *parser) parenthesised() facts.ExprID {
	next, height := p.after(p.i), len(p.items)
	for p.i++; p.kind() != closer; p.skip() {
		item := p.typedArgument()
		p.items = append(p.items, item)
	}
	p.i = next
	items := p.popItems(height)
	if len(items) == 1 {
		return items[0]
	}
	return p.b.Apply(facts.Tuple, 0, items...)
}

// typeOperator reads typeof(T), sizeof(T), default(T) or a bare default.
func (p *parser) typeOperator() facts.ExprID {
	keyword := p.text(p.i)
	if p.i++; p.kind() != '(' {
		return 0
	}
	switch typ := p.castType(); keyword {
	case "default":
		return p.b.Wrap(facts.Cast, typ)
	case "sizeof":
		return p.b.Literal("int")
	}
	return p.b.Literal("Type")
}

func (p *parser) startsLambda() bool {
	i := p.i
	if p.kind() == kwStatic || p.peek(1) != fatArrow && p.is(i, "async") {
		i++
	}
	k := p.t[i].kind
	return k == kwDelegate || (k == word || k == '(') && p.t[p.after(i)].kind == fatArrow && !p.inGuard
}

func (p *parser) lambda() facts.ExprID {
	if !p.descend() {
		return 0
	}
	defer p.ascend()
	p.b.OpenLambda()
	for p.kind() > word || p.kind() == word && p.peek(1) != fatArrow {
		p.i++
	}
	if p.kind() == '(' {
		p.typedParameters()
	} else if p.take(word) {
		p.b.Bind(facts.Param, p.identifier(p.i-1), 0, 0)
	}
	if p.take(fatArrow); p.kind() == '{' {
		p.block()
	} else {
		p.b.Return(p.expression())
	}
	return p.b.Close(p.end())
}

func (p *parser) construction() facts.ExprID {
	b, name, typ := p.b, p.i, p.impliedType
	p.impliedType = 0
	if p.i++; p.kind() != '(' {
		typ = p.typ()
	}
	var value facts.ExprID
	switch {
	case p.kind() == '(':
		value = p.call(facts.New, typ, name)
	case p.kind() == '[':
		for ; p.kind() == '['; p.group() {
			typ = b.Wrap(facts.Sequence, typ)
		}
		value = b.Wrap(facts.Cast, typ)
	case b.Exprs[typ].Op == facts.Sequence:
		value = b.Wrap(facts.Cast, typ)
	case typ != 0:
		value = b.Invoke(facts.New, typ, nil, p.t[name].start)
	}
	if p.kind() == '{' {
		p.initialiser(value)
	}
	return value
}

// typedSuffix reads a suffix that only C# has, and reports whether there was one.
func (p *parser) typedSuffix(x *facts.ExprID) bool {
	switch k := p.kind(); {
	case k == '!' && p.touches(p.i), k == '?' && p.peek(1) == '[' && p.touches(p.i) && p.touches(p.i+1):
		p.i++
	case k == '<' && p.t[p.i-1].kind == word:
		end := p.typeArgumentsEnd(p.i, p.i+maxLookahead)
		if next := p.t[end].kind; end == 0 || next != '(' && next != '.' && next != closer && next != ',' && next != ';' {
			return false
		}
		*x = p.typeArguments(*x, end)
	case k == kwSwitch && p.peek(1) == '{':
		p.i++
		p.inside(func() { *x = p.switchArms() })
	case k == word && p.peek(1) == '{' && p.is(p.i, "with"):
		p.i++
		p.initialiser(*x)
	default:
		return false
	}
	return true
}

// unwrapsNullable reports whether the member at the cursor takes the value out of a nullable one.
func (p *parser) unwrapsNullable(x facts.ExprID) bool {
	if p.is(p.i+1, "GetValueOrDefault") {
		return p.peek(2) == '(' && p.peek(3) == closer
	}
	exprs := p.b.Exprs
	if !exprs[x].Op.IsVariable() {
		return false
	}
	typ := exprs[exprs[x].X]
	return typ.Op == facts.Pointer && exprs[typ.X].Op == facts.Literal && p.is(p.i+1, "Value")
}

// switchArms returns the first value that is known.
func (p *parser) switchArms() (value facts.ExprID) {
	for ; p.kind() != closer; p.skip() {
		p.b.Branch()
		p.pattern()
		p.take(fatArrow)
		if arm := p.argument(); value == 0 && !p.b.IsLiteral(arm, "null") {
			value = arm
		}
	}
	return value
}

func (p *parser) typedArgument() facts.ExprID {
	inGuard := p.inGuard
	p.inGuard = false
	var label facts.Str
	if p.kind() == word && p.peek(1) == ':' {
		label = p.identifier(p.i)
		p.i += 2
	}
	if end := p.typeEnd(p.i + oneIf(p.kind() == kwPassing)); end != 0 && p.t[end].kind == word && p.kind() == kwPassing {
		p.i++
		p.b.Bind(facts.Local, p.identifier(end), p.typeTo(end), 0)
	}
	value := p.argument()
	if p.inGuard = inGuard; label != 0 {
		return p.b.Add(facts.Expr{Op: facts.Named, Name: label, X: value})
	}
	return value
}

// pattern reads what follows "is" or "case", and binds the variables in it.
func (p *parser) pattern() {
	for {
		switch k := p.kind(); {
		case p.is(p.i, "when"):
			if p.i++; p.descend() {
				inGuard := p.inGuard
				p.inGuard = true
				p.expression()
				p.inGuard = inGuard
				p.ascend()
			}
			return
		case k == word && p.isClauseWord(p.i), k == '<', k == '>', k == '-', k == '|', k == ellipsis, k.isLiteral(), k == kwNull, k == kwBool,
			k == compareOp && p.text(p.i)[0] != '=' && p.text(p.i)[0] != '!':
			p.i++
		case k == word && p.t[p.i-1].kind == closer:
			p.b.Bind(facts.Local, p.identifier(p.i), 0, 0)
			p.i++
		case k == word || k == kwBuiltin:
			p.patternOfType()
		case k.opens():
			p.subpatterns()
		default:
			return
		}
	}
}

// patternOfType reads a type or constant, and any variable that it declares.
func (p *parser) patternOfType() {
	typ := p.typeInExpression()
	for p.kind() == '(' || p.kind() == '{' {
		p.subpatterns()
	}
	if p.kind() == word && !p.isClauseWord(p.i) {
		p.b.Bind(facts.Local, p.identifier(p.i), typ, 0)
		p.i++
	}
}

func (p *parser) subpatterns() {
	p.inside(func() {
		for ; p.kind() != closer; p.skip() {
			if end := p.typeEnd(p.i); end != 0 && p.t[end].kind == ':' {
				p.i = end + 1
			}
			p.pattern()
		}
	})
}
