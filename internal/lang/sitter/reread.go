package sitter

import (
	"slices"

	"goshawk/internal/facts"
)

// Reread parses a stretch that the grammar took as mere tokens, such as a
// macro's input, with a terminator after it. It lowers the stretch and reports
// true only if that is a whole file by itself.
func (w *Walker) Reread(start, end uint32, terminator string) bool {
	if w.inner == nil {
		w.inner = new(Parser)
	}
	tree := w.inner.Parse(w.grammar, slices.Concat(w.Source[start:end], []byte(terminator)))
	if tree.Gap != facts.Whole {
		return false
	}
	// The copy frees the parser for the stretches inside this one.
	rows := slices.Clone(tree.rows)
	for i := range rows {
		rows[i].start, rows[i].end = min(start+rows[i].start, end), min(start+rows[i].end, end)
	}
	w.Eval(Node{&rows[0], tree.Root.tables})
	return true
}
