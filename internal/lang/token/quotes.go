package token

import (
	"bytes"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// special lexes what only the rules can tell: a comment, string, directive or
// variable. It returns the offset after it, or the same offset if there is none.
func (l *lexer) special(at int) int {
	c := l.src[at]
	for i := range l.quotesAt[c] {
		q := &l.quotesAt[c][i]
		if !hasAt(l.src, at, q.open) || q.lineStart && at > 0 && l.src[at-1] != '\n' || q.placed != nil && !q.placed(l.src[:at]) {
			continue
		}
		size := len(q.open)
		if q.fence != nil {
			adjusted := *q
			if q, size = &adjusted, q.fence(l.src[at:], &adjusted); size == 0 {
				continue
			}
		}
		if q.name {
			line, _, _ := strings.Cut(terms.View(l.src[at+size:min(at+size+maxNameSize, len(l.src))]), "\n")
			n := strings.Index(line, q.close)
			if n <= 0 {
				continue
			}
			l.emit(word, at+size, at+size+n).symbol = l.symbolOf(l.src, at+size, at+size+n)
			return at + size + n + len(q.close)
		}
		if q.comment {
			return l.comment(q, at, at+size)
		}
		if q.close == "" {
			return l.literal(character, at, at+size)
		}
		return l.text(q, at, at+size)
	}
	switch {
	case c == '#' && l.directives && l.breaks > 0 && l.mode != inDirective:
		return l.directive(at)
	case c == '\\' && hasAt(l.src, at, "\\\n"):
		return at + 2
	case c == ':' && l.mode == inFormatHole && len(l.stack) == l.floor && !hasAt(l.src, at, "::"):
		return l.until(at, "}\n")
	case c == '/' && l.patterns && l.expectsPattern(at):
		return l.pattern(at)
	case l.heredoc != "" && hasAt(l.src, at, l.heredoc):
		return l.openHeredoc(at)
	case strings.IndexByte(l.sigils, c) >= 0:
		return l.variable(at)
	}
	return at
}

// until returns the offset of the next of some bytes, or the end of the text.
func (l *lexer) until(at int, anyOf string) int {
	if n := bytes.IndexAny(l.src[at:], anyOf); n >= 0 {
		return at + n
	}
	return len(l.src)
}

func (l *lexer) mark(k facts.SpanKind, start, end int) { l.b.Mark(k, uint32(start), uint32(end)) }

func (l *lexer) comment(q *quote, start, at int) int {
	if q.close == "" {
		at = l.until(at, "\n")
	}
	for depth := oneIf(q.close != ""); depth > 0; depth-- {
		n := strings.Index(terms.View(l.src[at:]), q.close)
		if n < 0 {
			if at = len(l.src); !q.lineStart {
				l.b.Incomplete(facts.SyntaxErrors, uint32(start))
			}
			break
		}
		if q.nests {
			depth += strings.Count(terms.View(l.src[at:at+n]), q.open)
		}
		at += n + len(q.close)
	}
	l.mark(facts.Comment, start, at)
	return at
}

// text lexes a string, whose contents start at an offset.
func (l *lexer) text(q *quote, start, at int) int {
	index, k := len(l.tokens), quoted
	if q.character {
		k = character
	}
	l.emit(k, start, at)
	piece, src, closed := start, l.src, false
	for at < len(src) && !closed && (q.multiline || src[at] != '\n') {
		switch c := src[at]; {
		case c == '\\' && q.escapes && (q.hole == "" || !hasAt(src, at, q.hole)), c == q.escape && c != 0:
			at = min(at+2, len(src))
		case c == q.close[0] && hasAt(src, at, q.close) && (!q.greedy || !hasAt(src, at+1, q.close)):
			at += len(q.close)
			if at < len(src) && strings.IndexByte(q.except, src[at]) >= 0 {
				at++
			} else if closed = !q.doubling || !hasAt(src, at, q.close); !closed {
				at += len(q.close)
			}
		case q.hole != "" && hasAt(src, at, q.hole):
			if q.formats && hasAt(src, at+1, q.hole) {
				at += 1 + oneIf(len(q.hole) == 1)
			} else if at += len(q.hole); len(l.stack) < maxDepth {
				l.mark(facts.Quoted, piece, at)
				at = l.hole(at, q.formats)
				piece = at
			}
		default:
			at++
		}
	}
	if !closed && q.multiline {
		l.b.Incomplete(facts.SyntaxErrors, uint32(start))
	}
	l.mark(facts.Quoted, piece, at)
	l.tokens[index].end = uint32(at)
	return at
}

// hole lexes the code in a string, and returns the offset after its closing brace.
func (l *lexer) hole(at int, formats bool) int {
	m := inHole
	if formats {
		m = inFormatHole
	} else if l.src[at-1] == '(' {
		m = inParenHole
	}
	l.open(hole, at-1)
	at = l.nested(at, m)
	l.pop(at, at)
	return at
}

// expectsPattern tells a slash that opens a regular expression from one that divides.
func (l *lexer) expectsPattern(at int) bool {
	switch last := l.last(); last.kind {
	case word, kwBuiltin:
		// As in `matches /,/`, and not `total / 2` or `total/2`.
		return int(last.end) < at && at+1 < len(l.src) && strings.IndexByte(" =/", l.src[at+1]) < 0
	case closer:
		return l.breaks > 0 && hasAt(l.src, int(last.start), "}") && !hasAt(l.src, at+1, " ") && !hasAt(l.src, at+1, "/")
	default:
		return !last.kind.endsOperand() && last.kind != '<'
	}
}

func (l *lexer) pattern(start int) int {
	at := start + 1
	if l.sigils != "" {
		at = l.delimited(start)
	} else {
		for inClass := false; at < len(l.src) && l.src[at] != '\n'; {
			c := l.src[at]
			if at = min(at+1+oneIf(c == '\\'), len(l.src)); c == '/' && !inClass {
				break
			}
			inClass = c == '[' || inClass && c != ']'
		}
	}
	return l.literal(quoted, start, l.flagsEnd(at))
}

func (l *lexer) flagsEnd(at int) int {
	for at < len(l.src) && isLetter(l.src[at]) {
		at++
	}
	return at
}

func (l *lexer) literal(k kind, start, end int) int {
	l.emit(k, start, end)
	l.mark(facts.Quoted, start, end)
	return end
}

// delimited returns the end of text that the byte at an offset opens. Brackets nest.
func (l *lexer) delimited(start int) int {
	left := l.src[start]
	right := left
	if i := strings.IndexByte("([{<", left); i >= 0 {
		right = ")]}>"[i]
	}
	for at, depth := start+1, 1; at < len(l.src); at++ {
		switch l.src[at] {
		case right:
			if depth--; depth == 0 {
				return at + 1
			}
		case left:
			depth++
		case '\\':
			at++
		}
	}
	l.b.Incomplete(facts.SyntaxErrors, uint32(start))
	return len(l.src)
}

// skipSpace returns the offset of the next byte that is neither white space nor in a spaced "#" comment.
func (l *lexer) skipSpace(at int) int {
	for at < len(l.src) && l.src[at] <= ' ' {
		if at++; hasAt(l.src, at, "#") {
			at = l.until(at, "\n")
		}
	}
	return at
}

// quoteWord lexes a word that quotes what follows it, such as s/a/b/ or __END__.
func (l *lexer) quoteWord(k kind, start, end int) int {
	if k == kwStop && l.breaks > 0 {
		l.mark(facts.Comment, start, len(l.src))
		return len(l.src)
	}
	at, last := l.skipSpace(end), l.last()
	isName := k == kwStop || at == len(l.src) || l.inWord[l.src[at]] || strings.IndexByte(";)}", l.src[at]) >= 0 ||
		hasAt(l.src, at, "=>") || at > end && strings.IndexByte(",=", l.src[at]) >= 0 ||
		last.kind == '.' && last.end-last.start == 2 || last.kind == kwFunction ||
		(last.kind == '-' || last.kind == '*' || last.kind == '&') && int(last.end) == start
	if isName {
		l.emit(word, start, end)
		return end
	}
	first := l.src[at]
	at = l.delimited(at)
	switch terms.View(l.src[start:end]) {
	case "qw":
		return l.literal(wordList, start, at)
	case "q", "qq", "qx":
		return l.literal(quoted, start, at)
	case "s", "tr", "y":
		if strings.IndexByte("([{<", first) < 0 {
			at = l.delimited(at - 1)
		} else if at = l.skipSpace(at); at < len(l.src) {
			at = l.delimited(at)
		}
	}
	return l.literal(quoted, start, l.flagsEnd(at))
}

// variable lexes a name with its sigil.
func (l *lexer) variable(start int) int {
	c, at := l.src[start], start+1
	if c == '$' && hasAt(l.src, at, "#") {
		at++
	}
	switch next := l.src[min(at, len(l.src)-1)]; {
	case at == len(l.src):
	case c == '%' && l.last().kind.endsOperand() && l.last().kind != word && int(l.last().end) == start:
		return start
	case l.inWord[next] || next == ':' && hasAt(l.src, at, "::"):
		at = l.wordEnd(l.src, at)
	case next == '{' || next == '$':
		// A bare sigil dereferences what follows.
	case c != '$':
		return start
	case at == start+1 && strings.IndexByte("\"'`/\\@!&.,;<>|?+-[]", next) >= 0:
		at++
	}
	l.emit(variable, start, at)
	return at
}

func (l *lexer) openHeredoc(start int) int {
	at := start + len(l.heredoc)
	if hasAt(l.src, at, "~") || hasAt(l.src, at, "-") {
		at++
	}
	if hasAt(l.src, at, ` "`) || hasAt(l.src, at, " '") {
		at += oneIf(l.joiner != "") // elsewhere this appends a string
	}
	if l.loose && at+1 < len(l.src) && (l.src[at] == '\\' || l.src[at] == ' ' && l.src[at+1] < 'a') {
		at++
	}
	var terminator []byte
	switch {
	case at == len(l.src) || l.last().kind == number || l.last().kind == kwClass:
		return start
	case l.src[at] == '"' || l.src[at] == '\'':
		end := l.until(at+1, terms.View(l.src[at:at+1])+"\n")
		terminator, at = l.src[at+1:end], end+oneIf(end < len(l.src) && l.src[end] != '\n')
	case isLetter(l.src[at]):
		end := l.wordEnd(l.src, at)
		terminator, at = l.src[at:end], end
	default:
		return start
	}
	l.heredocs = append(l.heredocs, strings.TrimSpace(terms.View(terminator)))
	l.emit(quoted, start, at)
	return at
}

// heredocBodies passes over the strings that the previous line opened.
func (l *lexer) heredocBodies(at int) int {
	for _, terminator := range l.heredocs {
		start, closed := at, false
		for at < len(l.src) && !closed {
			end := l.until(at, "\n")
			rest, found := strings.CutPrefix(strings.TrimLeft(terms.View(l.src[at:end]), " \t"), terminator)
			// Where the opening is "<<<", code may go on after the terminator.
			closed = found && (rest == "" || len(l.heredoc) == 3 && !l.inWord[rest[0]])
			if at = min(end+1, len(l.src)); closed && rest != "" {
				at = end - len(rest)
			}
		}
		if l.mark(facts.Quoted, start, at); !closed {
			l.b.Incomplete(facts.SyntaxErrors, uint32(start))
		}
	}
	l.heredocs = l.heredocs[:0]
	return at
}
