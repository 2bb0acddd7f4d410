package token

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// preprocessor is the lexer's record of directives. They stay out of the main
// tokens, because they may stand in the middle of any construct.
type preprocessor struct {
	// lines are the includes and macro definitions, in order.
	lines       []directive
	macroTokens []token
	choices     []choice
	skipped     int // choices opened inside a skipped branch
	guard       string
	tests       []byte // those of the open choices, as the lines of a condition
	stretches   []stretch
	conditions  []byte // those of the stretches, end to end
}

// directive is an include or a macro definition.
type directive struct {
	start uint32
	// A macro's tokens begin at first, and a closer ends them. An include has none.
	first              uint32
	pathStart, pathEnd uint32
}

func (p *preprocessor) emptied() preprocessor {
	return preprocessor{lines: p.lines[:0], macroTokens: append(p.macroTokens[:0], token{kind: ';'}), conditions: p.conditions[:0],
		choices: p.choices[:0], tests: p.tests[:0], stretches: p.stretches[:0]}
}

// directive lexes a line that starts with "#". Every branch of a condition is
// read, unless it is "#if 0" or would open or close the same brace twice.
func (l *lexer) directive(start int) int {
	at := l.skipBlanks(start + 1)
	end := l.wordEnd(l.src, at)
	name := terms.View(l.src[at:end])
	at = l.skipBlanks(end)
	opens, continues := strings.HasPrefix(name, "if"), strings.HasPrefix(name, "el")
	if l.mode == inSkipped {
		if l.skipped == 0 && (continues || name == "endif") {
			l.done = true
			return start
		}
		l.skipped += oneIf(opens) - oneIf(name == "endif")
		return l.dropLine(at)
	}
	switch {
	case name == "define":
		return l.define(start, at)
	case name == "include" || name == "include_next" || name == "import":
		at = l.include(start, at)
	case name == "region" || name == "endregion" || name == "error" || name == "warning":
		return l.comment(&quote{}, at, at)
	case name == "endif" && len(l.choices) > 0:
		l.endChoice(at)
	case opens:
		if name == "ifndef" && len(l.choices) == 0 && len(l.tokens) == 1 {
			l.guard = terms.View(l.src[at:l.wordEnd(l.src, at)])
		}
		l.choices = append(l.choices, choice{depth: len(l.stack), first: len(l.tests), last: len(l.tests)})
		return l.branch(name, at)
	case continues && len(l.choices) > 0:
		return l.branch(name, at)
	}
	return l.dropLine(at)
}

func (l *lexer) skipBlanks(at int) int {
	for at < len(l.src) && l.plain[l.src[at]] == blank {
		at++
	}
	return at
}

// lexLine appends the rest of a directive to the macro tokens.
func (l *lexer) lexLine(at int) int {
	breaks := l.breaks
	l.tokens, l.macroTokens, l.breaks = l.macroTokens, l.tokens, 0
	at = l.nested(at, inDirective)
	l.emit(closer, at, at)
	l.tokens, l.macroTokens, l.breaks = l.macroTokens, l.tokens, breaks
	return at
}

// dropLine passes over the rest of a directive, marking its comments.
func (l *lexer) dropLine(at int) int {
	count := len(l.macroTokens)
	at = l.lexLine(at)
	l.macroTokens = l.macroTokens[:count]
	return at
}

func (l *lexer) define(start, at int) int {
	first := len(l.macroTokens)
	if first >= maxTokens {
		l.b.Incomplete(facts.TooComplex, uint32(start))
		return l.until(at, "\n")
	}
	at = l.lexLine(at)
	name := l.macroTokens[first]
	// An include guard, or "#define a a", is only there to be tested for.
	text, body := terms.View(l.src[name.start:name.end]), l.macroTokens[first+1:]
	isMarker := len(body) == 1 && text == l.guard || len(body) == 2 && text == terms.View(l.src[body[0].start:body[0].end])
	if l.noteGuard(text, at); name.kind.isWord() && !isMarker {
		l.lines = append(l.lines, directive{start: uint32(start), first: uint32(first)})
	}
	return at
}

func (l *lexer) include(start, at int) int {
	if !hasAt(l.src, at, `"`) && !hasAt(l.src, at, "<") {
		return at
	}
	end := l.until(at+1, "\">\n")
	if end == len(l.src) || l.src[end] == '\n' {
		return end
	}
	l.lines = append(l.lines, directive{start: uint32(start), pathStart: uint32(at + 1), pathEnd: uint32(end)})
	return end + 1
}
