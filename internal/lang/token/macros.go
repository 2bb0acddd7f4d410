package token

import (
	"math"

	"goshawk/internal/facts"
)

// catchUp declares the includes and macros that stand before the cursor, which keeps declarations in source order.
func (p *parser) catchUp() {
	if p.t[p.i].start > p.nextLine {
		p.declareLines(p.t[p.i].start)
	}
}

func (p *parser) declareLines(before uint32) {
	tokens, cursor := p.t, p.i
	p.t, p.nextLine = p.lexer.macroTokens, math.MaxUint32
	for ; len(p.lines) > 0 && p.lines[0].start < before; p.lines = p.lines[1:] {
		if line := p.lines[0]; line.first != 0 {
			p.i = int(line.first)
			p.macro(line.start)
		} else {
			p.include(line)
		}
	}
	if p.t, p.i = tokens, cursor; len(p.lines) > 0 {
		p.nextLine = p.lines[0].start
	}
}

func (p *parser) include(line directive) {
	b := p.b
	imp := facts.Import{Module: b.Slice(line.pathStart, line.pathEnd), Flags: facts.Star | facts.Reexport}
	if b.Source[line.pathEnd] == '>' {
		imp.Flags |= facts.System
	}
	b.Import(imp, line.start)
	b.Imports[len(b.Imports)-1].In = 0
}

// givesParameter reports whether the macro's body at the cursor is one of its parameters. That is a real definition, as in T(x).
func (p *parser) givesParameter() bool {
	i := p.i + oneIf(p.kind() == '(')
	return p.t[i].kind == word && p.t[i+1].kind == closer && p.t[p.after(p.i)].kind == closer && p.b.Bound(p.str(i)) != 0
}

// macro declares the macro whose name is at the cursor. Wherever it stands, it belongs to the file.
func (p *parser) macro(start uint32) {
	b, first := p.b, p.i
	id := b.Open(facts.Decl{Name: p.str(p.i), Kind: facts.Macro, Start: start})
	p.noteCondition(&b.Decls[id], start)
	b.Decls[id].Parent = 0
	p.i++
	if p.kind() == '(' && p.touches(p.i) {
		p.inside(func() {
			for ; p.kind() != closer; p.skip() {
				if p.kind() == word {
					b.Bind(facts.Param, p.str(p.i), 0, 0)
				} else if p.kind() == ellipsis {
					b.Bind(facts.RestParam, b.Intern("__VA_ARGS__"), 0, 0)
				}
			}
		})
		b.Decls[id].SigStart, b.Decls[id].SigEnd = start, p.end()
		if p.doesNothing(p.i) && !p.givesParameter() {
			b.Decls[id].Flags |= facts.Stub
		}
	} else {
		b.Decls[id].Flags |= facts.Const
	}
	if p.kind() == number && p.peek(1) == closer {
		// A switch has a short value. Keeping the rest would swell the facts of every table of constants.
		if text := p.text(p.i); len(text) == 1 {
			b.Decls[id].Value = b.Literal(text)
		}
		p.i++
	} else {
		p.macroName = b.Decls[id].Name
		p.statements()
		p.macroName = 0
	}
	b.Close(p.end())
	p.docBeside(id, p.end())
	if last := p.t[p.i-1]; last.start == last.end { // a bracket is left open
		p.noteNamespaces(first, start)
	}
}

// noteNamespaces announces each namespace that a macro opens, as an Unlisted Macro of its name.
func (p *parser) noteNamespaces(first int, start uint32) {
	for i := first + 1; i+2 < p.i; i++ {
		if p.is(i, "namespace") && !p.is(i-1, "inline") && p.t[i+2].kind == '{' {
			id := p.b.Declare(facts.Decl{Name: p.str(i + 1), Kind: facts.Macro, Flags: facts.Unlisted | facts.Prototype, Start: start, End: p.end()})
			p.b.Decls[id].Parent = 0
		}
	}
}
