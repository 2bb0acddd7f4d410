package index

import (
	"iter"
	"slices"
	"sync"

	"goshawk/internal/facts"
)

// Outline is a file's declarations, without its references. It is shared and must not be changed.
type Outline struct {
	*facts.File
	qualified func() []string
	keys      func() map[uint32]facts.DeclID
	stretches func() *stretches
	memos     sync.Map
}

// Own yields the bounds of the text whose terms count for a declaration: its
// doc comment and itself, less the declarations inside it.
func (o *Outline) Own(decl facts.DeclID) iter.Seq2[uint32, uint32] {
	return o.stretches().of(decl)
}

// QualifiedName returns a node's name within its file; see facts.File.QualifiedNames.
func (o *Outline) QualifiedName(decl facts.DeclID) string { return o.qualified()[decl] }

// Enclosing returns the innermost named declaration that spans a line, or zero.
func (o *Outline) Enclosing(line int) facts.DeclID { return o.EnclosingEach([]int{line})[0] }

// EnclosingEach is Enclosing for sorted lines, in one pass over the declarations.
func (o *Outline) EnclosingEach(lines []int) []facts.DeclID {
	best := make([]facts.DeclID, len(lines))
	for id := 1; id < len(o.Decls); id++ {
		d := &o.Decls[id]
		if d.Name == 0 {
			continue
		}
		first, _ := slices.BinarySearch(lines, int(d.StartLine))
		for i := first; i < len(lines) && lines[i] <= int(d.EndLine); i++ {
			if best[i] == 0 || isInner(d, &o.Decls[best[i]]) {
				best[i] = facts.DeclID(id)
			}
		}
	}
	return best
}

// isInner reports whether d starts within another declaration and does not span all its lines.
func isInner(d, other *facts.Decl) bool {
	return d.Start >= other.Start && (d.StartLine > other.StartLine || d.EndLine < other.EndLine)
}

func (o *Outline) byKey(key uint32) (facts.DeclID, bool) {
	decl, found := o.keys()[key]
	return decl, found
}

// Outline returns a file's declarations, from a cache.
func (s *Snapshot) Outline(file FileID) *Outline {
	key := s.contentKey(file)
	key.store = s.store.serial
	if outline := outlines.get(key); outline != nil {
		return outline
	}
	decoded := s.Facts(file, facts.Outline)
	outline := &Outline{File: decoded, qualified: sync.OnceValue(decoded.QualifiedNames),
		keys: sync.OnceValue(func() map[uint32]facts.DeclID {
			keys := make(map[uint32]facts.DeclID, len(decoded.Decls))
			for id, key := range decoded.Keys(nil) {
				keys[key] = facts.DeclID(id)
			}
			return keys
		}),
		stretches: sync.OnceValue(func() *stretches {
			var divided stretches
			divided.divide(decoded, decoded.Decls[0].End)
			return &divided
		})}
	outlines.put(key, outline)
	return outline
}

// FileMemo is Memo for a value derived from one file's text alone. It outlives
// the snapshot while the text stays the same and the cache of outlines has room.
func FileMemo[T any](s *Snapshot, file FileID, key any, build func() T) T {
	memos := &s.Outline(file).memos
	known, found := memos.Load(key)
	if !found {
		known, _ = memos.LoadOrStore(key, build())
	}
	value, _ := known.(T)
	return value
}

type outlineKey struct {
	store   uint64 // set only in the cache
	segment uint64
	row     uint32
}

// contentKey is the same in any two snapshots only for a file with the same facts.
func (s *Snapshot) contentKey(file FileID) outlineKey {
	if c, row := s.contentOf(file); c != nil {
		return outlineKey{segment: c.identity, row: row}
	}
	return outlineKey{}
}

// outlineCache keeps two generations: when the young one is full, the old one is dropped.
type outlineCache struct {
	mu         sync.Mutex
	young, old map[outlineKey]*Outline
	youngSize  int
}

// outlines serves the whole process, so that its memory does not grow with the number of open projects.
var outlines outlineCache

const outlineGenerationBytes = 64 << 20

func (c *outlineCache) get(key outlineKey) *Outline {
	c.mu.Lock()
	young := c.young[key]
	if young != nil {
		c.mu.Unlock()
		return young
	}
	old := c.old[key]
	c.mu.Unlock()
	if old != nil {
		c.put(key, old)
	}
	return old
}

func (c *outlineCache) put(key outlineKey, outline *Outline) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.youngSize > outlineGenerationBytes {
		c.young, c.old, c.youngSize = map[outlineKey]*Outline{}, c.young, 0
	}
	c.young[key] = outline
	c.youngSize += outline.Size()
}
