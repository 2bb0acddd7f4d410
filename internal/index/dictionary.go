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
}

func (d *dictionary) take(from *container) {
	d.keys.take(from)
	d.postings.take(from)
}

func (d *dictionary) key(i uint32) []byte {
	key := d.keys.at(i)
	return key[:len(key)-1]
}

// seek returns the number of the first key that is not less than the given one.
func (d *dictionary) seek(key string) uint32 {
	return uint32(sort.Search(int(d.keys.len()), func(i int) bool { return string(d.key(uint32(i))) >= key }))
}

// find returns a key's postings, or nil.
func (d *dictionary) find(key string) []byte {
	if i := d.seek(key); i < d.keys.len() && string(d.key(i)) == key {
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
	v.slots = make([]vocabularySlot, max(2*len(old), 1<<10))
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

// layOut starts a dictionary of the keys whose postings have a size, and
// replaces each size with the offset at which to write those postings.
func (v *vocabulary) layOut(size func(n uint32) *uint32) (keys, postings raggedWriter[byte]) {
	order := make([]keyed, 0, v.size)
	for n := range v.size {
		if *size(n) != 0 {
			var head [8]byte
			copy(head[:], v.keys.at(n))
			order = append(order, keyed{key: binary.BigEndian.Uint64(head[:]), value: n})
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
