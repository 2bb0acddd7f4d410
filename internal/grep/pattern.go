package grep

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"goshawk/internal/index"
)

// MaxPatternBytes is the length of the longest pattern.
const MaxPatternBytes = 16 << 10

// pattern matches single lines.
type pattern struct {
	whole *regexp.Regexp
	// filter describes the files that can match.
	filter index.Filter
	// Every matching line holds one of the anchors, so only those lines need the regexp.
	anchors []string
	// folded anchors are in lower case, and are looked for in lowered text.
	folded bool
	// exact is set if finding the anchor is matching.
	exact bool
}

var errLineBreak = errors.New("the pattern holds a line break, but each line is matched alone; search for one of its lines")

func compile(text string, isRegexp, ignoreCase bool) (*pattern, error) {
	switch {
	case text == "":
		return nil, errors.New("the pattern is empty")
	case len(text) > MaxPatternBytes:
		return nil, fmt.Errorf("the pattern is longer than %d bytes", MaxPatternBytes)
	case strings.Contains(text, "\n"):
		return nil, errLineBreak
	}
	flags := syntax.Perl
	if !isRegexp {
		text = regexp.QuoteMeta(text)
	}
	if ignoreCase {
		flags |= syntax.FoldCase
	}
	tree, err := syntax.Parse(text, flags)
	p := new(pattern)
	if err == nil {
		if ignoreCase {
			text = "(?i)" + text
		}
		p.whole, err = regexp.Compile(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%w (the syntax is RE2's: no look-around or back-references)", err)
	}
	if p.filter = filterOf(tree); needsLineBreak(p.filter) {
		return nil, errLineBreak
	}
	anchors := anchorsOf(p.filter)
	p.folded = slices.ContainsFunc(anchors, func(a index.Filter) bool { return a.Folded })
	for _, anchor := range anchors {
		if p.folded {
			anchor.Literal = string(lowerASCII(nil, []byte(anchor.Literal)))
		}
		p.anchors = append(p.anchors, anchor.Literal)
	}
	p.exact = tree.Op == syntax.OpLiteral && len(anchors) == 1 && !p.folded && anchors[0].Literal == string(tree.Rune)
	return p, nil
}

func needsLineBreak(filter index.Filter) bool {
	return strings.Contains(filter.Literal, "\n") || slices.ContainsFunc(filter.All, needsLineBreak) ||
		len(filter.Any) > 0 && !slices.ContainsFunc(filter.Any, func(part index.Filter) bool { return !needsLineBreak(part) })
}

// Filter describes the files in which a regular expression can match.
func Filter(re *regexp.Regexp) index.Filter {
	tree, err := syntax.Parse(re.String(), syntax.Perl)
	if err != nil {
		return index.Filter{}
	}
	return filterOf(tree)
}

// filterOf returns the literals that a match of an expression must hold.
func filterOf(re *syntax.Regexp) (filter index.Filter) {
	switch re.Op {
	case syntax.OpLiteral:
		return index.Filter{Literal: string(re.Rune), Folded: re.Flags&syntax.FoldCase != 0}
	case syntax.OpCapture, syntax.OpPlus:
		return filterOf(re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return filterOf(re.Sub[0])
		}
	case syntax.OpConcat:
		for i, part := range re.Sub {
			needed := filterOf(part)
			if part.Op == syntax.OpLiteral {
				needed.StartsWord = i > 0 && re.Sub[i-1].Op == syntax.OpWordBoundary
				needed.EndsWord = i+1 < len(re.Sub) && re.Sub[i+1].Op == syntax.OpWordBoundary
			}
			filter.All = append(filter.All, needed)
		}
	case syntax.OpAlternate:
		for _, part := range re.Sub {
			filter.Any = append(filter.Any, filterOf(part))
		}
	}
	return filter
}

// maxAnchors is as many as are worth looking for one by one.
const maxAnchors = 16

// anchorsOf returns literals of which every match holds one, the shortest as
// long as can be; or none, if there is no such set.
func anchorsOf(filter index.Filter) (anchors []index.Filter) {
	if filter.Folded {
		filter.Literal = longestASCIIFolding(filter.Literal)
	}
	if filter.Literal != "" {
		return []index.Filter{filter}
	}
	for _, part := range filter.All {
		if some := anchorsOf(part); shortest(some) > shortest(anchors) {
			anchors = some
		}
	}
	for _, part := range filter.Any {
		some := anchorsOf(part)
		if anchors = append(anchors, some...); some == nil || len(anchors) > maxAnchors {
			return nil
		}
	}
	return anchors
}

func shortest(anchors []index.Filter) (n int) {
	for i, anchor := range anchors {
		if i == 0 || len(anchor.Literal) < n {
			n = len(anchor.Literal)
		}
	}
	return n
}

// longestASCIIFolding returns the longest part of a literal that has no cased letter beyond ASCII.
func longestASCIIFolding(literal string) (longest string) {
	for part := range strings.FieldsFuncSeq(literal, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }) {
		if len(part) > len(longest) {
			longest = part
		}
	}
	return longest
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

// scanner finds a pattern's lines in one text after another.
type scanner struct {
	*pattern
	lowered []byte
	next    []int // where each anchor next stands
}

// line is a matching line: its number, from 1, and its bounds in the text.
type line struct{ number, start, end int }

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
		number, counted := 1, 0
		for at := 0; at < len(text); {
			found := s.seek(haystack, anchors, at)
			if found == len(text) {
				return
			}
			start, end := at+bytes.LastIndexByte(text[at:found], '\n')+1, len(text)
			if n := bytes.IndexByte(text[found:], '\n'); n >= 0 {
				end = found + n
			}
			if at = end + 1; s.exact || s.whole.Match(text[start:end]) {
				number, counted = number+bytes.Count(text[counted:start], []byte("\n")), start
				if !yield(line{number, start, end}) {
					return
				}
			}
		}
	}
}

// seek returns the first place from an offset at which an anchor stands, or the text's end.
func (s *scanner) seek(text []byte, anchors []string, from int) int {
	if len(anchors) == 0 {
		return from
	}
	for i, anchor := range anchors {
		if s.next[i] < from {
			s.next[i] = len(text)
			if n := bytes.Index(text[from:], []byte(anchor)); n >= 0 {
				s.next[i] = from + n
			}
		}
	}
	return slices.Min(s.next)
}
