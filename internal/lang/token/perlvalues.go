package token

import (
	"strings"

	"goshawk/internal/facts"
)

// perlArgument reads up to a comma, semicolon or closer, and returns its value if it is a single term.
func (p *parser) perlArgument() facts.ExprID {
	value := p.perlValue()
	for k := p.kind(); k != ',' && k != fatArrow && k != ';' && k != closer; k = p.kind() {
		if first := p.i; k == kwImport {
			p.use()
		} else if p.perlValue(); p.i == first {
			p.skip()
		}
		value = 0
	}
	return value
}

// perlValue reads terms joined by "||" or "//", any of which may be the value.
func (p *parser) perlValue() facts.ExprID {
	value := p.term()
	for p.take(coalesceOp) {
		p.b.Branch()
		value = p.b.Either(value, p.term())
	}
	return value
}

// wholeValue is perlValue, but gives nothing if an operator goes on to make another value of it.
func (p *parser) wholeValue() facts.ExprID {
	value := p.perlValue()
	if k := p.kind(); k != ';' && k != closer && k != kwBranch {
		return 0
	}
	return value
}

// term reads a value with its method calls and subscripts. It may pass no token.
func (p *parser) term() facts.ExprID {
	if !p.descend() {
		return 0
	}
	defer p.ascend()
	x := p.perlPrimary()
	for p.kind() == '.' && p.text(p.i) == "->" {
		switch p.i++; {
		case p.kind().isWord():
			x = p.methodCall(x)
		case p.kind().opens():
			x = p.element(x)
		default:
			x = 0
			p.take(variable)
		}
	}
	return x
}

func (p *parser) perlPrimary() facts.ExprID {
	k := p.kind()
	if k.isWord() && (p.peek(1) == fatArrow || p.isKey() || p.peek(-1) == '-' && p.touches(p.i)) {
		p.i++ // a key or an option
		return 0
	}
	switch k {
	case word:
		return p.bareword()
	case variable:
		return p.perlVariable()
	case kwLocal:
		return p.my()
	case kwFunction:
		return p.anonymousSub()
	case kwBuiltin:
		return p.builtin()
	case kwReturn:
		p.i++
		if k := p.kind(); k != ';' && k != kwBranch && k != closer && !p.is(p.i, "undef") {
			p.addResult(p.wholeValue())
		}
	case kwBranch, kwLoop, logicalOp, '?':
		p.i++
		p.b.Branch()
	case '(', '[', '{', hole:
		return p.perlGroup()
	case '\\':
		if p.i++; p.kind() == '&' && p.peek(1) == word {
			p.refer(facts.Reads, p.subNamed(p.i+1), p.i)
			p.i += 2
		}
	case quoted:
		p.i++
		if class := p.wordsOf(p.i - 1); len(class) == 1 && (p.text(p.i) == "->" || isPackageName(class[0])) {
			return p.packageNamed(class[0])
		}
	}
	return 0
}

// isKey reports whether the word at the cursor is alone in the braces of a subscript.
func (p *parser) isKey() bool {
	if p.peek(-1) != '{' || p.peek(1) != closer {
		return false
	}
	before := p.peek(-2)
	return before == '.' || before == variable || before == closer && p.text(p.i-2) != ")"
}

// perlGroup reads brackets, and returns the value in parentheses.
func (p *parser) perlGroup() (value facts.ExprID) {
	k := p.kind()
	if k == '{' {
		p.b.OpenBlock()
		defer p.b.Close(0)
	}
	p.inside(func() { value = p.perlStatements() })
	if k != '(' {
		return 0
	}
	return value
}

func (p *parser) subscripts() {
	for first := p.i; p.kind().opens() && (p.i == first || p.touches(p.i)); {
		p.perlGroup()
	}
}

func (p *parser) perlVariable() facts.ExprID {
	name := p.i
	if p.i++; (p.kind() == '[' || p.kind() == '{') && p.touches(p.i) {
		isInvocant := p.text(name) == "$_" && p.text(p.i+1) == "0"
		if p.subscripts(); isInvocant {
			return p.invocantBefore()
		}
		return 0
	}
	if p.kind() == '=' && p.listsNames(name) {
		return 0
	}
	if text := p.text(name); text[0] == '$' && strings.Index(text, "::") > 1 {
		return p.packageVariable(name)
	}
	x := p.b.Bound(p.str(name))
	if held := p.b.Exprs[x].Y; x != 0 && p.b.Exprs[x].Op == facts.Local && p.b.Exprs[held].Op == facts.Declared {
		use := facts.Reads
		if p.kind() == '=' || p.kind() == assignOp {
			use = facts.Writes
		}
		p.refer(use, held, name)
	}
	if p.b.Exprs[x].Op == facts.Local && p.b.Exprs[x].Y == 0 && p.take('=') {
		// A variable that was declared empty holds the first object constructed for it.
		if value := p.wholeValue(); p.b.Exprs[value].Op == facts.Cast {
			p.b.Exprs[x].Y = p.b.Wrap(facts.Cast, p.b.Exprs[value].X)
		}
		return 0
	}
	return x
}

// listsNames reads the assignment of a variable that holds a package's bases or exports.
func (p *parser) listsNames(variable int) bool {
	name := p.text(variable)
	switch name[max(strings.LastIndex(name, ":"), 0)+1:] {
	case "ISA":
		p.inherit(p.words())
	case "EXPORT", "EXPORT_OK":
		for _, name := range p.words() {
			s := p.b.Intern(strings.TrimPrefix(name, "&"))
			p.b.Exports = append(p.b.Exports, facts.Export{Name: s, Value: p.b.Name(s)})
		}
	default:
		return false
	}
	return true
}

// invocant returns the object that the open sub is called on, and so makes the sub a method.
func (p *parser) invocant() facts.ExprID {
	d, pkg := &p.b.Decls[p.b.Current()], p.currentPackage()
	if p.lambdas > 0 || !d.Kind.IsCallable() || pkg == nil {
		return 0
	}
	d.Kind, pkg.Kind = facts.Method, facts.Class
	return p.b.Receiver(facts.Self)
}

// invocantBefore returns the invocant if a sub's first argument, just passed, has a method called on it.
func (p *parser) invocantBefore() facts.ExprID {
	if p.kind() != '.' || !p.peek(1).isWord() || p.b.Decls[p.b.Current()].Kind == facts.Function && p.currentPackage() != nil && p.currentPackage().Kind != facts.Class {
		return 0
	}
	if p.b.Bound(p.b.Intern("$self")) != 0 && p.is(p.i-1, "shift") {
		return 0 // the invocant is gone already
	}
	return p.invocant()
}

func (p *parser) builtin() facts.ExprID {
	name := p.text(p.i)
	p.i++
	switch name {
	case "shift":
		return p.invocantBefore()
	case "ref":
		// The class of the invocant has the same methods.
		if x := p.term(); p.isInvocant(x) {
			return x
		}
	case "bless":
		return p.blessed()
	case "die":
		if p.kind() == word && p.peek(1) == '.' {
			p.b.Refer(facts.Throws, p.packageNamed(p.text(p.i)), p.t[p.i].start)
		}
	}
	return 0
}

// blessed reads the arguments of bless, and returns an instance of the class that they name.
func (p *parser) blessed() facts.ExprID {
	var class []string
	var object facts.ExprID
	read := func() {
		if p.kind() == '{' {
			p.blessedHash()
		}
		if object = p.perlArgument(); p.take(',') || p.take(fatArrow) {
			if p.kind() == quoted {
				class = p.wordsOf(p.i)
			}
			p.perlValue()
		}
	}
	if p.kind() == '(' {
		p.inside(read)
	} else {
		read()
	}
	var instance facts.ExprID
	if len(class) == 1 {
		instance = p.b.Wrap(facts.Cast, p.packageNamed(class[0]))
	} else {
		instance = p.invocant()
	}
	if e := &p.b.Exprs[object]; e.Op == facts.Local && e.Y == 0 {
		e.Y = instance
	}
	return instance
}

// my reads a declaration of variables. Those outside any block are declarations too.
func (p *parser) my() facts.ExprID {
	b, start := p.b, p.t[p.i].start
	p.i++
	names := p.i
	if p.kind() != variable && p.kind() != '(' {
		return 0
	}
	if p.skip(); p.kind() == '=' && p.t[names].kind == variable && p.listsNames(names) {
		return 0
	}
	op := facts.Local
	var value facts.ExprID
	if p.take('=') {
		if source := p.text(p.i); b.InFunction() && (source == "@_" || source == "shift" && p.peek(1) != '.' && p.peek(1) != variable) {
			op = facts.Param
		}
		value = p.wholeValue()
	}
	if p.t[names].kind == variable && p.depth == 1 && !b.InFunction() && p.t[names-2].kind != kwLoop {
		p.perlArgument()
		id := b.Declare(facts.Decl{Name: p.str(names), Kind: facts.Variable, Value: value, Start: start, End: p.end()})
		value = b.Add(facts.Expr{Op: facts.Declared, Name: p.str(names), X: facts.ExprID(id)})
		b.Bind(facts.Local, p.str(names), 0, value)
		return 0
	}
	startsSub := p.t[names-2].kind == '{' && p.t[names-3].end == b.Decls[b.Current()].SigEnd
	p.bindVariables(names, op, value, op == facts.Param && startsSub)
	return value
}

// bindVariables binds the variable at a token, or those in the parentheses there.
// If leading, they take a sub's first arguments.
func (p *parser) bindVariables(first int, op facts.Op, value facts.ExprID, leading bool) {
	end := p.after(first)
	if p.t[first].kind == '(' {
		first, value = first+1, 0
	}
	for i := first; i < end; i = p.after(i) {
		if p.t[i].kind != variable || i > first && p.t[i-1].kind != ',' {
			continue
		}
		switch name := p.text(i); {
		case name == "$class" && p.b.Exprs[value].Op == facts.Imported:
			p.b.Bind(op, p.str(i), 0, value)
		case (name == "$self" || name == "$class" || name == "$this" || name == "$proto") && p.invocant() != 0:
			p.b.Bind(facts.Local, p.str(i), 0, p.invocant())
		case name[0] == '$':
			if x := p.b.Bind(op, p.str(i), 0, value); leading && i == first && p.lambdas == 0 {
				p.objects.firstParameters = append(p.objects.firstParameters, firstParameter{p.b.Current(), x})
			}
		}
	}
}

func (p *parser) anonymousSub() facts.ExprID {
	p.i++
	p.b.OpenLambda()
	p.lambdas++
	if p.subHeading(); p.kind() == '{' {
		p.subBody()
	}
	p.lambdas--
	return p.b.Close(p.end())
}

// subNamed returns the expression for a sub's name, which may have its package before it.
func (p *parser) subNamed(i int) facts.ExprID {
	name := p.text(i)
	if cut := strings.LastIndex(name, "::"); cut > 0 {
		return p.member(p.packageNamed(name[:cut]), p.b.Intern(name[cut+2:]))
	}
	return p.b.Name(p.str(i))
}

// bareword reads a package's name, a constant, or a call of a sub.
func (p *parser) bareword() facts.ExprID {
	at, name := p.i, p.text(p.i)
	p.i++
	switch isClass := name[0]-'A' < 26 || strings.Contains(name, "::"); {
	case name == "__PACKAGE__":
		return p.b.Receiver(facts.Self)
	case p.kind() == '.' && p.text(p.i) == "->" && isClass:
		return p.packageNamed(strings.TrimSuffix(name, "::"))
	case name == "new" && p.kind() == word:
		p.i++
		return p.construct(p.packageNamed(p.text(at+1)), at)
	case p.kind() != '(' && p.t[at-1].kind != '&' && isShouted(name):
		p.refer(facts.Reads, p.subNamed(at), at)
		return 0
	case p.t[at-1].kind == '*' && p.touches(at) || p.is(at-1, "no"):
		return 0
	}
	return p.perlCall(p.subNamed(at), at)
}

// methodCall reads a method's name and arguments.
func (p *parser) methodCall(receiver facts.ExprID) facts.ExprID {
	at, name := p.i, p.text(p.i)
	p.i++
	if method, ok := strings.CutPrefix(name, "SUPER::"); ok {
		call := p.perlCall(p.member(p.b.Receiver(facts.Super), p.b.Intern(method)), at)
		if method == "new" {
			return receiver
		}
		return call
	}
	if name == "new" {
		return p.construct(receiver, at)
	}
	if strings.Contains(name, "::") {
		return p.perlCall(p.subNamed(at), at)
	}
	return p.perlCall(p.member(receiver, p.str(at)), at)
}

// construct reads a call of "new", which by custom gives an instance of its invocant.
func (p *parser) construct(class facts.ExprID, name int) facts.ExprID {
	call := p.perlCall(p.member(class, p.str(name)), name)
	if p.b.Exprs[class].Op != facts.Imported {
		return class
	}
	return p.b.Add(facts.Expr{Op: facts.Cast, X: class, Y: call})
}

// perlCall records a call. Arguments that have no parentheses are left to the caller.
func (p *parser) perlCall(callee facts.ExprID, name int) facts.ExprID {
	height := len(p.items)
	if p.kind() == '(' {
		p.inside(func() {
			for ; p.kind() != closer; p.skip() {
				arg := p.perlArgument()
				p.items = append(p.items, arg)
			}
		})
	}
	return p.b.Invoke(facts.Call, callee, p.popItems(height), p.t[name].start)
}
