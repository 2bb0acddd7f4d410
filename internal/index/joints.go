package index

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"unicode/utf8"
)

// A joint is an underscore with three bytes on each side, in any letter case. Thousands of files
// may hold both pieces of unlock_buffer, but few its joint. Each file has a Bloom filter of its joints.

const (
	jointSide = 3
	// bitsPerJoint lets about one file in ten pass for a joint that it lacks.
	bitsPerJoint = 5
)

// jointsOf yields the place of each joint's underscore, and the joint's hash.
func jointsOf(text []byte) iter.Seq2[int, jointHash] {
	return func(yield func(int, jointHash) bool) {
		for at := jointSide; at < len(text)-jointSide; at++ {
			skipped := bytes.IndexByte(text[at:len(text)-jointSide], '_')
			if skipped < 0 {
				return
			}
			at += skipped
			around := uint64(binary.LittleEndian.Uint32(text[at-jointSide:]))<<32 | uint64(binary.LittleEndian.Uint32(text[at:]))
			const lowerCase, mixer = 0x2020202020202020, 0x9e3779b97f4a7c15
			hash := (around | lowerCase) * mixer
			if !yield(at, jointHash((hash^hash>>32)*mixer>>16)) {
				return
			}
		}
	}
}

// jointHash has 48 bits: the upper choose a word of a filter, and the lower three bits in it.
type jointHash uint64

func (h jointHash) word(words int) int { return int(uint64(h) >> 18 * uint64(words) >> 30) }

func (h jointHash) mask() uint64 { return 1<<(h&63) | 1<<(h>>6&63) | 1<<(h>>12&63) }

// jointWriter makes the filters of a segment's files.
type jointWriter struct {
	filters raggedWriter[uint64]
	// found holds a file's joints. Those in recent are not added again, so few stand twice.
	found  []jointHash
	recent [1 << 13]jointHash
}

func (w *jointWriter) add(text []byte) {
	slot := func(h jointHash) *jointHash { return &w.recent[int(h>>18)%len(w.recent)] }
	for _, hash := range jointsOf(text) {
		if known := slot(hash); *known != hash+1 {
			*known, w.found = hash+1, append(w.found, hash)
		}
	}
	start, words := len(w.filters.items), (len(w.found)*bitsPerJoint+63)/64
	w.filters.items = append(roomFor(w.filters.items, words), make([]uint64, words)...)
	for _, hash := range w.found {
		w.filters.items[start+hash.word(words)] |= hash.mask()
		*slot(hash) = 0
	}
	w.found = w.found[:0]
	w.filters.endRow()
}

// jointNeeds returns the joints that a file must have to hold a filter's literal.
func jointNeeds(filter Filter) (needs []jointHash) {
	text := []byte(filter.Literal)
	for at, hash := range jointsOf(text) {
		// A letter beyond ASCII has other bytes in its other case.
		if !filter.Folded || slices.Max(text[at-jointSide:at+jointSide+1]) < utf8.RuneSelf {
			needs = append(needs, hash)
		}
	}
	return needs
}

// mayHaveJoints is true of each row that has them all, and of some others.
func (c *content) mayHaveJoints(row uint32, needs []jointHash) bool {
	filter := c.joints.at(row)
	return len(filter) > 0 && !slices.ContainsFunc(needs, func(h jointHash) bool { return h.mask()&^filter[h.word(len(filter))] != 0 })
}
