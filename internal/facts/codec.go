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
//	padding                   so that any cell can be loaded as four bytes
//
// so an outline is a prefix of it. A table is a row count, two bits for each
// cell, and then each cell's zigzag difference from the one above, in the 0, 1,
// 2 or 4 bytes that its bits say. Unlike varints, that is read without a branch.

const padding = 4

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
	return append(dst, make([]byte, padding)...)
}

// Decode reads what Append wrote, to the same extent or a smaller one. It
// reuses f's memory and keeps no reference to data.
func (f *File) Decode(data []byte, extent Extent) error {
	d := varint.Reader{Data: data}
	if err := f.decodeStrings(&d); err != nil {
		return err
	}
	f.Spans = f.Spans[:0]
	for _, t := range f.tables(extent) {
		t.decode(&d)
	}
	if d.At+padding > len(data) {
		return ErrEncoding
	}
	return nil
}

// Strings returns all the strings of an encoded file as one text, in buffer if it has room.
func Strings(buffer, data []byte) ([]byte, error) {
	f := File{text: buffer}
	err := f.decodeStrings(&varint.Reader{Data: data})
	return f.text, err
}

// decodeStrings reads the header and the strings.
func (f *File) decodeStrings(d *varint.Reader) (err error) {
	data := d.Data
	f.Package, f.Condition, f.Gap, f.GapLine = Str(d.Uint()), Str(d.Uint()), Gap(d.Uint()), d.Uint()
	if d.At+4 > len(data) {
		return ErrEncoding
	}
	start := d.At + 4
	d.At = start + int(binary.LittleEndian.Uint32(data[d.At:]))
	if d.At > len(data) {
		return ErrEncoding
	}
	if f.text, err = s2.Decode(f.text[:cap(f.text)], data[start:d.At]); err != nil {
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
	_, width := r.cells()
	n := int(d.Uint())
	if codesSize(n*width) > len(d.Data)-d.At {
		d.At, n = len(d.Data)+1, 0
	}
	*r.slice = slices.Grow((*r.slice)[:0], n)[:n]
	if cells, _ := r.cells(); n > 0 {
		d.At += decodeCells(d.Data[d.At:], cells, width)
	}
}

func codesSize(cells int) int { return (cells + 3) / 4 }

// The number of bytes that each code stands for, a mask for them, and the code for each length in bits.
var (
	sizeOfCode = [4]uint8{0, 1, 2, 4}
	maskOfCode = [4]uint32{0, 0xff, 0xffff, 0xffffffff}
	codeOfBits = [33]uint8{0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3}
)

func encodeCells(dst []byte, cells []uint32, width int) []byte {
	start, at := len(dst), codesSize(len(cells))
	dst = slices.Grow(dst, at+4*len(cells))
	out := dst[start:cap(dst)]
	clear(out[:at])
	for i, delta := range cells {
		if i >= width {
			delta -= cells[i-width]
		}
		zigzag := delta<<1 ^ uint32(int32(delta)>>31)
		code := codeOfBits[bits.Len32(zigzag)]
		out[i>>2] |= code << (i & 3 * 2)
		binary.LittleEndian.PutUint32(out[at:at+4], zigzag)
		at += int(sizeOfCode[code&3])
	}
	return dst[:start+at]
}

// decodeCells returns how many bytes the cells took, which is more than there are if data was cut short.
func decodeCells(data []byte, cells []uint32, width int) (at int) {
	at = codesSize(len(cells))
	for i := range cells {
		if at+4 > len(data) {
			return len(data) + 1
		}
		code := data[i>>2] >> (i & 3 * 2) & 3
		zigzag := binary.LittleEndian.Uint32(data[at:at+4]) & maskOfCode[code]
		at += int(sizeOfCode[code])
		cell := zigzag>>1 ^ -(zigzag & 1)
		if i >= width {
			cell += cells[i-width]
		}
		cells[i] = cell
	}
	return at
}
