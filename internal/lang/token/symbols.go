package token

import (
	"encoding/binary"
	"strings"

	"goshawk/internal/terms"
)

// symbol numbers a text that a language gives a meaning, so that a token is
// looked up once and compared as a number from then on. Any other text is zero.
type symbol uint16

const (
	slotBits   = 12
	maxSymbols = 1 << (slotBits - 1) // half the slots stay free
	headSize   = 8
)

// vocabulary is a hash table of a language's symbols.
type vocabulary struct {
	anyCase bool
	slots   [1 << slotBits]symbol
	terms   []term // by symbol
}

type term struct {
	text string
	// head is the text's first bytes, with the bits of fold set: those that only tell letter case.
	head, fold uint64
	// kind is the role of a word so spelt.
	kind kind
}

func newVocabulary(caseless bool) vocabulary {
	return vocabulary{anyCase: caseless, terms: []term{{kind: word}}}
}

// isFull reports whether define may have refused a text.
func (v *vocabulary) isFull() bool { return len(v.terms) == maxSymbols }

// define returns the symbol of a text. If it is new, it gets a kind.
func (v *vocabulary) define(text string, k kind) symbol {
	slot := v.slot([]byte(text), 0, len(text))
	if *slot != 0 || v.isFull() {
		return *slot
	}
	var cases [headSize]byte
	for i := range min(len(text), headSize) {
		if v.anyCase && (text[i]|0x20)-'a' < 26 {
			cases[i] = 0x20
		}
	}
	fold := headOf(cases[:], 0, len(text))
	*slot = symbol(len(v.terms))
	v.terms = append(v.terms, term{text, headOf([]byte(text), 0, len(text)) | fold, fold, k})
	return *slot
}

// symbolOf returns the symbol of src[start:end].
func (v *vocabulary) symbolOf(src []byte, start, end int) symbol { return *v.slot(src, start, end) }

// slot hashes a text's length and first bytes, whatever their case.
func (v *vocabulary) slot(src []byte, start, end int) *symbol {
	size := end - start
	first := headOf(src, start, size)
	for i := (first | 0x20*eachByte + uint64(size)) * 0x9e3779b97f4a7c15 >> (64 - slotBits); ; i++ {
		slot := &v.slots[i%(1<<slotBits)]
		if *slot == 0 {
			return slot
		}
		if t := &v.terms[*slot]; len(t.text) == size && (size <= headSize && first|t.fold == t.head || v.sameText(t.text, terms.View(src[start:end]))) {
			return slot
		}
	}
}

// headOf packs the first bytes of a text into the top of a number.
func headOf(src []byte, start, size int) uint64 {
	rest := src[start:]
	if len(rest) < headSize {
		var padded [headSize]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) << (uint(8*(headSize-min(size, headSize))) & 63)
}

func (v *vocabulary) sameText(a, b string) bool {
	return a == b || v.anyCase && len(a) == len(b) && strings.EqualFold(a, b)
}
