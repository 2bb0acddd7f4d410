package rust

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func name(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if w.Content(n) == "Self" {
		return w.Receiver(facts.Self)
	}
	return sitter.Name(w, n)
}

func scoped(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Member(w.Wrap(facts.Qualifier, qualifier(w, n.Field("path"))), w.Str(n.Field("name")))
}

func genericFunction(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return withArguments(w, w.Eval(n.Field("function")), n.Field("type_arguments"))
}

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	function := n.Field("function")
	callee := w.Eval(function)
	if function.Kind() == "generic_function" {
		function = function.Field("function")
	}
	return invoke(w, callee, w.Each(n.Field("arguments"), (*sitter.Walker).Value), sitter.LastByte(function))
}

// invoke records a call, and stands for its result.
func invoke(w *sitter.Walker, callee facts.ExprID, arguments []facts.ExprID, offset uint32) facts.ExprID {
	if callee == 0 {
		return 0
	}
	result, e := w.Invoke(facts.Call, callee, arguments, offset), w.Exprs[callee]
	switch name := w.Text(e.Name); {
	case name == "Some" || name == "Ok" || name == "Err":
	case isCapitalised(name):
		return constructed(w, result, callee, offset)
	case e.Op != facts.Member || name != "clone":
	case len(arguments) == 0:
		return e.X
	default:
		return arguments[0]
	}
	return result
}

// constructed is what a struct or variant makes. A variant is no function, but has the type of its enum.
func constructed(w *sitter.Walker, made, shape facts.ExprID, offset uint32) facts.ExprID {
	if w.Exprs[shape].Op == facts.Member {
		w.Refer(facts.Reads, shape, offset)
	}
	return w.Otherwise(made, shape)
}

func structLiteral(w *sitter.Walker, n sitter.Node) facts.ExprID {
	typ := n.Field("name")
	shape := w.EvalType(typ)
	for field := range n.Field("body").Children() {
		name := field.Field("field")
		if field.Kind() == "shorthand_field_initializer" {
			name = field.Last()
		}
		if name.Exists() {
			w.Use(facts.Writes, payload(w, shape, w.Content(name)), name)
		}
		w.Rest(field)
	}
	at := sitter.LastByte(typ)
	return constructed(w, w.Invoke(facts.New, shape, nil, at), shape, at)
}

func index(w *sitter.Walker, n sitter.Node) facts.ExprID {
	container := w.Value(n.First())
	if w.Value(n.Last()); n.Last().Kind() == "range_expression" {
		return container
	}
	return w.Wrap(facts.Element, container)
}

func conditional(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Branch()
	w.OpenBlock()
	w.Value(n.Field("condition"))
	first := w.Value(n.Field("consequence"))
	w.Close(n.End())
	return w.Either(first, w.Value(n.Field("alternative")))
}

// block lowers the items first, as they hold throughout it, and stands for its last expression.
func block(w *sitter.Walker, n sitter.Node) (value facts.ExprID) {
	isItem := func(n sitter.Node) bool { return strings.HasSuffix(n.Kind(), "_item") }
	w.OpenBlock()
	for c := range n.Children() {
		if isItem(c) {
			w.Eval(c)
		}
	}
	for c := range n.Children() {
		switch {
		case isItem(c):
		case c.Kind() == "expression_statement" && !c.Has(";"):
			value = w.Value(c.First())
		default:
			value = w.Value(c)
		}
	}
	w.Close(n.End())
	return value
}

func asyncBlock(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Eval(n.Last())
	return future(w, 0)
}
