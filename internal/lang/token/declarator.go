package token

import (
	"strings"

	"goshawk/internal/facts"
)

// declarator is what stands before a C declaration's body, initialiser or end.
// Macros are not expanded, so it is found by the look of the words. Fields
// that name a token hold its index, or zero.
type declarator struct {
	name   int
	params int // the parenthesis of a function's parameters
	// macro is an invocation, with no type before it, that may declare something itself.
	macro int
	specifiers
}

// specifiers are what the declarators of one declaration share.
type specifiers struct {
	typeName  int
	aggregate int // struct, union or enum
	body      int // the aggregate's brace
	typed     bool
	builtin   bool
	static    bool
	extern    bool
	typedef   bool
	constant  bool
	weak      bool
}

// plainness ranks a word by how likely it is to be a name rather than an annotation macro.
func (p *parser) plainness(i int) int {
	switch name := p.text(i); {
	case len(name) > 2 && name[0] == '_' && (name[1] == '_' || name[1]-'A' < 26 && name[len(name)-1] == '_'):
		return 1
	case isShouted(name):
		return 2
	}
	return 3
}

// declarator reads up to the next "{", "=", ",", ";" or ":" that is not part of a type.
func (p *parser) declarator(d *declarator) {
	for {
		switch p.kind() {
		case closer, '{', '=', ',', ';', ':':
			return
		case word:
			if p.peek(1) != '(' || p.wrapsName(p.i+1) && !p.opensParameters(p.i+1) {
				p.declaratorWord(d, p.i)
			} else if p.declaratorCall(d); d.params != 0 && p.oldStyleBody(d.params) != 0 {
				p.i = p.oldStyleBody(d.params)
				return
			}
		case '*':
			p.endOfType(d)
		case '(':
			p.declaratorGroup(d)
		case '[':
			if p.peek(1) != '[' && d.macro == 0 {
				p.group()
				continue
			}
		case kwStruct, kwEnum:
			p.aggregateHead(d)
			continue
		case kwBuiltin:
			if d.params == 0 {
				d.typed, d.builtin, d.name, d.typeName = true, true, 0, 0
			}
		case kwAttribute, kwTypeof:
			d.typed, d.weak = d.typed || p.kind() == kwTypeof, d.weak || p.peek(3) == kwWeak || p.is(p.i+3, "weak")
			p.i += oneIf(p.peek(1) == '(')
		case kwWeak:
			d.weak = true
		case kwStatic:
			d.static = true
		case kwExtern:
			d.extern = true
		case kwTypedef:
			d.typedef = true
		case kwConst:
			d.constant = true
		case kwReturn, kwBranch, kwLoop, kwSwitch, kwPlain, kwCase, kwGoto:
			return
		}
		p.i = p.after(p.i)
	}
}

// endOfType notes that the words so far were all part of the type.
func (p *parser) endOfType(d *declarator) {
	if d.params != 0 {
		return
	}
	if d.name != 0 {
		p.offerType(d, d.name)
	}
	d.name, d.typed, d.constant = 0, true, false
}

func (p *parser) offerType(d *declarator, i int) {
	if !d.builtin && d.aggregate == 0 && (d.typeName == 0 || p.plainness(i) >= p.plainness(d.typeName)) {
		d.typeName = i
	}
}

// declaratorWord weighs a word that has no arguments: the plainest one after the type is the name.
func (p *parser) declaratorWord(d *declarator, i int) {
	switch {
	case d.params != 0, d.body != 0 && !d.typedef && p.annotatesBody(d, i):
	case !d.typed:
		d.typed, d.typeName = true, i
	case d.name == 0:
		d.name = i
	case p.plainness(i) >= p.plainness(d.name) || strings.HasSuffix(p.text(d.name), "_t"):
		p.offerType(d, d.name)
		d.name = i
	}
}

// annotatesBody reports whether a word after a struct's body is a macro such as __packed, and no variable.
func (p *parser) annotatesBody(d *declarator, i int) bool {
	if p.plainness(i) == 3 || p.t[i+1].kind == '=' || p.t[i+1].kind == '[' {
		return false
	}
	name := strings.ToLower(p.text(i))
	return d.typeName != 0 && !p.b.Decls[p.b.Current()].Kind.IsType() || strings.Contains(name, "packed") || strings.Contains(name, "align")
}

// declaratorCall weighs a word with parentheses, and leaves the cursor on them.
func (p *parser) declaratorCall(d *declarator) {
	name := p.i
	p.i++
	open, next := p.i, p.after(p.i)
	form := p.listForm(open)
	if p.t[open+1].kind == '(' && p.after(open+1) == next-1 && d.name != 0 && d.params == 0 && p.listForm(open+1) == parameters {
		d.params = open + 1 // int f __P((int))
		return
	}
	switch following := p.t[next].kind; {
	case form == names && p.oldStyleBody(open) != 0:
	case following == '(' && form == names && d.typed && d.params == 0:
		p.usesMacro(name)
		name, open = next-2, next // int VERSIONED(f)(int)
		p.i = next
	case d.params != 0 && (form != parameters || p.plainness(name) < 3):
		p.usesMacro(name) // an annotation after the parameters
		return
	case !d.typed && following != '{':
		d.macro = name
		if d.typed = following == '*' || following == word; following.isWord() || following == '*' {
			p.usesMacro(name)
		}
		return
	case following == '{' && d.params == 0 && (d.name == 0 || p.plainness(name) > 1):
	case form == arguments || following == '*' || following == kwBuiltin || following == kwStruct,
		form == names && p.plainness(name) < 3 && (d.name != 0 || following == word):
		p.usesMacro(name)
		return
	}
	p.endOfType(d)
	d.name, d.params, d.macro = name, open, 0
}

// usesMacro records the invocation of a macro whose arguments are not read as values.
func (p *parser) usesMacro(name int) {
	p.b.Invoke(facts.Call, p.global(p.str(name)), nil, p.t[name].start)
}

// wrapsName reports whether parentheses hold a declarator, as in (*f)(int) or (API *f)(int).
func (p *parser) wrapsName(open int) bool {
	next := p.t[p.after(open)].kind
	return next == '(' || next == '[' || p.t[open+1].kind == '*'
}

// opensParameters reports, of parentheses that may wrap a name, whether they are a macro's arguments instead.
func (p *parser) opensParameters(open int) bool {
	first := p.t[open+1].kind
	if first == '*' || first == '^' || first == word && p.t[open+2].kind == '*' && p.t[open+3].kind == word {
		return false
	}
	return p.touches(open)
}

// declaratorGroup reads parentheses that follow no name.
func (p *parser) declaratorGroup(d *declarator) {
	open := p.i
	if d.params != 0 || !p.wrapsName(open) || p.t[open-1].kind == closer && d.name != 0 {
		return
	}
	p.endOfType(d)
	p.i++
	inner := declarator{specifiers: specifiers{typed: true}}
	p.declarator(&inner)
	next := p.after(open)
	d.name, d.params = inner.name, inner.params
	if p.i = open; p.t[next].kind == '(' {
		if p.i = next; next == open+3 && d.name != 0 {
			d.params = next // int (f)(int)
		}
	}
}

// aggregateHead reads "struct tag", and passes over the body if there is one.
func (p *parser) aggregateHead(d *declarator) {
	keyword := p.i
	d.aggregate, d.typed, d.name, d.params, d.typeName, d.body = keyword, true, 0, 0, 0, 0
	// Before a body, any number of annotations may surround the tag.
	tag, i := 0, keyword+1
	for ; i < keyword+maxLookahead; i++ {
		k := p.t[i].kind
		if (k == kwAttribute || k == word && tag == 0 && p.plainness(i) < 3) && p.t[i+1].kind == '(' {
			i = p.after(i+1) - 1
			continue
		}
		if k != word {
			break
		}
		if tag == 0 || p.plainness(i) >= p.plainness(tag) {
			tag = i
		}
	}
	if p.t[i].kind == ':' && p.t[i+1].kind.isWord() && p.t[i+2].kind == '{' {
		i += 2
	}
	isFunction := p.t[i-1].kind == closer && tag == 0 && p.t[keyword+1].kind == word && p.t[keyword+2].kind == word
	if p.t[i].kind == '{' && !isFunction {
		d.typeName, d.body, p.i = tag, i, p.after(i)
		return
	}
	if p.i++; p.kind() == word {
		d.typeName = p.i
		p.i++
	}
}

// listForm is what the contents of parentheses look like.
type listForm uint8

const (
	parameters listForm = iota // only a function's parameters look so
	names                      // bare names
	arguments                  // only expressions look so
)

func (p *parser) listForm(open int) listForm {
	form := names
	for i := open + 1; ; i = p.after(i) {
		switch k, next := p.t[i].kind, p.t[i+1].kind; {
		case k == closer && i == open+1:
			return parameters
		case k == closer:
			return form
		case k == ',':
		case k == word && (next == ',' || next == closer):
		case k == word && next == '(' && !p.wrapsName(i+1) && p.t[p.after(i+1)].kind != '*' && p.t[p.after(i+1)].kind != word:
			form, i = arguments, i+1
		case k == word && (next.isWord() || next == '*' || next == '(' || next == '[' || next == '&'):
			return parameters
		case k > word && k != kwSizeof, k == ellipsis:
			return parameters
		default:
			return arguments
		}
	}
}

// oldStyleBody returns the brace of a definition whose parameters are declared after their list.
func (p *parser) oldStyleBody(open int) int {
	first := p.after(open)
	if !p.t[first].kind.isWord() || p.t[open+1].kind != word || p.t[open+2].kind != ',' && p.t[open+2].kind != closer {
		return 0
	}
	mentioned := false
	for i, steps := first, 0; steps < maxLookahead; i, steps = p.after(i), steps+1 {
		switch p.t[i].kind {
		case word:
			mentioned = mentioned || p.text(i) == p.text(open+1) || p.text(i) == p.text(first-2)
		case '(':
			mentioned = mentioned || p.t[i+1].kind == '*'
			if p.t[i-1].kind == word && p.t[i+1].kind == word && p.t[p.after(i)].kind.isWord() {
				return 0 // the start of another definition
			}
		case ';':
			if p.t[i+1].kind == '{' && mentioned {
				return i + 1
			}
		case closer, '{', '=':
			return 0
		}
	}
	return 0
}

// declaredType returns the type of a declarator and records its use. Pointers
// and arrays are left out, because in C they have no members of their own.
func (p *parser) declaredType(d *declarator) facts.ExprID {
	if d.typeName == 0 {
		return 0
	}
	name := p.str(d.typeName)
	if bound := p.b.Bound(name); bound != 0 && (d.aggregate == 0 || p.b.Exprs[bound].Op == facts.Declared) {
		return bound
	}
	typ := p.global(name)
	p.refer(facts.UsesType, typ, d.typeName)
	return typ
}
