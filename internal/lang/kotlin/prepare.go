package kotlin

import (
	"bytes"
	"regexp"
	"sync"
)

// prepare rewrites what the grammar misreads or lacks. Offsets stay the same,
// and names are read from the real text.
func prepare(text []byte) []byte {
	r := respeller{text: bytes.Clone(joinConstructors(dropLastAnnotations(text)))}
	r.run()
	breakBodies(r.text)
	return r.text
}

// respeller goes through the code between comments and strings.
type respeller struct {
	text  []byte
	at    int
	depth int // of brackets
	// annotated is set inside the arguments of an annotation that is being detached.
	annotated bool
	// testing is set on a line that starts a when's "is" or "in" test, until its arrow.
	testing bool
	// previous is the last byte of code on this line, or zero.
	previous byte
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

func (r *respeller) run() {
	for r.at < len(r.text) {
		c, start := r.text[r.at], r.at
		switch r.at++; {
		case c == ' ' || c == '\t':
			continue
		case c == '\n':
			r.previous, r.testing = 0, false
			continue
		case isWordByte(c):
			r.skipWord()
			r.word(start)
		default:
			r.punctuation(c)
		}
		r.previous = c
	}
}

func (r *respeller) punctuation(c byte) {
	switch c {
	case '(', '[', '{':
		r.depth++
	case ')', ']', '}':
		if r.depth--; r.depth == 0 && r.annotated {
			r.endAnnotation()
		}
	case '-':
		r.testing = r.testing && !r.sees(">")
	case '@':
		r.detachAnnotation()
	case '$': // $$"a string in which one dollar is only text"
		if start := r.at - 1; r.sees(`$"`) {
			r.at += 2
			r.skipQuoted('"')
			copy(r.text[start:], bytes.ReplaceAll(r.text[start:r.at], []byte("$"), []byte(" ")))
		}
	case '/':
		if r.sees("/") {
			line, _, _ := bytes.Cut(r.text[r.at:], []byte("\n"))
			r.at += len(line)
		} else if r.sees("*") {
			r.skipPast("*/")
		}
	case '"', '\'', '`':
		r.skipQuoted(c)
	}
}

func (r *respeller) sees(next string) bool { return bytes.HasPrefix(r.text[r.at:], []byte(next)) }

func (r *respeller) skipWord() {
	for r.at < len(r.text) && isWordByte(r.text[r.at]) {
		r.at++
	}
}

func (r *respeller) skipPast(end string) {
	_, rest, _ := bytes.Cut(r.text[r.at:], []byte(end))
	r.at = len(r.text) - len(rest)
}

func (r *respeller) skipQuoted(quote byte) {
	if quote == '"' && r.sees(`""`) {
		r.at += 2
		for r.skipPast(`"""`); r.sees(`"`); {
			r.at++
		}
		return
	}
	for open := 0; r.at < len(r.text) && r.text[r.at] != '\n'; {
		c := r.text[r.at]
		switch r.at++; {
		case c == '\\':
			r.at = min(r.at+1, len(r.text))
		case c == '$' && r.sees("{") && quote == '"':
			open, r.at = open+1, r.at+1
		case open > 0 && c == '{':
			open++
		case open > 0 && c == '}':
			open--
		case open == 0 && c == quote:
			return
		}
	}
}

// word turns soft keywords that are used as names into names, and a when's guard into one more condition.
func (r *respeller) word(start int) {
	switch string(r.text[start:r.at]) {
	case "where":
		if !typeConstraint().Match(r.text[r.at:]) {
			r.text[start] = '_'
		}
	case "get", "set": // as infix functions
		if r.sees(" ") && (r.previous == '}' || r.previous == ')') && !r.sees(" ()") {
			r.text[start] = '_'
		}
	case "suspend":
		if r.sees(" {") {
			r.text[start] = '_'
		}
	case "context": // parameters that the grammar lacks
		if found := contextParameters().Find(r.text[r.at:]); found != nil && r.previous == 0 {
			r.at += len(found)
			copy(r.text[start:], bytes.Repeat([]byte(" "), r.at-start))
		}
	case "is", "in":
		r.testing = r.testing || r.previous == 0 || r.previous == '!'
	case "if":
		if r.testing && r.previous != '(' && r.previous != '=' {
			copy(r.text[start:], ", ")
		}
	}
}

var (
	typeConstraint    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s+\w+\s*:`) })
	contextParameters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\(\w+: [^()\n]{1,200}\)`) })
)

// detachAnnotation makes a statement of a top-level annotation. Otherwise the
// grammar may take it, and the declaration with it, for an expression.
func (r *respeller) detachAnnotation() {
	mark := r.at - 1
	if r.depth > 0 || mark > 0 && r.text[mark-1] != '\n' {
		return
	}
	for r.skipWord(); r.sees("."); r.skipWord() {
		r.at++
	}
	if r.sees(":") || r.at == mark+1 {
		return
	}
	if r.text[mark], r.annotated, r.depth = ' ', true, 0; !r.sees("(") {
		r.endAnnotation()
	}
}

func (r *respeller) endAnnotation() {
	if r.annotated = false; r.sees(" ") {
		r.text[r.at] = '\n'
	}
}

// breakBodies ends the last member of a class that is written on one line, as the grammar requires.
func breakBodies(text []byte) {
	for line := range bytes.Lines(text) {
		if !bytes.Contains(bytes.TrimLeft(line, " \t"), []byte(" }")) {
			continue
		}
		code, _, _ := bytes.Cut(line, []byte("//"))
		if bytes.Contains(code, []byte("class ")) || bytes.Contains(code, []byte("object")) || bytes.Contains(code, []byte("interface ")) {
			copy(line, bytes.ReplaceAll(code, []byte(" }"), []byte("\n}")))
		}
	}
}

var splitHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`class \w+(<[^\n{(]*>)?(\s+(@[\w.:]+(\([^\n]*\))?|private|protected|internal|public|actual))*\s+constructor\(`)
})

// joinConstructors puts each primary constructor on its class's line, where alone the grammar finds it.
func joinConstructors(text []byte) []byte {
	if !bytes.Contains(text, []byte("constructor(")) {
		return text
	}
	return splitHeader().ReplaceAllFunc(text, func(header []byte) []byte {
		return bytes.ReplaceAll(header, []byte("\n"), []byte(" "))
	})
}

// dropLastAnnotations makes plain names of the annotations on a last line that has no
// line break: the grammar's scanner would look for one for ever.
func dropLastAnnotations(text []byte) []byte {
	start := bytes.LastIndexByte(text, '\n') + 1
	if !bytes.Contains(text[start:], []byte("@")) {
		return text
	}
	return append(text[:start:start], bytes.ReplaceAll(text[start:], []byte("@"), []byte("_"))...)
}
