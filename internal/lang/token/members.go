package token

import (
	"strings"

	"goshawk/internal/facts"
)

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
		// An explicit implementation puts its interface before its name, and is called only through that.
		for i, end := name, p.typeEnd(name); i <= end; i++ {
			if p.t[i].kind == '.' && p.t[i+1].kind.isWord() {
				name, decl.Flags = i+1, decl.Flags|facts.Overrides|facts.Unlisted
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
		if op == facts.RestParam {
			typ = p.elementType(typ)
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

// elementType returns that of an array type, which may be nullable, or else zero.
func (p *parser) elementType(array facts.ExprID) facts.ExprID {
	e := p.b.Exprs[array]
	if e.Op == facts.Pointer {
		e = p.b.Exprs[e.X]
	}
	if e.Op != facts.Sequence {
		return 0
	}
	return e.X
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
			b.Yield(id, p.initialValue(decl.Type))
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
