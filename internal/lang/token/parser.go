package token

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// parser is the state that every shape shares: the tokens, a cursor, and the facts so far.
type parser struct {
	*syntax
	lexer lexer
	b     *facts.Builder
	t     []token
	i     int

	depth int            // of constructs that nest without brackets
	items []facts.ExprID // a stack of the lists being collected

	impliedType facts.ExprID // of the "new()" at the cursor
	inGuard     bool         // in a "when" clause, where "=>" starts no lambda
	lambdas     int          // the anonymous subs that are open
	results     results      // of the innermost sub
	objects     objects

	// lines are the directives not yet declared; the first is at nextLine.
	lines     []directive
	nextLine  uint32
	macroName facts.Str // of the macro being read
	// lastConditional is the first function under the latest condition.
	lastConditional facts.DeclID

	// These keep the facts small, by storing a repeated expression or reference once.
	globals     []facts.ExprID // by Str
	recentExprs [1 << recentBits]facts.ExprID
	recentRefs  [1 << recentBits]uint32
}

const recentBits = 9

// begin lexes a text and puts the cursor at its start.
func (p *parser) begin(s *syntax, b *facts.Builder) {
	p.lexer.lex(s, b)
	*p = parser{syntax: s, lexer: p.lexer, b: b, t: p.lexer.tokens, i: 1, items: p.items[:0], globals: p.globals[:0],
		lines: p.lexer.lines}
	if s.typeFirst {
		p.lines, p.nextLine = nil, math.MaxUint32
	}
}

// release returns the parser to its pool.
func (p *parser) release() {
	p.b, p.lexer.b, p.lexer.src = nil, nil, nil
	parsers.Put(p)
}

// kind returns the kind of the token at the cursor.
func (p *parser) kind() kind { return p.t[p.i].kind }

// peek returns the kind of a token near the cursor.
func (p *parser) peek(n int) kind { return p.t[p.i+n].kind }

// take passes the token at the cursor if it is of the given kind.
func (p *parser) take(k kind) bool {
	found := p.kind() == k
	p.i += oneIf(found)
	return found
}

// after returns the index after a token or, for an opening bracket, after its mate.
func (p *parser) after(i int) int { return max(i, int(p.t[i].mate)) + 1 }

// skip passes one token or pair of brackets, but never a closer.
func (p *parser) skip() {
	if p.kind() != closer {
		p.i = p.after(p.i)
	}
}

// skipTo moves to the next token at this depth that is of one of two kinds, or a closer.
func (p *parser) skipTo(a, b kind) {
	for k := p.kind(); k != a && k != b && k != closer; k = p.kind() {
		p.i = p.after(p.i)
	}
}

func (p *parser) text(i int) string { return terms.View(p.b.Source[p.t[i].start:p.t[i].end]) }

// is reports whether a token is a given word, for keywords that may also be names.
func (p *parser) is(i int, text string) bool { return p.t[i].kind.isWord() && p.text(i) == text }

func (p *parser) str(i int) facts.Str { return p.b.Slice(p.t[i].start, p.t[i].end) }

// end returns the offset after the last token passed.
func (p *parser) end() uint32 { return p.t[p.i-1].end }

// touches reports whether a token follows the one before with no space.
func (p *parser) touches(i int) bool { return p.t[i].start == p.t[i-1].end }

// descend guards a recursion that brackets do not bound. If it succeeds, ascend must follow.
func (p *parser) descend() bool {
	if p.depth >= maxDepth {
		p.b.Incomplete(facts.TooComplex, p.t[p.i].start)
		return false
	}
	p.depth++
	return true
}

func (p *parser) ascend() { p.depth-- }

// popItems ends a list begun when the stack had a given height. The list is valid until the next push.
func (p *parser) popItems(height int) []facts.ExprID {
	items := p.items[height:]
	p.items = p.items[:height]
	return items
}

func recentSlot(a, b, c uint32) uint32 {
	return (a*0x9e3779b1 + b*0x85ebca6b + c*0xc2b2ae35) >> (32 - recentBits)
}

// shared stores an expression, unless it was stored lately.
func (p *parser) shared(e facts.Expr) facts.ExprID {
	slot := &p.recentExprs[recentSlot(uint32(e.X), uint32(e.Name), uint32(e.Op))]
	if p.b.Exprs[*slot] != e {
		*slot = p.b.Add(e)
	}
	return *slot
}

func (p *parser) member(x facts.ExprID, name facts.Str) facts.ExprID {
	return p.shared(facts.Expr{Op: facts.Member, X: x, Name: name})
}

// global returns the expression for a name that is looked up from the top of the file.
func (p *parser) global(name facts.Str) facts.ExprID {
	if missing := int(name) + 1 - len(p.globals); missing > 0 {
		p.globals = append(p.globals, make([]facts.ExprID, missing+64)...)
	}
	if p.globals[name] == 0 {
		p.globals[name] = p.b.Add(facts.Expr{Op: facts.Name, Name: name})
	}
	return p.globals[name]
}

// refer records a use of a name or member at a token, unless this declaration made it lately.
func (p *parser) refer(k facts.RefKind, x facts.ExprID, at int) {
	b := p.b
	if e := &b.Exprs[x]; e.Op != facts.Name && e.Op != facts.Declared && (e.Op != facts.Member || e.X == 0) {
		return
	}
	in := b.Current()
	slot := &p.recentRefs[recentSlot(uint32(x), uint32(in), uint32(k))]
	if *slot != 0 {
		if r := &b.Refs[*slot-1]; r.Expr == x && r.In == in && r.Kind == k {
			return
		}
	}
	b.Refer(k, x, p.t[at].start)
	*slot = uint32(len(b.Refs))
}

// commentAt returns the comment that holds an offset, if one does.
func (p *parser) commentAt(offset uint32) (start, end uint32) {
	i, _ := slices.BinarySearchFunc(p.b.Spans, offset+1, func(s facts.Span, at uint32) int { return cmp.Compare(s.Start, at) })
	if i > 0 && p.b.Spans[i-1].Kind == facts.Comment && p.b.Spans[i-1].End > offset {
		return p.b.Spans[i-1].Start, p.b.Spans[i-1].End
	}
	return 0, 0
}

// docBeside makes a comment that follows a one-line declaration its doc.
func (p *parser) docBeside(id facts.DeclID, offset uint32) {
	src := p.b.Source
	for int(offset) < len(src) && (src[offset] == ' ' || src[offset] == '\t' || src[offset] == ',') {
		offset++
	}
	if d := &p.b.Decls[id]; hasAt(src, int(offset), "/") {
		d.DocStart, d.DocEnd = p.commentAt(offset)
	}
}

// docApart makes a comment that names a declaration its doc, even across a blank line.
func (p *parser) docApart(d *facts.Decl) {
	const reach = 4
	above := terms.View(p.b.Source[d.Start-min(d.Start, reach) : d.Start])
	if above != "*/\n\n" {
		return
	}
	if start, end := p.commentAt(d.Start - reach); strings.Contains(terms.View(p.b.Source[start:end]), p.b.Text(d.Name)) {
		d.DocStart, d.DocEnd = start, end
	}
}

// isShouted reports whether a name has no lower-case letter, as is usual for macros.
func isShouted(name string) bool {
	for i := range min(len(name), maxLookahead) {
		if name[i]-'a' < 26 {
			return false
		}
	}
	return true
}
