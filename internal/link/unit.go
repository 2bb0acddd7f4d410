package link

import (
	"iter"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
)

// unit is one file's facts, with an index of what each of its scopes holds. It is immutable.
type unit struct {
	*facts.File
	id       FileID
	path     string
	folder   string // "" for the root
	pathHash uint64
	policy   *policy
	size     int
	// nestedImports is set if some import is not at the top level.
	nestedImports bool
	starCount     int // of its star imports

	hashes []uint64        // of its strings, by Str
	places []atomic.Uint64 // what placeWithin has found, by DeclID

	indexOnce sync.Once
	heads     []uint32 // one more than an index of filings
	filings   []filing

	buildsOnce sync.Once
	builds     uint64 // the platforms that take the file in
}

func newUnit(id FileID, path string, p *policy, file *facts.File) *unit {
	u := &unit{File: file, id: id, path: path, folder: folderOf(path), pathHash: xxh3.HashString(path), policy: p}
	const bytesPerFiling = 24
	u.size = file.Size() + bytesPerFiling*(len(file.Decls)+len(file.Imports)+len(file.Exports))
	u.hashes = make([]uint64, max(file.StringCount(), 1))
	for s := range u.hashes {
		u.hashes[s] = p.word(file.Text(facts.Str(s))).hash
	}
	u.places = make([]atomic.Uint64, len(file.Decls))
	u.size += 8 * (len(u.hashes) + len(u.places))
	for i := range file.Imports {
		u.nestedImports = u.nestedImports || file.Imports[i].In != 0
		if file.Imports[i].Flags&facts.Star != 0 {
			u.starCount++
		}
	}
	return u
}

func folderOf(path string) string { return path[:max(strings.LastIndexByte(path, '/'), 0)] }

func (u *unit) word(s facts.Str) word { return word{u.Text(s), u.hashes[s]} }

func (u *unit) isLibrary() bool { return u.id >= firstLibrary }

// shelf says what a filing's number indexes.
type shelf uint64

const (
	declShelf shelf = iota << 32
	importShelf
	exportShelf
	starShelf // imports again: see barrels.go
)

// Beside its own name, a declaration is filed under each of these that it has.
const roleFlags = facts.Constructor | facts.Embedded | facts.Abstract

// flagged is the name under which declarations with one of the roleFlags are filed.
func flagged(flag facts.Flags) word { return word{hash: mix(uint64(flag), 1)} }

// eachFiling visits everything that can be found in the file, in source order.
// A star import has the empty name, as has an import whose name the target decides.
func (u *unit) eachFiling(visit func(on shelf, scope facts.DeclID, name word, number int)) {
	for i := 1; i < len(u.Decls); i++ {
		d := &u.Decls[i]
		scope := u.scopeOf(d)
		if d.Kind != facts.Extension {
			visit(declShelf, scope, u.word(d.Name), i)
		}
		if parent := &u.Decls[scope]; u.policy.openEnums && parent.Kind == facts.Enum && d.Flags.Has(facts.Const) {
			visit(declShelf, u.scopeOf(parent), u.word(d.Name), i)
		}
		for flags := d.Flags & roleFlags; flags != 0; flags &= flags - 1 {
			if flag := flags & -flags; flag == facts.Constructor && d.Kind.IsType() {
				visit(declShelf, facts.DeclID(i), flagged(flag), i) // it stands for its primary constructor
			} else {
				visit(declShelf, scope, flagged(flag), i)
			}
		}
	}
	for i := range u.Imports {
		visit(importShelf, u.Imports[i].In, u.word(u.Imports[i].As), i)
	}
	for i := range u.Exports {
		visit(exportShelf, 0, u.word(u.Exports[i].Name), i)
	}
	u.eachStar(visit)
}

// scopeOf returns a declaration's parent, looking through nameless namespaces and enums.
func (u *unit) scopeOf(d *facts.Decl) facts.DeclID {
	for d.Parent != 0 {
		parent := &u.Decls[d.Parent]
		isFlat := u.policy.flat && parent.Kind != facts.Module
		if !isFlat && (parent.Name != 0 || parent.Kind != facts.Module && parent.Kind != facts.Enum) {
			break
		}
		d = parent
	}
	return d.Parent
}

type filing struct {
	key    uint64
	number uint32
	next   uint32
}

func (u *unit) buildIndex() {
	u.filings = make([]filing, 0, len(u.Decls)+len(u.Imports)+len(u.Exports))
	u.eachFiling(func(on shelf, scope facts.DeclID, name word, number int) {
		u.filings = append(u.filings, filing{key: mix(uint64(on)|uint64(scope), name.hash), number: uint32(number)})
	})
	u.heads = make([]uint32, 1<<bits.Len(uint(len(u.filings))))
	for i := len(u.filings) - 1; i >= 0; i-- {
		head := &u.heads[u.filings[i].key&uint64(len(u.heads)-1)]
		u.filings[i].next, *head = *head, uint32(i+1)
	}
}

// filed yields the numbers of the declarations, imports or exports that a scope has under a name.
func (r *resolver) filed(u *unit, on shelf, scope facts.DeclID, name word) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		key, at := r.firstFiling(u, on, scope, name)
		for ; at != 0; at = u.filings[at-1].next {
			if f := &u.filings[at-1]; f.key == key && !yield(f.number) {
				return
			}
		}
	}
}

func (r *resolver) firstFiling(u *unit, on shelf, scope facts.DeclID, name word) (key uint64, at uint32) {
	if r.isAway(u) {
		r.clues.add(fileClue(u, on, name))
	}
	u.indexOnce.Do(u.buildIndex)
	key = mix(uint64(on)|uint64(scope), name.hash)
	return key, u.heads[key&uint64(len(u.heads)-1)]
}

// place is where a declaration stands among the namespaces and types of all files.
type place struct {
	path uint32 // the hash of every name from the root
	last uint32 // the hash of the last of them
}

var rootPlace = place{}

func (p place) inside(name word) place {
	return place{path: uint32(mix(uint64(p.path), name.hash)), last: uint32(name.hash)}
}

// pack spells a place as a number, which for the rootPlace is not zero.
func (p place) pack() uint64 { return ^(uint64(p.path)<<32 | uint64(p.last)) }

func unpackPlace(packed uint64) place {
	return place{path: uint32(^packed >> 32), last: uint32(^packed)}
}

// segments yields the parts of a qualified name, whichever separator it uses.
func segments(name string) iter.Seq[string] {
	return strings.FieldsFuncSeq(name, func(c rune) bool { return c == '.' || c == ':' || c == '\\' })
}

func (u *unit) descend(p place, qualified facts.Str) place {
	if qualified != 0 {
		for segment := range segments(u.Text(qualified)) {
			p = p.inside(u.policy.word(segment))
		}
	}
	return p
}

// maxContainers bounds the scopes and owners that are walked through, so that deep nesting costs no more than its text.
const maxContainers = 24

// placeOf returns the place that holds a declaration.
func (u *unit) placeOf(id facts.DeclID) place {
	d := &u.Decls[id]
	if d.Owner == 0 || d.Flags.Has(facts.Extends) {
		return u.placeWithin(d.Parent)
	}
	return u.descendOwner(u.placeWithin(d.Parent), d.Owner, maxContainers)
}

// placeWithin returns the place that a declaration, or with zero the file, makes for what it holds.
func (u *unit) placeWithin(id facts.DeclID) place {
	if known := u.places[id].Load(); known != 0 {
		return unpackPlace(known)
	}
	var p place
	switch d := &u.Decls[id]; {
	case id == 0:
		p = u.descend(rootPlace, u.Package)
	case d.Kind == facts.Module:
		p = u.descend(u.placeOf(id), d.Name)
	case d.Name == 0 && (d.Kind == facts.Enum || d.Kind == facts.Extension), d.Kind == facts.Enum && u.policy.openEnums:
		p = u.placeOf(id)
	default:
		p = u.placeOf(id).inside(u.word(d.Name))
	}
	u.places[id].Store(p.pack())
	return p
}

func (u *unit) descendOwner(p place, owner facts.ExprID, room int) place {
	switch e := u.Exprs[owner]; {
	case owner == 0 || room <= 0:
		return p
	case e.Op == facts.Generic || e.Op == facts.Pointer || e.Op == facts.Same:
		return u.descendOwner(p, e.X, room-1)
	case e.Op == facts.Member:
		p = u.descendOwner(p, e.X, room-1)
	}
	return u.descend(p, u.BareName(owner))
}
