package token

import (
	"cmp"
	"slices"
	"strings"
)

// rules is a language's row in the table.
type rules struct {
	// quotes are the comments and strings. The first that opens is taken.
	quotes []quote
	// keywords and operators list, for each role, its spellings with spaces between.
	keywords  map[kind]string
	operators map[kind]string
	// caseless keywords match in any letter case.
	caseless bool
	// letters are the bytes that a word may hold besides letters, digits and "_".
	letters string
	// sigils start variables.
	sigils string
	// joiner unites the parts of a qualified name in one word.
	joiner string
	// heredoc opens a string that starts on the next line.
	heredoc string
	// patterns are regular expressions between slashes.
	patterns bool
	// directives are lines for a C-style preprocessor.
	directives bool
	// loose text, such as a shell script, may rightly have brackets without mates.
	loose bool

	// shape finds the declarations among the tokens.
	shape func(*parser)
	// typeFirst says that a whole type stands before each declared name, as in
	// C#, and not around it, as in C.
	typeFirst bool
	// bareFunctions have no keyword before them: a name and parameters lead to a body.
	bareFunctions bool
}

// quote is a kind of comment or string.
type quote struct {
	open, close string
	// fence, if set, reads an opening of varying form at the start of text. It
	// returns the opening's length, or zero if there is none, and adjusts the quote.
	fence func(text []byte, q *quote) int
	// placed, if set, reports whether the quote may open after some text.
	placed func(above []byte) bool

	comment   bool
	nests     bool
	lineStart bool // it opens only in the first column
	multiline bool
	escapes   bool // a backslash protects the next byte
	escape    byte // another byte that does
	greedy    bool // of a run of closing marks, the last ones close
	// except holds the marks that make a closing right before them plain text.
	except    string
	doubling  bool // the closing mark, twice, stands for itself
	character bool
	name      bool // what it holds is a word, as in SQL's "Order Lines"
	// hole opens code that runs to the matching brace or parenthesis.
	hole string
	// formats says that a colon ends the code in a hole, and that "{{" is text.
	formats bool
}

// byteClass is what a byte may start.
type byteClass uint8

const (
	mark byteClass = iota
	blank
	lineEnd
	letter
	digit
	opening
	closing
	compound // an operator of several bytes
	special  // a quote or directive; failing that, what its plain class says
)

// syntax is rules arranged for speed.
type syntax struct {
	rules
	classes, plain [256]byteClass
	inWord         [256]bool
	quotesAt       [256][]quote
	operatorsAt    [256][]spelling // longest first
	vocabulary
	// byteSymbols holds the symbols of one byte, in a language that has a Row.
	byteSymbols [256]symbol
}

type spelling struct {
	text string
	kind kind
}

func compile(r rules) *syntax {
	s := &syntax{rules: r, vocabulary: newVocabulary(r.caseless)}
	for c := range s.plain {
		s.plain[c] = plainClass(byte(c), r.letters)
		s.inWord[c] = s.plain[c] == letter || s.plain[c] == digit
	}
	for _, op := range spellings(r.operators) {
		s.plain[op.text[0]] = compound
		s.operatorsAt[op.text[0]] = append(s.operatorsAt[op.text[0]], op)
	}
	for _, keyword := range spellings(r.keywords) {
		s.define(keyword.text, keyword.kind)
	}
	specials := []byte(r.sigils + r.heredoc)
	for _, q := range r.quotes {
		s.quotesAt[q.open[0]] = append(s.quotesAt[q.open[0]], q)
		if specials = append(specials, q.open[0]); q.formats {
			specials = append(specials, ':')
		}
	}
	if r.directives {
		specials = append(specials, '#', '\\')
	}
	if r.patterns {
		specials = append(specials, '/')
	}
	s.classes = s.plain
	for _, c := range specials {
		s.classes[c] = special
	}
	return s
}

func plainClass(c byte, letters string) byteClass {
	switch {
	case c == '\n':
		return lineEnd
	case c <= ' ':
		return blank
	case isDigit(c):
		return digit
	case isLetter(c) || strings.IndexByte(letters, c) >= 0:
		return letter
	case c == '(' || c == '[' || c == '{':
		return opening
	case c == ')' || c == ']' || c == '}':
		return closing
	}
	return mark
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c >= 0x80 }

// spellings lists a table's entries, the longest first, and in an order that is the same on each run.
func spellings(byKind map[kind]string) (all []spelling) {
	for k, list := range byKind {
		for text := range strings.FieldsSeq(list) {
			all = append(all, spelling{text, k})
		}
	}
	slices.SortFunc(all, func(a, b spelling) int {
		return cmp.Or(len(b.text)-len(a.text), cmp.Compare(a.text, b.text), cmp.Compare(a.kind, b.kind))
	})
	return all
}
