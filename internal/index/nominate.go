package index

import (
	"context"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"goshawk/internal/terms"
	"goshawk/internal/varint"
)

// Filter describes text that a file must hold. The zero value admits every file.
type Filter struct {
	// Literal must stand in the file. If Folded, it may stand in any letter case.
	Literal string
	Folded  bool
	// StartsWord and EndsWord say that a word at that end of Literal goes no further in the file.
	StartsWord, EndsWord bool
	// All must each admit the file, and so must one of Any, if there are any.
	All, Any []Filter
}

// Nominate returns, in order, the files that may pass a filter: all that do, and some that do not.
func (s *Snapshot) Nominate(ctx context.Context, filter Filter) ([]FileID, error) {
	found := make([][]FileID, len(s.content))
	err := Parallel(ctx, Workers(len(s.content), 2), len(s.content), func(jobs func(func(int) bool)) error {
		for i := range jobs {
			c := &s.content[i]
			rows := c.admit(filter, slices.Repeat(rowSet{^uint64(0)}, (len(c.files)+63)/64))
			for row, file := range c.files {
				if file != noFile && rows.has(uint32(row)) {
					found[i] = append(found[i], file)
				}
			}
		}
		return nil
	})
	files := slices.Concat(found...)
	slices.Sort(files)
	return files, err
}

// rowSet has a bit for each row of a content segment.
type rowSet []uint64

func (r rowSet) has(row uint32) bool { return r[row/64]>>(row%64)&1 != 0 }

func (r rowSet) count() (n int) {
	for _, word := range r {
		n += bits.OnesCount64(word)
	}
	return n
}

func (r rowSet) addList(list []byte) {
	var row uint32
	for c := (varint.Reader{Data: list}); c.More(); {
		row += c.Uint()
		r[row/64] |= 1 << (row % 64)
	}
}

// admit narrows rows, in place, to those that may pass a filter.
func (c *content) admit(filter Filter, rows rowSet) rowSet {
	for _, need := range pieceNeeds(filter) {
		if rows.count() == 0 {
			return rows
		}
		having := c.rowsWith(need, len(rows))
		if filter.Folded {
			having.addList(c.pieces.find(foldsToASCII))
		}
		for i := range rows {
			rows[i] &= having[i]
		}
	}
	c.admitByJoints(filter, rows)
	for _, part := range filter.All {
		c.admit(part, rows)
	}
	if len(filter.Any) > 0 {
		before := slices.Clone(rows)
		clear(rows)
		for _, part := range filter.Any {
			for i, word := range c.admit(part, slices.Clone(before)) {
				rows[i] |= word
			}
		}
	}
	return rows
}

func (c *content) admitByJoints(filter Filter, rows rowSet) {
	needs := jointNeeds(filter)
	if len(needs) == 0 {
		return
	}
	exempt := make(rowSet, len(rows))
	if filter.Folded {
		exempt.addList(c.pieces.find(foldsToASCII))
	}
	for row := range c.rows.len() {
		if rows.has(row) && !exempt.has(row) && !c.mayHaveJoints(row, needs) {
			rows[row/64] &^= 1 << (row % 64)
		}
	}
}

// pieceNeed is a piece of a literal. At an open end, the file's piece may go on.
type pieceNeed struct {
	text               string
	openStart, openEnd bool
}

// pieceNeeds returns the pieces of a filter's literal that are worth looking up, cheapest first.
func pieceNeeds(filter Filter) []pieceNeed {
	// Shorter open pieces match too much of the dictionary to narrow anything.
	const shortestOpenPiece = 2
	var needs []pieceNeed
	text := filter.Literal
	// A letter beyond ASCII may stand for an ASCII one, so it ends no piece.
	open := func(at int) bool {
		switch {
		case at < 0:
			return !filter.StartsWord
		case at == len(text):
			return !filter.EndsWord
		}
		return filter.Folded && text[at] >= utf8.RuneSelf
	}
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && terms.InPiece(text[at]) {
			at++
		}
		need := pieceNeed{text: strings.ToLower(text[start:at]), openStart: open(start - 1), openEnd: open(at)}
		if len(need.text) >= shortestOpenPiece || need.text != "" && !need.openStart && !need.openEnd {
			needs = append(needs, need)
		}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && r != '\u017f' && r != '\u212a' }) {
		needs = append(needs, pieceNeed{text: beyondASCII})
	}
	if len(needs) > 1 && needs[0].openStart {
		needs = append(needs[1:], needs[0])
	}
	return needs
}

func (c *content) rowsWith(need pieceNeed, words int) rowSet {
	rows := make(rowSet, words)
	keys := c.pieces.withPrefix(need.text)
	switch {
	case need.openStart && need.openEnd:
		keys = c.pieces.containing(need.text)
	case need.openStart:
		keys = c.pieces.containing(need.text + "\n")
	case !need.openEnd:
		rows.addList(c.pieces.find(need.text))
		return rows
	}
	for n := range keys {
		rows.addList(c.pieces.postings.at(n))
	}
	return rows
}

// MustNominate is Nominate for callers that cannot return an error: Guard returns it for them.
func (s *Snapshot) MustNominate(filter Filter) []FileID {
	files, err := s.Nominate(context.Background(), filter)
	if err != nil {
		panic(failure{err})
	}
	return files
}
