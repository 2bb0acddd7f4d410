package index

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"github.com/zeebo/xxh3"
)

// dictionary maps sorted keys to lists of postings. Each key is stored with a
// newline after it, so that all keys can be searched as one text.
type dictionary struct {
	keys     ragged[byte]
	postings ragged[byte]
	// guide holds the head of every guideStep-th key, so that a search reads few blocks of the keys.
	guide column[uint64]
}

const guideStep = 64

// headOf returns the first bytes of a key as a number that sorts as they do.
func headOf[Key string | []byte](key Key) uint64 {
	var head [8]byte
	copy(head[:], key)
	return binary.BigEndian.Uint64(head[:])
}

func dictionarySections(keys, postings raggedWriter[byte]) [][]byte {
	var guide []uint64
	for i := 0; i+1 < len(keys.starts); i += guideStep {
		key := keys.at(uint32(i))
		guide = append(guide, headOf(key[:len(key)-1]))
	}
	return append(slices.Concat(keys.sections(), postings.sections()), bytesOf(guide))
}

func (d *dictionary) take(from *container) {
	d.keys.take(from)
	d.postings.take(from)
	d.guide.take(from)
}

func (d *dictionary) key(i uint32) []byte {
	key := d.keys.at(i)
	return key[:len(key)-1]
}

// seek returns the number of the first key that is not less than the given one.
func (d *dictionary) seek(key string) uint32 {
	guide, head := d.guide.all(), headOf(key)
	below, _ := slices.BinarySearch(guide, head)
	above := below
	for above < len(guide) && guide[above] == head {
		above++
	}
	from, to := max(0, below-1)*guideStep, min(above*guideStep, int(d.keys.len()))
	return uint32(from + sort.Search(to-from, func(i int) bool { return string(d.key(uint32(from+i))) >= key }))
}

// number returns a key's number, and whether the dictionary has it.
func (d *dictionary) number(key string) (uint32, bool) {
	i := d.seek(key)
	return i, i < d.keys.len() && string(d.key(i)) == key
}

// find returns a key's postings, or nil.
func (d *dictionary) find(key string) []byte {
	if i, found := d.number(key); found {
		return d.postings.at(i)
	}
	return nil
}

// withPrefix yields the number of each key that starts with a prefix.
func (d *dictionary) withPrefix(prefix string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i := d.seek(prefix); i < d.keys.len() && bytes.HasPrefix(d.keys.at(i), []byte(prefix)); i++ {
			if !yield(i) {
				return
			}
		}
	}
}

// containing yields the number of each key that, with its newline, contains some text.
func (d *dictionary) containing(text string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		all, starts, needle := d.keys.items.all(), d.keys.starts.all(), NewNeedle(text)
		for next := 0; ; {
			found := needle.Index(all[starts[next]:])
			if found < 0 {
				return
			}
			after, _ := slices.BinarySearch(starts[next:], starts[next]+uint32(found)+1)
			if next += after; !yield(uint32(next - 1)) {
				return
			}
		}
	}
}

// vocabulary numbers the keys of a dictionary that is being built.
type vocabulary struct {
	keys  raggedWriter[byte]
	slots []vocabularySlot
	size  uint32
}

type vocabularySlot struct {
	hash uint32
	next uint32 // the key's number plus one; zero if the slot is free
}

func (v *vocabulary) reset() {
	v.keys.reset()
	v.size = 0
	clear(v.slots)
}

// number returns a key's number, and whether the key is new.
func (v *vocabulary) number(key []byte) (n uint32, added bool) {
	if 2*int(v.size) >= len(v.slots) {
		v.grow()
	}
	hash, mask := uint32(xxh3.Hash(key)), uint32(len(v.slots)-1)
	for i := hash & mask; ; i = (i + 1) & mask {
		slot := &v.slots[i]
		if slot.next == 0 {
			v.keys.items = append(v.keys.items, key...)
			v.keys.endRow()
			v.size++
			*slot = vocabularySlot{hash: hash, next: v.size}
			return v.size - 1, true
		}
		if slot.hash == hash && bytes.Equal(v.keys.at(slot.next-1), key) {
			return slot.next - 1, false
		}
	}
}

func (v *vocabulary) grow() {
	old := v.slots
	v.slots = newTable[vocabularySlot](max(2*len(old), 1<<10))
	mask := uint32(len(v.slots) - 1)
	for _, slot := range old {
		if slot.next != 0 {
			i := slot.hash & mask
			for v.slots[i].next != 0 {
				i = (i + 1) & mask
			}
			v.slots[i] = slot
		}
	}
}

// newTable makes a slice whose rows will be read before they are written. A fresh page
// that is read first faults twice, and the second time it interrupts every core.
func newTable[T any](size int) []T {
	table := make([]T, size)
	clear(table)
	return table
}

// layOut starts a dictionary of the keys whose postings have a size, and
// replaces each size with the offset at which to write those postings.
func (v *vocabulary) layOut(size func(n uint32) *uint32) (keys, postings raggedWriter[byte]) {
	order := make([]keyed, 0, v.size)
	for n := range v.size {
		if *size(n) != 0 {
			order = append(order, keyed{key: headOf(v.keys.at(n)), value: n})
		}
	}
	sortKeyed(order)
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && order[end].key == order[start].key {
			end++
		}
		slices.SortFunc(order[start:end], func(a, b keyed) int { return bytes.Compare(v.keys.at(a.value), v.keys.at(b.value)) })
	}
	keys.items, keys.starts = make([]byte, 0, len(v.keys.items)+len(order)), make([]uint32, 1, len(order)+1)
	postings.starts = make([]uint32, 1, len(order)+1)
	var total uint32
	for _, entry := range order {
		keys.items = append(append(keys.items, v.keys.at(entry.value)...), '\n')
		keys.endRow()
		cell := size(entry.value)
		*cell, total = total, total+*cell
		postings.starts = append(postings.starts, total)
	}
	postings.items = make([]byte, total)
	return keys, postings
}
