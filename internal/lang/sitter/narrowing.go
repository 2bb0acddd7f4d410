package sitter

import "goshawk/internal/facts"

// TypeTest says that a variable was found to be of a type.
type TypeTest struct {
	Name facts.Str
	Type facts.ExprID
}

// Narrow gives a variable the type that it was found to have.
func (w *Walker) Narrow(test TypeTest) {
	if test.Type != 0 {
		w.Bind(facts.Local, test.Name, 0, w.Cast(test.Type, w.Name(test.Name)))
	}
}

// Assuming reads a node in which some tests hold. Other variables that it binds outlive it.
func (w *Walker) Assuming(tests []TypeTest, n Node) facts.ExprID {
	if len(tests) == 0 {
		return w.Value(n)
	}
	name := tests[0].Name
	before := w.Bound(name)
	w.Narrow(tests[0])
	narrowed := w.Bound(name)
	value := w.Assuming(tests[1:], n)
	if w.Bound(name) == narrowed {
		w.Restore(name, before)
	}
	return value
}

// Rebind gives a new value to a variable that needs no declaring. If that is
// unknown, the type that the variable had is taken to hold still.
func (w *Walker) Rebind(name facts.Str, value facts.ExprID) {
	if old := w.BoundInside(name); w.Exprs[old].X != 0 {
		value = w.Otherwise(value, old)
	}
	w.Bind(facts.Local, name, 0, value)
}
