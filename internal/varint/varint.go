// Package varint reads the 32-bit varints of stored facts and indexes. Its reader
// is small enough to be inlined, and leaves the check for an early end to the caller's last step.
package varint

import "encoding/binary"

// Reader reads from Data at At. Reading a number past the end gives 0, and leaves At beyond len(Data).
type Reader struct {
	Data []byte
	At   int
}

// More reports whether a byte is left.
func (r *Reader) More() bool { return r.At < len(r.Data) }

// Byte reads one byte, which must be there.
func (r *Reader) Byte() byte {
	r.At++
	return r.Data[r.At-1]
}

// Uint reads what binary.AppendUvarint wrote.
func (r *Reader) Uint() (v uint32) {
	for shift := uint32(0); uint(r.At) < uint(len(r.Data)); shift += 7 {
		c := r.Data[r.At]
		r.At++
		if v |= uint32(c&0x7f) << (shift & 31); c < 0x80 {
			return v
		}
	}
	r.At++
	return 0
}

// Delta reads a signed difference, to be added with wrap-around.
func (r *Reader) Delta() uint32 {
	v := r.Uint()
	return v>>1 ^ -(v & 1)
}

// AppendDelta writes what Delta reads.
func AppendDelta(dst []byte, delta uint32) []byte {
	return binary.AppendUvarint(dst, uint64(delta<<1^uint32(int32(delta)>>31)))
}
