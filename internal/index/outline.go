package index

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
)

// Outline is a file's declarations, without its references. It is shared and must not be changed.
type Outline struct {
	*facts.File
	qualified func() []string
	keys      func() map[uint32]facts.DeclID
	stretches func() *stretches
	memos     sync.Map
	// usedUntil is one past the last generation of the cache that used it.
	usedUntil atomic.Int64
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
	decode := func() *Outline { return newOutline(s.Facts(file, facts.Outline)) }
	if c, row := s.contentOf(file); c != nil {
		return c.outlines().get(row, decode)
	}
	return decode()
}

func newOutline(decoded *facts.File) *Outline {
	return &Outline{File: decoded, qualified: sync.OnceValue(decoded.QualifiedNames),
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
}

// FileMemo is Memo for a value derived from one file's text alone. It outlives
// the snapshot while the text stays the same and the cache of outlines has room,
// so it must not refer to the snapshot.
func FileMemo[T any](s *Snapshot, file FileID, key any, build func() T) T {
	memos := &s.Outline(file).memos
	known, found := memos.Load(key)
	if !found {
		known, _ = memos.LoadOrStore(key, build())
	}
	value, _ := known.(T)
	return value
}
