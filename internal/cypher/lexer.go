package cypher

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd    tokenKind = iota
	tokenWord             // a keyword or a name
	tokenQuoted           // a name in backticks
	tokenString
	tokenInteger
	tokenFloat
	tokenSymbol
)

type token struct {
	kind     tokenKind
	text     string // with quotes and escapes resolved
	pos, end int
	// closer is the index of the token that closes this bracket, or 0. It lets
	// the parser look past a group, so that it never has to backtrack.
	closer int
}

type lexer struct {
	text string
	pos  int
}

// tokenize splits a query into tokens, the last of which is tokenEnd.
func tokenize(text string) []token {
	l := lexer{text: text}
	tokens := make([]token, 0, len(text)/3+1)
	var open []int
	for {
		l.skipBlanks()
		start := l.pos
		kind, value := l.scan()
		tokens = append(tokens, token{kind: kind, text: value, pos: start, end: l.pos})
		switch {
		case kind == tokenEnd:
			return tokens
		case kind != tokenSymbol:
		case strings.ContainsAny(value, "([{"):
			open = append(open, len(tokens)-1)
		case strings.ContainsAny(value, ")]}") && len(open) > 0:
			tokens[open[len(open)-1]].closer = len(tokens) - 1
			open = open[:len(open)-1]
		}
	}
}

func (l *lexer) rest() string { return l.text[l.pos:] }

func (l *lexer) skipWhile(accepts func(rune) bool) {
	l.pos = len(l.text) - len(strings.TrimLeftFunc(l.rest(), accepts))
}

func (l *lexer) skipBlanks() {
	for {
		l.skipWhile(func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
		switch {
		case strings.HasPrefix(l.rest(), "//"):
			l.skipWhile(func(r rune) bool { return r != '\n' && r != '\r' })
		case strings.HasPrefix(l.rest(), "/*"):
			length := strings.Index(l.rest()[2:], "*/")
			if length < 0 {
				panic(errorAt(l.pos, "this comment is never closed"))
			}
			l.pos += length + 4
		default:
			return
		}
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isWordPart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// atFraction reports whether a point and a digit come next.
func (l *lexer) atFraction() bool {
	rest := l.rest()
	return len(rest) > 1 && rest[0] == '.' && isDigit(rune(rest[1]))
}

func (l *lexer) scan() (tokenKind, string) {
	start := l.pos
	first, size := utf8.DecodeRuneInString(l.rest())
	switch {
	case size == 0:
		return tokenEnd, ""
	case isDigit(first) || l.atFraction():
		return l.number()
	case isWordPart(first):
		l.skipWhile(isWordPart)
		return tokenWord, l.text[start:l.pos]
	case first == '\'' || first == '"':
		return tokenString, l.quoted(byte(first))
	case first == '`':
		return tokenQuoted, l.quoted('`')
	}
	for _, symbol := range [...]string{"<>", "!=", "<=", ">=", "=~", ".."} {
		if strings.HasPrefix(l.rest(), symbol) {
			l.pos += len(symbol)
			return tokenSymbol, symbol
		}
	}
	if !strings.ContainsRune("()[]{},.:;|$+-*/%^=<>", first) {
		panic(errorAt(start, "unexpected character %q", first))
	}
	l.pos++
	return tokenSymbol, l.text[start:l.pos]
}

// number takes all that could belong to a number; the parser judges it.
func (l *lexer) number() (tokenKind, string) {
	start, kind := l.pos, tokenInteger
	l.skipWhile(isDigit)
	if l.atFraction() {
		kind = tokenFloat
		l.pos++
		l.skipWhile(isDigit)
	}
	if rest := l.rest(); len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E') {
		kind = tokenFloat
		if rest[1] == '-' || rest[1] == '+' {
			l.pos += 2
		}
	}
	l.skipWhile(isWordPart)
	return kind, l.text[start:l.pos]
}

func (l *lexer) quoted(quote byte) string {
	start := l.pos
	var value strings.Builder
	for l.pos++; l.pos < len(l.text); {
		c := l.text[l.pos]
		l.pos++
		switch {
		case c == '`' && quote == '`' && strings.HasPrefix(l.rest(), "`"):
			value.WriteByte(c)
			l.pos++
		case c == quote:
			return value.String()
		case c == '\\' && quote != '`' && l.pos < len(l.text):
			l.escape(&value)
		default:
			value.WriteByte(c)
		}
	}
	panic(errorAt(start, "this %c is never closed", quote))
}

// escape reads what follows a backslash. An unknown escape keeps its backslash,
// so that '\d+\.go' is the regular expression it looks like.
func (l *lexer) escape(value *strings.Builder) {
	const escapes, meanings = `\'"bfnrt`, "\\'\"\b\f\n\r\t"
	c := l.text[l.pos]
	switch i := strings.IndexByte(escapes, c); {
	case i >= 0:
		value.WriteByte(meanings[i])
		l.pos++
	case c == 'U':
		value.WriteRune(l.codePoint(8))
	case c == 'u':
		r := l.codePoint(4)
		if utf16.IsSurrogate(r) && strings.HasPrefix(l.rest(), `\u`) {
			l.pos++
			r = utf16.DecodeRune(r, l.codePoint(4))
		}
		value.WriteRune(r)
	default:
		value.WriteByte('\\')
	}
}

func (l *lexer) codePoint(digits int) rune {
	hex := l.text[l.pos+1 : min(l.pos+1+digits, len(l.text))]
	n, err := strconv.ParseUint(hex, 16, 21)
	if err != nil || len(hex) < digits {
		panic(errorAt(l.pos-1, `\%c needs a code point of %d hexadecimal digits`, l.text[l.pos], digits))
	}
	l.pos += 1 + digits
	return rune(n)
}
