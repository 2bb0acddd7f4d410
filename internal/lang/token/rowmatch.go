package token

import (
	"strings"

	"goshawk/internal/terms"
)

// extent is the tokens from one index up to another.
type extent struct{ from, to int }

func (s extent) isSet() bool { return s.to > s.from }

// match is what a pattern captured.
type match struct {
	name, owner, alias, params, items, names, typ extent
	// end follows the last token matched, and cut is where "<ahead>" stood.
	end, cut int
	// lineEnd is a line's end that the pattern spelt out, and so may cross.
	lineEnd int
	// isText says that the name is no path of words; afterLiteral, that a keyword may be a name.
	isText, afterLiteral bool
}

// maxSteps bounds the work of trying one rule at one token.
const maxSteps = 2 * maxLookahead

// matches tries a rule at the cursor, leaving its captures in w.m.
func (w *walker) matches(r *rule) bool {
	w.m, w.steps = match{}, maxSteps
	return w.sequence(r.pattern, w.i)
}

func (w *walker) sequence(pattern []element, i int) bool {
	for ; len(pattern) > 0; pattern = pattern[1:] {
		e := &pattern[0]
		if w.steps--; w.steps < 0 {
			return false
		}
		switch op := e.atoms[0].op; {
		case op.isRun():
			return w.run(op, pattern[1:], i)
		case e.ahead:
			if w.choice(e, i) >= 0 == e.negated {
				return false
			}
		case e.optional:
			saved, rest := w.m, pattern[oneIf(!e.repeated):]
			if next := w.choice(e, i); (next > i || next == i && !e.repeated) && w.sequence(rest, next) {
				return true
			}
			w.m = saved
		default:
			if i = w.choice(e, i); i < 0 {
				return false
			}
		}
	}
	w.m.end = i
	return true
}

// choice returns the index after the first of an element's atoms that matches, or -1.
func (w *walker) choice(e *element, i int) int {
	t := &w.t[i]
	inReach := t.breaks == 0 || w.inReach(i)
	for n := range e.atoms {
		a, next := &e.atoms[n], 0
		switch {
		case a.symbol != 0:
			next = i + oneIf(a.symbol == t.symbol)
		case a.op > atCut:
			next = w.atom(a, i)
		case w.holds(a, i):
			return i
		}
		if next > i && inReach {
			w.m.afterLiteral = w.m.afterLiteral || a.op == aLiteral && !e.ahead
			return next
		}
	}
	return -1
}

// inReach reports whether a token is part of the statement at the cursor.
func (w *walker) inReach(i int) bool {
	return w.t[i].breaks == 0 || i == w.i || i == w.m.lineEnd || w.at[i].holder != w.at[w.i].holder || !w.leaves(i, w.at[w.i].indent)
}

// leaves reports whether a token starts a line that is no part of a statement with some indentation.
func (w *walker) leaves(i int, indent uint32) bool {
	return w.t[i].breaks > 0 && !w.row.flowing && w.at[i].indent <= indent && w.t[i].kind != '{' &&
		(w.at[i].indent < indent || !w.isListed(i, inContinues))
}

func (w *walker) startsStatement(i int) bool {
	if w.row.sentences {
		return i == 1 || w.t[i-1].kind == ';' || w.isListed(i-1, inStarts)
	}
	return i == 1 || w.t[i].breaks > 0 || w.isListed(i-1, inStarts)
}

func (w *walker) holds(a *atom, i int) bool {
	switch a.op {
	case atStart:
		return i == w.i && w.startsStatement(w.first()) || i != w.i && w.startsStatement(i)
	case atColumn:
		if i == w.i {
			i = w.first()
		}
		return w.t[i].breaks > 0 && w.at[i].indent < a.column
	case atLineEnd:
		w.m.lineEnd = i
		return w.t[i].breaks > 0 || w.t[i].kind == closer || w.t[i].kind == ';'
	case atTouch:
		return w.adjoins(i)
	default:
		w.m.cut = i
		return true
	}
}

// atom returns the index after the tokens that an atom matches, or no more than i.
func (w *walker) atom(a *atom, i int) int {
	k, m := w.t[i].kind, &w.m
	capture := func(s *extent, end int) int {
		if end > i {
			*s = extent{i, end}
		}
		return end
	}
	isName := k == word || m.afterLiteral && (k.isWord() || k == quoted && w.b.Source[w.t[i].start] == '`')
	switch a.op {
	case aLiteral:
		return w.literalEnd(a.text, i)
	case aGroup:
		return w.after(i) * oneIf(k == kind(a.text[0]) && w.isGroup(i))
	case anAngles:
		return w.anglesEnd(i)
	case aName:
		return capture(&m.name, i+oneIf(isName))
	case aPath:
		return capture(&m.name, w.pathEnd(i)*oneIf(isName))
	case anAlias:
		return capture(&m.alias, w.pathEnd(i)*oneIf(isName))
	case anOwner:
		return capture(&m.owner, w.pathEnd(i)*oneIf(isName))
	case aParams:
		return capture(&m.params, w.after(i)*oneIf(w.isGroup(i)))
	case anItems:
		return capture(&m.items, w.itemsEnd(i))
	case aType:
		return capture(&m.typ, w.typeEnd(i))
	case aWord:
		return i + oneIf(k.isWord())
	case anUpper:
		return i + oneIf(k.isWord() && w.isUpper(i))
	case aString:
		return w.valueEnd(i) * oneIf(k == quoted)
	case aMeta:
		return w.valueEnd(i+1) * oneIf(k == '^' && w.t[i+1].kind != closer)
	case aNumber:
		return i + oneIf(k == number)
	default:
		return w.valueEnd(i) * oneIf(k != closer)
	}
}

// literalEnd matches a text against as many tokens as it takes.
func (w *walker) literalEnd(text string, i int) int {
	src, start := w.b.Source, int(w.t[i].start)
	end := start + len(text)
	if end > len(src) || src[start]|0x20 != text[0]|0x20 || !w.sameText(terms.View(src[start:end]), text) {
		return 0
	}
	for int(w.t[i].end) < end {
		i++
	}
	return (i + 1) * oneIf(int(w.t[i].end) == end)
}

// run matches the shortest run of tokens after which the rest of a pattern does; for <text>, the longest.
func (w *walker) run(op atomOp, rest []element, from int) bool {
	saved := w.m
	try := func(to int) bool {
		switch w.m = saved; op {
		case aNames:
			w.m.names = extent{from, to}
		case aRest, aText:
			w.m.name, w.m.isText = extent{from, to}, true
		}
		return w.sequence(rest, to)
	}
	if op == aText {
		return w.longestText(from, from, try)
	}
	for i := from; w.steps > 0; i = w.valueEnd(i) {
		if (i > from || op != aRest) && try(i) {
			return true
		}
		if w.m, w.steps = saved, w.steps-1; !w.extends(op, from, i) {
			break
		}
	}
	return false
}

// extends reports whether a run may take in one more token.
func (w *walker) extends(op atomOp, from, i int) bool {
	switch k := w.t[i].kind; {
	case k == closer || !w.inReach(i):
		return false
	case op == aRest:
		return i == from || w.t[i].breaks == 0
	case op == aNames:
		w.steps -= w.after(i) - i - 1 // its words will be bound
		return k == word || k.isLiteral() || k.opens() || k < closer && strings.IndexByte(",@:!~*?&-", byte(k)) >= 0
	default:
		return k != '{' && k != ';'
	}
}

func (w *walker) longestText(from, i int, try func(to int) bool) bool {
	k := w.t[i].kind
	if w.steps--; w.steps < 0 || k == closer || k == ';' || k == ',' || i > from && !w.adjoins(i) || !w.inReach(i) {
		return false
	}
	next := w.valueEnd(i)
	// Text that starts with a string goes on only as a path does, as in "$dir"/file.
	goesOn := w.t[from].kind != quoted || i > from || w.t[next].kind == '/' && w.t[next+1].kind != '>'
	return goesOn && w.longestText(from, next, try) || try(next)
}

// valueEnd returns the index after a token, a pair of brackets, or a string with its holes.
func (w *walker) valueEnd(i int) int {
	next := w.after(i)
	for w.t[i].kind == quoted && w.t[next].kind == hole {
		next = w.after(next)
	}
	return next
}

func (w *walker) isGroup(i int) bool { return int(w.t[i].mate) > i }

// isMember reports whether a token is a name that follows a mark of membership.
func (w *walker) isMember(i int) bool {
	return w.t[i].kind.isWord() && w.t[i-1].kind == '.' && w.t[i].breaks == 0 && (!w.juxtaposes || w.adjoins(i) && w.adjoins(i-1))
}

// maxPath bounds the parts of a qualified name.
const maxPath = 16

func (w *walker) pathEnd(i int) int {
	for n := 0; n < maxPath && w.t[i].kind.isWord() && w.t[i+1].breaks == 0 && w.isMember(i+2); n++ {
		i += 2
	}
	return i + 1
}

func (w *walker) anglesEnd(from int) int {
	depth := 0
	for i := from; i < from+maxLookahead/4 && w.t[from].kind == '<'; i = w.after(i) {
		switch w.t[i].kind {
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return i + 1
			}
		case closer, ';', '{':
			return 0
		}
	}
	return 0
}

// typeEnd matches a type that stands before a name, such as a.B<C>[]*.
func (w *walker) typeEnd(i int) int {
	if w.t[i].kind != word {
		return 0
	}
	i = w.pathEnd(i)
	i = max(i, w.anglesEnd(i))
	for n := 0; n < maxPath && w.t[i].kind < closer && strings.IndexByte("*&?[", byte(w.t[i].kind)) >= 0; n++ {
		i = w.after(i)
	}
	return i
}

// itemsEnd matches names in brackets, or else with commas between.
func (w *walker) itemsEnd(i int) int {
	if !w.t[i].kind.isWord() {
		return w.after(i) * oneIf(w.isGroup(i))
	}
	for n := 0; n < maxLookahead && w.t[i+1].kind == ',' && w.t[i+2].kind.isWord(); n++ {
		i += 2
	}
	return i + 1
}
