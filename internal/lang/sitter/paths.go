package sitter

import "goshawk/internal/facts"

// Sometimes runs a handler for code that may not run, such as a loop. After it
// a variable holds what it was given there, or still what it held before.
func Sometimes(inside Handler) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		fork := w.Fork()
		e := inside(w, n)
		w.EndPath(&fork, false)
		w.Join(&fork, false)
		return e
	}
}

// Cases reads a node of whose children one runs, or none.
func Cases(w *Walker, n Node) facts.ExprID {
	fork := w.Fork()
	for c := range n.Children() {
		w.Value(c)
		w.EndPath(&fork, Exits(c))
	}
	w.Join(&fork, false)
	return 0
}

// Exits reports whether a statement, block or clause ends by leaving its function.
// The grammars agree well enough on the names of these.
func Exits(n Node) bool {
	switch n.Kind() {
	case "return_statement", "raise_statement", "throw_statement", "throw_expression", "return":
		return true
	case "block", "statement_block", "compound_statement", "colon_block", "then", "else", "else_clause",
		"expression_statement", "case_clause", "switch_case", "switch_default":
		return Exits(n.Last())
	}
	return false
}
