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

// FieldWeights is what one use of a term counts for in each field, to a tenth.
var FieldWeights = [Fields]float32{Body: 1, Signature: 1.5, Name: 5, Comment: 1.5, Quoted: 1.2, Container: 1.5}

// Frequency is a term's uses, each weighed by its field.
type Frequency uint32

// OneUse is the frequency of one use in a body.
const OneUse Frequency = 10

// Uses returns a frequency as a number of uses in a body.
func (f Frequency) Uses() float32 { return float32(f) * (1 / float32(OneUse)) }

// Frequency weighs the counts.
func (c Counts) Frequency() Frequency {
	return Frequency(byteFrequencies[0][c&0xff] + byteFrequencies[1][c>>8])
}

// byteFrequencies holds what each value stands for in the low byte of Counts, and in the high one.
var byteFrequencies = func() (table [2][256]uint16) {
	for field, weight := range FieldWeights {
		tenths := uint16(weight*float32(OneUse) + 0.5)
		for value := range Counts(256) {
			table[0][value] += tenths * uint16(value.In(Field(field)))
			table[1][value] += tenths * uint16((value << 8).In(Field(field)))
		}
	}
	return table
}()

// The forms of a stored posting.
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

// putPosting writes a varint of the distance from the previous declaration, shifted left to
// make room for the form, and then what the form says.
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
	extraBytes      uint16
	stored, implied Counts
}{
	onceInBody: {implied: bodyCounts},
	onceAsName: {implied: asNameCounts},
	lowByte:    {extraBytes: 1, stored: 0xff},
	bothBytes:  {extraBytes: 2, stored: 0xffff},
}

// countsAt reads what follows a posting's opening number. Forms follow no pattern, so it does not branch on them.
func countsAt(list []byte, at int, opening uint32) (counts Counts, size int) {
	form, last := &forms[opening%(1<<formBits)], len(list)-1
	return (Counts(list[min(at, last)])|Counts(list[min(at+1, last)])<<8)&form.stored | form.implied, int(form.extraBytes)
}
