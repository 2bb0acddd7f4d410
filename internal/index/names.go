package index

import (
	"math/bits"
	"slices"

	"goshawk/internal/terms"
)

// Declared appends, in order, every declaration whose name may be this one.
// Names are matched by terms.NameHash, so the caller must compare them.
func (s *Snapshot) Declared(dst []Symbol, name string) []Symbol {
	hash, start := terms.NameHash(name), len(dst)
	holders := s.nameHolders.of(hash)
	for i := range s.content {
		if holders&holderBit(i) == 0 {
			continue
		}
		c := &s.content[i]
		for _, entry := range c.names.at(nameBucket(hash, c.names.len())) {
			if entry.hash != hash {
				continue
			}
			if symbol := c.symbolOf(entry.unit); symbol.File != noFile {
				dst = append(dst, symbol)
			}
		}
	}
	slices.SortFunc(dst[start:], CompareSymbols)
	return dst
}

// nameHolders says, by the top bits of a name's hash, which segments may hold
// it. Without it, linking a whole tree takes time that grows with files × segments.
type nameHolders []uint32

// fewSegments are quicker to ask one by one.
const fewSegments = 4

func holderBit(segment int) uint32 { return 1 << (segment % 32) }

func (h nameHolders) of(hash uint32) uint32 {
	if h == nil {
		return ^uint32(0)
	}
	return h[nameBucket(hash, uint32(len(h)))]
}

func (s *Snapshot) findNameHolders() nameHolders {
	holders := make(nameHolders, 1<<bits.Len(uint(s.UnitLimit())))
	for i := range s.content {
		for _, entry := range s.content[i].names.items.all() {
			holders[nameBucket(entry.hash, uint32(len(holders)))] |= holderBit(i)
		}
	}
	return holders
}
