package facts

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/klauspost/compress/s2"

	"goshawk/internal/varint"
)

// The encoded form of a File is
//
//	header                    varints: package, condition, gap, gap line
//	strings                   length, then an S2 block
//	string ends, decls        tables
//	the other tables
//
// so an outline is a prefix of it. A table is a row count, then for each row a
// bit mask of the columns that differ from the row above, and each of those
// differences as a signed varint.

// Extent says how much of a File to encode or decode.
type Extent int

// The extents, each taking in those before it.
const (
	Outline   Extent = iota // strings and declarations
	Linkable                // all that the resolver needs
	withSpans               // only indexing needs them, so they are never encoded
)

// ErrEncoding reports bytes that Append did not write.
var ErrEncoding = errors.New("malformed facts")

// Append encodes the file onto dst.
func (f *File) Append(dst []byte, extent Extent) []byte {
	for _, v := range [...]uint32{uint32(f.Package), uint32(f.Condition), uint32(f.Gap), f.GapLine} {
		dst = binary.AppendUvarint(dst, uint64(v))
	}
	at := len(dst) + 4
	dst = slices.Grow(dst, 4+s2.MaxEncodedLen(len(f.text)))
	packed := s2.Encode(dst[at:cap(dst)], f.text)
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(packed)))[:at+len(packed)]
	for _, t := range f.tables(extent) {
		dst = t.encode(dst)
	}
	return dst
}

// Decode reads what Append wrote, to the same extent or a smaller one. It
// reuses f's memory and keeps no reference to data.
func (f *File) Decode(data []byte, extent Extent) error {
	d := varint.Reader{Data: data}
	f.Package, f.Condition, f.Gap, f.GapLine = Str(d.Uint()), Str(d.Uint()), Gap(d.Uint()), d.Uint()
	if d.At+4 > len(data) {
		return ErrEncoding
	}
	start := d.At + 4
	d.At = start + int(binary.LittleEndian.Uint32(data[d.At:]))
	if d.At > len(data) {
		return ErrEncoding
	}
	var err error
	if f.text, err = s2.Decode(f.text[:cap(f.text)], data[start:d.At]); err != nil {
		return ErrEncoding
	}
	f.Spans = f.Spans[:0]
	for _, t := range f.tables(extent) {
		t.decode(&d)
	}
	if d.At > len(data) {
		return ErrEncoding
	}
	return nil
}

// Size estimates the memory that the file holds, for caches.
func (f *File) Size() int {
	size := int(unsafe.Sizeof(*f)) + len(f.text)
	for _, t := range f.tables(withSpans) {
		size += len(t.memory())
	}
	return size
}

type table interface {
	encode(dst []byte) []byte
	decode(d *varint.Reader)
	memory() []byte
	load(memory []byte)
}

func (f *File) tables(extent Extent) []table {
	all := []table{rowsOf(&f.ends), rowsOf(&f.Decls),
		rowsOf(&f.Exprs), rowsOf(&f.lists), rowsOf(&f.Imports), rowsOf(&f.Exports), rowsOf(&f.Refs),
		rowsOf(&f.Spans)}
	return all[:[...]int{Outline: 2, Linkable: 7, withSpans: 8}[extent]]
}

// rows views a slice of structs as a matrix of 32-bit cells.
type rows[T any] struct{ slice *[]T }

func rowsOf[T any](slice *[]T) table { return rows[T]{slice} }

func (r rows[T]) cells() (cells []uint32, width int) {
	var row T
	width = int(unsafe.Sizeof(row) / 4)
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(*r.slice))), len(*r.slice)*width), width
}

func (r rows[T]) encode(dst []byte) []byte {
	cells, width := r.cells()
	return encodeCells(binary.AppendUvarint(dst, uint64(len(*r.slice))), cells, width)
}

func (r rows[T]) decode(d *varint.Reader) {
	n := int(d.Uint())
	if n > len(d.Data)-d.At { // every row takes at least a byte
		d.At, n = len(d.Data)+1, 0
	}
	*r.slice = slices.Grow((*r.slice)[:0], n)[:n]
	cells, width := r.cells()
	decodeCells(d, cells, width)
}

// maxColumns is the number of bits in a row's mask.
const maxColumns = 32

func encodeCells(dst []byte, cells []uint32, width int) []byte {
	var zero [maxColumns]uint32
	for above := zero[:width]; len(cells) > 0; above, cells = cells[:width], cells[width:] {
		row := cells[:width]
		if width == 1 { // a single column needs no mask
			dst = varint.AppendDelta(dst, row[0]-above[0])
			continue
		}
		var mask uint32
		for i, v := range row {
			if v != above[i] {
				mask |= 1 << i
			}
		}
		dst = binary.AppendUvarint(dst, uint64(mask))
		for ; mask != 0; mask &= mask - 1 {
			i := bits.TrailingZeros32(mask)
			dst = varint.AppendDelta(dst, row[i]-above[i])
		}
	}
	return dst
}

func decodeCells(d *varint.Reader, cells []uint32, width int) {
	var zero [maxColumns]uint32
	for above := zero[:width]; len(cells) > 0; above, cells = cells[:width], cells[width:] {
		row := cells[:width]
		mask := uint32(1)
		if width == 1 {
			row[0] = above[0]
		} else {
			copy(row, above)
			mask = d.Uint() & (1<<width - 1)
		}
		for ; mask != 0; mask &= mask - 1 {
			row[bits.TrailingZeros32(mask)] += d.Delta()
		}
	}
}
