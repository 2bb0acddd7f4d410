package token

import (
	"slices"

	"goshawk/internal/facts"
)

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
			for i++; w.t[i].kind != closer && w.isOneOf(i, w.row.joins); {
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
