package token

import (
	"slices"
	"sync"

	"goshawk/internal/facts"
)

// walker is the shape of every language that has a Row. It tries the row's rules
// at each token in turn, and keeps a stack of what they have opened.
type walker struct {
	*parser
	habits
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
	unended  extent
	switches uint32
	folding  folding
	// spelt is where a name is put together.
	spelt []byte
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
	*w = walker{parser: p, row: row, at: w.at, folding: w.folding.emptied(), spelt: w.spelt,
		habits: row.habits, frames: append(w.frames[:0], opened{stop: last})}
	w.survey()
	for w.i < last {
		if w.top().stop <= w.i {
			w.closeEnded()
		}
		w.step()
	}
	w.i = last
	w.closeEnded()
	w.divideGap(uint32(len(p.b.Source)))
	w.promoteOwners()
	w.parser = nil
	walkers.Put(w)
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
	at, k := w.i, w.kind()
	isMember := w.isMember(at)
	if k != closer && !isMember {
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
	if k == word || k == kwBranch || isMember {
		w.mention()
	}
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
	case namesBase:
		w.addBase()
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
