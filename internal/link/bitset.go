package link

import (
	"iter"
	"math/bits"
)

// bitSet is a set of small numbers. It grows as needed.
type bitSet[N ~uint32] []uint64

func (s bitSet[N]) has(n N) bool { return int(n/64) < len(s) && s[n/64]&(1<<(n%64)) != 0 }

func (s *bitSet[N]) add(n N) {
	s.grow(int(n/64) + 1)
	(*s)[n/64] |= 1 << (n % 64)
}

func (s *bitSet[N]) grow(words int) {
	if words > len(*s) {
		*s = append(*s, make([]uint64, words-len(*s))...)
	}
}

func (s *bitSet[N]) addAll(other bitSet[N]) {
	s.grow(len(other))
	for i, word := range other {
		(*s)[i] |= word
	}
}

func (s bitSet[N]) all() iter.Seq[N] {
	return func(yield func(N) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(N(64*i + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
