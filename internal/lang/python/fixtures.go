package python

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// fixtureValue returns what pytest passes to a parameter of a test or fixture, or zero.
// The fixture's name is sought with "@" before it, which no variable hides.
func fixtureValue(w *sitter.Walker, parameter sitter.Node) facts.ExprID {
	list := parameter.Parent()
	if d := w.Decls[w.Current()]; list.Kind() != "parameters" || !isFixture(w, d) && !strings.HasPrefix(w.Text(d.Name), "test") {
		return 0
	}
	name := w.Content(parameter)
	for c := list.Parent().Outermost().First(); c.Kind() == "decorator"; c = c.Next() {
		if kind := lastName(w, c.First()); kind == "parametrize" && strings.Contains(w.Content(c.First().Last().First()), name) ||
			kind == "patch" || kind == "object" {
			return 0 // the decorator may pass it
		}
	}
	fixture := w.Use(facts.Reads, w.FreeName(w.Intern("@"+name)), parameter)
	return w.Apply(facts.Call, fixture)
}

func isFixture(w *sitter.Walker, d facts.Decl) bool {
	return d.Flags.Has(facts.Hook) && !strings.HasPrefix(w.Text(d.Name), "__")
}

// yieldFixture makes the open fixture give what it yields, not a sequence of it.
func yieldFixture(w *sitter.Walker, value facts.ExprID) {
	d := &w.Decls[w.Current()]
	if typ := w.Exprs[d.Type]; typ.Op == facts.Generic && d.Value == 0 {
		d.Type = w.Items(typ.List())[0]
	}
	w.Return(value)
}
