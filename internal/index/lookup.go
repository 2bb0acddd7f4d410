package index

import (
	"slices"
	"sort"
)

// UnitID numbers a snapshot's declarations densely, below UnitLimit, for arrays
// of scores. The numbers depend on the index's history: break ties by Symbol.
type UnitID uint32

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
