package php

import (
	"cmp"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// Variables are bound with their dollar sign, so that they hide no function or constant.
func variable(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if w.Content(n) == "$this" {
		return w.Receiver(facts.Self)
	}
	bound := w.BoundInside(w.Str(n))
	if bound == 0 && !w.InFunction() && n.Parent().Kind() == "member_call_expression" {
		return w.Add(facts.Expr{Op: facts.Local, Name: w.Str(n)}) // the including file's, of which only the name is known
	}
	return bound
}

// statement applies a docblock that gives a variable's type, whether or not the statement assigns it.
func statement(w *sitter.Walker, n sitter.Node) facts.ExprID {
	doc := docblock(w, n)
	applyVarTags(w, doc, "")
	w.Value(n.First())
	if target := n.First().Field("left"); target.Kind() == "variable_name" {
		applyVarTags(w, doc, w.Content(target))
	}
	return 0
}

func applyVarTags(w *sitter.Walker, doc, unnamed string) {
	for text := range tags(doc, "var") {
		written, name := cutType(text)
		if typ := docType(w, written, 0); typ != 0 && cmp.Or(name, unnamed) != "" {
			w.Bind(facts.Local, w.Intern(cmp.Or(name, unnamed)), typ, 0)
		}
	}
}

func assignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	value := w.Value(n.Field("right"))
	assign(w, n, n.Field("left"), value)
	return value
}

func augmentedAssignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, value := n.Field("left"), w.Value(n.Field("right"))
	if n.Field("operator").Kind() != "??=" {
		written := w.Use(facts.Writes, w.Eval(target), target)
		w.Stores(n, written, value)
		return written
	}
	w.Branch()
	if target.Kind() == "variable_name" {
		value = w.Either(variable(w, target), value)
	}
	assign(w, n, target, value)
	return value
}

func assign(w *sitter.Walker, n, target sitter.Node, value facts.ExprID) {
	switch target.Kind() {
	case "variable_name":
		w.Rebind(w.Str(target), value)
	case "by_ref":
		assign(w, n, target.First(), value)
	case "list_literal":
		for c := range target.Children() {
			assign(w, n, c, 0)
		}
	case "subscript_expression":
		assignElement(w, n, target, value)
	default:
		e := w.Exprs[w.Use(facts.Writes, w.Eval(target), target)]
		if e.Op == facts.Member && w.Exprs[e.X].Op == facts.Self {
			w.AssignField(n, e.Name, facts.Exported|facts.Prototype, 0, value)
		}
	}
}

// assignElement learns the type of an array's items from what is put in it.
func assignElement(w *sitter.Walker, n, target sitter.Node, value facts.ExprID) {
	array := target.First()
	w.Rest(target, array)
	if array.Kind() != "variable_name" {
		assign(w, n, array, w.Wrap(facts.Sequence, value))
	} else if old := variable(w, array); value != 0 && old != 0 {
		w.Bind(facts.Local, w.Str(array), 0, w.Otherwise(old, w.Wrap(facts.Sequence, value)))
	}
}

func foreach(w *sitter.Walker, n sitter.Node) facts.ExprID {
	over := n.First()
	items, target := w.Value(over), over.Next()
	rest := target.Next()
	if target.Kind() == "pair" {
		assign(w, n, target.First(), 0)
		target = target.Last()
	}
	assign(w, n, target, w.Wrap(facts.Element, items))
	applyVarTags(w, docblock(w, n), w.Content(target))
	for ; rest.Exists(); rest = rest.Next() {
		w.Value(rest)
	}
	return 0
}

func catch(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Bind(facts.Local, w.Str(n.Field("name")), w.Type(n.Field("type")), 0)
	return w.Eval(n.Field("body"))
}

// conditional reads an if or ?:, in whose body a variable has the class that the condition tested.
func conditional(w *sitter.Walker, n sitter.Node) facts.ExprID {
	condition, body := n.Field("condition"), n.Field("body")
	value := w.Value(condition)
	fork := w.Fork()
	if body.Exists() {
		value = w.Assuming(typeTests(w, condition, true), body)
	}
	w.EndPath(&fork, sitter.Exits(body))
	for c := n.Field("alternative"); c.Exists(); c = c.Next() {
		value = w.Either(value, w.Assuming(typeTests(w, condition, false), c))
		w.EndPath(&fork, sitter.Exits(c))
	}
	// An elseif is itself one path of its if.
	w.Join(&fork, n.Kind() != "if_statement" || n.Last().Kind() == "else_clause")
	if leaves(body) {
		for _, test := range typeTests(w, condition, false) {
			w.Narrow(test)
		}
	}
	return value
}

func leaves(body sitter.Node) bool {
	if body.Kind() == "compound_statement" {
		body = body.Last()
	}
	switch body.Kind() {
	case "return_statement", "continue_statement", "break_statement":
		return true
	}
	return body.First().Kind() == "throw_expression"
}

// typeTests returns the instanceof tests that hold when a condition has the given outcome.
func typeTests(w *sitter.Walker, n sitter.Node, outcome bool) []sitter.TypeTest {
	left, operator := n.Field("left"), n.Field("operator").Kind()
	switch {
	case n.Kind() == "parenthesized_expression":
		return typeTests(w, n.First(), outcome)
	case operator == "!":
		return typeTests(w, n.First(), !outcome)
	case outcome && operator == "&&", !outcome && operator == "||":
		return append(typeTests(w, left, outcome), typeTests(w, n.Field("right"), outcome)...)
	case outcome && operator == "instanceof" && left.Kind() == "variable_name" && n.Last().Kind() != "variable_name":
		return []sitter.TypeTest{{Name: w.Str(left), Type: className(w, n.Last())}}
	}
	return nil
}
