package kotlin

import (
	"bytes"
	"cmp"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func loop(w *sitter.Walker, n sitter.Node) facts.ExprID {
	variable := cmp.Or(n.Child("variable_declaration"), n.Child("multi_variable_declaration"))
	over := variable.Next()
	bindVariable(w, facts.Local, variable, w.Wrap(facts.Element, w.Value(over)))
	w.Value(over.Next())
	return 0
}

func catch(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := n.Child("identifier")
	w.Bind(facts.Local, nameOf(w, name), w.Type(name.Next()), 0)
	return w.Eval(n.Child("block"))
}

// returnValue only reads: a function with a block has a declared type.
func returnValue(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if n.Last() != n.Field("label") {
		if value := w.Value(n.Last()); !w.InLambda() {
			w.Yield(w.Current(), value)
		}
	}
	return 0
}

// conditional reads an if, whose branches see the smart casts that its condition allows.
func conditional(w *sitter.Walker, n sitter.Node) facts.ExprID {
	condition := n.Field("condition")
	w.Value(condition)
	then, failed := condition.Next(), typeTests(w, condition, false)
	value := w.Choice(w.Assuming(typeTests(w, condition, true), then), w.Assuming(failed, then.Next()))
	if then.Kind() == "block" {
		then = then.Last()
	}
	if kind := then.Kind(); kind == "return_expression" || kind == "throw_expression" || w.Content(then) == "continue" {
		for _, test := range failed {
			w.Narrow(test)
		}
	}
	return value
}

func when(w *sitter.Walker, n sitter.Node) (value facts.ExprID) {
	subject := n.Child("when_subject")
	tested := subject.Last()
	if e, variable := w.Value(tested), subject.Child("variable_declaration"); variable.Exists() {
		bindVariable(w, facts.Local, variable, e)
		tested = variable.Child("identifier")
	}
	for entry := n.Child("when_entry"); entry.Exists(); entry = entry.Next() {
		condition, result := entry.Field("condition"), entry.Last()
		if condition.Exists() {
			w.Branch()
		}
		w.Rest(entry, result)
		var tests []sitter.TypeTest
		switch {
		case condition.Next() != result && !isGuard(w, condition):
		case condition.Kind() == "type_test" && condition.Has("is"):
			tests = typeTest(w, tested, condition.Last())
		default:
			tests = typeTests(w, condition, true)
		}
		value = w.Choice(value, w.Assuming(tests, result))
	}
	return value
}

// isGuard reports whether a condition is followed by "if", which prepare turned into a comma.
func isGuard(w *sitter.Walker, condition sitter.Node) bool {
	return bytes.HasPrefix(w.Source[condition.End():], []byte(" if"))
}

// typeTests returns the tests of type that hold when a condition has the given outcome.
func typeTests(w *sitter.Walker, n sitter.Node, outcome bool) []sitter.TypeTest {
	left, operator := n.Field("left"), n.Field("operator").Kind()
	switch {
	case outcome && operator == "&&", !outcome && operator == "||":
		return append(typeTests(w, left, outcome), typeTests(w, n.Field("right"), outcome)...)
	case n.Kind() == "is_expression" && n.Has("is") == outcome:
		return typeTest(w, left, n.Field("right"))
	}
	return nil
}

func typeTest(w *sitter.Walker, tested, typ sitter.Node) []sitter.TypeTest {
	if tested.Kind() != "identifier" {
		return nil
	}
	refs := len(w.Refs) // the test itself was read, and made them
	test := sitter.TypeTest{Name: nameOf(w, tested), Type: w.EvalType(typ)}
	w.Refs = w.Refs[:refs]
	return []sitter.TypeTest{test}
}
