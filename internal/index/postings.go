package index

import (
	"encoding/binary"
	"math/bits"
)

// Field is the part of a declaration in which a term stands.
type Field uint8

// The fields. A declaration's text leaves out that of the declarations inside it.
const (
	Body Field = iota
	Signature
	Name
	Comment
	Quoted
	Container // the names of the types and modules around it
	Fields    // the number of fields
)

func (f Field) String() string {
	return [...]string{"body", "signature", "name", "comment", "string", "container"}[f]
}

// Counts says how often a term stands in each field, up to a limit for each.
type Counts uint16

var (
	countShift = [Fields]uint8{Body: 0, Signature: 5, Name: 7, Comment: 8, Quoted: 12, Container: 15}
	countLimit = [Fields]Counts{Body: 31, Signature: 3, Name: 1, Comment: 15, Quoted: 7, Container: 1}
)

// In returns the count for one field.
func (c Counts) In(f Field) int { return int(c >> countShift[f] & countLimit[f]) }

// A stored posting is a varint of the distance from the previous unit, shifted
// left to make room for one of these forms.
const (
	onceInBody   = iota // nothing follows
	onceAsName          // nothing follows
	lowByte             // the low byte of the counts follows
	bothBytes           // the counts follow
	formBits     = 2
	bodyCounts   = Counts(1)
	asNameCounts = Counts(1<<7 | 1<<5) // a name stands in its signature too
)

func (c Counts) form() (form, extraBytes uint32) {
	switch {
	case c == bodyCounts:
		return onceInBody, 0
	case c == asNameCounts:
		return onceAsName, 0
	case c < 1<<8:
		return lowByte, 1
	}
	return bothBytes, 2
}

func uvarintSize(v uint32) uint32 { return uint32(bits.Len32(v|1)+6) / 7 }

func postingSize(distance uint32, counts Counts) uint32 {
	_, extra := counts.form()
	return uvarintSize(distance<<formBits) + extra
}

func putPosting(dst []byte, distance uint32, counts Counts) uint32 {
	form, extra := counts.form()
	n := uint32(binary.PutUvarint(dst, uint64(distance<<formBits|form)))
	for i := range extra {
		dst[n+i] = byte(counts >> (8 * i))
	}
	return n + extra
}

// forms says, for each form, how many bytes follow the distance and what they mean.
var forms = [1 << formBits]struct {
	extraBytes      uint32
	stored, implied Counts
}{
	onceInBody: {implied: bodyCounts},
	onceAsName: {implied: asNameCounts},
	lowByte:    {extraBytes: 1, stored: 0xff},
	bothBytes:  {extraBytes: 2, stored: 0xffff},
}

// readPostings decodes a list into room for all of it, with the segment's own units and no files.
// Sizes and forms follow no pattern, so it takes each posting from one word without branching on them.
func readPostings(room []Posting, list []byte) []Posting {
	var unit UnitID
	count := 0
	for at := 0; at < len(list); count++ {
		var word uint64
		if at+8 <= len(list) {
			word = binary.LittleEndian.Uint64(list[at:])
		} else {
			var tail [8]byte
			copy(tail[:], list[at:])
			word = binary.LittleEndian.Uint64(tail[:])
		}
		form := &forms[word%(1<<formBits)]
		ends := ^word & 0x80_80_80_80_80
		width := bits.TrailingZeros64(ends) + 1
		v := word & (ends ^ (ends - 1))
		v = v&0x7f | v>>1&(0x7f<<7) | v>>2&(0x7f<<14) | v>>3&(0x7f<<21) | v>>4&(0x7f<<28)
		unit += UnitID(v >> formBits)
		room[count] = Posting{Unit: unit, Counts: Counts(word>>(width&63))&form.stored | form.implied}
		at += width>>3 + int(form.extraBytes)
	}
	return room[:count]
}
