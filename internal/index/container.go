package index

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// Every stored file is a container of sections, each an array of fixed-size
// rows in the machine's byte order:
//
//	sections    each padded to 8 bytes
//	checksums   a uint64 for each block of each section
//	lengths     a uint64 for each section
//	count       uint64, of sections
//	identity    uint64, the hash of checksums, lengths and count
//
// Opening checks only the identity. A block is checked when it is first read.

const (
	blockShift = 13
	blockSize  = 1 << blockShift
)

func blocks(size int) int { return (size + blockSize - 1) >> blockShift }

func padded(size int) int { return (size + 7) &^ 7 }

func bytesOf[T any](rows []T) []byte {
	var row T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(rows))), len(rows)*int(unsafe.Sizeof(row)))
}

func rowsOf[T any](data []byte) []T {
	var row T
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(row)))
}

// draft is a container that is not written yet.
type draft struct {
	sections [][]byte
	trailer  []uint64
}

func newDraft(sections ...[]byte) *draft {
	var trailer []uint64
	for _, section := range sections {
		for at := 0; at < len(section); at += blockSize {
			trailer = append(trailer, xxh3.Hash(section[at:min(at+blockSize, len(section))]))
		}
	}
	for _, section := range sections {
		trailer = append(trailer, uint64(len(section)))
	}
	trailer = append(trailer, uint64(len(sections)))
	return &draft{sections: sections, trailer: append(trailer, xxh3.Hash(bytesOf(trailer)))}
}

func (d *draft) identity() uint64 { return d.trailer[len(d.trailer)-1] }

func (d *draft) reader() io.Reader {
	var padding [8]byte
	var parts []io.Reader
	for _, section := range d.sections {
		parts = append(parts, bytes.NewReader(section), bytes.NewReader(padding[:padded(len(section))-len(section)]))
	}
	return io.MultiReader(append(parts, bytes.NewReader(bytesOf(d.trailer)))...)
}

func (d *draft) bytes() []byte {
	size := 8 * len(d.trailer)
	for _, section := range d.sections {
		size += padded(len(section))
	}
	data := make([]byte, 0, size)
	for _, section := range d.sections {
		data = append(data, section...)
		data = data[:padded(len(data))]
	}
	return append(data, bytesOf(d.trailer)...)
}

// container hands out the sections of a stored file, in order.
type container struct {
	identity uint64
	data     []byte
	sums     []uint64
	lengths  []uint64
}

func openContainer(data []byte) container {
	words := rowsOf[uint64](data)
	if len(data)%8 != 0 || len(words) < 2 || words[len(words)-2] > uint64(len(words)-2) {
		panic(damage("a file is cut short"))
	}
	end := len(words) - 2
	c := container{identity: words[end+1], data: data, lengths: words[end-int(words[end]) : end]}
	var size, sums int
	for _, length := range c.lengths {
		length = min(length, uint64(len(data)))
		size, sums = size+padded(int(length)), sums+blocks(int(length))
	}
	if size/8+sums+len(c.lengths) != end || xxh3.Hash(data[size:len(data)-8]) != c.identity {
		panic(damage("a file's table of sections is wrong"))
	}
	c.sums = words[size/8:]
	return c
}

// checkAll reads every block.
func (c container) checkAll() {
	for len(c.lengths) > 0 {
		var section column[byte]
		section.take(&c)
		section.all()
	}
}

// column is one section. Reading a damaged part of it panics; see Guard.
type column[T any] struct {
	rows    []T
	sums    []uint64
	checked []atomic.Bool
}

// take makes the column the container's next section.
func (c *column[T]) take(from *container) {
	if len(from.lengths) == 0 {
		panic(damage("a section is missing"))
	}
	size := int(from.lengths[0])
	n := blocks(size)
	*c = column[T]{rows: rowsOf[T](from.data[:size]), sums: from.sums[:n], checked: make([]atomic.Bool, n)}
	from.data, from.sums, from.lengths = from.data[padded(size):], from.sums[n:], from.lengths[1:]
}

func (c *column[T]) len() uint32 { return uint32(len(c.rows)) }

func (c *column[T]) all() []T { return c.slice(0, c.len()) }

func (c *column[T]) at(i uint32) *T { return &c.slice(i, i+1)[0] }

func (c *column[T]) slice(from, to uint32) []T {
	var row T
	size := int(unsafe.Sizeof(row))
	for block := int(from) * size >> blockShift; block<<blockShift < int(to)*size; block++ {
		if !c.checked[block].Load() {
			c.check(block)
		}
	}
	return c.rows[from:to]
}

func (c *column[T]) check(block int) {
	data := bytesOf(c.rows)[block<<blockShift:]
	if xxh3.Hash(data[:min(blockSize, len(data))]) != c.sums[block] {
		panic(damage(fmt.Sprintf("block %d of a section fails its checksum", block)))
	}
	c.checked[block].Store(true)
}

// ragged is a column of rows of varying length: two sections.
type ragged[T any] struct {
	starts column[uint32] // one more than there are rows
	items  column[T]
}

func (r *ragged[T]) take(from *container) {
	r.starts.take(from)
	r.items.take(from)
}

func (r *ragged[T]) len() uint32 { return r.starts.len() - 1 }

func (r *ragged[T]) at(i uint32) []T {
	bounds := r.starts.slice(i, i+2)
	return r.items.slice(bounds[0], bounds[1])
}

// head returns the start of a row, and reads no more of it.
func (r *ragged[T]) head(i, most uint32) []T {
	bounds := r.starts.slice(i, i+2)
	return r.items.slice(bounds[0], min(bounds[1], bounds[0]+most))
}

// raggedWriter collects the rows of a ragged column: append to items, then end the row.
type raggedWriter[T any] struct {
	starts []uint32
	items  []T
}

func (w *raggedWriter[T]) endRow() {
	if len(w.starts) == 0 {
		w.starts = append(w.starts, 0)
	}
	w.starts = append(w.starts, uint32(len(w.items)))
}

func (w *raggedWriter[T]) at(i uint32) []T { return w.items[w.starts[i]:w.starts[i+1]] }

func (w *raggedWriter[T]) reset() { w.starts, w.items = w.starts[:0], w.items[:0] }

func (w *raggedWriter[T]) sections() [][]byte {
	if len(w.starts) == 0 {
		return [][]byte{bytesOf([]uint32{0}), nil}
	}
	return [][]byte{bytesOf(w.starts), bytesOf(w.items)}
}
