package token

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// typedMembers is the shape of C#: typed braces, with a whole type before each name.
func typedMembers(p *parser) { p.members(nil) }

// head is the attributes and modifiers before a declaration.
type head struct {
	first int
	flags facts.Flags
}

// holder is the type whose members are being read.
type holder struct {
	name string
	kind facts.Kind
}

// members reads up to a closer. Outside a type there may be statements too.
func (p *parser) members(in *holder) {
	for p.kind() != closer {
		if p.kind() == '[' && p.peek(2) == ':' && (p.is(p.i+1, "assembly") || p.is(p.i+1, "module")) {
			p.skip()
			continue
		}
		h := p.head(in)
		switch k := p.kind(); {
		case k == kwModule:
			p.namespace()
		case k == kwImport && p.using():
		case k == kwClass || k == kwStruct || k == kwInterface || k == kwEnum || p.isRecord():
			p.typeDeclaration(h)
		case k == kwDelegate && p.typeEnd(p.i+1) != 0:
			p.i++
			p.typedMember(h, &holder{kind: facts.Type})
		case in != nil:
			p.typedMember(h, in)
		case k != closer:
			p.statement()
		}
		if p.i == h.first {
			p.skip()
		}
	}
}

func (p *parser) skipAttributes() {
	for p.kind() == '[' {
		p.skip()
	}
}

func (p *parser) head(in *holder) head {
	h := head{first: p.i}
	if in != nil && in.kind == facts.Interface {
		h.flags = facts.Exported
	}
	for p.skipAttributes(); ; p.i++ {
		switch k := p.kind(); {
		case k == kwPublic:
			h.flags |= facts.Exported
		case k == kwStatic:
			h.flags |= facts.Static
		case k == kwConst:
			h.flags |= facts.Const | facts.Static
		case k == kwAbstract:
			h.flags |= facts.Abstract
		case k == kwOverride:
			h.flags |= facts.Overrides
		case k == kwModifier || k == kwPassing || k == kwNew && in != nil:
		case k != word || !p.peek(1).isWord() && p.peek(1) != '(':
			return h
		default:
			switch p.text(p.i) {
			case "async", "partial", "required", "file", "fixed", "global":
			default:
				return h
			}
		}
	}
}

// attributes records those of the declaration just opened.
func (p *parser) attributes(h head) {
	resume, id := p.i, p.b.Current()
	for p.i = h.first; p.kind() == '['; {
		p.inside(func() {
			if p.peek(1) == ':' && p.kind() != closer {
				p.i += 2
			}
			for ; p.kind() == word; p.take(',') {
				p.attribute(id)
			}
		})
	}
	p.i = resume
}

func (p *parser) attribute(id facts.DeclID) {
	var x facts.ExprID
	for p.skipGlobalAlias(); p.peek(1) == '.' && p.peek(2) == word; p.i += 2 {
		x = p.qualified(x, p.str(p.i))
	}
	name := strings.TrimSuffix(p.text(p.i), "Attribute")
	if slices.Contains([]string{"Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "TestClass", "TestFixture"}, name) {
		p.b.Decls[id].Flags |= facts.Test
	}
	p.b.Refer(facts.Decorates, p.qualified(x, p.b.Intern(name+"Attribute")), p.t[p.i].start)
	if p.skipTo('(', ','); p.kind() == '(' {
		p.inside(func() {
			for ; p.kind() != closer; p.skip() {
				p.i += 2 * oneIf(p.kind() == word && p.peek(1) == '=')
				p.typedArgument()
			}
		})
	}
}

func (p *parser) qualified(x facts.ExprID, name facts.Str) facts.ExprID {
	if x == 0 {
		return p.typeName(name)
	}
	return p.member(x, name)
}

// dottedName reads a name such as A.B.C.
func (p *parser) dottedName() facts.Str {
	var name []byte
	for p.skipGlobalAlias(); p.kind() == word || p.kind() == '.'; p.i++ {
		name = append(name, p.text(p.i)...)
	}
	return p.b.Intern(view(name))
}

func (p *parser) namespace() {
	start := p.t[p.i].start
	p.i++
	if !p.descend() {
		return
	}
	defer p.ascend()
	p.b.Open(facts.Decl{Name: p.dottedName(), Kind: facts.Module, Start: start})
	if p.kind() == '{' {
		p.inside(func() { p.members(nil) })
	} else {
		p.members(nil)
	}
	p.b.Close(p.end())
}

// using reads a using directive, and reports false for a using statement.
func (p *parser) using() bool {
	first := p.i
	imp := facts.Import{Flags: facts.Star}
	if p.is(first-1, "global") {
		imp.Flags |= facts.Global
	}
	switch p.i++; {
	case p.take(kwStatic):
		imp.Flags |= facts.StaticOnly
	case p.kind() == word && p.peek(1) == '=':
		imp.As, imp.Flags = p.str(p.i), imp.Flags&^facts.Star
		p.i += 2
	case p.typeEnd(p.i) == 0 || p.t[p.typeEnd(p.i)].kind != ';':
		p.i = first
		return false
	}
	if imp.Module = p.dottedName(); imp.Module != 0 {
		p.b.Import(imp, p.t[first].start)
	}
	p.skipTo(';', ';')
	p.take(';')
	return true
}

func (p *parser) isRecord() bool {
	return p.is(p.i, "record") && (p.peek(1) == kwClass || p.peek(1) == kwStruct || p.peek(1) == word && p.peek(2) != '=')
}

func (p *parser) typeDeclaration(h head) {
	b := p.b
	in := holder{kind: facts.Class}
	for p.i += oneIf(p.kind() == word); p.kind() > word; p.i++ {
		switch p.kind() {
		case kwStruct:
			in.kind = facts.Struct
		case kwInterface:
			in.kind = facts.Interface
		case kwEnum:
			in.kind = facts.Enum
		}
	}
	if p.kind() != word {
		return
	}
	in.name = p.text(p.i)
	id := b.Open(facts.Decl{Name: p.identifier(p.i), Kind: in.kind, Flags: h.flags &^ facts.Abstract, Start: p.t[h.first].start})
	p.attributes(h)
	p.i++
	if p.typeParameters(); p.kind() == '(' {
		p.inside(p.positionalFields)
	}
	height := len(p.items)
	for p.take(':') || p.take(',') {
		if base := p.typ(); base != 0 && in.kind != facts.Enum {
			p.items = append(p.items, base)
		}
		if p.kind() == '(' {
			p.group()
		}
	}
	b.Decls[id].Bases = b.List(p.popItems(height)...)
	p.constraints()
	p.sign(id, h)
	switch {
	case p.kind() != '{':
		p.take(';')
	case in.kind == facts.Enum:
		p.inside(p.enumMembers)
	default:
		p.inside(func() { p.members(&in) })
	}
	b.Close(p.end())
}

// sign makes the text from after the attributes up to the cursor a declaration's signature.
func (p *parser) sign(id facts.DeclID, h head) {
	first := h.first
	for p.t[first].kind == '[' {
		first = p.after(first)
	}
	p.b.Decls[id].SigStart, p.b.Decls[id].SigEnd = p.t[first].start, max(p.end(), p.t[first].start)
}

// positionalFields declares the parameters of a record or primary constructor.
func (p *parser) positionalFields() {
	for more := true; more; more = p.take(',') {
		h := p.head(nil)
		if typ := p.typ(); p.kind() == word {
			id := p.b.Declare(facts.Decl{Name: p.identifier(p.i), Kind: facts.Field, Flags: facts.Exported, Type: typ,
				Start: p.t[h.first].start, End: p.t[p.i].end})
			p.i++
			p.sign(id, h)
		}
		p.skipTo(',', ',')
	}
}

// typedMember reads a method, constructor, operator, field or property.
func (p *parser) typedMember(h head, in *holder) {
	decl := facts.Decl{Kind: facts.Method, Flags: h.flags, Start: p.t[h.first].start}
	typeAt, name := p.i, p.typeEnd(p.i)
	switch {
	case p.kind() == word && p.peek(1) == '(' && p.text(p.i) == in.name:
		typeAt, name = 0, p.i
		decl.Name = p.identifier(name)
		if decl.Flags |= facts.Constructor; h.flags.Has(facts.Static) {
			decl.Flags ^= facts.Constructor | facts.Hook
		}
	case p.kind() == '~' && p.peek(1) == word:
		typeAt, name = 0, p.i+1
		decl.Name, decl.Flags = p.b.Slice(p.t[p.i].start, p.t[name].end), facts.Hook
	case p.kind() == kwOperator || name != 0 && p.t[name].kind == kwOperator:
		keyword := max(p.i, name)
		typeAt, p.i = typeAt+oneIf(name == 0), keyword
		if p.skipTo('(', ';'); p.kind() != '(' {
			return
		}
		name = p.i - 1
		decl.Name, decl.Flags = p.b.Slice(p.t[keyword].start, p.end()), decl.Flags|facts.Hook
	case name == 0 || p.t[name].kind != word && p.t[name].kind != kwSelf:
		return
	default:
		// An explicit implementation puts its interface before its name.
		for i, end := name, p.typeEnd(name); i <= end; i++ {
			if p.t[i].kind == '.' && p.t[i+1].kind.isWord() {
				name, decl.Flags = i+1, decl.Flags|facts.Overrides
			}
		}
		decl.Name = p.identifier(name)
	}
	p.i = name + 1
	switch k := p.kind(); {
	case k == '[' && p.t[name].kind == kwSelf:
		decl.Name, decl.Flags = p.b.Intern(indexer), decl.Flags|facts.Hook
	case k != '(' && k != '<':
		decl.Kind = facts.Field
		p.fields(h, decl, typeAt)
		return
	case in.kind == facts.Type:
		decl.Kind = facts.Type
	case p.is(name, "Main") && h.flags.Has(facts.Static):
		decl.Flags |= facts.EntryPoint
	}
	p.method(h, decl, typeAt)
}

// indexer is the name of a member declared as this[...].
const indexer = "this[]"

// typeAt reads the type at an index, if that is not zero, without moving the cursor.
func (p *parser) typeAt(i int) facts.ExprID {
	if i == 0 {
		return 0
	}
	resume := p.i
	p.i = i
	typ := p.typ()
	p.i = resume
	return typ
}

// method reads what follows the name of a method, local function or delegate.
func (p *parser) method(h head, decl facts.Decl, typeAt int) {
	b := p.b
	id := b.Open(decl)
	p.attributes(h)
	p.typeParameters()
	b.Decls[id].Type = p.typeAt(typeAt)
	if p.kind() == '(' || p.kind() == '[' {
		b.Decls[id].Overload = p.typedParameters()
	}
	p.constraints()
	p.sign(id, h)
	if p.kind() == ':' && (p.peek(1) == kwSuper || p.peek(1) == kwSelf) && p.peek(2) == '(' {
		p.i++
		p.call(facts.New, p.typedPrimary(), p.i-1)
	}
	switch {
	case p.kind() == '{' && b.Text(decl.Name) == indexer:
		p.accessors()
	case p.kind() == ';' && b.Decls[b.Decls[id].Parent].Kind == facts.Interface:
		b.Decls[id].Flags |= facts.Abstract
	case p.kind() == ';' && decl.Kind == facts.Method && p.is(typeAt-oneIf(typeAt > 0), "partial"):
		b.Decls[id].Flags |= facts.Prototype
	default:
		p.body()
	}
	p.take(';')
	b.Close(p.end())
	if d := &b.Decls[id]; d.Kind == facts.Type {
		d.Type = b.Add(facts.Expr{Op: facts.Lambda, X: d.Type, Y: facts.ExprID(d.Params)})
	} else if d.Type != 0 {
		d.Value = 0
	}
}

// body reads a block or "=> value".
func (p *parser) body() {
	if p.kind() == '{' {
		p.block()
	} else if p.take(fatArrow) {
		p.returned()
	}
}

// typedParameters binds those in the brackets at the cursor and returns their types as written.
// A lambda's may have no types.
func (p *parser) typedParameters() facts.Str {
	var buffer [128]byte
	written, next := buffer[:0], p.after(p.i)
	for p.i++; p.kind() != closer; p.take(',') {
		op := facts.Param
		for p.skipAttributes(); p.kind() == kwPassing || p.kind() == kwSelf || p.kind() == kwModifier || p.is(p.i, "scoped") && p.peek(2).isWord(); p.i++ {
			if p.is(p.i, "params") {
				op = facts.RestParam
			} else if p.kind() == kwSelf {
				op = facts.Local // the receiver of an extension method
			}
		}
		var typ facts.ExprID
		if end := p.typeEnd(p.i); end != 0 && p.t[end].kind == word {
			for i := p.i; i < end; i++ {
				written = append(written, p.text(i)...)
			}
			written = append(written, ',')
			typ = p.typeTo(end)
		}
		if e := p.b.Exprs[typ]; op == facts.RestParam {
			typ = e.X * facts.ExprID(oneIf(e.Op == facts.Sequence))
		}
		if d := &p.b.Decls[p.b.Current()]; op == facts.Local && d.Kind == facts.Method {
			d.Owner, d.Flags = typ, d.Flags&^facts.Static|facts.Extends
		}
		if p.kind() == word {
			if p.peek(1) == '=' {
				op = facts.OptionalParam
			}
			p.b.Bind(op, p.identifier(p.i), typ, 0)
		}
		p.skipTo(',', ',')
	}
	p.i = next
	return p.b.Intern(strings.TrimSuffix(string(written), ","))
}

// fields reads what follows the name of a property, or of the first of some fields.
func (p *parser) fields(h head, decl facts.Decl, typeAt int) {
	b := p.b
	for {
		id := b.Open(decl)
		if typeAt != 0 {
			p.attributes(h)
			decl.Type, typeAt = p.typeAt(typeAt), 0
			b.Decls[id].Type = decl.Type
			p.sign(id, h)
		}
		if p.kind() == '{' {
			p.accessors()
		}
		if p.take('=') || p.take(fatArrow) {
			p.initialValue(decl.Type)
		}
		last := p.take(';') || p.kind() != ',' || p.peek(1) != word
		b.Close(p.end())
		if p.docBeside(id, p.end()); last {
			return
		}
		decl.Name, decl.Start = p.identifier(p.i+1), p.t[p.i+1].start
		p.i += 2
	}
}

func (p *parser) accessors() {
	p.b.Bind(facts.Local, p.b.Intern("value"), p.b.Decls[p.b.Current()].Type, 0)
	p.inside(func() {
		for p.skipTo('{', fatArrow); p.kind() != closer; p.skipTo('{', fatArrow) {
			p.body()
		}
	})
}
