package index

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"goshawk/internal/terms"
)

// wordMap is a text with a bit for each byte that is part of a word. The lengths of words follow no
// pattern, so counting bits finds and hashes them much sooner than a loop over their bytes would.
type wordMap struct {
	text []byte
	bits []byte // then eight of zeros
}

func (m *wordMap) mark(text []byte) {
	whole := len(text) / 8
	m.text, m.bits = text, slices.Grow(m.bits[:0], whole+9)[:whole+9]
	for i := range whole {
		m.bits[i] = markEight((*[8]byte)(text[8*i:]))
	}
	var tail [8]byte
	copy(tail[:], text[8*whole:])
	clear(m.bits[whole:])
	m.bits[whole] = markEight(&tail)
}

func markEight(b *[8]byte) byte {
	bit := func(at int) byte { return oneIf(terms.InWord(b[at])) << at }
	return bit(0) | bit(1) | bit(2) | bit(3) | bit(4) | bit(5) | bit(6) | bit(7)
}

// oneIf compiles to no branch.
func oneIf(condition bool) byte {
	if condition {
		return 1
	}
	return 0
}

// windowBits is how many bits a window surely has.
const windowBits = 56

func (m *wordMap) window(at int) uint64 {
	return binary.LittleEndian.Uint64(m.bits[at>>3:]) >> (at & 7)
}

// nextWord returns the first byte, from some place on, that is part of a word. It may give up at a limit.
func (m *wordMap) nextWord(at, limit int) int {
	for ; at < limit; at += windowBits {
		if window := m.window(at); window != 0 {
			return at + bits.TrailingZeros64(window)
		}
	}
	return at
}

// wordEnd returns the first byte, from some place on, that is part of no word.
func (m *wordMap) wordEnd(at int) int {
	for ; ; at += windowBits {
		if length := bits.TrailingZeros64(^m.window(at)); length < windowBits {
			return at + length
		}
	}
}

// hashWord hashes the start of a text. Where the text goes on, a short word takes no branch on its length.
func hashWord(text []byte, length int) uint64 {
	const short = 16
	if length > short {
		return xxh3.Hash(text[:length])
	}
	if len(text) < short {
		var padded [short]byte
		copy(padded[:], text)
		text = padded[:]
	}
	first := binary.LittleEndian.Uint64(text) & (1<<(8*uint(length)) - 1)
	second := binary.LittleEndian.Uint64(text[8:]) & (^uint64(0) >> (8 * uint(short-length)))
	// Each constant holds a byte that no word does, so neither factor is ever zero.
	high, low := bits.Mul64(first^0x2d358dccaa6c78a5, second^0x8bb84b93962eacc9)
	return high ^ low
}
