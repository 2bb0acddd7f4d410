package grep

import (
	"bytes"
	"iter"
	"slices"

	"goshawk/internal/index"
)

// scanner finds a pattern's lines in one text after another.
type scanner struct {
	*pattern
	automaton *automaton
	lowered   []byte
	next      []int // where each anchor next stands
}

func newScanner(p *pattern) scanner { return scanner{pattern: p, automaton: newAutomaton(p)} }

// line is a matching line: its bounds in the text.
type line struct{ start, end int }

// lines yields each matching line.
func (s *scanner) lines(text []byte) iter.Seq[line] {
	haystack, anchors := text, s.anchors
	if s.folded && (bytes.Contains(text, []byte("\u017f")) || bytes.Contains(text, []byte("\u212a"))) {
		anchors = nil // these two letters match s and k
	} else if s.folded {
		s.lowered = lowerASCII(s.lowered, text)
		haystack = s.lowered
	}
	s.next = append(s.next[:0], slices.Repeat([]int{-1}, len(anchors))...)
	return func(yield func(line) bool) {
		for at := 0; at < len(text); {
			found := s.seek(haystack, anchors, at)
			if found == len(text) {
				return
			}
			start, end := at+bytes.LastIndexByte(text[at:found], '\n')+1, len(text)
			if n := bytes.IndexByte(text[found:], '\n'); n >= 0 {
				end = found + n
			}
			if at = end + 1; (s.exact || s.automaton.matches(text[start:end])) && !yield(line{start, end}) {
				return
			}
		}
	}
}

func (s *scanner) count(text []byte) (lines int) {
	for range s.lines(text) {
		lines++
	}
	return lines
}

// seek returns the first place from an offset at which an anchor stands, or the text's end.
func (s *scanner) seek(text []byte, anchors []index.Needle, from int) int {
	if len(anchors) == 0 {
		return from
	}
	for i, anchor := range anchors {
		if s.next[i] < from {
			s.next[i] = len(text)
			if n := anchor.Index(text[from:]); n >= 0 {
				s.next[i] = from + n
			}
		}
	}
	return slices.Min(s.next)
}

func lowerASCII(dst, text []byte) []byte {
	dst = append(dst[:0], text...)
	for i, c := range dst {
		if c-'A' < 26 {
			c |= 0x20
		}
		dst[i] = c
	}
	return dst
}
