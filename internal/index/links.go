package index

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/link"
	"goshawk/internal/terms"
	"goshawk/internal/varint"
)

// links is a segment of the edges that some files, its owners, gave when they
// were linked. An edge names its ends by path and key, so it outlives edits to
// its target. The sections come in the order of the fields.
type links struct {
	*segment
	owners    column[ownerRow]
	clues     ragged[link.Clue] // by owner
	paths     ragged[byte]      // sorted
	firstEnds column[uint32]    // of each path, and one past the last
	ends      column[endRow]    // sorted by path, then key
	adjacent  [2]ragged[byte]   // by direction, then end; see appendEdge
}

// ownerRow counts a file's edges by type, and last its unresolved calls.
type ownerRow struct{ counts [link.EdgeTypes + 1]uint32 }

type endRow struct {
	path uint32
	key  uint32
	hint facts.DeclID // where the declaration stood when the edge was made
}

// An unresolved call is stored as an edge to a name, under a path that sorts last.
const (
	unresolvedType = link.EdgeTypes
	unresolvedPath = "\xff\xff\x00"
	strategyShift  = 5
)

// These do not compile if the resolver's types or strategies outgrow the byte that holds both.
const (
	_ = uint(1<<strategyShift - 1 - int(unresolvedType))
	_ = uint8(int(link.ByNameAlone) << strategyShift)
)

func nameKey(name string) uint32 { return uint32(xxh3.HashString(name)) }

func openLinks(s *segment) *links {
	l, from := &links{segment: s}, s.container
	for _, section := range []interface{ take(*container) }{
		&l.owners, &l.clues, &l.paths, &l.firstEnds, &l.ends, &l.adjacent[Out], &l.adjacent[In],
	} {
		section.take(&from)
	}
	return l
}

func (l *links) findPath(path string) (uint32, bool) {
	i, found := sort.Find(int(l.paths.len()), func(i int) int { return cmp.Compare(path, terms.View(l.paths.at(uint32(i)))) })
	return uint32(i), found
}

func (l *links) findEnd(path, key uint32) (uint32, bool) {
	bounds := l.firstEnds.slice(path, path+2)
	i, found := slices.BinarySearchFunc(l.ends.slice(bounds[0], bounds[1]), key, func(end endRow, key uint32) int { return cmp.Compare(end.key, key) })
	return bounds[0] + uint32(i), found
}

// liveLinks is a links segment as one snapshot sees it.
type liveLinks struct {
	*links
	files []FileID // by owner; noFile once the owner was linked again or removed
	memo  func() *pathMemo
	// prefix is what a joined snapshot puts before the segment's paths.
	prefix string
}

// pathMemo matches the segment's paths with the snapshot's files as they are
// asked for. A cell holds the answer plus two, one for none, or zero.
type pathMemo struct{ fileOfPath, pathOfFile []atomic.Uint32 }

func newLiveLinks(l *links, fileCount int) liveLinks {
	return liveLinks{links: l, files: slices.Repeat([]FileID{noFile}, int(l.owners.len())),
		memo: sync.OnceValue(func() *pathMemo {
			return &pathMemo{make([]atomic.Uint32, l.paths.len()), make([]atomic.Uint32, fileCount)}
		})}
}

func remember(cell *atomic.Uint32, find func() (uint32, bool)) (uint32, bool) {
	known := cell.Load()
	if known == 0 {
		known = 1
		if answer, found := find(); found {
			known = answer + 2
		}
		cell.Store(known)
	}
	return known - 2, known != 1
}

// Direction says which end of an edge a symbol is.
type Direction uint8

// The directions.
const (
	Out Direction = iota
	In
)

// Site is one place in the code that joins a symbol to another.
type Site struct {
	Other    Symbol
	Line     uint32
	Type     link.EdgeType
	Strategy link.Strategy
}

// TypeSet is a set of edge types, one bit for each.
type TypeSet uint32

// AllTypes holds every type of edge that is stored.
const AllTypes TypeSet = 1<<link.EdgeTypes - 1

// WithinProjects in a set leaves out the edges between the members of a joined snapshot, and spares finding them.
const WithinProjects TypeSet = 1 << 31

// Sites appends the stored edges of some types at a symbol, in no fixed order.
// A call has a site for each line that makes it.
func (s *Snapshot) Sites(dst []Site, symbol Symbol, direction Direction, types TypeSet) []Site {
	units := s.Units(symbol.File)
	if len(units) == 0 {
		return dst
	}
	segments := s.links
	// Other kinds of edge may have been found by linking the file at their far end.
	if own := s.rows[symbol.File].links; direction == Out && types&AllTypes == 1<<link.Imports && own.isSet() {
		segments = segments[own.slot-1 : own.slot]
	}
	for l, path := range s.linksNaming(segments, symbol.File, types) {
		dst = s.sitesIn(dst, l, path, units[symbol.Decl].key, direction, types&AllTypes)
	}
	return dst
}

// linksNaming yields those of some segments that have an end in a file, and the file's number among
// their paths. The edges between members count as one more segment.
func (s *Snapshot) linksNaming(segments []liveLinks, file FileID, types TypeSet) iter.Seq2[*liveLinks, uint32] {
	return func(yield func(*liveLinks, uint32) bool) {
		look := func(l *liveLinks) bool {
			path, ok := remember(&l.memo().pathOfFile[file], func() (uint32, bool) {
				own, inMember := strings.CutPrefix(s.Path(file), l.prefix)
				path, found := l.findPath(own)
				return path, found && inMember
			})
			return !ok || yield(l, path)
		}
		for i := range segments {
			if !look(&segments[i]) {
				return
			}
		}
		if s.joint != nil && types&WithinProjects == 0 {
			look(s.crossLinks())
		}
	}
}

// Unresolved returns the calls of a name that could not be bound, in order. Other is the caller.
func (s *Snapshot) Unresolved(name string) []Site {
	var sites []Site
	for i := range s.links {
		if path, ok := s.links[i].findPath(unresolvedPath); ok {
			sites = s.sitesIn(sites, &s.links[i], path, nameKey(name), In, 1<<unresolvedType)
		}
	}
	slices.SortFunc(sites, CompareSites)
	return sites
}

// CompareSites orders sites by the other symbol, then type, then line.
func CompareSites(a, b Site) int {
	return cmp.Or(CompareSymbols(a.Other, b.Other), cmp.Compare(a.Type, b.Type), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Strategy, b.Strategy))
}

func (s *Snapshot) sitesIn(dst []Site, l *liveLinks, path, key uint32, direction Direction, types TypeSet) []Site {
	end, found := l.findEnd(path, key)
	if !found {
		return dst
	}
	var other, line, owner uint32
	for c := (varint.Reader{Data: l.adjacent[direction].at(end)}); c.More(); {
		kind := c.Byte()
		other += c.Delta()
		line += c.Delta()
		owner += c.Delta()
		site := Site{Line: line, Type: link.EdgeType(kind % (1 << strategyShift)), Strategy: link.Strategy(kind >> strategyShift)}
		if types&(1<<site.Type) == 0 || l.files[owner] == noFile {
			continue
		}
		if site.Other, found = s.symbolAt(l, l.ends.at(other)); found {
			dst = append(dst, site)
		}
	}
	return dst
}

func (s *Snapshot) symbolAt(l *liveLinks, end *endRow) (Symbol, bool) {
	file, found := remember(&l.memo().fileOfPath[end.path], func() (uint32, bool) {
		file, found := s.Find(l.prefix + terms.View(l.paths.at(end.path)))
		return uint32(file), found
	})
	if !found {
		return Symbol{}, false
	}
	if int(end.hint) < s.DeclCount(FileID(file)) && s.Unit(Symbol{File: FileID(file), Decl: end.hint}).key == end.key {
		return Symbol{File: FileID(file), Decl: end.hint}, true
	}
	decl, found := s.Outline(FileID(file)).byKey(end.key)
	return Symbol{File: FileID(file), Decl: decl}, found
}

// SitesFrom yields each declaration of a file that has outgoing edges of some types, with
// their sites. These are kept in *scratch, and are valid until the next is yielded.
func (s *Snapshot) SitesFrom(file FileID, types TypeSet, scratch *[]Site) iter.Seq2[Symbol, []Site] {
	return func(yield func(Symbol, []Site) bool) {
		// Many segments have edges into a file, and as a rule one has those out of it.
		type holder struct {
			links *liveLinks
			path  uint32
		}
		var holders []holder
		for l, path := range s.linksNaming(s.links, file, types) {
			ends, starts := l.firstEnds.slice(path, path+2), &l.adjacent[Out].starts
			if *starts.at(ends[0]) < *starts.at(ends[1]) {
				holders = append(holders, holder{l, path})
			}
		}
		if len(holders) == 0 {
			return
		}
		for decl, unit := range s.Units(file) {
			*scratch = (*scratch)[:0]
			for _, h := range holders {
				*scratch = s.sitesIn(*scratch, h.links, h.path, unit.key, Out, types&AllTypes)
			}
			if len(*scratch) > 0 && !yield(Symbol{File: file, Decl: facts.DeclID(decl)}, *scratch) {
				return
			}
		}
	}
}
