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
	rows, root := slices.Clone(tree.rows), 0
	for i := range rows {
		if &tree.rows[i] == tree.Root.row {
			root = i
		}
		rows[i].start, rows[i].end = min(start+rows[i].start, end), min(start+rows[i].end, end)
	}
	w.Eval(Node{&rows[root], tree.Root.tables})
	return true
}
