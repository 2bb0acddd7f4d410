package token

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// lexer turns text into tokens, and marks comments and strings in the facts.
// Its tokens are always well nested: it drops stray closing brackets and
// supplies missing ones, so no shape has to check.
type lexer struct {
	*syntax
	b      *facts.Builder
	src    []byte
	tokens []token
	breaks uint8

	frame
	stack  []uint32 // the open brackets; each one's mate holds the indentation of its line
	excess int      // brackets open beyond maxDepth, which make no tokens
	// unbalanced is the offset, plus one, of the first bracket that had no mate.
	unbalanced uint32
	// repairing trusts indentation over the count of braces.
	repairing bool
	indent    uint32

	heredocs []string // the terminators of those that start on the next line
	preprocessor
}

// frame is a stretch of code inside other text. Its brackets pair only with each other.
type frame struct {
	mode  mode
	floor int // the height of the stack at its start
	done  bool
}

type mode uint8

const (
	inFile mode = iota
	inDirective
	inSkipped // a branch of the preprocessor whose tokens are dropped
	inParenHole
	inHole
	inFormatHole
)

// padding is how far a shape may look past any token without checking.
const padding = 8

func (l *lexer) lex(s *syntax, b *facts.Builder) {
	marked := len(b.Spans)
	for _, repairing := range [...]bool{false, true} {
		b.Spans = b.Spans[:marked]
		*l = lexer{syntax: s, b: b, src: b.Source, breaks: 2, repairing: repairing, stack: l.stack[:0],
			tokens: append(l.tokens[:0], token{kind: ';'}), preprocessor: l.emptied()}
		if end := l.nested(0, inFile); end < len(l.src) {
			b.Incomplete(facts.TooComplex, uint32(end))
			break
		}
		if l.unbalanced == 0 {
			break
		}
		b.Incomplete(facts.SyntaxErrors, l.unbalanced-1)
	}
	for range padding {
		end := token{kind: closer, start: uint32(len(l.src)), end: uint32(len(l.src)), breaks: 2}
		l.tokens, l.macroTokens = append(l.tokens, end), append(l.macroTokens, end)
	}
}

// nested lexes a frame and returns the offset at which it ends.
func (l *lexer) nested(at int, m mode) int {
	outer, excess := l.frame, l.excess
	l.frame, l.excess = frame{mode: m, floor: len(l.stack)}, 0
	at = l.run(at)
	for len(l.stack) > l.floor {
		l.abandon()
	}
	l.frame, l.excess = outer, excess
	return at
}

func (l *lexer) run(at int) int {
	src, s := l.src, l.syntax
	for at < len(src) && len(l.tokens) < maxTokens {
		start, c := at, src[at]
		class, k, sym := s.classes[c], kind(c), symbol(0)
		if class == special {
			if at = l.special(at); l.done {
				return at
			} else if at > start {
				continue
			}
			class = s.plain[c]
		}
		at++
		switch class {
		case blank:
			at = runEnd(src, at, ' ')
			continue
		case lineEnd:
			if l.mode == inDirective {
				return start
			}
			at = l.nextLine(at)
			continue
		case letter:
			at = s.wordEnd(src, at)
			sym = s.symbolOf(src, start, at)
			if k = s.terms[sym].kind; k == kwQuote || k == kwStop {
				at = l.quoteWord(k, start, at)
				continue
			}
		case digit:
			k, at = number, s.numberEnd(src, at)
		case opening:
			l.open(k, start)
			continue
		case closing:
			if l.close(c, start); l.done {
				return at
			}
			continue
		case compound:
			if at < len(src) && s.plain[src[at]] != letter {
				k, at = s.operator(src, start)
			}
		}
		l.emit(k, start, at).symbol = sym
		// Taking the usual single space here spares a turn of the loop and its mispredicted branch.
		if at < len(src) {
			at += oneIf(src[at] == ' ')
		}
	}
	return at
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (l *lexer) emit(k kind, start, end int) *token {
	// Filling it in place avoids a stall on copying fields that were just written.
	l.tokens = append(l.tokens, token{})
	t := l.last()
	t.start, t.end, t.kind, t.breaks, l.breaks = uint32(start), uint32(end), k, l.breaks, 0
	return t
}

func (l *lexer) last() *token { return &l.tokens[len(l.tokens)-1] }

// nextLine returns the offset of the first token on the line that starts at an offset.
func (l *lexer) nextLine(at int) int {
	if len(l.heredocs) > 0 {
		at = l.heredocBodies(at)
	}
	l.breaks = min(l.breaks+1, 2)
	start, src := at, l.src
	at = runEnd(src, runEnd(src, at, '\t'), ' ')
	for at < len(src) && (src[at] == ' ' || src[at] == '\t') {
		at++
	}
	if l.repairing {
		l.indent = indentation(src[start:at])
	}
	return at
}

func indentation(space []byte) uint32 {
	return uint32(len(space) + 7*strings.Count(terms.View(space), "\t"))
}

// runEnd passes over copies of a byte, eight at a time. Near the end of the text it may stop early.
func runEnd(src []byte, at int, c byte) int {
	for ; at+8 <= len(src); at += 8 {
		if others := binary.LittleEndian.Uint64(src[at:]) ^ uint64(c)*eachByte; others != 0 {
			return at + bits.TrailingZeros64(others)/8
		}
	}
	return at
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// wordEnd returns the offset at which a word ends. It tests eight bytes at a time.
func (s *syntax) wordEnd(src []byte, at int) int {
	for {
		for at+8 <= len(src) {
			x := binary.LittleEndian.Uint64(src[at:])
			low := x &^ highBits
			within := func(v, from, to uint64) uint64 { return (v + (0x80-from)*eachByte) &^ (v + (0x7f-to)*eachByte) }
			if others := ^(x | within(low|0x20*eachByte, 'a', 'z') | within(low, '0', '9') | within(low, '_', '_')) & highBits; others != 0 {
				at += bits.TrailingZeros64(others) / 8
				break
			}
			at += 8
		}
		switch {
		case at < len(src) && s.inWord[src[at]]:
			at++
		case s.joiner != "" && hasAt(src, at, s.joiner):
			at += len(s.joiner)
		default:
			return at
		}
	}
}

func (s *syntax) numberEnd(src []byte, at int) int {
	for {
		at = s.wordEnd(src, at)
		if at+1 >= len(src) || src[at] != '.' && src[at] != '\'' || !isDigit(src[at+1]) {
			return at
		}
		at++
	}
}

func (s *syntax) operator(src []byte, at int) (kind, int) {
	for _, op := range s.operatorsAt[src[at]] {
		if op.text[1] == src[at+1] && (len(op.text) == 2 || hasAt(src, at, op.text)) {
			return op.kind, at + len(op.text)
		}
	}
	return kind(src[at]), at + 1
}

func hasAt(src []byte, at int, text string) bool {
	return at+len(text) <= len(src) && terms.View(src[at:at+len(text)]) == text
}

func (l *lexer) open(k kind, at int) {
	if len(l.stack) >= maxDepth {
		l.excess++
		l.b.Incomplete(facts.TooComplex, uint32(at))
		return
	}
	l.stack = append(l.stack, uint32(len(l.tokens)))
	l.emit(k, at, at+1).mate = l.indent
}

func (l *lexer) top() *token { return &l.tokens[l.stack[len(l.stack)-1]] }

func (l *lexer) close(c byte, at int) {
	if l.excess > 0 {
		l.excess--
		return
	}
	opener := kind(c - 2)
	if c == ')' {
		opener = '('
	}
	// In a text whose braces do not pair, one that begins a line closes the block with its indentation.
	aligned := l.repairing && c == '}' && l.breaks > 0
	for c == '}' && len(l.stack) > l.floor && (l.top().kind != '{' || aligned && len(l.stack) > l.floor+1 && l.top().mate > l.indent) {
		l.abandon()
	}
	switch {
	case len(l.stack) > l.floor && l.top().kind == opener && (!aligned || len(l.stack) > 1 || l.top().mate >= l.indent):
		l.pop(at, at+1)
		for aligned && l.indent == 0 && len(l.stack) > l.floor && l.top().kind != '{' {
			l.abandon()
		}
	case c == '}' && l.mode >= inHole, c == ')' && l.mode == inParenHole && len(l.stack) == l.floor:
		l.done = true
	case l.loose:
		l.emit(kind(c), at, at+1)
	default:
		l.unpaired(uint32(at))
	}
}

func (l *lexer) pop(start, end int) {
	opener := l.stack[len(l.stack)-1]
	l.stack = l.stack[:len(l.stack)-1]
	l.indent, l.tokens[opener].mate = l.tokens[opener].mate, uint32(len(l.tokens))
	l.emit(closer, start, end).mate = opener
}

// abandon closes the innermost bracket with a token of no length.
func (l *lexer) abandon() {
	l.unpaired(l.top().start)
	end, breaks, indent := int(l.last().end), l.breaks, l.indent
	l.pop(end, end)
	l.breaks, l.indent = breaks, indent
}

// unpaired notes a bracket without a mate. Macros and skipped branches may rightly have them.
func (l *lexer) unpaired(at uint32) {
	if l.unbalanced == 0 && l.mode == inFile && (!l.loose || l.src[at] == '{') {
		l.unbalanced = at + 1
	}
}
