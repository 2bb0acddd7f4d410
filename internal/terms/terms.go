// Package terms cuts text into what the index stores and queries look up. Code
// and questions go through the same functions, so they always agree.
//
// A word is a run of letters, digits and underscores: parseHTTP2Frame. It gives
//
//	parts   parse, http, frame  stemmed, these are the terms of ranking
//	whole   one more term for the word itself, however it is spelled
//	pieces  parsehttp2frame     cut only at underscores, for exact search
package terms

import (
	"encoding/binary"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/zeebo/xxh3"
)

// InWord reports whether a byte can be part of a word.
func InWord(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for r := range rune(len(table)) {
		table[r] = r == '_' || r >= utf8.RuneSelf || classOf(r) != separator
	}
	return table
}()

// Words yields the offset and text of each word.
func Words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && InWord(text[at]) {
				at++
			}
			if at > start && !yield(start, text[start:at]) {
				return
			}
		}
	}
}

// Of returns the terms of a text, in order and with repeats.
func Of(text string) []string {
	var all []string
	var splitter Splitter
	for _, word := range Words(text) {
		parts, compound := splitter.Parts(word)
		for _, part := range parts {
			all = append(all, Stem(string(part)))
		}
		if compound {
			all = append(all, Whole(word))
		}
	}
	return all
}

// maxPart is the length past which a part is data, not language.
const maxPart = 32

// Splitter cuts words, reusing its memory. The zero value is ready.
type Splitter struct {
	text []byte
	cuts [][]byte
}

type class uint8

const (
	separator class = iota
	lower
	upper
	digit
	unspaced // a script written without spaces
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range rune(len(classes)) {
		classes[r] = classOf(r)
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r < utf8.RuneSelf:
		return separator
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	}
	return separator
}

// Parts returns a word's parts in lower case, valid until the next call, and
// whether the word is made of several. Single letters and hexadecimal numbers
// give none; scripts without spaces give each pair of characters.
func (s *Splitter) Parts(word string) (parts [][]byte, compound bool) {
	s.text, s.cuts = s.text[:0], s.cuts[:0]
	if len(word) > 2 && word[0] == '0' && word[1]|0x20 == 'x' {
		return nil, false
	}
	start, last, count, previous := 0, 0, 0, separator
	cut := func(end int) {
		if end > start {
			count++
		}
		if n := end - start; n > 1 && n <= maxPart {
			s.cuts = append(s.cuts, s.text[start:end])
		}
		start = end
	}
	for i, r := range word {
		c := asciiClasses[r%utf8.RuneSelf]
		if r >= utf8.RuneSelf {
			c = classOf(r)
		}
		switch {
		case c == unspaced && previous == unspaced:
			if last > start {
				cut(len(s.text))
				start = last
			}
		case c == lower && previous == upper:
			if plural := word[i] == 's' && (i+1 == len(word) || classOf(rune(word[i+1])) != lower); !plural {
				cut(last) // HTTPServer, but not URLs
			}
		case c != previous:
			cut(len(s.text))
		}
		if previous = c; c != separator {
			last = len(s.text)
			if r < utf8.RuneSelf {
				s.text = append(s.text, byte(r)|0x20)
			} else {
				s.text = utf8.AppendRune(s.text, unicode.ToLower(r))
			}
		}
	}
	cut(len(s.text))
	return s.cuts, count > 1
}

// Pieces returns the runs of ASCII letters and digits in a word, in lower case,
// valid until the next call.
func (s *Splitter) Pieces(word string) [][]byte {
	s.text, s.cuts = append(s.text[:0], word...), s.cuts[:0]
	for at := 0; at < len(s.text); at++ {
		start := at
		for ; at < len(s.text) && InPiece(s.text[at]); at++ {
			s.text[at] |= 0x20 // digits have this bit already
		}
		if at > start {
			s.cuts = append(s.cuts, s.text[start:at])
		}
	}
	return s.cuts
}

// InPiece reports whether a byte is an ASCII letter or digit.
func InPiece(c byte) bool { return c < utf8.RuneSelf && c != '_' && InWord(c) }

// Stem returns the term for a part.
func Stem(part string) string {
	if len(part) <= 3 || !mayHaveSuffix(part) || strings.ContainsFunc(part, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return part
	}
	env := snowballstem.NewEnv(part)
	english.Stem(env)
	return env.Current()
}

// mayHaveSuffix reports whether a part ends as one of the stemmer's suffixes does. Half of all parts do not.
func mayHaveSuffix(part string) bool {
	switch part[len(part)-2:] {
	case "al", "ed", "er", "ic", "ll", "ng", "nt", "on", "or", "sm", "ul":
		return true
	}
	return strings.IndexByte("eisy", part[len(part)-1]) >= 0
}

// Whole returns the term that stands for a word of several parts. It is a hash,
// so it sorts before every readable term and cannot be shown.
func Whole(word string) string { return string(AppendWhole(nil, word)) }

// AppendWhole appends Whole(word).
func AppendWhole(dst []byte, word string) []byte {
	return binary.BigEndian.AppendUint32(append(dst, 0), NameHash(word))
}

// NameHash hashes a name, ignoring ASCII letter case, underscores and dashes.
func NameHash(name string) uint32 {
	var buf [96]byte
	n := 0
	for i := 0; i < len(name) && n < len(buf); i++ {
		c := name[i]
		if c-'A' < 26 {
			c |= 0x20
		}
		if buf[n] = c; c != '_' && c != '-' {
			n++
		}
	}
	return uint32(xxh3.Hash(buf[:n]))
}

// View returns text as a string without copying it. The text must not change while the string is in use.
func View(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// Clip shortens text to about limit bytes, at a character's edge, and marks the cut.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}
