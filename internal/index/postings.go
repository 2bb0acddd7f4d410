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

// A stored list is a varint of the number of postings, and then each: a varint of the
// distance from the previous unit, shifted left to make room for one of these forms.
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
