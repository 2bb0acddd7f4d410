package rust

import (
	"strconv"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// bindPattern binds the names in a pattern to the parts of a value.
func bindPattern(w *sitter.Walker, n sitter.Node, value facts.ExprID) {
	switch n.Kind() {
	case "identifier", "shorthand_field_identifier":
		if isCapitalised(w.Content(n)) { // a constant or variant
			w.Value(n)
		} else {
			w.Bind(facts.Local, w.Str(n), 0, value)
		}
	case "mut_pattern", "ref_pattern", "reference_pattern", "or_pattern", "captured_pattern":
		for c := range n.Children() {
			bindPattern(w, c, value)
		}
	case "slice_pattern":
		for c := range n.Children() {
			bindPattern(w, c, w.Wrap(facts.Element, value))
		}
	case "tuple_pattern":
		bindPositions(w, n, func(i int) facts.ExprID { return w.Nth(value, i) })
	case "tuple_struct_pattern":
		bindTupleStruct(w, n, value)
	case "struct_pattern":
		bindStruct(w, n)
	default:
		w.Value(n)
	}
}

// bindPositions binds the patterns between parentheses. After ".." their positions are not known.
func bindPositions(w *sitter.Walker, n sitter.Node, part func(i int) facts.ExprID) {
	position, counted := 0, true
	for c := range n.Tokens() {
		switch {
		case c.Kind() == ",":
			position++
		case c.Kind() == "remaining_field_pattern":
			counted = false
		case !c.IsNamed() || c.Role() == "type":
		case counted:
			bindPattern(w, c, part(position))
		default:
			bindPattern(w, c, 0)
		}
	}
}

func bindTupleStruct(w *sitter.Walker, n sitter.Node, value facts.ExprID) {
	switch typ := n.Field("type"); w.Content(typ) {
	case "Some", "Ok", "Ready", "Poll::Ready":
		bindPositions(w, n, func(int) facts.ExprID { return w.Wrap(facts.Await, value) })
	case "Err":
		bindPositions(w, n, func(int) facts.ExprID { return w.Member(value, w.Intern("@error")) })
	default:
		shape := w.Value(typ)
		bindPositions(w, n, func(i int) facts.ExprID { return payload(w, shape, strconv.Itoa(i)) })
	}
}

func bindStruct(w *sitter.Walker, n sitter.Node) {
	typ := n.Field("type")
	shape := w.Use(facts.Reads, w.EvalType(typ), typ)
	for field := range n.Children() {
		if field.Kind() != "field_pattern" {
			continue
		}
		name, inner := field.Field("name"), field.Field("pattern")
		if !inner.Exists() {
			inner = name
		}
		bindPattern(w, inner, w.Use(facts.Reads, payload(w, shape, w.Content(name)), name))
	}
}

// payload is a field of the struct or variant that a path names.
func payload(w *sitter.Walker, shape facts.ExprID, field string) facts.ExprID {
	return w.Member(shape, w.Intern(w.Text(w.Exprs[shape].Name)+"."+field))
}

// bindTyped makes a variable or parameter, and takes it apart if it is more than a name.
func bindTyped(w *sitter.Walker, op facts.Op, pattern sitter.Node, typ, value facts.ExprID) {
	if pattern.Kind() == "identifier" && !isCapitalised(w.Content(pattern)) {
		w.Bind(op, w.Str(pattern), typ, value)
	} else {
		bindPattern(w, pattern, w.Bind(op, 0, typ, value))
	}
}

func let(w *sitter.Walker, n sitter.Node) facts.ExprID {
	typ, value := w.Type(n.Field("type")), w.Value(n.Field("value"))
	if otherwise := n.Field("alternative"); otherwise.Exists() {
		w.Branch()
		w.Value(otherwise)
	}
	bindTyped(w, facts.Local, n.Field("pattern"), typ, value)
	return 0
}

func parameter(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if typ := w.Type(n.Field("type")); !takesSelf(n) {
		bindTyped(w, facts.Param, n.Field("pattern"), typ, 0)
	}
	return 0
}

func forLoop(w *sitter.Walker, n sitter.Node) facts.ExprID {
	bindPattern(w, n.Field("pattern"), w.Wrap(facts.Iterated, w.Value(n.Field("value"))))
	w.Value(n.Field("body"))
	return 0
}

// maxArms bounds the arms that give a match its value; all have one type.
const maxArms = 3

func match(w *sitter.Walker, n sitter.Node) (result facts.ExprID) {
	subject, arms := w.Value(n.Field("value")), 0
	for arm := range n.Field("body").Children() {
		w.Branch()
		w.OpenBlock()
		pattern, body := arm.Field("pattern"), arm.Field("value")
		w.Rest(arm, pattern, body)
		if first := pattern.First(); first.Role() != "condition" {
			bindPattern(w, first, subject)
		}
		w.Value(pattern.Field("condition"))
		if value := w.Value(body); value != 0 && arms < maxArms {
			result, arms = w.Either(result, value), arms+1
		}
		w.Close(arm.End())
	}
	return result
}

func closure(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.OpenLambda()
	for p := range n.Field("parameters").Tokens() {
		switch {
		case p.Kind() == "parameter":
			parameter(w, p)
		case p.IsNamed() || p.Kind() == "_":
			bindTyped(w, facts.Param, p, 0, 0)
		}
	}
	w.Return(w.Type(n.Field("return_type")))
	w.Return(w.Value(n.Field("body")))
	return w.Close(n.End())
}
