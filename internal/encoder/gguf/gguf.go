// Package gguf turns a publisher's ModernBERT encoder into the one file that llama.cpp loads.
//
// The same input always gives the same bytes, so the result's hash can be pinned.
// The format is specified in docs/gguf.md of the ggml project.
package gguf

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	version   = 3
	alignment = 32
)

// The types of a setting's value.
const (
	typeUint32  = 4
	typeInt32   = 5
	typeFloat32 = 6
	typeBool    = 7
	typeString  = 8
	typeArray   = 9
)

// The types of a tensor's elements.
const (
	float32Elements  = 0
	bfloat16Elements = 30
)

type setting struct {
	key   string
	value any
}

type tensor struct {
	name string
	// shape starts with the dimension that varies slowest.
	shape    []uint64
	elements uint32
	data     []byte
}

func write(w io.Writer, settings []setting, tensors []tensor) error {
	var head encoding = []byte("GGUF")
	head = head.uint32(version).uint64(uint64(len(tensors))).uint64(uint64(len(settings)))
	for _, s := range settings {
		head = head.string(s.key).value(s.value)
	}
	parts, offset := make([][]byte, 1, 1+len(tensors)), 0
	for _, t := range tensors {
		head = head.string(t.name).uint32(uint32(len(t.shape)))
		for _, size := range slices.Backward(t.shape) {
			head = head.uint64(size)
		}
		head = head.uint32(t.elements).uint64(uint64(offset))
		parts, offset = append(parts, t.data), offset+len(t.data)+len(padding(t.data))
	}
	parts[0] = head
	for _, part := range parts {
		for _, data := range [][]byte{part, padding(part)} {
			if _, err := w.Write(data); err != nil {
				return err
			}
		}
	}
	return nil
}

func padding(data []byte) []byte { return make([]byte, -len(data)&(alignment-1)) }

type encoding []byte

func (e encoding) uint32(n uint32) encoding { return binary.LittleEndian.AppendUint32(e, n) }
func (e encoding) uint64(n uint64) encoding { return binary.LittleEndian.AppendUint64(e, n) }
func (e encoding) string(s string) encoding { return append(e.uint64(uint64(len(s))), s...) }

func (e encoding) value(value any) encoding {
	switch v := value.(type) {
	case int:
		return e.uint32(typeUint32).uint32(uint32(v))
	case float32:
		return e.uint32(typeFloat32).uint32(math.Float32bits(v))
	case bool:
		return append(e.uint32(typeBool), map[bool]byte{true: 1}[v])
	case string:
		return e.uint32(typeString).string(v)
	case []string:
		e = e.uint32(typeArray).uint32(typeString).uint64(uint64(len(v)))
		for _, item := range v {
			e = e.string(item)
		}
		return e
	case []int32:
		e = e.uint32(typeArray).uint32(typeInt32).uint64(uint64(len(v)))
		for _, item := range v {
			e = e.uint32(uint32(item))
		}
		return e
	}
	panic(fmt.Sprintf("gguf: no encoding for %T", value))
}
