package token

import (
	"iter"
	"slices"

	"goshawk/internal/facts"
)

// maxListed bounds, in tokens, the part of a list of parameters or imports that is read.
const maxListed = 4 * maxLookahead

// listed yields the items of a list, which may be in brackets.
func (w *walker) listed(list extent) iter.Seq[extent] {
	return func(yield func(extent) bool) {
		if list.isSet() && w.isGroup(list.from) {
			list = extent{list.from + 1, list.to - 1}
		}
		from, end := list.from, min(list.to, list.from+maxListed)
		for i, blocks := from, 0; i < end; {
			k := w.t[i].kind
			blocks += w.blockStep(i)
			if parts := k == ',' || k == ';'; parts && blocks <= 0 || w.hasForms {
				if i > from && !yield(extent{from, i}) {
					return
				}
				from = i + oneIf(parts)
			}
			if k == '<' && w.adjoins(i) {
				i = max(i, w.anglesEnd(i)-1)
			}
			i = w.after(i)
		}
		if from < end {
			yield(extent{from, end})
		}
	}
}

// blockStep is one for a word that opens a block in a list, and minus one for its "end".
func (w *walker) blockStep(i int) int {
	if len(w.row.encloses) == 0 || w.t[i+1].kind == ':' || w.t[i+2].kind == '/' || w.t[i+4].kind == '/' {
		return 0 // a key, or a function named with its arity
	}
	return oneIf(w.isListed(i, inEncloses)) - oneIf(w.is(i, "end"))
}

// applyEach applies a rule, and then its pattern from the name on to each
// further item of the list, as in "integer a, b(3)" or "uses A, B".
func (w *walker) applyEach(r *rule) {
	named := slices.IndexFunc(r.pattern, func(e element) bool { return e.atoms[0].op == aName || e.atoms[0].op == aPath })
	at, indent, typ := w.m.name.to, w.at[w.i].indent, w.m.typ
	for w.apply(r); named >= 0 && at > 0; {
		if at = w.nextItem(r, at, indent); at < w.i {
			return
		}
		for ; w.i < at; w.i++ {
			w.closeEnded()
			w.mention()
		}
		w.closeEnded()
		if w.m, w.steps = (match{typ: typ}), maxSteps; w.sequence(r.pattern[named:], at) {
			w.apply(r)
		}
	}
}

// nextItem returns the word after the statement's next comma, or zero.
func (w *walker) nextItem(r *rule, i int, indent uint32) int {
	reach := maxLookahead
	if r.action == imports || r.action == refers {
		reach = 3 // at most an alias lies between
	}
	for ; reach > 0 && w.t[i].kind != closer && w.t[i].kind != ';' && !w.leaves(i, indent); i, reach = w.after(i), reach-1 {
		if w.t[i].kind == ',' {
			for i++; w.t[i].kind != closer && w.isListed(i, inJoins); {
				i++
			}
			return i * oneIf(w.t[i].kind == word)
		}
	}
	return 0
}

// listedBases returns the types in a list that a rule captured.
func (w *walker) listedBases() facts.List {
	height := len(w.items)
	for item := range w.listed(w.m.items) {
		if w.t[item.from].kind == word {
			w.items = append(w.items, w.pathExpr(extent{item.from, w.pathEnd(item.from)}))
		}
	}
	return w.b.List(w.popItems(height)...)
}

// addBase gives the enclosing type a supertype that its body names.
func (w *walker) addBase() {
	const maxBases = 64
	d := &w.b.Decls[w.b.Current()]
	if bases := w.b.Items(d.Bases); d.Kind.IsType() && w.m.name.isSet() && len(bases) < maxBases {
		d.Bases = w.b.List(append(slices.Clone(bases), w.pathExpr(w.m.name))...)
	}
}
