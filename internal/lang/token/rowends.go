package token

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
	if next.kind != kwBranch && w.isListed(w.after(brace), inContinues) {
		return false
	}
	return next.breaks > 0 || next.kind.isWord() && next.kind != kwPlain || next.kind == closer || next.kind == ',' || next.kind == '@'
}
