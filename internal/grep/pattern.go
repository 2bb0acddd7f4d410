package grep

import (
	"errors"
	"fmt"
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
	whole   *regexp.Regexp
	program *syntax.Prog
	// filter describes the files that can match.
	filter index.Filter
	// Every matching line holds one of the anchors, so only those lines need the regexp.
	anchors []index.Needle
	// folded anchors are in lower case, and are looked for in lowered text.
	folded bool
	// exact is set if finding the anchor is matching.
	exact bool
}

var errLineBreak = errors.New("the pattern holds a line break, but each line is matched alone; search for one of its lines")

func compile(q Query) (*pattern, error) {
	text := q.Pattern
	switch {
	case text == "":
		return nil, errors.New("the pattern is empty")
	case len(text) > MaxPatternBytes:
		return nil, fmt.Errorf("the pattern is longer than %d bytes", MaxPatternBytes)
	case strings.Contains(text, "\n"):
		return nil, errLineBreak
	}
	if !q.Regexp {
		text = regexp.QuoteMeta(text)
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err == nil && q.IgnoreCase {
		text = "(?i)" + text
		tree, err = syntax.Parse(text, syntax.Perl)
	}
	if err == nil && q.WholeWord {
		text = `(?:^|\W)(?:` + tree.String() + `)(?:\W|$)`
		tree, err = syntax.Parse(text, syntax.Perl)
	}
	p := new(pattern)
	if err == nil {
		p.whole, err = regexp.Compile(text)
	}
	if err == nil {
		p.program, err = syntax.Compile(tree.Simplify())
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
		p.anchors = append(p.anchors, index.NewNeedle(anchor.Literal))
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
