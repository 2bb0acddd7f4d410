package index

import (
	"crypto/sha256"
	"math/bits"
	"slices"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// content is a segment of what depends on files' text alone, never on their
// paths. A unit is a declaration; a file's units are consecutive, itself first.
// The sections come in the order of the fields.
type content struct {
	*segment
	languageIDs ragged[byte]
	rows        column[contentRow]
	firstUnits  column[uint32] // of each file, and one past the last
	units       column[Unit]
	facts       ragged[byte]
	names       ragged[nameRow] // in buckets by the top bits of the hash
	terms       dictionary
	pieces      dictionary
	joints      ragged[uint64] // each file's Bloom filter

	languages []*lang.Language
	rowsByKey func() map[contentKey][]uint32
	outlines  func() *outlineTable
}

// contentKey is all that a file's facts depend on.
type contentKey struct {
	hash     [sha256.Size]byte
	language *lang.Language
}

type contentRow struct {
	hash     [sha256.Size]byte
	language uint32
	size     uint32
	lines    uint32
	gap      facts.Gap
	gapLine  uint32
	lengths  [Fields]uint32          // summed over its units
	nodes    [facts.Extension]uint32 // by kind
}

// Unit is what the index holds of a declaration outside its file's facts.
type Unit struct {
	key    uint32 // from facts.File.Keys
	traits uint32
	// Lengths in terms, each up to the limit of its type.
	body, comment                      uint16
	name, container, signature, quoted uint8
}

const (
	kindShift = 24
	nodeBit   = 1 << (kindShift - 1)
)

// Kind returns the declaration's kind.
func (u *Unit) Kind() facts.Kind { return facts.Kind(u.traits >> kindShift) }

// Flags returns the declaration's flags.
func (u *Unit) Flags() facts.Flags { return facts.Flags(u.traits % nodeBit) }

// IsNode reports whether the declaration is a node of the graph. A file's own unit is not.
func (u *Unit) IsNode() bool { return u.traits&nodeBit != 0 }

// Lengths returns the number of terms in each field.
func (u *Unit) Lengths() [Fields]uint16 {
	return [Fields]uint16{Body: u.body, Signature: uint16(u.signature), Name: uint16(u.name),
		Comment: u.comment, Quoted: uint16(u.quoted), Container: uint16(u.container)}
}

type nameRow struct{ hash, unit uint32 }

func openContent(s *segment) *content {
	c, from := &content{segment: s}, s.container
	for _, section := range []interface{ take(*container) }{
		&c.languageIDs, &c.rows, &c.firstUnits, &c.units, &c.facts, &c.names, &c.terms, &c.pieces, &c.joints,
	} {
		section.take(&from)
	}
	for i := range c.languageIDs.len() {
		language := lang.ByID(string(c.languageIDs.at(i)))
		if language == nil {
			panic(damage("a segment holds an unknown language"))
		}
		c.languages = append(c.languages, language)
	}
	c.rowsByKey = sync.OnceValue(func() map[contentKey][]uint32 {
		rows := make(map[contentKey][]uint32, c.rows.len())
		for i := range c.rows.len() {
			rows[c.key(i)] = append(rows[c.key(i)], i)
		}
		return rows
	})
	c.outlines = sync.OnceValue(func() *outlineTable { return newOutlineTable(c.rows.len()) })
	return c
}

func (c *content) key(row uint32) contentKey {
	file := c.rows.at(row)
	return contentKey{hash: file.hash, language: c.languages[file.language]}
}

func (c *content) unitsOf(row uint32) []Unit {
	bounds := c.firstUnits.slice(row, row+2)
	return c.units.slice(bounds[0], bounds[1])
}

// rowOf returns the row of the file that holds a unit.
func rowOf(firstUnits []uint32, unit uint32) uint32 {
	after, _ := slices.BinarySearch(firstUnits, unit+1)
	return uint32(after - 1)
}

// nameBucket returns which of a number of buckets, a power of two, holds a hash.
func nameBucket(hash, buckets uint32) uint32 {
	return uint32(uint64(hash) >> (33 - bits.Len32(buckets)))
}

// keyOf returns all that a file's facts depend on; the zero key if it was not read.
func (s *Snapshot) keyOf(file FileID) contentKey {
	if c, row := s.contentOf(file); c != nil {
		return c.key(row)
	}
	return contentKey{}
}
