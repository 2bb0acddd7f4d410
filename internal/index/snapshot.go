// Package index stores what was read from a tree of files, and gives immutable
// snapshots of it.
//
// An index is a manifest and the segments that it names. The manifest lists the
// files, and says for each which row of which content segment holds its facts
// and postings, and which row of which links segment its edges. Rows that no
// file names are dead. Segments never change, so any number of processes map
// them with no lock, and any snapshot is a sound base for the next.
//
// Reading damaged bytes panics: use a snapshot only under Guard.
package index

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// FileID numbers a snapshot's files in the order of their paths.
type FileID = link.FileID

// Symbol is a declaration in a snapshot, or a file if Decl is zero.
type Symbol = link.Symbol

const noFile = ^FileID(0)

// CompareSymbols orders symbols by path, then by place in the file.
func CompareSymbols(a, b Symbol) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Decl, b.Decl))
}

// Snapshot is a tree's index at one moment. It is safe for concurrent use.
type Snapshot struct {
	manifest
	store   *Store
	content []liveContent
	links   []liveLinks
	// pinned holds the text of files that change too often to be read again.
	pinned map[string][]byte
	// partial is set while files are still to be read or linked.
	partial bool
	// nameHolders, if set, spares Declared most of the segments.
	nameHolders nameHolders
	memos       sync.Map
	// joint is set if the snapshot joins those of several projects.
	joint *joint
}

// liveContent is a content segment as one snapshot sees it.
type liveContent struct {
	*content
	files    []FileID // by row; noFile for a dead row
	baseUnit uint32
}

// newSnapshot keeps the segments that the manifest's rows use, and renumbers the rows to match.
func (st *Store) newSnapshot(m manifest, contents []*content, linked []*links) *Snapshot {
	s := &Snapshot{manifest: m, store: st}
	contentSlots, linkSlots := make([]uint32, len(contents)), make([]uint32, len(linked))
	var units uint32
	for id := range m.rows {
		row := &m.rows[id]
		if place := &row.content; place.isSet() {
			if slot := &contentSlots[place.slot-1]; *slot == 0 {
				c := contents[place.slot-1]
				s.content = append(s.content, liveContent{c, slices.Repeat([]FileID{noFile}, int(c.rows.len())), units})
				*slot, units = uint32(len(s.content)), units+c.units.len()
			}
			place.slot = contentSlots[place.slot-1]
			s.content[place.slot-1].files[place.row] = FileID(id)
		}
		if place := &row.links; place.isSet() {
			if slot := &linkSlots[place.slot-1]; *slot == 0 {
				s.links = append(s.links, newLiveLinks(linked[place.slot-1], len(m.rows)))
				*slot = uint32(len(s.links))
			}
			place.slot = linkSlots[place.slot-1]
			s.links[place.slot-1].files[place.row] = FileID(id)
		}
	}
	return s
}

// Complete reports whether every file has been read and linked.
func (s *Snapshot) Complete() bool { return !s.partial }

// Root returns the tree's absolute path, with "/".
func (s *Snapshot) Root() string { return filepath.ToSlash(s.store.root) }

// FileInfo describes a file of a snapshot.
type FileInfo struct {
	Path     string
	Language *lang.Language
	Size     int64
	Lines    int
	// Symbols is the number of its declarations that are nodes.
	Symbols int
	Skip    source.Skip
	// Pending is set, in a partial snapshot, if the file has not been read yet.
	Pending     bool
	Undecodable bool
	Gap         facts.Gap
	GapLine     int
}

// File describes a file.
func (s *Snapshot) File(file FileID) FileInfo {
	row := &s.rows[file]
	info := FileInfo{Path: s.Path(file), Language: s.Language(file), Size: row.stamp.Size,
		Skip: row.skip, Pending: row.skip == source.NotSkipped, Undecodable: row.undecodable}
	if c, n := s.contentOf(file); c != nil {
		stored := c.rows.at(n)
		info.Pending, info.Lines, info.Gap, info.GapLine = false, int(stored.lines), stored.gap, int(stored.gapLine)
		if !row.links.isSet() && !s.partial {
			info.Gap = facts.Unlinked
		}
		for _, count := range stored.nodes {
			info.Symbols += int(count)
		}
	}
	return info
}

func (s *Snapshot) contentOf(file FileID) (*liveContent, uint32) {
	if place := s.rows[file].content; place.isSet() {
		return &s.content[place.slot-1], place.row
	}
	return nil, 0
}

// Indexed reports whether a file's text was read: it is neither skipped nor pending.
func (s *Snapshot) Indexed(file FileID) bool { return s.rows[file].content.isSet() }

// Language returns a file's language; plain text if it was not read.
func (s *Snapshot) Language(file FileID) *lang.Language {
	if c, row := s.contentOf(file); c != nil {
		return c.languages[c.rows.at(row).language]
	}
	return lang.ByID("text")
}

// Units returns a file's declarations by DeclID, or none if it was not read.
// The slice must not be kept beyond the snapshot.
func (s *Snapshot) Units(file FileID) []Unit {
	if c, row := s.contentOf(file); c != nil {
		return c.unitsOf(row)
	}
	return nil
}

// CountKind returns how many of a file's declarations are nodes of some kind.
func (s *Snapshot) CountKind(file FileID, kind facts.Kind) int {
	if c, row := s.contentOf(file); c != nil {
		return int(c.rows.at(row).nodes[kind])
	}
	return 0
}

// DeclCount is the length of Units, without reading them.
func (s *Snapshot) DeclCount(file FileID) int {
	if c, row := s.contentOf(file); c != nil {
		bounds := c.firstUnits.slice(row, row+2)
		return int(bounds[1] - bounds[0])
	}
	return 0
}

// Unit returns what is stored of a declaration, in mapped memory that lasts as long as the snapshot.
func (s *Snapshot) Unit(symbol Symbol) *Unit {
	c, row := s.contentOf(symbol.File)
	if c == nil {
		return &Unit{}
	}
	return c.units.at(*c.firstUnits.at(row) + uint32(symbol.Decl))
}

// Traits returns a declaration's kind and flags without decoding its file.
func (s *Snapshot) Traits(symbol Symbol) (facts.Kind, facts.Flags) {
	unit := s.Unit(symbol)
	return unit.Kind(), unit.Flags()
}

// Facts decodes a file's facts afresh. A file that was not read has those of an empty one.
func (s *Snapshot) Facts(file FileID, extent facts.Extent) *facts.File {
	c, row := s.contentOf(file)
	if c == nil {
		var empty facts.Builder
		empty.Reset(nil)
		return empty.Finish()
	}
	decoded := new(facts.File)
	if err := decoded.Decode(c.facts.at(row), extent); err != nil {
		panic(damage(err.Error()))
	}
	return decoded
}

func (c *liveContent) symbolOf(unit uint32) Symbol {
	firsts := c.firstUnits.all()
	row := rowOf(firsts, unit)
	return Symbol{File: c.files[row], Decl: facts.DeclID(unit - firsts[row])}
}
