package token

import (
	"bytes"
	"slices"
	"sync"
	"unicode"

	"goshawk/internal/facts"
)

// walker is the shape of every language that has a Row. It tries the row's rules
// at each token in turn, and keeps a stack of what they have opened.
type walker struct {
	*parser
	row    *Compiled
	at     []position // by token
	frames []opened

	m     match
	steps int

	// lead is the first of the modifiers and attributes just passed, and doc a doc string among them.
	lead int
	doc  extent
	// latest is the declaration that closed last, which a further clause may go on with.
	latest facts.DeclID
	// typesEnd is the token before which every name is a type's.
	typesEnd int
	// unended is the furthest stretch that was searched for a semicolon.
	unended   extent
	switches  uint32
	folding   folding
	callsBare bool

	juxtaposes, callsByParens, callsByBraces, callsByStrings, hasForms bool
}

// position is what is known of a token's surroundings.
type position struct {
	holder uint32 // the bracket around it, or zero
	indent uint32 // of its line
	end    uint32 // the furthest offset so far, which after a hole is its string's end
	// value is the expression that ends with the token.
	value facts.ExprID
}

// opened is a declaration, lambda or block that has not ended.
type opened struct {
	rule   *rule        // nil for the file, and for a block of variables
	decl   facts.DeclID // zero for a lambda or block
	holder uint32
	stop   int // the token at which it ends, if nothing ends it sooner
	depth  int // the declarations that are open, itself included
}

// maxOpen bounds the nesting of declarations and blocks, each of which may scan all that it holds.
const maxOpen = 96

var walkers = sync.Pool{New: func() any { return new(walker) }}

func readRuled(p *parser, row *Compiled) {
	w := walkers.Get().(*walker)
	last := len(p.t) - padding
	*w = walker{parser: p, row: row, at: w.at, folding: w.folding.emptied(), callsBare: slices.Contains(row.calls, "bare"),
		frames:     append(w.frames[:0], opened{stop: last}),
		juxtaposes: slices.Contains(row.calls, "juxtaposed"), callsByParens: slices.Contains(row.calls, "parens"),
		callsByBraces: slices.Contains(row.calls, "braces"), callsByStrings: slices.Contains(row.calls, "strings"),
		hasForms: slices.Contains(row.calls, "forms")}
	w.survey()
	for w.i < last {
		w.closeEnded()
		w.step()
	}
	w.i = last
	w.closeEnded()
	w.divideGap(uint32(len(p.b.Source)))
	w.promoteOwners()
	w.parser = nil
	walkers.Put(w)
}

// survey fills in each token's position, and applies the row's marks of membership and continuation.
func (w *walker) survey() {
	w.at = slices.Grow(w.at[:0], len(w.t))[:len(w.t)]
	var marks [256]bool
	for _, member := range w.row.members {
		marks[member[0]] = true
	}
	src, here := w.b.Source, position{}
	w.at[0] = here
	for i := 1; i < len(w.t); i++ {
		t := &w.t[i]
		if t.breaks > 0 && len(w.row.joins) > 0 && t.kind != closer && w.isOneOf(i-1, w.row.joins) {
			t.breaks = 0
		}
		switch {
		case t.kind == closer:
			here.holder, here.indent = w.at[t.mate].holder, w.at[t.mate].indent
		case t.breaks > 0 && !w.row.sentences:
			line := src[bytes.LastIndexByte(src[:t.start], '\n')+1 : t.start]
			here.indent = indentation(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
		}
		if t.kind < closer || t.kind == otherOp {
			if marks[src[t.start]] && !w.isGroup(i) && w.isOneOf(i, w.row.members) {
				t.kind = '.'
			} else if t.kind == '.' {
				t.kind = otherOp
			}
			if w.text(i) == w.row.ends && (int(t.end) == len(src) || !w.inWord[src[t.end]]) {
				t.kind = ';'
			}
		} else if t.kind == number && w.row.numerals && bytes.ContainsFunc(src[t.start:t.end], unicode.IsLetter) {
			t.kind = word
		}
		here.end = max(here.end, t.end)
		if w.at[i] = here; w.isGroup(i) {
			here.holder = uint32(i)
		}
	}
}

func (w *walker) isOneOf(i int, texts []string) bool {
	text := w.text(i)
	for _, other := range texts {
		if len(text) == len(other) && w.sameText(text, other) {
			return true
		}
	}
	return false
}

func (w *walker) adjoins(i int) bool { return w.t[i].start == w.at[i-1].end }

func (w *walker) isUpper(i int) bool { return w.b.Source[w.t[i].start]-'A' < 26 }

// first returns the first token of what is at the cursor, with its modifiers.
func (w *walker) first() int {
	if w.lead != 0 {
		return w.lead
	}
	return w.i
}

// step reads what is at the cursor, and moves on by a token or more.
func (w *walker) step() {
	at := w.i
	if w.t[at].kind != closer && !w.isMember(at) {
		if r := w.ruleAt(); r != nil {
			if r.options&forEach != 0 {
				w.applyEach(r)
			} else {
				w.apply(r)
			}
			w.i = max(w.i, at+1)
			return
		}
	}
	w.lead, w.doc = 0, extent{}
	w.mention()
	w.i++
}

func (w *walker) applies(r *rule) bool {
	if w.switches&(r.needs|r.shuns) != r.needs || r.options&isOutside != 0 && len(w.frames) > 1 && w.top().decl == 0 {
		return false
	}
	if r.depth > 0 && w.top().depth >= r.depth {
		return false
	}
	if r.within == 0 {
		return true
	}
	holder, direct := w.holderKind()
	if holder == facts.Method {
		holder = facts.Function
	}
	return direct && r.within&(1<<holder) != 0
}

// holderKind returns the kind of the innermost declaration, and whether the cursor is directly in its body.
func (w *walker) holderKind() (facts.Kind, bool) {
	n := len(w.frames) - 1
	for n > 0 && w.frames[n].decl == 0 {
		n--
	}
	f, holder := &w.frames[n], w.at[w.i].holder
	direct := holder == f.holder || n > 0 && w.at[holder].holder == f.holder &&
		(w.t[holder].kind == '{' || w.t[holder].start == w.b.Decls[f.decl].Start)
	return w.b.Decls[f.decl].Kind, direct && !w.b.InLambda()
}

func (w *walker) apply(r *rule) {
	next := w.m.end
	if w.m.cut != 0 {
		next = w.m.cut
	}
	w.switches = w.switches&^r.unsets | r.sets
	if r.options&bindsLast != 0 && r.action != imports && w.m.name.isSet() {
		w.m.name.from = w.m.name.to - 1
	}
	if w.kind() == kwBranch {
		w.b.Branch()
	}
	switch r.action {
	case leads, documents:
		w.lead, next = w.first(), w.passed(r, next)
		if r.action == documents {
			w.doc = extent{w.i, next}
		}
		w.i = next
		return
	case skips:
		next = w.passed(r, next)
	case declares:
		w.declare(r)
	case binds:
		w.bindCaptured()
	case opensBlock, opensLambda:
		w.openScope(r)
	case closes:
		w.closeByKeyword(r)
	case imports:
		w.importCaptured(r)
	case exports:
		w.b.Exports = append(w.b.Exports, facts.Export{Value: w.pathExpr(w.m.name)})
	case namesPackage:
		w.namePackage()
	case refers:
		w.referCaptured(r)
	}
	w.i, w.lead, w.doc = max(w.i, next), 0, extent{}
}

// passed returns the end of what a rule passes over unread.
func (w *walker) passed(r *rule, next int) int {
	if r.ending == withPattern {
		return next
	}
	return max(next, w.stopOf(r))
}

func (w *walker) top() *opened { return &w.frames[len(w.frames)-1] }

// hasRoom reports whether one more frame may open.
func (w *walker) hasRoom() bool {
	if len(w.frames) >= maxOpen {
		w.b.Incomplete(facts.TooComplex, w.t[w.i].start)
	}
	return len(w.frames) < maxOpen
}

func (w *walker) push(r *rule, decl facts.DeclID, stop int) {
	w.frames = append(w.frames, opened{rule: r, decl: decl, holder: w.at[w.i].holder, stop: stop, depth: w.top().depth + oneIf(decl != 0)})
}

// pop ends the innermost frame before a token.
func (w *walker) pop(before int) {
	f := w.top()
	w.frames = w.frames[:len(w.frames)-1]
	if f.decl == 0 {
		w.b.Close(0)
		return
	}
	w.divide(f.decl, w.at[before-1].end)
	w.b.Close(w.at[before-1].end)
	w.latest = f.decl
}

func (w *walker) closeEnded() {
	for len(w.frames) > 1 && w.top().stop <= w.i {
		if f := w.top(); f.decl != 0 && f.rule.waits() && f.rule.level == 0 {
			w.b.Incomplete(facts.SyntaxErrors, w.b.Decls[f.decl].Start)
		}
		w.pop(w.top().stop)
	}
}

// waits reports whether only a closing keyword rightly ends what the rule opens.
func (r *rule) waits() bool { return r != nil && (r.ending == withKeyword || r.ending == withBlock) }

// closeByKeyword ends the innermost frame in the same brackets that waits for a keyword.
func (w *walker) closeByKeyword(r *rule) {
	if r.level > 0 {
		w.closeLevel(r.level, w.m.end)
		return
	}
	for n := len(w.frames) - 1; n > 0 && w.frames[n].holder == w.at[w.i].holder; n-- {
		if f := w.frames[n]; f.rule.waits() {
			for len(w.frames) > n+1 {
				w.pop(w.i)
			}
			w.pop(w.m.end)
			if outer := w.top().rule; f.decl == 0 && outer != nil && outer.ending == withBlock && w.top().holder == f.holder {
				w.pop(w.m.end)
			}
			return
		}
	}
}

// closeLevel ends the declarations of a level and those above it.
func (w *walker) closeLevel(level, before int) {
	n := slices.IndexFunc(w.frames, func(f opened) bool { return f.rule != nil && f.rule.level >= level && f.holder == w.at[w.i].holder })
	for n > 0 && len(w.frames) > n {
		w.pop(before)
	}
}

func (w *walker) openScope(r *rule) {
	if !w.hasRoom() {
		return
	}
	w.push(r, 0, w.stopOf(r))
	if r.action == opensLambda {
		w.b.OpenLambda()
	} else {
		w.b.OpenBlock()
	}
	if r.options&hasPairs != 0 {
		w.bindPairs(w.m.params)
	} else {
		w.bindParams(w.m.params)
	}
	w.bindWords(w.m.names)
}

// limit returns the token at which the brackets around the cursor, or the innermost frame, end.
func (w *walker) limit() int {
	if holder := w.at[w.i].holder; holder != 0 {
		return min(int(w.t[holder].mate), w.top().stop)
	}
	return w.top().stop
}

// stopOf returns the token before which what a rule has just matched ends.
func (w *walker) stopOf(r *rule) int {
	limit, indent := w.limit(), w.at[w.i].indent
	if r.ending >= withKeyword {
		return limit
	}
	heading := max(w.m.name.to, w.i+1)
	if r.ending == withPattern {
		heading = max(w.m.end, heading)
	}
	i := w.i
	for i < heading {
		i = w.valueEnd(i)
	}
	if r.ending == withSemicolon {
		return min(w.semicolonFrom(i)+1, limit)
	}
	for ; i < limit && r.ending != withPattern; i = w.after(i) {
		t := w.t[i]
		switch r.ending {
		case withLine:
			if t.breaks > 0 {
				return i
			}
		case withItem:
			if t.kind == ',' || t.kind == ';' || w.leaves(i, indent) {
				return i
			}
		case withBody:
			if t.kind == '{' || t.kind == ';' && w.t[i+1].kind != '{' {
				return min(w.after(i), limit)
			}
		default:
			if w.leaves(i, indent) {
				return i
			}
			if r.ending == withBraces && (t.kind == ';' || t.kind == '{' && w.isBody(i)) {
				return min(w.after(i), limit)
			}
		}
	}
	return min(i, limit)
}

// semicolonFrom returns the next semicolon or closer in the same brackets. The
// answer is kept, as a script may have many statements and no semicolon.
func (w *walker) semicolonFrom(i int) int {
	if known := w.unended; known.from <= i && i < known.to && w.at[i].holder == w.at[known.from].holder && w.t[i].kind != closer {
		return known.to
	}
	from := i
	for w.t[i].kind != ';' && w.t[i].kind != closer {
		i = w.after(i)
	}
	if i > w.unended.to {
		w.unended = extent{from, i}
	}
	return i
}

// isBody tells the braces that end a declaration from those in a type or a value.
func (w *walker) isBody(brace int) bool {
	next := w.t[w.after(brace)]
	if next.kind != kwBranch && w.isOneOf(w.after(brace), w.row.continues) {
		return false
	}
	return next.breaks > 0 || next.kind.isWord() && next.kind != kwPlain || next.kind == closer || next.kind == ',' || next.kind == '@'
}
