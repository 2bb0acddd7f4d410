package token

import (
	"bytes"

	"goshawk/internal/facts"
)

// These shapes find declarations only. They serve files that a grammar gives up on.

// declaredBy returns the kind of declaration that a keyword leads.
func declaredBy(k kind) facts.Kind {
	switch k {
	case kwModule:
		return facts.Module
	case kwClass:
		return facts.Class
	case kwStruct:
		return facts.Struct
	case kwInterface:
		return facts.Interface
	case kwEnum:
		return facts.Enum
	case kwTypedef:
		return facts.Type
	case kwFunction:
		return facts.Function
	case kwExtension:
		return facts.Extension
	}
	return facts.TopLevel
}

// lead is a declaration's heading: its kind, and the tokens of its name and owner.
type lead struct {
	kind        facts.Kind
	name, owner int
}

// keywordLead reads a keyword and the name that it declares, as in "fun <T> List<T>.second".
func (p *parser) keywordLead() (l lead) {
	if l.kind = declaredBy(p.kind()); l.kind == facts.TopLevel || p.peek(-1) == '.' {
		return lead{}
	}
	angles := 0
	for i := p.i + 1; i < p.i+maxLookahead && p.t[i].kind != closer; i = p.after(i) {
		k, previous := p.t[i].kind, p.t[i-1].kind
		if angles += oneIf(k == '<') - oneIf(k == '>'); angles > 0 && (l.name == 0 || p.touches(i) || k != '<') || k == '>' || k == '*' || k == '&' {
			continue
		}
		switch {
		case k == word && (l.name == 0 || previous == '.' || previous == kwLoop || previous == word && isShouted(p.text(l.name)) && p.t[i].breaks == 0):
			l.owner, l.name = l.name*oneIf(previous == '.' && l.kind == facts.Function), i
		case k == '.' || k == kwSelf || k == kwLoop || l.name == 0 && k > word:
		default:
			return l
		}
	}
	return l
}

// open declares a lead. A function in a type is a method.
func (p *parser) open(l lead, first int) facts.DeclID {
	b := p.b
	decl := facts.Decl{Name: p.str(l.name), Kind: l.kind, Start: p.t[first].start}
	if l.kind == facts.Extension {
		decl.Name, decl.Owner = 0, b.Name(decl.Name)
	} else if l.owner != 0 {
		decl.Owner = b.Name(p.str(l.owner))
	}
	if holder := b.Decls[b.Current()].Kind; l.kind == facts.Function && (holder.IsType() || holder == facts.Extension || l.owner != 0) {
		decl.Kind = facts.Method
	}
	return b.Open(decl)
}

// keywordBraces is the shape of languages whose declarations have a keyword first and a body in braces.
func keywordBraces(p *parser) {
	for first := p.i; p.kind() != closer; {
		if before := p.t[p.i-1]; before.kind == ';' || p.t[p.i].breaks > 0 && !p.annotates(first) ||
			before.kind == closer && p.t[before.mate].kind == '{' {
			first = p.i
		}
		l := p.keywordLead()
		if l.name == 0 && p.bareFunctions {
			l = p.bareLead()
		}
		body := 0
		if l.name != 0 {
			body = p.bodyOf(l)
		}
		switch {
		case body != 0:
			id := p.open(l, first)
			p.i = body
			p.b.Decls[id].SigStart, p.b.Decls[id].SigEnd = p.t[first].start, p.end()
			if p.kind() == '{' {
				p.inside(func() { keywordBraces(p) })
			}
			p.b.Close(p.end())
			first = p.i
		case p.kind().opens():
			p.inside(func() { keywordBraces(p) })
		default:
			p.i++
		}
	}
}

// annotates reports whether the line that starts at a token belongs to the declaration below it.
func (p *parser) annotates(i int) bool {
	return (p.t[i].kind == '@' || p.t[i].kind == '#' && p.t[i+1].kind == '[') && p.t[p.i].breaks < 2
}

// bareLead reads "name(...)" or "name = (...) =>" outside any function.
func (p *parser) bareLead() lead {
	if p.kind() != word || p.b.InFunction() {
		return lead{}
	}
	l, before := lead{kind: facts.Function, name: p.i}, p.peek(-1)
	if p.peek(1) == '=' {
		i := p.i + 2 + oneIf(p.is(p.i+2, "async"))
		if p.t[i].kind == kwFunction && p.t[i+1].kind == '(' || p.t[i].kind != closer && p.t[p.after(i)].kind == fatArrow {
			return l
		}
	}
	if before == '.' && p.text(p.i-1) == "::" && p.peek(-2) == word {
		l.owner = p.i - 2
	} else if before == '.' || before == '@' || before == kwNew || before == '=' {
		return lead{}
	}
	if p.peek(1) != '(' {
		return lead{}
	}
	if next := p.t[p.after(p.i+1)]; next.kind != '{' && next.kind != ':' && next.kind != otherOp && (!next.kind.isWord() || next.breaks > 0) {
		return lead{}
	}
	return l
}

// bodyOf returns the brace of a lead's body, or the token after a heading that needs none, or zero.
func (p *parser) bodyOf(l lead) int {
	needsBody := p.bareFunctions && l.kind != facts.Type
	i := l.name + 1
	for steps := 0; steps < maxLookahead; i, steps = p.after(i), steps+1 {
		switch k := p.t[i].kind; {
		case k == '{':
			return i
		case k == '(' && needsBody && l.kind != facts.Function && !p.t[i-1].kind.isWord():
			return 0
		case k == ';' || k == closer || p.t[i].breaks > 0 && (declaredBy(k) != facts.TopLevel || k == kwModifier || k == '@' || p.t[i].breaks > 1):
			return i * oneIf(!needsBody || p.t[l.name+1].kind == '=')
		}
	}
	return 0
}

// indented is the shape of languages whose declarations have a keyword first and
// hold the lines indented below them. A closing keyword in line with the first is taken in.
func indented(p *parser) {
	var columns []uint32 // of the open declarations
	closeTo := func(column uint32) {
		for ; len(columns) > 0 && columns[len(columns)-1] >= column; columns = columns[:len(columns)-1] {
			p.b.Close(p.t[p.i-oneIf(columns[len(columns)-1] != column || !p.is(p.i, "end"))].end)
		}
	}
	for first, decorated := p.i, false; p.kind() != closer; p.skip() {
		if p.t[p.i].breaks == 0 {
			continue
		}
		above := p.b.Source[:p.t[p.i].start]
		column := indentation(above[bytes.LastIndexByte(above, '\n')+1:])
		if closeTo(column); !decorated {
			first = p.i
		}
		decorated = p.kind() == '@'
		p.take(kwModifier)
		if l := p.keywordLead(); l.name != 0 && len(columns) < maxDepth {
			if id := p.open(l, first); first != p.i {
				p.b.Decls[id].SigStart, p.b.Decls[id].SigEnd = p.t[p.i].start, p.t[p.after(l.name+oneIf(p.t[l.name+1].kind == '('))-1].end
			}
			columns = append(columns, column)
		}
	}
	closeTo(0)
}
