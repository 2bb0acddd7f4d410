package token

import (
	"math"
	"math/bits"
)

// glance is how many tokens are looked at to choose the rules that are worth trying.
const glance = 3

// ruleSet holds a bit for each rule of a ruleIndex.
type ruleSet uint64

const rulesPerIndex = 64

// ruleIndex says which rules can match each of the tokens from the cursor on,
// by its symbol or by its kind. It never leaves out a rule that would match.
type ruleIndex struct {
	rules    []*rule
	anchored ruleSet // match only at a statement's start
	bySymbol [][glance]ruleSet
	byKind   [256][glance]ruleSet
}

// ruleAt returns the first rule that matches at the cursor, or nil.
func (w *walker) ruleAt() *rule {
	t := (*[glance]token)(w.t[w.i:])
	for _, x := range w.row.indexes {
		set := (x.bySymbol[t[0].symbol][0] | x.byKind[t[0].kind][0]) &
			(x.bySymbol[t[1].symbol][1] | x.byKind[t[1].kind][1]) &
			(x.bySymbol[t[2].symbol][2] | x.byKind[t[2].kind][2])
		if set&x.anchored != 0 && !w.startsStatement(w.first()) {
			set &^= x.anchored
		}
		for ; set != 0; set &= set - 1 {
			if r := x.rules[bits.TrailingZeros64(uint64(set))]; w.applies(r) && w.matches(r) {
				return r
			}
		}
	}
	return nil
}

func newRuleIndex(rules []*rule, symbols int) *ruleIndex {
	x := &ruleIndex{rules: rules, bySymbol: make([][glance]ruleSet, symbols)}
	for n, r := range rules {
		f := filing{ruleIndex: x, bit: 1 << n, free: glance}
		if r.anchored {
			x.anchored |= f.bit
		}
		f.pattern(r.pattern)
	}
	return x
}

// filing enters one rule in an index.
type filing struct {
	*ruleIndex
	bit ruleSet
	// free is the distance from the cursor from which any token will do.
	free int
}

// pattern follows the distances from the cursor at which each element may start.
func (f *filing) pattern(pattern []element) {
	here := [glance + 1]bool{true}
	for _, e := range pattern {
		if e.negated {
			continue
		}
		var next [glance + 1]bool
		for at := range glance {
			if !here[at] {
				continue
			}
			next[at] = next[at] || e.optional
			for _, a := range e.atoms {
				if size := f.atom(a, at); e.ahead || e.repeated {
					f.free = min(f.free, at+size)
				} else {
					next[at+size] = true
				}
			}
		}
		here = next
	}
	for at := range glance {
		if here[at] || at >= f.free {
			f.free = min(f.free, at)
			f.kinds(at, 0, math.MaxUint8)
		}
	}
}

// atom enters the tokens that an atom may start with, and returns the fewest that it takes.
func (f *filing) atom(a atom, at int) int {
	isOneToken := false
	switch a.op {
	case atStart, atColumn, atLineEnd, atTouch, atCut:
		return 0
	case aLiteral:
		for _, s := range a.openings {
			f.bySymbol[s][at] |= f.bit
		}
		isOneToken = a.symbol != 0
	case aName, aPath, anAlias, anOwner:
		if f.kinds(at, word, word); at > 0 { // after a literal, more is a name
			f.kinds(at, word, math.MaxUint8)
			f.kinds(at, quoted, quoted)
		}
		if a.op != aName && at+1 < glance {
			f.kinds(at+1, '.', '.')
			f.free = min(f.free, at+2)
		}
		isOneToken = true
	case aWord, anUpper:
		f.kinds(at, word, math.MaxUint8)
		isOneToken = true
	case aNumber:
		f.kinds(at, number, number)
		isOneToken = true
	case aType:
		f.kinds(at, word, word)
	case aString:
		f.kinds(at, quoted, quoted)
	case aGroup:
		f.kinds(at, kind(a.text[0]), kind(a.text[0]))
	case anAngles:
		f.kinds(at, '<', '<')
	default:
		f.free = min(f.free, at)
	}
	if !isOneToken {
		f.free = min(f.free, at+1)
	}
	return 1
}

func (f *filing) kinds(at int, from, to kind) {
	for k := int(from); k <= int(to); k++ {
		f.byKind[k][at] |= f.bit
	}
}
