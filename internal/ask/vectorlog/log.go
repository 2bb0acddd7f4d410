// Package vectorlog keeps records under the hashes of what they were made from,
// and compares the vectors among them with a question's.
//
// A log is one file of records, each little-endian:
//
//	mark    4 bytes
//	crc     uint32  CRC-32C of the rest of the record
//	length  uint32  of the value
//	key     uint64
//	value
//
// Any process may append, with no lock. A reader passes over what is torn or
// damaged by seeking the next mark, so a fault costs only the records that it hit.
package vectorlog

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"

	"goshawk/internal/wholefile"
)

const (
	mark       = "\x80GV1"
	headerSize = 20
)

// Record is a value and its key.
type Record struct {
	Key   uint64
	Value []byte
}

// Log is a file's records as they were when it was opened, and those added through it since.
// It is mapped, so use it under index.Guard. It is not safe for concurrent use.
type Log struct {
	path   string
	mapped mmap.MMap
	values map[uint64][]byte
}

// Open reads a log. One that does not exist is empty.
func Open(path string) (*Log, error) {
	l := &Log{path: path, values: map[uint64][]byte{}}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() == 0 {
		return l, err
	}
	if l.mapped, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, err
	}
	const usualRecord = 400
	l.values = make(map[uint64][]byte, len(l.mapped)/usualRecord)
	l.read(l.mapped)
	return l, nil
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func (l *Log) read(data []byte) {
	for len(data) >= headerSize {
		size := headerSize + uint64(binary.LittleEndian.Uint32(data[8:]))
		if string(data[:4]) == mark && size <= uint64(len(data)) && checksum(data[8:size]) == binary.LittleEndian.Uint32(data[4:]) {
			l.values[binary.LittleEndian.Uint64(data[12:])], data = data[headerSize:size:size], data[size:]
			continue
		}
		next := bytes.Index(data[1:], []byte(mark))
		if next < 0 {
			return
		}
		data = data[1+next:]
	}
}

func (r Record) appendTo(data []byte) []byte {
	start := len(data)
	data = append(data, mark+"\x00\x00\x00\x00"...)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(r.Value)))
	data = append(binary.LittleEndian.AppendUint64(data, r.Key), r.Value...)
	binary.LittleEndian.PutUint32(data[start+4:], checksum(data[start+8:]))
	return data
}

// Get returns the last value under a key, which lasts until the log is closed.
func (l *Log) Get(key uint64) (value []byte, found bool) {
	value, found = l.values[key]
	return value, found
}

// Add appends records. Get finds them even if they could not be stored.
func (l *Log) Add(records ...Record) error {
	if len(records) == 0 {
		return nil
	}
	var data []byte
	for _, r := range records {
		l.values[r.Key], data = r.Value, r.appendTo(data)
	}
	// Opened each time, as another process may have put a new file in its place.
	file, err := os.OpenFile(l.path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Trim closes the log. If some keys take less than half of it, it is first replaced by one of them alone.
func (l *Log) Trim(keys map[uint64]bool) error {
	live := 0
	for key := range keys {
		live += headerSize + len(l.values[key])
	}
	if 2*live >= len(l.mapped) {
		return l.Close()
	}
	return wholefile.Write(l.path, func(w io.Writer) error {
		out := bufio.NewWriter(w)
		for key := range keys {
			if value, found := l.values[key]; found {
				_, _ = out.Write(Record{key, value}.appendTo(out.AvailableBuffer())) // Flush reports it
			}
		}
		return errors.Join(out.Flush(), l.Close())
	})
}

// Close releases the values. It may be called again.
func (l *Log) Close() error {
	if l.values = nil; l.mapped == nil {
		return nil
	}
	return l.mapped.Unmap()
}
