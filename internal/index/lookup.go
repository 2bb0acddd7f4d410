package index

import (
	"slices"
	"sort"
)

// UnitID numbers a snapshot's declarations densely, below UnitLimit, for arrays
// of scores. The numbers depend on the index's history: break ties by Symbol.
type UnitID uint32

// Posting says that a term stands in a declaration.
type Posting struct {
	Unit   UnitID
	File   FileID
	Counts Counts
}

// UnitLimit is one more than the highest UnitID.
func (s *Snapshot) UnitLimit() int {
	if len(s.content) == 0 {
		return 0
	}
	last := &s.content[len(s.content)-1]
	return int(last.baseUnit + last.units.len())
}

// SymbolOf returns the declaration that a unit of a live file is.
func (s *Snapshot) SymbolOf(unit UnitID) Symbol {
	c := s.holding(unit)
	return c.symbolOf(uint32(unit) - c.baseUnit)
}

// Unit returns what is stored of a unit, in mapped memory that lasts as long as the snapshot.
func (s *Snapshot) Unit(unit UnitID) *Unit {
	c := s.holding(unit)
	return c.units.at(uint32(unit) - c.baseUnit)
}

func (s *Snapshot) holding(unit UnitID) *liveContent {
	return &s.content[sort.Search(len(s.content), func(i int) bool { return s.content[i].baseUnit > uint32(unit) })-1]
}

// Size returns the bytes of a file on disk. Unlike File, it reads no segment.
func (s *Snapshot) Size(file FileID) int64 { return s.rows[file].stamp.Size }

// UnitOf returns the unit of a declaration in a file that was read.
func (s *Snapshot) UnitOf(symbol Symbol) UnitID {
	c, row := s.contentOf(symbol.File)
	return UnitID(c.baseUnit + *c.firstUnits.at(row) + uint32(symbol.Decl))
}

// Postings appends a term's postings in live files, in the order of units.
func (s *Snapshot) Postings(dst []Posting, term string) []Posting {
	for i := range s.content {
		c := &s.content[i]
		list := c.terms.find(term)
		// A posting takes at least a byte. Doubling copies far less than append would.
		if len(list) > cap(dst)-len(dst) {
			dst = slices.Grow(dst, max(len(list), len(dst)))
		}
		if len(list) > 0 {
			dst = dst[:len(dst)+c.keepLive(readPostings(dst[len(dst):cap(dst)], list))]
		}
	}
	return dst
}

// keepLive gives a segment's postings their files and the snapshot's units, moves
// those of live files to the front, and counts them.
func (c *liveContent) keepLive(postings []Posting) (kept int) {
	const stride = 16
	firsts, files, base := c.firstUnits.all(), c.files, UnitID(c.baseUnit)
	row := 0
	for _, p := range postings {
		if unit := uint32(p.Unit); unit >= firsts[row+1] {
			for row+stride < len(firsts) && unit >= firsts[row+stride] {
				row += stride
			}
			for unit >= firsts[row+1] {
				row++
			}
		}
		if file := files[row]; file != noFile {
			postings[kept] = Posting{Unit: base + p.Unit, File: file, Counts: p.Counts}
			kept++
		}
	}
	return kept
}

// Terms returns, sorted, the terms that start with a prefix. Some may stand only in dead rows.
func (s *Snapshot) Terms(prefix string) []string {
	var found []string
	for i := range s.content {
		d := &s.content[i].terms
		for n := range d.withPrefix(prefix) {
			found = append(found, string(d.key(n)))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// LiveUnits counts the declarations of live files. Unlike Totals, it reads next to nothing.
func (s *Snapshot) LiveUnits() (count int) {
	for i := range s.content {
		firsts := s.content[i].firstUnits.all()
		for row, file := range s.content[i].files {
			if file != noFile {
				count += int(firsts[row+1] - firsts[row])
			}
		}
	}
	return count
}
