package token

import (
	"math"
	"strings"

	"goshawk/internal/facts"
)

// declarators is the shape of C: typed braces, with each name inside its type.
func declarators(p *parser) {
	p.cDeclarations(facts.Variable)
	p.declareLines(math.MaxUint32)
}

// cDeclarations reads up to a closer. Variables there are of the given kind.
func (p *parser) cDeclarations(variables facts.Kind) {
	for p.kind() != closer {
		first := p.i
		p.catchUp()
		switch {
		case p.kind() == kwExtern && p.peek(1) == quoted && p.peek(2) == '{':
			p.i += 2
			p.inside(func() { p.cDeclarations(variables) })
		case p.kind() == '{':
			p.block()
		case p.standsAlone():
			p.operand()
		default:
			p.cDeclaration(variables)
		}
		if p.i == first {
			p.skip()
		}
	}
}

// inside runs a function on the contents of the brackets at the cursor, and moves past them.
func (p *parser) inside(read func()) {
	next := p.after(p.i)
	p.i++
	read()
	p.i = next
}

// standsAlone reports whether the cursor is at a macro that is complete without a semicolon.
func (p *parser) standsAlone() bool {
	if p.kind() != word {
		return false
	}
	next := p.i + 1
	if p.t[next].kind != '(' {
		startsList := p.t[next].breaks > 0 && p.t[next].kind == word && p.peek(2) == '(' && p.plainness(next) == 2 && p.listForm(next+1) != parameters
		return (startsList || p.t[next].breaks > 1 && p.t[next].kind.isWord()) && p.plainness(p.i) < 3
	}
	next = p.after(next)
	switch t := p.t[next]; {
	case t.kind == closer:
		return true
	case t.breaks == 0 || !t.kind.isWord() || p.oldStyleBody(p.i+1) != 0:
		return false
	case t.breaks > 1:
		return true
	case t.kind == word && p.t[next+1].kind == '(':
		// It may wrap the result type of a function on the next line.
		return p.plainness(next) == 2 || p.text(next) == p.text(p.i) || p.text(p.i)[0]-'a' < 26 && p.listForm(next+1) != parameters
	}
	return p.plainness(p.i) > 1
}

// cDeclaration reads one declaration outside any function.
func (p *parser) cDeclaration(variables facts.Kind) {
	first := p.i
	var d declarator
	p.declarator(&d)
	switch {
	case d.params != 0 && p.kind() == '{':
		p.cFunction(&d, first)
		return
	case d.name == 0 && d.macro != 0 && d.body == 0:
		p.declaringMacro(&d, first, variables)
		return
	}
	var typ facts.ExprID
	if d.body != 0 && (d.typeName != 0 || d.name == 0 || d.typedef) {
		typ = p.aggregate(&d, first)
		first, d.body = max(d.name, first), 0
	}
	for {
		if d.name != 0 {
			typ = p.cDeclare(&d, first, typ, variables)
		}
		if !p.take(',') {
			break
		}
		first, d = p.i, declarator{specifiers: d.specifiers}
		d.body = 0
		shared := d.specifiers
		p.declarator(&d)
		d.specifiers = shared
	}
	p.take(';')
}

// cDeclare declares a variable, field, type name or prototype, and returns its type.
func (p *parser) cDeclare(d *declarator, first int, typ facts.ExprID, k facts.Kind) facts.ExprID {
	b := p.b
	decl := facts.Decl{Name: p.str(d.name), Kind: k, Start: p.t[first].start}
	switch {
	case d.typedef && d.typeName != 0 && p.text(d.typeName) == p.text(d.name):
		decl.Kind, decl.Flags = facts.Type, facts.Prototype // typedef struct a a;
	case d.typedef:
		decl.Kind, decl.Flags = facts.Type, facts.Alias
	case d.params != 0 && k != facts.Field:
		decl.Kind, decl.Flags = facts.Function, facts.Prototype|linkage(d)
		decl.SigStart, decl.SigEnd, decl.End = decl.Start, p.end(), p.t[p.i].end
		p.docApart(&decl)
		b.Declare(decl)
		return typ
	case d.extern && p.kind() != '=':
		decl.Flags = facts.Prototype | linkage(d)
	case k == facts.Variable:
		decl.Flags = linkage(d)
	}
	if d.constant && !d.typedef {
		decl.Flags |= facts.Const
	}
	id := b.Open(decl)
	if d.body != 0 {
		typ = p.aggregate(d, d.aggregate)
	} else if typ == 0 {
		typ = p.declaredType(d)
	}
	b.Decls[id].Type = typ
	if p.take('=') || p.take(':') {
		p.initialValue(typ)
	}
	end := p.t[p.i-oneIf(p.kind() != ';')].end
	b.Close(end)
	p.docBeside(id, end)
	return typ
}

func linkage(d *declarator) facts.Flags {
	if d.static {
		return facts.FileLocal
	}
	return facts.Exported
}

// aggregate declares a struct, union or enum with its members, and returns it as a type.
// It takes the name of its typedef if it has no other.
func (p *parser) aggregate(d *declarator, first int) facts.ExprID {
	resume := p.i
	defer func() { p.i = resume }()
	p.i = d.body
	decl := facts.Decl{Kind: facts.Struct, Start: p.t[first].start}
	members := func() { p.cDeclarations(facts.Field) }
	if p.t[d.aggregate].kind == kwEnum {
		decl.Kind, members = facts.Enum, p.enumMembers
	}
	switch {
	case d.typedef && d.name != 0 && (d.typeName == 0 || p.text(d.typeName) == p.text(d.name)):
		decl.Name, d.name = p.str(d.name), 0
	case d.typeName != 0:
		decl.Name = p.str(d.typeName)
	case d.name == 0 && decl.Kind == facts.Struct && p.b.Decls[p.b.Current()].Kind == facts.Struct:
		p.inside(members) // the members of an anonymous union are those of its holder
		return 0
	}
	if decl.Name != 0 {
		p.docApart(&decl)
	}
	id := p.b.Open(decl)
	if holder := p.b.Decls[p.b.Decls[id].Parent].Kind; (holder == facts.Struct || holder == facts.Field) && (decl.Name != 0 || decl.Kind == facts.Enum) {
		p.b.Decls[id].Parent = 0 // a struct is no scope for tags and constants
	}
	p.inside(members)
	end := p.end()
	if d.name == 0 {
		end = p.t[resume-oneIf(p.t[resume].kind != ';')].end
	}
	p.b.Close(end)
	return p.b.Add(facts.Expr{Op: facts.Declared, Name: decl.Name, X: facts.ExprID(id)})
}

func (p *parser) enumMembers() {
	for p.kind() != closer {
		first := p.i
		p.catchUp()
		if p.typeFirst {
			p.skipAttributes()
		}
		switch {
		case p.kind() == word && p.peek(1) == '(':
			p.operand()
		case p.kind() == word:
			id := p.b.Open(facts.Decl{Name: p.str(p.i), Kind: facts.Field, Flags: facts.Const | facts.Static, Start: p.t[first].start})
			if p.skipTo('=', ','); p.take('=') {
				p.argument()
			}
			p.b.Close(p.end())
			p.docBeside(id, p.end())
		default:
			p.skip()
		}
	}
}

// cFunction declares a function whose body is at the cursor.
func (p *parser) cFunction(d *declarator, first int) {
	b, body := p.b, p.i
	decl := facts.Decl{Name: p.str(d.name), Kind: facts.Function, Flags: linkage(d), Start: p.t[first].start}
	decl.SigStart, decl.SigEnd = decl.Start, p.end()
	byMacro := p.definedByMacro(d, &decl)
	if p.text(d.name) == "main" {
		decl.Flags |= facts.EntryPoint
	}
	p.docApart(&decl)
	p.noteCondition(&decl, p.t[d.name].start)
	id := b.Open(decl)
	b.Decls[id].Type = p.declaredType(d)
	switch p.i = d.params; {
	case byMacro:
		p.usesMacro(d.name)
		p.macroParameters()
	case p.t[body-1].kind == ';':
		p.oldStyleParameters(body)
	default:
		p.inside(p.cParameters)
	}
	if p.i = body; d.weak || d.static && p.doesNothing(body+1) {
		b.Decls[id].Flags |= facts.Stub
	}
	p.inside(p.statements)
	b.Close(p.end())
}

// doesNothing reports whether the code from a token to the next closer has no
// effect, and gives at most a constant or a parameter.
func (p *parser) doesNothing(i int) bool {
	const longest = 16
	for depth, end := 0, i+longest; i < end; i++ {
		switch k := p.t[i].kind; k {
		case closer:
			if depth--; depth < 0 {
				return true
			}
		case '(', '{':
			if depth++; p.t[i-1].kind == word && p.touches(i) && p.t[i+1].kind != '-' {
				return false
			}
		case word:
			if !isShouted(p.text(i)) && p.b.Bound(p.str(i)) == 0 {
				return false
			}
		case ';', '-', number, kwNull, kwReturn, kwBuiltin, kwPlain, kwBranch:
		default:
			return false
		}
	}
	return false
}

// definedByMacro names a function such as SYSCALL_DEFINE1(close, int, fd) or
// TEST(suite, name) after the macro's arguments. Its real name is not known, so it is a Hook.
func (p *parser) definedByMacro(d *declarator, decl *facts.Decl) bool {
	open, macro := d.params, p.text(d.name)
	if !isShouted(macro) || p.t[p.i-1].kind == ';' || p.t[open+1].kind != word || p.t[open+2].kind != ',' && p.t[open+2].kind != closer {
		return false
	}
	decl.Name = p.str(open + 1)
	if p.t[open+3].kind == word && p.after(open) == open+5 {
		decl.Name, decl.Owner = p.str(open+3), p.global(decl.Name)
	}
	if decl.Flags |= facts.Hook; strings.Contains(macro, "TEST") {
		decl.Flags |= facts.Test
	}
	return true
}

// macroParameters binds the parameters among a defining macro's arguments, where a comma may follow each type.
func (p *parser) macroParameters() {
	p.inside(func() {
		for p.skip(); p.take(','); p.skipTo(',', ',') {
			var d declarator
			if p.declarator(&d); d.name == 0 && p.kind() == ',' && p.peek(1) == word {
				p.i++
				d.name = p.i
			}
			if d.name != 0 {
				p.b.Bind(facts.Param, p.str(d.name), p.declaredType(&d), 0)
			}
		}
	})
}

func (p *parser) cParameters() {
	for more := true; more; more = p.take(',') {
		var d declarator
		rest := p.kind() == ellipsis
		switch p.declarator(&d); {
		case rest:
			p.b.Bind(facts.RestParam, 0, 0, 0)
		case d.name != 0:
			p.b.Bind(facts.Param, p.str(d.name), p.declaredType(&d), 0)
		case d.typeName != 0 && d.aggregate == 0:
			p.b.Bind(facts.Param, p.str(d.typeName), 0, 0)
		}
		p.skipTo(',', ',')
	}
}

// oldStyleParameters binds the listed names, with the types declared between the list and the body.
func (p *parser) oldStyleParameters(body int) {
	p.inside(p.cParameters)
	for d := (declarator{}); p.i < body && p.kind() != closer; p.skip() {
		if p.declarator(&d); d.name != 0 {
			if param := p.b.Bound(p.str(d.name)); param != 0 && p.b.Exprs[param].Op == facts.Param {
				typ := p.declaredType(&d)
				p.b.Exprs[param].X = typ
			}
		}
		if d = (declarator{specifiers: d.specifiers}); p.kind() == ';' {
			d = declarator{}
		}
	}
}

// declaringMacro reads an invocation that stands for a declaration. One like
// "static DEFINE_LOCK(a)" declares a variable, named by its first bare argument.
func (p *parser) declaringMacro(d *declarator, first int, k facts.Kind) {
	macro, name := p.text(d.macro), 0
	if d.static || strings.HasPrefix(macro, "DEFINE_") || k == facts.Field && strings.HasPrefix(macro, "DECLARE_") {
		for i := d.macro + 2; p.t[i].kind != closer && name == 0; i = p.after(i) {
			if before, next := p.t[i-1].kind, p.t[i+1].kind; p.t[i].kind == word && (before == '(' || before == ',') &&
				(next == ',' || next == closer) && !strings.HasSuffix(p.text(i), "_t") {
				name = i
			}
		}
	}
	if name != 0 {
		decl := facts.Decl{Name: p.str(name), Kind: k, Flags: facts.Hook, Start: p.t[first].start}
		if k == facts.Variable {
			decl.Flags |= linkage(d)
		}
		p.b.Open(decl)
		p.b.Bind(facts.Local, decl.Name, 0, 0)
	}
	if p.invocationAt(d.macro); p.take('=') {
		p.initialValue(0)
	}
	if p.take(';'); name != 0 {
		p.b.Close(p.end())
	}
}

// invocationAt reads a macro's invocation that the cursor has passed.
func (p *parser) invocationAt(name int) {
	resume := p.i
	p.i = name
	p.operand()
	p.i = max(p.i, resume)
}
