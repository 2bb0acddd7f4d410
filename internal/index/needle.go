package index

import (
	"bytes"
	"strings"
)

// Needle finds one literal in source text. bytes.Index stops at every place that holds
// its first byte, so the search starts from the byte that code is least likely to hold.
type Needle struct{ head, tail []byte }

// commonBytes are those of source code, the most frequent first.
const commonBytes = " \n\te_tirnsa0ocdlup,mf()E;TSRIACx1g.NDOL*h-Pb=M2v"

// NewNeedle prepares a literal, which is not empty.
func NewNeedle(literal string) Needle {
	// A long literal stays whole: comparing it at each stop could take time that grows with its length.
	const longestCut = 64
	rarity := func(at int) uint { return uint(strings.IndexByte(commonBytes, literal[at])) } // highest if absent
	rarest := 0
	for at := 1; at < len(literal) && len(literal) <= longestCut; at++ {
		if rarity(at) > rarity(rarest) {
			rarest = at
		}
	}
	return Needle{head: []byte(literal[:rarest]), tail: []byte(literal[rarest:])}
}

// Index returns where the literal first stands in a text, or -1.
func (n Needle) Index(text []byte) int {
	for start := 0; start+len(n.head) < len(text); start++ {
		skipped := bytes.Index(text[start+len(n.head):], n.tail)
		if skipped < 0 {
			break
		}
		if start += skipped; bytes.HasPrefix(text[start:], n.head) {
			return start
		}
	}
	return -1
}
