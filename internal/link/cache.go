package link

import (
	"math/bits"
	"sync"
	"sync/atomic"
)

// mix hashes two numbers into one.
func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

// unitCache keeps decoded files within unitBudget, dropping those not used
// since its hand last passed. Reading takes no lock.
type unitCache struct {
	slots []unitSlot // by FileID
	mu    sync.Mutex
	size  int
	hand  int
}

type unitSlot struct {
	unit atomic.Pointer[unit]
	used atomic.Bool
}

func (c *unitCache) get(file FileID) *unit {
	slot := &c.slots[file]
	if !slot.used.Load() {
		slot.used.Store(true)
	}
	return slot.unit.Load()
}

// put returns the unit that the cache then holds for the file.
func (c *unitCache) put(u *unit) *unit {
	c.mu.Lock()
	defer c.mu.Unlock()
	if other := c.slots[u.id].unit.Load(); other != nil {
		return other
	}
	for c.size > 0 && c.size+u.size > unitBudget {
		c.hand = (c.hand + 1) % len(c.slots)
		if slot := &c.slots[c.hand]; !slot.used.Swap(false) {
			if old := slot.unit.Swap(nil); old != nil {
				c.size -= old.size
			}
		}
	}
	c.size += u.size
	c.slots[u.id].unit.Store(u)
	return u
}

// cache maps hashes to values within a budget. Each shard keeps two
// generations, and drops the older when the younger is full.
type cache[V any] struct {
	budget int
	shards [cacheShards]cacheShard[V]
}

const (
	cacheShards   = 16
	entryOverhead = 64
)

type cacheShard[V any] struct {
	mu         sync.Mutex
	young, old map[uint64]V
	size       int
}

// get returns the value for a key, computing it without a lock if need be.
func (c *cache[V]) get(key uint64, compute func() V, size func(V) int) V {
	s := &c.shards[key%cacheShards]
	s.mu.Lock()
	v, isYoung := s.young[key]
	isOld := false
	if !isYoung {
		v, isOld = s.old[key]
	}
	s.mu.Unlock()
	if isYoung {
		return v
	}
	if !isOld {
		v = compute()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.young == nil || s.size > c.budget/cacheShards/2 {
		s.old, s.young, s.size = s.young, map[uint64]V{}, 0
	}
	s.young[key] = v
	s.size += entryOverhead + size(v)
	return v
}

// hashIndex numbers distinct hashes in the order of their arrival.
type hashIndex struct {
	slots []uint32 // one more than an index of keys
	keys  []uint64
}

// reset empties the index, and makes room for about some number of hashes.
func (h *hashIndex) reset(expected int) {
	h.keys = h.keys[:0]
	h.resize(2 << bits.Len(uint(max(expected, 32))))
}

func (h *hashIndex) resize(n int) {
	h.slots = append(h.slots[:0], make([]uint32, n)...)
	for i, key := range h.keys {
		*h.slot(key) = uint32(i + 1)
	}
}

func (h *hashIndex) slot(key uint64) *uint32 {
	mask := uint64(len(h.slots) - 1)
	for i := key & mask; ; i = (i + 1) & mask {
		if at := h.slots[i]; at == 0 || h.keys[at-1] == key {
			return &h.slots[i]
		}
	}
}

func (h *hashIndex) add(key uint64) (index int, isNew bool) {
	slot := h.slot(key)
	if *slot != 0 {
		return int(*slot - 1), false
	}
	h.keys = append(h.keys, key)
	*slot = uint32(len(h.keys))
	if 2*len(h.keys) > len(h.slots) {
		h.resize(4 * len(h.slots))
	}
	return len(h.keys) - 1, true
}
