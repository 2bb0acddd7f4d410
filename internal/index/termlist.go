package index

import (
	"encoding/binary"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/varint"
)

// Shards returns the number of parts whose postings can be read apart. A shard holds whole files.
func (s *Snapshot) Shards() int { return len(s.content) }

// ShardFiles returns a shard's files by row. Use only the rows of runs that [TermList.Runs] gave.
func (s *Snapshot) ShardFiles(shard int) []FileID { return s.content[shard].files }

// ShardOf returns the shard and the row of a file that was read.
func (s *Snapshot) ShardOf(file FileID) (shard int, row uint32) {
	place := s.rows[file].content
	return int(place.slot - 1), place.row
}

// TermList is a term's postings in live files, counted but not yet read.
type TermList struct {
	snapshot *Snapshot
	keys     []uint32 // by shard, the term's number in its dictionary plus one
	length   int
}

// TermList looks a term up. That reads its list only in shards that have dead rows.
func (s *Snapshot) TermList(term string) TermList {
	l := TermList{snapshot: s, keys: make([]uint32, len(s.content))}
	for shard, whole := range s.wholeShards() {
		c := &s.content[shard]
		key, found := c.terms.number(term)
		if !found {
			continue
		}
		count, _ := binary.Uvarint(c.terms.postings.head(key, binary.MaxVarintLen32))
		l.keys[shard], l.length = key+1, l.length+int(count)
		if !whole {
			l.length -= c.countDead(c.terms.postings.at(key))
		}
	}
	return l
}

// wholeShards says of each shard whether all its rows are live.
func (s *Snapshot) wholeShards() []bool {
	type key struct{}
	return Memo(s, key{}, func() (whole []bool) {
		for i := range s.content {
			whole = append(whole, !slices.Contains(s.content[i].files, noFile))
		}
		return whole
	})
}

func (c *liveContent) countDead(list ShardList) (count int) {
	var postings []Posting
	for _, run := range list.runs(nil, c.files, false) {
		postings = list.Postings(postings[:0], run.At, AllDecls)
		count += len(postings)
	}
	return count
}

// Len returns the number of postings.
func (l TermList) Len() int { return l.length }

// Runs returns one shard's part of the list, and appends its runs in live files in the order of rows.
func (l TermList) Runs(dst []Run, shard int) (ShardList, []Run) {
	if l.keys[shard] == 0 {
		return nil, dst
	}
	c := &l.snapshot.content[shard]
	list := ShardList(c.terms.postings.at(l.keys[shard] - 1))
	return list, list.runs(dst, c.files, true)
}

// Postings yields each declaration that has a term, file by file, with the term's counts in it.
func (s *Snapshot) Postings(term string) func(yield func(Symbol, Counts) bool) {
	return func(yield func(Symbol, Counts) bool) {
		var postings []Posting
		all := s.TermList(term)
		for shard := range s.Shards() {
			list, runs := all.Runs(nil, shard)
			for _, run := range runs {
				postings = list.Postings(postings[:0], run.At, AllDecls)
				for _, p := range postings {
					if !yield(Symbol{File: s.content[shard].files[run.Row], Decl: p.Decl}, p.Counts) {
						return
					}
				}
			}
		}
	}
}

// ShardList is a term's stored list in one shard, in mapped memory that lasts as long as the snapshot.
//
//	list     the number of postings, then a run for each file
//	run      the distance from the previous row, shifted left for a bit that is set if a summary
//	         follows; then one posting, or the summary and several
//	summary  the sum of the postings' frequencies, the highest in whole uses, and their bytes
//	posting  see putPosting
//
// Each number is a varint. Summaries let a search score a file without reading its postings.
type ShardList []byte

// Run sums up a term's postings in one file.
type Run struct {
	Row uint32
	// At is where it starts in its list.
	At uint32
	// Sum is the term's frequency in the file. No one declaration's is above Peak.
	Sum, Peak Frequency
}

// Posting says that a term stands in one of a file's declarations.
type Posting struct {
	Decl   facts.DeclID
	Counts Counts
}

// runs appends the runs of the live files, or those of the dead rows.
func (l ShardList) runs(dst []Run, files []FileID, live bool) []Run {
	r := varint.Reader{Data: l}
	var row uint32
	for r.Uint(); r.More(); {
		run := Run{At: uint32(r.At)}
		opening := r.Uint()
		if opening&1 != 0 {
			run.Sum, run.Peak = Frequency(r.Uint()), Frequency(r.Uint())*OneUse
			size := r.Uint()
			r.At += int(size)
		} else {
			form := r.Uint()
			counts, size := countsAt(l, r.At, form)
			run.Sum, r.At = counts.Frequency(), r.At+size
			run.Peak = run.Sum
		}
		if row += opening >> 1; files[row] != noFile == live {
			run.Row = row
			dst = append(dst, run)
		}
	}
	return dst
}

// AllDecls is beyond any file's last declaration.
const AllDecls = ^facts.DeclID(0)

// Postings appends, in order, those of the run that starts at some place. It stops once it has reached a declaration.
func (l ShardList) Postings(dst []Posting, at uint32, until facts.DeclID) []Posting {
	r := varint.Reader{Data: l, At: int(at)}
	size := uint32(1)
	if r.Uint()&1 != 0 {
		_, _, size = r.Uint(), r.Uint(), r.Uint()
	}
	var decl facts.DeclID
	for end := r.At + int(size); r.At < end; {
		opening := r.Uint()
		counts, extra := countsAt(l, r.At, opening)
		decl, r.At = decl+facts.DeclID(opening>>formBits), r.At+extra
		if dst = append(dst, Posting{decl, counts}); decl >= until {
			break
		}
	}
	return dst
}
