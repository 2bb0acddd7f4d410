package sitter

import (
	"slices"
	"strings"
	"unicode"

	"goshawk/internal/facts"
)

// String marks a string, but for its children of the given kinds, which are code. It keeps the text.
func String(typeName string, interpolations ...string) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		from, to, quoted := w.inQuotes(n)
		start, base := n.Start(), len(w.operands)
		for c := n.First(); c.Exists(); c = c.Next() {
			if !slices.Contains(interpolations, c.Kind()) {
				continue
			}
			if start < c.Start() {
				w.Mark(facts.Quoted, start, c.Start())
			}
			value, first, end := w.interpolated(c)
			if quoted && from < first {
				w.operands = append(w.operands, w.piece(typeName, w.Between(from, first)))
			}
			w.operands = append(w.operands, value)
			start, from = c.End(), end
		}
		if start < n.End() {
			w.Mark(facts.Quoted, start, n.End())
		}
		pieces := w.operands[base:]
		w.operands = w.operands[:base]
		switch {
		case !quoted || from > to:
			return w.Literal(typeName)
		case len(pieces) == 0:
			return w.piece(typeName, w.Between(from, to))
		case from < to:
			pieces = append(pieces, w.piece(typeName, w.Between(from, to)))
		}
		return w.Written(w.Literal(typeName), facts.Joined, pieces...)
	}
}

// piece lowers a stretch of a string's text.
func (w *Walker) piece(typeName, text string) facts.ExprID {
	if !w.grammar.DollarNames || !strings.Contains(text, "$") || strings.Contains(text, `\$`) {
		return w.Quote(typeName, text)
	}
	var parts []facts.ExprID
	for part := range strings.SplitSeq(text, "$") {
		rest := strings.TrimLeftFunc(part, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		switch name := part[:len(part)-len(rest)]; {
		case parts == nil:
			parts = append(parts, w.Quote(typeName, part))
		case name == "":
			parts = append(parts, w.Quote(typeName, "$"+part))
		default:
			parts = append(parts, w.Name(w.Intern(name)), w.Quote(typeName, rest))
		}
	}
	return w.Written(w.Literal(typeName), facts.Joined, parts...)
}

// interpolated lowers code inside a string, and returns its bounds with any braces around it.
func (w *Walker) interpolated(n Node) (value facts.ExprID, start, end uint32) {
	start, end = n.Start(), n.End()
	if kind := n.Kind(); kind == "interpolation" || kind == "template_substitution" {
		value = w.Value(n.First())
		w.Rest(n, n.First())
		return value, start, end
	}
	if start > 0 && int(end) < len(w.Source) && w.Source[start-1] == '{' && w.Source[end] == '}' {
		start, end = start-1, end+1
	}
	return w.Value(n), start, end
}

// inQuotes returns the bounds of what stands between a node's quotes, if it has a pair.
func (w *Walker) inQuotes(n Node) (from, to uint32, ok bool) {
	text := w.Content(n)
	open := 0
	for open < len(text) && strings.IndexByte("rRbBfFuU#:", text[open]) >= 0 {
		open++
	}
	end := len(strings.TrimRight(text, "#"))
	if end-open < 2 || text[open] != text[end-1] || strings.IndexByte("\"'`", text[open]) < 0 {
		return 0, 0, false
	}
	width := 1
	if end-open >= 6 && text[open+1] == text[open] && text[open+2] == text[open] {
		width = 3
	}
	return n.Start() + uint32(open+width), n.Start() + uint32(end-width), true
}

// QuotedText returns the text of a string that has no code in it, and marks nothing.
func (w *Walker) QuotedText(n Node) (string, bool) {
	from, to, ok := w.inQuotes(n)
	return w.Between(from, to), ok
}

// Pair is an entry of a map. One whose key is a string is a Named value; of any other only the value is kept.
func Pair(w *Walker, n Node) facts.ExprID {
	if n.First() == n.Last() {
		return w.Value(n.First())
	}
	key, value := w.Value(n.First()), w.Value(n.Last())
	if name, ok := w.Quoted(key); ok && value != 0 {
		return w.Named(w.Intern(name), value)
	}
	return value
}

// Map is a literal of a built-in type whose children are pairs.
func Map(typeName string) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		return w.Written(w.Literal(typeName), facts.Object, w.Each(n, (*Walker).Value)...)
	}
}
