// Package vectors holds a static vector for each common term of code and its
// comments, so that texts can be compared by meaning. The table is compiled in
// and read where it lies: it costs nothing until a page of it is touched.
//
// The program in bench/vectors trains it. Its parts, for n terms in byte order:
//
//	n           4 bytes, little-endian like all that follows
//	vectors     n × 256 bytes, each a signed value plus 128; telling terms are longer
//	neighbours  n × 32 × (2 bytes of term, 1 byte of cosine × 255), likeliest first
//	bounds      (n+1) × 4 bytes, of each term in the text
//	text        the terms, end to end
package vectors

import (
	_ "embed"
	"encoding/binary"
	"math"
	"sort"
	"strings"
)

//go:embed table.bin
var table []byte

const (
	dimensions    = 256
	neighbours    = 32
	neighbourSize = 3
	vectorsStart  = 4
	bias          = 128
)

func count() int           { return int(binary.LittleEndian.Uint32(table)) }
func neighboursStart() int { return vectorsStart + count()*dimensions }
func boundsStart() int     { return neighboursStart() + count()*neighbours*neighbourSize }

// Term is a term's place in the table, counted from one. Zero is a term that is not in it.
type Term uint16

// MaxTerms is more than any Term.
const MaxTerms = 1 << 16

// Find looks up a term as package terms gives it.
func Find(term string) Term {
	i, found := sort.Find(count(), func(i int) int { return strings.Compare(term, string(Term(i+1).text())) })
	if !found {
		return 0
	}
	return Term(i + 1)
}

func (t Term) text() []byte {
	bounds, text := table[boundsStart()+4*int(t-1):], table[boundsStart()+4*(count()+1):]
	return text[binary.LittleEndian.Uint32(bounds):binary.LittleEndian.Uint32(bounds[4:])]
}

// String returns the text of a term that is in the table.
func (t Term) String() string { return string(t.text()) }

func (t Term) row() *[dimensions]byte {
	return (*[dimensions]byte)(table[vectorsStart+int(t-1)*dimensions:])
}

// Neighbours yields the terms that are most like this one, with their cosines, likeliest first.
func (t Term) Neighbours(yield func(Term, float32) bool) {
	for i := 0; t != 0 && i < neighbours; i++ {
		entry := table[neighboursStart()+(int(t-1)*neighbours+i)*neighbourSize:]
		if !yield(Term(binary.LittleEndian.Uint16(entry)+1), float32(entry[2])/255) {
			return
		}
	}
}

// Weight says how telling a term is, from 0 to 1. One that is not in the table is rare, so it is telling.
func (t Term) Weight() float32 {
	if t == 0 {
		return 1
	}
	const fullLength = 350
	var squares int
	for _, value := range t.row() {
		squares += (int(value) - bias) * (int(value) - bias)
	}
	return min(1, float32(math.Sqrt(float64(squares)))/fullLength)
}

// Sum adds up terms, eight dimensions at a time. It takes the first 256 and ignores the rest.
type Sum struct {
	even, odd [dimensions / 8]uint64 // four 16-bit lanes each
	terms     int
}

// Add adds a term, if it is in the table.
func (s *Sum) Add(t Term) {
	const lowBytes, maxTerms = 0x00ff00ff00ff00ff, 256
	if t == 0 || s.terms == maxTerms {
		return
	}
	s.terms++
	row := t.row()
	for i := range s.even {
		values := binary.LittleEndian.Uint64(row[8*i:])
		s.even[i] += values & lowBytes
		s.odd[i] += values >> 8 & lowBytes
	}
}

// Direction is a text's meaning: a vector of length one, or zero if none of its terms is known.
type Direction [dimensions]float32

func (s *Sum) values() (d Direction) {
	offset := bias * s.terms
	for i := range s.even {
		for lane := range 4 {
			d[8*i+2*lane] = float32(int(uint16(s.even[i]>>(16*lane))) - offset)
			d[8*i+2*lane+1] = float32(int(uint16(s.odd[i]>>(16*lane))) - offset)
		}
	}
	return d
}

// Length returns the length of the sum.
func (s *Sum) Length() float32 {
	d := s.values()
	return float32(math.Sqrt(float64(d.Cosine(&d))))
}

// Direction returns the direction of the sum.
func (s *Sum) Direction() Direction {
	d := s.values()
	if squared := d.Cosine(&d); squared > 0 {
		scale := float32(1 / math.Sqrt(float64(squared)))
		for i := range d {
			d[i] *= scale
		}
	}
	return d
}

// Along returns how far a term of the table goes in this direction. Summed over
// some terms and divided by the Length of their Sum, it is their cosine with it.
func (d *Direction) Along(t Term) float32 {
	var a, b, c, e float32
	for i, row := 0, t.row(); i < dimensions; i += 4 {
		a += d[i] * values[row[i]]
		b += d[i+1] * values[row[i+1]]
		c += d[i+2] * values[row[i+2]]
		e += d[i+3] * values[row[i+3]]
	}
	return a + b + c + e
}

// values is quicker than converting each byte.
var values = func() (values [256]float32) {
	for i := range values {
		values[i] = float32(i - bias)
	}
	return values
}()

// Cosine says how alike two meanings are, from -1 to 1.
func (d *Direction) Cosine(other *Direction) float32 {
	var a, b, c, e float32 // independent sums keep the processor busy
	for i := 0; i < dimensions; i += 4 {
		a += d[i] * other[i]
		b += d[i+1] * other[i+1]
		c += d[i+2] * other[i+2]
		e += d[i+3] * other[i+3]
	}
	return a + b + c + e
}

// Of returns the meaning of some terms, each of which should stand once.
func Of(terms ...string) Direction {
	var sum Sum
	for _, term := range terms {
		sum.Add(Find(term))
	}
	return sum.Direction()
}

// Likeness returns the cosine of two terms that are in the table.
func Likeness(a, b Term) float32 {
	var product, squaresA, squaresB int
	rowA, rowB := a.row(), b.row()
	for i := range rowA {
		x, y := int(rowA[i])-bias, int(rowB[i])-bias
		product, squaresA, squaresB = product+x*y, squaresA+x*x, squaresB+y*y
	}
	return float32(float64(product) / math.Sqrt(float64(squaresA)*float64(squaresB)+1))
}
