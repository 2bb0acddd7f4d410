package embedded

import (
	"bytes"
	"iter"
	"strings"

	"goshawk/internal/terms"
)

// expressionKind says what the names in an expression of some markup may mean.
type expressionKind uint8

const (
	noExpression expressionKind = iota
	global                      // those of any script on the page: onclick="save()"
	own                         // those of the file's code, or members that it gives its component: @click="save"
	bound                       // members of the class that has the markup as its template: (click)="save()"
)

// dialect is a way to write expressions in markup.
type dialect struct {
	attribute func(name string) expressionKind
	// braces is the kind of what stands in "{ }", and doubleBraces that in "{{ }}".
	braces, doubleBraces expressionKind
	// blocks is the kind of what follows "@if" and its like, and tags that of a capitalised element's name.
	blocks, tags expressionKind
}

// pages are plain HTML, or Angular's.
var pages = &dialect{doubleBraces: bound, blocks: bound, attribute: func(name string) expressionKind {
	switch {
	case len(name) > len("on") && strings.EqualFold(name[:len("on")], "on"):
		return global
	case terms.HasAnyPrefix(name, "(", "[", "*"):
		return bound
	}
	return noExpression
}}

// components are those of Vue, Svelte and Astro.
var components = &dialect{braces: own, doubleBraces: own, tags: own, attribute: func(name string) expressionKind {
	if terms.HasAnyPrefix(name, "@", ":", "v-") {
		return own
	}
	return noExpression
}}

// expressions yields those in some markup, from an offset on.
func (d *dialect) expressions(text []byte, at int) iter.Seq2[expressionKind, Stretch] {
	return func(yield func(expressionKind, Stretch) bool) {
		for at = indexAny(text, at, `<"{@`); at < len(text); at = indexAny(text, at, `<"{@`) {
			kind, found := d.expressionAt(text, at)
			if at++; kind != noExpression {
				if at = found.End; !yield(kind, found) {
					return
				}
			} else if text[at-1] == '<' {
				at = max(at, pastUnread(text, at-1))
			}
		}
	}
}

// expressionAt returns the expression that a mark opens, if it opens one.
func (d *dialect) expressionAt(text []byte, mark int) (expressionKind, Stretch) {
	const maxAttributeName = 100
	start, before := mark+1, text[max(mark-maxAttributeName, 0):mark]
	// closed ends an expression at the first of some marks, which must be the first one listed.
	closed := func(kind expressionKind, marks string) (expressionKind, Stretch) {
		if kind != noExpression {
			if end := indexAny(text, start, marks); end < len(text) && text[end] == marks[0] {
				return kind, Stretch{start, end}
			}
		}
		return noExpression, Stretch{}
	}
	switch text[mark] {
	case '"':
		if name, ok := bytes.CutSuffix(before, []byte("=")); ok {
			return closed(d.attribute(string(name[bytes.LastIndexAny(name, " \t\n")+1:])), `"`)
		}
	case '{':
		if bytes.HasSuffix(before, []byte("{")) {
			return closed(d.doubleBraces, "}{")
		}
		return closed(d.braces, "}{")
	case '@':
		switch word := leadingWord(text[start:]); string(word) {
		case "if", "else", "for", "switch", "case", "defer":
			start += len(word)
			return closed(d.blocks, "{@")
		case "let":
			return closed(d.blocks, ";@")
		}
	case '<':
		if word := leadingWord(text[start:]); len(word) > 0 && word[0] >= 'A' && word[0] <= 'Z' {
			return d.tags, Stretch{start, start + len(word)}
		}
	}
	return noExpression, Stretch{}
}

// pastUnread returns the end of the comment or style sheet that starts at an offset, or else that offset.
func pastUnread(text []byte, at int) int {
	if bytes.HasPrefix(text[at:], []byte("<!--")) {
		_, rest, _ := bytes.Cut(text[at:], []byte("-->"))
		return len(text) - len(rest)
	}
	if bytes.EqualFold(leadingWord(text[at+1:]), []byte("style")) {
		return indexOfTag(text, at, "</style")
	}
	return at
}

// indexAny returns the offset of the next of some marks, or the end of the text.
func indexAny(text []byte, at int, marks string) int {
	if n := bytes.IndexAny(text[at:], marks); n >= 0 {
		return at + n
	}
	return len(text)
}

func leadingWord(text []byte) []byte {
	end := 0
	for end < len(text) && terms.InWord(text[end]) {
		end++
	}
	return text[:end]
}
