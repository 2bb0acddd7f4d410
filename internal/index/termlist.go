package index

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Posting says that a term stands in a declaration.
type Posting struct {
	Unit   UnitID
	File   FileID
	Counts Counts
}

// Shards returns the number of parts whose postings can be read apart. A shard
// holds whole files, and its units follow those of the shard before.
func (s *Snapshot) Shards() int { return len(s.content) }

// TermList is a term's postings in live files, counted but not yet read.
type TermList struct {
	snapshot *Snapshot
	shards   []shardList
}

type shardList struct {
	key      uint32 // in the shard's dictionary
	from, to uint32 // among all of the term's postings
}

// TermList looks a term up. That reads its postings only in shards that have dead rows.
func (s *Snapshot) TermList(term string) TermList {
	l := TermList{snapshot: s, shards: make([]shardList, len(s.content))}
	var total uint32
	for i, whole := range s.wholeShards() {
		c, from := &s.content[i], total
		key, found := c.terms.number(term)
		switch {
		case found && whole:
			count, _ := binary.Uvarint(c.terms.postings.head(key, binary.MaxVarintLen32))
			total += uint32(count)
		case found:
			total += c.countLive(key)
		}
		l.shards[i] = shardList{key: key, from: from, to: total}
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

// Len returns the number of postings.
func (l TermList) Len() int {
	if len(l.shards) == 0 {
		return 0
	}
	return int(l.shards[len(l.shards)-1].to)
}

// Bounds returns where one shard's postings stand among all.
func (l TermList) Bounds(shard int) (from, to int) {
	return int(l.shards[shard].from), int(l.shards[shard].to)
}

// Read puts one shard's postings within their Bounds in room for all, and touches nothing else.
func (l TermList) Read(shard int, all []Posting) {
	if part := l.shards[shard]; part.from < part.to {
		reader := l.snapshot.content[shard].postingsOf(part.key)
		reader.read(all[part.from:part.to])
	}
}

// Postings returns a term's postings in live files, in the order of units.
func (s *Snapshot) Postings(term string) []Posting {
	list := s.TermList(term)
	all := make([]Posting, list.Len())
	for shard := range s.Shards() {
		list.Read(shard, all)
	}
	return all
}

func (c *liveContent) countLive(key uint32) (count uint32) {
	var room [256]Posting
	for reader := c.postingsOf(key); len(reader.rest) > 0; {
		count += uint32(reader.read(room[:]))
	}
	return count
}

// postingReader goes through a stored list.
type postingReader struct {
	shard *liveContent
	rest  []byte
	unit  uint32 // the last that was read, as the segment numbers it
}

func (c *liveContent) postingsOf(key uint32) postingReader {
	list := c.terms.postings.at(key)
	_, width := binary.Uvarint(list)
	return postingReader{shard: c, rest: list[width:]}
}

// read decodes the postings of live files until the room is full or the list ends, and counts them.
// Sizes and forms follow no pattern, so it takes each posting from one word without branching on them.
func (r *postingReader) read(room []Posting) (count int) {
	list, unit, at := r.rest, r.unit, 0
	rows, files, base := r.shard.unitRows(), r.shard.files, r.shard.baseUnit
	for at < len(list) && count < len(room) {
		var word uint64
		if at+8 <= len(list) {
			word = binary.LittleEndian.Uint64(list[at:])
		} else {
			for i, b := range list[at:] {
				word |= uint64(b) << (8 * i)
			}
		}
		form := &forms[word%(1<<formBits)]
		ends := ^word & 0x80_80_80_80_80
		width := bits.TrailingZeros64(ends) + 1
		v := word & (ends ^ (ends - 1))
		v = v&0x7f | v>>1&(0x7f<<7) | v>>2&(0x7f<<14) | v>>3&(0x7f<<21) | v>>4&(0x7f<<28)
		unit, at = unit+uint32(v>>formBits), at+width>>3+int(form.extraBytes)
		if file := files[rows.of(unit)]; file != noFile {
			room[count] = Posting{Unit: UnitID(base + unit), File: file, Counts: Counts(word>>(width&63))&form.stored | form.implied}
			count++
		}
	}
	r.rest, r.unit = list[at:], unit
	return count
}

// unitRows tells the row of a segment's unit without a search. Each cell is for 32 units.
type unitRows []struct {
	opening uint32 // a bit for each unit that is the first of its file
	before  uint32 // the number of files that opened in earlier cells
}

func (c *content) findUnitRows() unitRows {
	rows := make(unitRows, c.units.len()/32+1)
	for _, first := range c.firstUnits.all() {
		rows[first/32].opening |= 1 << (first % 32)
	}
	for i := 1; i < len(rows); i++ {
		rows[i].before = rows[i-1].before + uint32(bits.OnesCount32(rows[i-1].opening))
	}
	return rows
}

func (r unitRows) of(unit uint32) uint32 {
	cell := r[unit/32]
	return cell.before + uint32(bits.OnesCount32(cell.opening<<(31-unit%32))) - 1
}
