package token

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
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
	typ, at, height := p.qualified(x, p.b.Intern(name+"Attribute")), p.t[p.i].start, len(p.items)
	if p.skipTo('(', ','); p.kind() == '(' {
		p.inside(func() {
			for ; p.kind() != closer; p.skip() {
				var label facts.Str
				if p.kind() == word && p.peek(1) == '=' {
					label = p.str(p.i)
					p.i += 2
				}
				value := p.typedArgument()
				if label != 0 {
					value = p.b.Add(facts.Expr{Op: facts.Named, Name: label, X: value})
				}
				p.items = append(p.items, value)
			}
		})
	}
	p.b.Decorate(typ, p.popItems(height), at)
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
	return p.b.Intern(terms.View(name))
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
