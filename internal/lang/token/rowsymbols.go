package token

import "slices"

// roles holds a bit for each of a row's lists that a symbol is in.
type roles uint16

const (
	inMembers roles = 1 << iota
	inEnds
	inStarts
	inContinues
	inJoins
	inPrivate
	inPublic
	inBases
	inSelves
	inEncloses
)

// isListed reports whether a token is in one of the row's lists.
func (w *walker) isListed(i int, list roles) bool { return w.row.roles[w.t[i].symbol]&list != 0 }

// defineSymbols gives a symbol to each text in the row's lists and patterns.
func (c *Compiled) defineSymbols() {
	s := c.syntax
	for _, r := range c.rules {
		for _, e := range r.pattern {
			for i := range e.atoms {
				if e.atoms[i].op == aLiteral {
					s.defineLiteral(&e.atoms[i])
				}
			}
		}
	}
	lists := [...][]string{c.members, c.ends, c.starts, c.continues, c.joins, c.private, c.public, c.bases, c.selves, c.encloses}
	for n, list := range lists { // in the order of the roles
		for _, text := range list {
			c.roles[s.define(text, word)] |= 1 << n
		}
	}
	for b := range s.byteSymbols {
		s.byteSymbols[b] = s.symbolOf([]byte{byte(b)}, 0, 1)
	}
}

// defineLiteral finds what a literal's first token may be. Marks may be cut into tokens anywhere.
func (s *syntax) defineLiteral(a *atom) {
	endsWord := func(c byte) bool { return !s.inWord[c] }
	if len(a.text) == 1 || s.classes[a.text[0]] == letter && !slices.ContainsFunc([]byte(a.text), endsWord) {
		a.symbol = s.define(a.text, word)
		a.openings = []symbol{a.symbol}
		return
	}
	for size := 1; size <= len(a.text) && !s.isFull(); size++ {
		a.openings = append(a.openings, s.define(a.text[:size], word))
	}
}
