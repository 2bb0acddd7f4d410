package syntax

import (
	"strings"

	"goshawk/internal/lang/sitter"
)

// A keyword or operator is a token by its own text. These are the others.
const (
	name       = "<name>"
	integer    = "<integer>"
	float      = "<float>"
	openQuote  = "<quote>" // with its prefix; the parser reads on from there
	newline    = "<newline>"
	endOfText  = "<end>"
	tabColumns = 8
)

// lexer holds the next token of a text, and reads no further.
type lexer struct {
	tree *sitter.TreeBuilder
	text string

	token     string
	start, at int // of the token
	done      int // the end of what came before it
	brackets  int // how many are open
	indent    int // of the logical line, or -1 at the end of the text
	// above holds the comments before the logical line that no block has claimed.
	above []lineComment
}

type lineComment struct{ indent, end int }

// byteAt returns zero past the end.
func (l *lexer) byteAt(at int) byte {
	if at < len(l.text) {
		return l.text[at]
	}
	return 0
}

func (l *lexer) next() {
	l.done = l.at
	if l.token == newline && !l.startLine() {
		l.token, l.start, l.indent = endOfText, l.at, -1
		return
	}
	lineEnd := l.at
	for {
		l.start = l.at
		switch c := l.byteAt(l.at); {
		case c == ' ' || c == '\t':
			l.at++
		case isLetter(c):
			l.word()
			return
		case c == '\n' || c == '\r' || c == 0:
			if l.brackets == 0 {
				l.token, l.start, l.at = newline, lineEnd, lineEnd
				return
			}
			l.lineBreak()
		case c == '#':
			l.comment()
			lineEnd = l.at
		case c == '\\':
			l.at++
			l.lineBreak()
			rest := strings.TrimLeft(l.text[l.at:], " \t")
			require(rest != "" && !strings.ContainsAny(rest[:1], "#\r\n"))
		case c == '"' || c == '\'':
			l.quote()
			return
		case isDigit(c) || c == '.' && isDigit(l.byteAt(l.at+1)):
			l.number()
			return
		default:
			l.punctuation(c)
			return
		}
	}
}

func (l *lexer) lineBreak() {
	if l.byteAt(l.at) == '\r' {
		l.at++
	}
	require(l.byteAt(l.at) == '\n')
	l.at++
}

// startLine passes blank lines, comments and indentation, and reports whether a token follows.
func (l *lexer) startLine() bool {
	l.above, l.indent = l.above[:0], 0
	for {
		switch l.byteAt(l.at) {
		case ' ':
			l.indent++
			l.at++
		case '\t':
			l.indent += tabColumns
			l.at++
		case '\f':
			l.indent = 0
			l.at++
		case '\r', '\n':
			l.indent = 0
			l.lineBreak()
		case '#':
			l.comment()
			l.above = append(l.above, lineComment{l.indent, l.at})
		case 0:
			return false
		default:
			require(l.text[l.at] != '\\')
			return true
		}
	}
}

func (l *lexer) comment() {
	text, _, _ := strings.Cut(l.text[l.at:], "\n")
	l.tree.Comment("comment", uint32(l.at), uint32(l.at+len(text)))
	l.at += len(text)
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }

func isDigit(c byte) bool { return c-'0' < 10 }

func (l *lexer) word() {
	at := l.at
	for at < len(l.text) && (isLetter(l.text[at]) || isDigit(l.text[at])) {
		at++
	}
	l.at = at
	switch word := l.text[l.start:at]; word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def",
		"del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is",
		"lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		l.token = word
	default:
		l.token = name
		if c := l.byteAt(at); c == '"' || c == '\'' {
			l.quote()
		}
	}
}

func (l *lexer) quote() {
	c := l.text[l.at]
	if l.at++; l.byteAt(l.at) == c && l.byteAt(l.at+1) == c {
		l.at += 2
	}
	l.token = openQuote
}

// skip passes one byte if it is in a set.
func (l *lexer) skip(set string) bool {
	found := strings.IndexByte(set, l.byteAt(l.at)) >= 0
	if found {
		l.at++
	}
	return found
}

func (l *lexer) digits(set string) {
	require(l.skip(set))
	for more := true; more; {
		if l.skip("_") {
			require(l.skip(set))
		} else {
			more = l.skip(set)
		}
	}
}

func (l *lexer) number() {
	const decimal = "0123456789"
	l.token = integer
	switch zero := l.skip("0"); {
	case zero && l.skip("xX"):
		l.digits(decimal + "abcdefABCDEF")
	case zero && l.skip("oO"):
		l.digits("01234567")
	case zero && l.skip("bB"):
		l.digits("01")
	default:
		if l.at = l.start; l.text[l.at] != '.' {
			l.digits(decimal)
		}
		if l.skip(".") {
			if l.token = float; isDigit(l.byteAt(l.at)) {
				l.digits(decimal)
			}
		}
		if l.skip("eE") {
			l.token = float
			l.skip("+-")
			l.digits(decimal)
		}
		l.skip("jJ")
	}
	require(!isLetter(l.byteAt(l.at)))
}

func (l *lexer) punctuation(c byte) {
	l.at++
	switch c {
	case '(', '[', '{':
		l.brackets++
	case ')', ']', '}':
		l.brackets--
	case ',', ';', '~':
	case '.':
		if strings.HasPrefix(l.text[l.at:], "..") {
			l.at += 2
		}
	case '*', '/', '<', '>':
		if l.byteAt(l.at) == c {
			l.at++
		}
		l.skip("=")
	case '-':
		l.skip(">=")
	default:
		require(strings.IndexByte("=:+%&|^@!", c) >= 0)
		l.skip("=")
	}
	l.token = l.text[l.start:l.at]
}
