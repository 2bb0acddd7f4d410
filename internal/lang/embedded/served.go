package embedded

import (
	"bytes"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/terms"
)

// Served is a kind of template that a server fills in. Its code is not parsed:
// the names in it are recorded, and nothing is known of their receivers.
type Served struct {
	// Host is the Name of the language whose declarations the template uses.
	Host string
	// tags are tried in order, and all start with one of tagStarts.
	tags []tag
	// directives: "@word(...)" holds code. With implicit, the word is code too, and so are the members and blocks after it.
	directives, implicit bool
	// arrows: members follow "->" and "::", variables start with "$", and a bare call is of a function.
	arrows bool
	// bare says which names that are neither called nor members may still be functions.
	bare func(before, name []byte) bool
}

// tag is a pair of marks around code, or around text that is not run.
type tag struct {
	open, close string
	isInert     bool
}

const tagStarts = "{<@$#"

var (
	curlyTags   = []tag{{"{#", "#}", true}, {"{% comment", "endcomment", true}, {"{{", "}}", false}, {"{%", "%}", false}}
	percentTags = []tag{{"<%--", "--%>", true}, {"<%#", "%>", true}, {"<%%", "", true}, {"<%@", "%>", true}, {"<%", "%>", false}}
)

// The kinds of template.
var (
	Blade = &Served{Host: "php", directives: true, arrows: true, tags: []tag{
		{"{{--", "--}}", true}, {"@{{", "}}", true}, {"@@", "", true}, {"@verbatim", "@endverbatim", true},
		{"{{", "}}", false}, {"{!!", "!!}", false}, {"<?", "?>", false}, {"@php\n", "@endphp", false}, {"@php ", "@endphp", false}}}
	Twig       = &Served{Host: "php", tags: curlyTags}
	Jinja      = &Served{Host: "python", tags: curlyTags, bare: isFilterOrTag}
	ERB        = &Served{Host: "ruby", tags: percentTags, bare: anywhere}
	EJS        = &Served{Host: "javascript", tags: percentTags}
	Handlebars = &Served{Host: "javascript", bare: anywhere, tags: []tag{{"{{!--", "--}}", true}, {"{{!", "}}", true}, {"{{", "}}", false}}}
	JSP        = &Served{Host: "java", tags: append([]tag{{"${", "}", false}, {"#{", "}", false}}, percentTags...)}
	Razor      = &Served{Host: "csharp", directives: true, implicit: true, tags: []tag{{"@*", "*@", true}, {"@@", "", true}}}
)

func anywhere(_, _ []byte) bool { return true }

var builtInTags = strings.Fields("block call elif else empty extends filter for from if import include load macro set static trans translate url with")

func isFilterOrTag(before, name []byte) bool {
	if before = bytes.TrimRight(before, " -"); bytes.HasSuffix(before, []byte("{%")) {
		return !bytes.HasPrefix(name, []byte("end")) && !slices.Contains(builtInTags, terms.View(name))
	}
	return isPipe(before)
}

// isDjango tells the pages that Django or Jinja fills in.
func isDjango(page []byte) bool { return bytes.Contains(page, []byte("{% ")) }

// Read records the names that a template's code uses.
func (s *Served) Read(b *facts.Builder) {
	text := b.Source
	r := servedReader{Served: s, Builder: b}
	for at := indexAny(text, 0, tagStarts); at < len(text); at = indexAny(text, at, tagStarts) {
		code, next := s.codeAt(text, at)
		r.read(code)
		at = next
	}
}

// codeAt returns the code that a mark opens, if any, and where to go on. What never closes runs to the end.
func (s *Served) codeAt(text []byte, at int) (code Stretch, next int) {
	for _, t := range s.tags {
		if !bytes.HasPrefix(text[at:], []byte(t.open)) || t.open == "@php " && bytes.HasPrefix(text[at:], []byte("@php (")) {
			continue
		}
		start := at + len(t.open)
		inside, rest, _ := bytes.Cut(text[start:], []byte(t.close))
		if !t.isInert {
			code = Stretch{start, start + len(inside)}
		}
		return code, len(text) - len(rest)
	}
	if !s.directives || text[at] != '@' || at > 0 && terms.InWord(text[at-1]) {
		return code, at + 1
	}
	code.Start = at + 1
	if bytes.HasPrefix(text[code.Start:], []byte("await ")) {
		code.Start += len("await ")
	}
	code.End = code.Start + len(leadingWord(text[code.Start:]))
	if !s.implicit {
		code.Start = code.End
	}
	if rest := bytes.TrimLeft(text[code.End:], " \n"); len(rest) > 0 && (rest[0] == '(' || rest[0] == '{' && s.implicit) {
		code.End = pastBrackets(text, len(text)-len(rest))
	}
	for s.implicit && code.End < len(text) && strings.IndexByte(".?([", text[code.End]) >= 0 {
		if c := text[code.End]; c == '(' || c == '[' {
			code.End = pastBrackets(text, code.End)
		} else {
			code.End += 1 + len(leadingWord(text[code.End+1:]))
		}
	}
	return code, code.End
}

// pastBrackets returns the offset after the bracket that closes the one at an offset, or the end of the text.
func pastBrackets(text []byte, at int) int {
	end, _ := bracketed(text, at)
	return end
}

// bracketed also counts the items between the brackets.
func bracketed(text []byte, at int) (end, items int) {
	for depth := 0; at < len(text); at++ {
		c := text[at]
		if depth == 1 && (c == ',' || items == 0 && c > ' ' && c != ')') {
			items++
		}
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return at + 1, items
			}
		case '\'', '"':
			at = pastString(text, at) - 1
		}
	}
	return len(text), items
}

// pastString returns the end of the string at an offset. A quote that its line does not close stands alone.
func pastString(text []byte, at int) int {
	const maxString = 1000
	for i := at + 1; i < min(len(text), at+maxString) && text[i] != '\n'; i++ {
		switch text[i] {
		case text[at]:
			return i + 1
		case '\\':
			i++
		}
	}
	return at + 1
}

type servedReader struct {
	*Served
	*facts.Builder
	context facts.ExprID // once it is needed
}

func (r *servedReader) read(code Stretch) {
	text := r.Source[:code.End]
	for at := code.Start; at < len(text); {
		switch c := text[at]; {
		case c == '\'' || c == '"':
			if end := pastString(text, at); c == '\'' || !bytes.Contains(text[at:end], []byte("#{")) {
				at = end - 1
			}
			at++
		case r.arrows && bytes.HasPrefix(text[at:], []byte("//")):
			at = indexAny(text, at, "\n")
		case r.arrows && bytes.HasPrefix(text[at:], []byte("/*")):
			_, rest, _ := bytes.Cut(text[at:], []byte("*/"))
			at = len(text) - len(rest)
		case terms.InWord(c):
			end := at + len(leadingWord(text[at:]))
			if r.Host == "ruby" && end < len(text) && (text[end] == '?' || text[end] == '!') {
				end++
			}
			if c > '9' {
				r.name(text, at, end)
			}
			at = end
		default:
			at++
		}
	}
}

// name records the word between two offsets, if it may name a declaration.
func (r *servedReader) name(text []byte, start, end int) {
	const maxArguments = 1000 // bytes
	before, after := text[:start], text[end:]
	follows := func(mark string) bool { return bytes.HasSuffix(before, []byte(mark)) }
	isCalled := bytes.HasPrefix(after, []byte("("))
	isMember := follows("::") || r.arrows && follows("->") || !r.arrows && follows(".")
	switch {
	case follows("$"), follows("new "), follows("function "), follows("macro "), !r.implicit && follows("@"):
		return
	case !isCalled && !isMember && (r.bare == nil || follows(":") || !r.bare(before, text[start:end])):
		return
	}
	var meaning facts.ExprID
	switch name := r.Slice(uint32(start), uint32(end)); {
	case !r.arrows:
		if r.context == 0 {
			r.context = r.Add(facts.Expr{Op: facts.Unknown, Name: r.Intern(r.Host)})
		}
		meaning = r.Member(r.context, name)
	case isMember || follows(`\`):
		meaning = r.Member(0, name)
	default:
		meaning = r.FreeName(name)
	}
	if !isCalled {
		r.Refer(facts.Reads, meaning, uint32(start))
		return
	}
	_, count := bracketed(text[:min(len(text), end+maxArguments)], end)
	r.Invoke(facts.Call, meaning, make([]facts.ExprID, count), uint32(start))
}
