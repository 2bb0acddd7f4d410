package facts

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// The image of a File is a copy of its memory, spans included: the header, the
// strings and each table, every one after its length in bytes. It is several
// times larger than the encoded form and costs next to nothing to make, so it
// carries facts between two processes of one build.

// AppendImage appends the file's image.
func (f *File) AppendImage(dst []byte) []byte {
	add := func(part []byte) {
		dst = append(binary.NativeEndian.AppendUint32(dst, uint32(len(part))), part...)
	}
	add(bytesOf([]header{f.header}))
	add(f.text)
	for _, t := range f.tables(withSpans) {
		add(t.memory())
	}
	return dst
}

// LoadImage reads the image at the start of data, and returns what follows it.
// It reuses f's memory and keeps no reference to data.
func (f *File) LoadImage(data []byte) (rest []byte) {
	next := func() (part []byte) {
		size := binary.NativeEndian.Uint32(data)
		part, data = data[4:4+size], data[4+size:]
		return part
	}
	copy(bytesOf(unsafe.Slice(&f.header, 1)), next())
	f.text = append(f.text[:0], next()...)
	for _, t := range f.tables(withSpans) {
		t.load(next())
	}
	return data
}

func bytesOf[T any](rows []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(rows[0])))
}

func (r rows[T]) memory() []byte { return bytesOf(*r.slice) }

func (r rows[T]) load(memory []byte) {
	var row T
	n := len(memory) / int(unsafe.Sizeof(row))
	*r.slice = slices.Grow((*r.slice)[:0], n)[:n]
	copy(r.memory(), memory)
}
