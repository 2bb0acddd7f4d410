// Package embedded finds the code that a file of another kind holds. It gives
// back a text of the same length with all else erased, so that the code's own
// reader finds everything at the file's own offsets and lines.
package embedded

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// Code is what a file holds of another language.
type Code struct {
	// Text is nil if there is no code.
	Text []byte
	// Language is the ID of the language that reads Text.
	Language string
	// Markup lists the whole lines between the pieces of code.
	Markup []Stretch

	between []Stretch // all that is between the pieces, parts of lines too
	linked  []link    // the scripts that a page loads from beside it
	dialect *dialect
}

// Stretch is the text between two offsets.
type Stretch struct{ Start, End int }

// link is a path and the offset at which it is named.
type link struct {
	path string
	at   int
}

// Page finds the script elements of a web page.
func Page(text []byte) Code {
	p := page{Code: Code{Language: "javascript", dialect: pages}, text: text}
	return p.scripts(0)
}

// Component finds the script elements of a Vue or Svelte component.
func Component(text []byte) Code {
	p := page{Code: Code{Language: "javascript", dialect: components}, text: text}
	return p.scripts(0)
}

// Astro finds the code between a component's "---" fences, and its script elements.
func Astro(text []byte) Code {
	const fence = "---"
	p := page{Code: Code{Language: "typescript", dialect: components}, text: text}
	if rest, fenced := bytes.CutPrefix(bytes.TrimLeft(text, " \n"), []byte(fence)); fenced {
		start := len(text) - len(rest)
		if size := bytes.Index(rest, []byte("\n"+fence)); size >= 0 {
			p.keep(start-len(fence), start, start+size+1)
		}
	}
	return p.scripts(p.kept)
}

type page struct {
	Code
	text []byte
	kept int // the end of the last piece of code
}

var (
	// scriptTag matches a comment, which hides what it holds, or else a script's opening tag.
	scriptTag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?is)^<(?:!--.*?(?:-->|$)|script(\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>)`)
	})
	attribute = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\s(lang|type|src)\s*=\s*["']?([^"'\s]*)`)
	})
)

func (p *page) scripts(at int) Code {
	for at = indexOfTag(p.text, at, "<script", "<!--"); at < len(p.text); at = indexOfTag(p.text, at, "<script", "<!--") {
		tag := scriptTag().FindSubmatch(p.text[at:])
		if tag == nil {
			break // it never closes
		}
		opening := at
		if at += len(tag[0]); tag[0][1] == '!' {
			continue
		}
		end := at
		if !bytes.HasSuffix(tag[1], []byte("/")) {
			end = indexOfTag(p.text, at, "</script")
		}
		if p.holdsCode(tag[1], opening) {
			p.keep(opening, at, end)
		}
		at = end
	}
	p.markupUpTo(len(p.text))
	return p.Code
}

// indexOfTag returns the offset of the next of some tags, in any letter case, or the end of the text.
func indexOfTag(text []byte, at int, tags ...string) int {
	for ; ; at++ {
		n := bytes.IndexByte(text[at:], '<')
		if n < 0 {
			return len(text)
		}
		at += n
		for _, tag := range tags {
			end := at + len(tag)
			if end < len(text) && bytes.EqualFold(text[at:end], []byte(tag)) && (tag[1] == '!' || text[end] == '>' || text[end] <= ' ') {
				return at
			}
		}
	}
}

// holdsCode takes in a script's attributes. Data, templates and other languages are no code.
func (p *page) holdsCode(attributes []byte, at int) bool {
	for _, found := range attribute().FindAllSubmatch(attributes, -1) {
		value := string(found[2])
		if bytes.EqualFold(found[1], []byte("src")) {
			if path, _, _ := strings.Cut(value, "?"); path != "" && path[0] != '/' && !strings.ContainsAny(path, ":{<") {
				p.linked = append(p.linked, link{"./" + strings.TrimPrefix(path, "./"), at})
			}
			continue
		}
		switch kind, _, _ := strings.Cut(strings.ToLower(value[strings.IndexByte(value, '/')+1:]), ";"); kind {
		case "ts", "typescript":
			p.Language = "typescript"
		case "tsx":
			p.Language = "tsx"
		case "", "js", "jsx", "module", "javascript", "x-javascript", "ecmascript", "babel":
		default:
			return false
		}
	}
	return true
}

// keep copies a piece of code that follows an opening mark.
func (p *page) keep(opening, start, end int) {
	if p.Text == nil {
		p.Text = blank(len(p.text))
	}
	p.markupUpTo(opening)
	copy(p.Text[start:], p.text[start:end])
	if p.kept > 0 {
		// The piece before may end in a comment or lack its semicolon. A semicolon alone would stretch its last statement to here.
		copy(p.Text[opening:], "\n{};")
	}
	p.kept = end
}

func (p *page) markupUpTo(end int) {
	between := p.text[p.kept:end]
	first, last := 0, len(between)
	if p.kept > 0 {
		first = bytes.IndexByte(between, '\n') + 1
	}
	if end < len(p.text) {
		last = bytes.LastIndexByte(between, '\n') + 1
	}
	if first < last && bytes.IndexByte(between, '\n') >= 0 {
		p.Markup = append(p.Markup, Stretch{p.kept + first, p.kept + last})
	}
	p.between = append(p.between, Stretch{p.kept, end})
}

func blank(size int) []byte { return bytes.Repeat([]byte{' '}, size) }
