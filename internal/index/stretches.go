package index

import (
	"cmp"
	"iter"
	"slices"

	"goshawk/internal/facts"
)

// stretches divides a file's text among its declarations. Each byte goes to the
// innermost one around it, and a doc comment to what it documents.
type stretches struct {
	all         []stretch
	first, last []uint32 // by declaration, into all; zero for none
	claims      []claim
	open        []claim
}

type stretch struct{ from, to, next uint32 }

type claim struct {
	from, to uint32
	decl     facts.DeclID
}

func (s *stretches) divide(file *facts.File, size uint32) {
	s.all, s.claims = append(slices.Grow(s.all[:0], 2*len(file.Decls)+1), stretch{}), slices.Grow(s.claims[:0], len(file.Decls))
	s.first = append(s.first[:0], make([]uint32, len(file.Decls))...)
	s.last = append(s.last[:0], s.first...)
	for id := 1; id < len(file.Decls); id++ {
		d := &file.Decls[id]
		c := claim{from: d.Start, to: d.End, decl: facts.DeclID(id)}
		if d.DocEnd != 0 {
			c.from, c.to = min(c.from, d.DocStart), max(c.to, d.DocEnd)
		} else if d.Kind == facts.Field {
			continue // bare fields say more about their type than on their own
		}
		s.claims = append(s.claims, c)
	}
	slices.SortStableFunc(s.claims, func(a, b claim) int { return cmp.Compare(a.from, b.from) })

	var at uint32
	s.open = append(s.open[:0], claim{to: size})
	for _, next := range append(s.claims, claim{from: size}) {
		for at < min(next.from, size) {
			inner := s.open[len(s.open)-1]
			if inner.to <= at {
				s.open = s.open[:len(s.open)-1]
				continue
			}
			until := min(inner.to, next.from, size)
			s.give(inner.decl, at, until)
			at = until
		}
		s.open = append(s.open, next)
	}
}

func (s *stretches) give(decl facts.DeclID, from, to uint32) {
	n := uint32(len(s.all))
	s.all = append(s.all, stretch{from: from, to: to})
	if s.first[decl] == 0 {
		s.first[decl] = n
	} else {
		s.all[s.last[decl]].next = n
	}
	s.last[decl] = n
}

// of yields the bounds of each stretch of a declaration.
func (s *stretches) of(decl facts.DeclID) iter.Seq2[uint32, uint32] {
	return func(yield func(from, to uint32) bool) {
		for n := s.first[decl]; n != 0 && yield(s.all[n].from, s.all[n].to); {
			n = s.all[n].next
		}
	}
}
