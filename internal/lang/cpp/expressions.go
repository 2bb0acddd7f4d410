package cpp

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func this(w *sitter.Walker, _ sitter.Node) facts.ExprID {
	return w.Wrap(facts.Sequence, w.Receiver(facts.Self))
}

func text(w *sitter.Walker, _ sitter.Node) facts.ExprID {
	return w.Wrap(facts.Sequence, w.Literal("char"))
}

func number(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch digits := w.Content(n); {
	case strings.Contains(digits, ".") && strings.HasSuffix(digits, "f"):
		return w.Literal("float")
	case strings.Contains(digits, "."):
		return w.Literal("double")
	case strings.ContainsAny(digits, "lL"):
		return w.Literal("long")
	case strings.ContainsAny(digits, "uU"):
		return w.Literal("unsigned")
	}
	return w.Literal("int")
}

func dereference(w *sitter.Walker, pointer facts.ExprID) facts.ExprID {
	if e := w.Exprs[pointer]; e.Op == facts.Sequence {
		return e.X
	}
	return w.Wrap(facts.Await, pointer)
}

func pointerOperation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	operand := w.Value(n.Field("argument"))
	if n.Field("operator").Kind() == "&" {
		return w.Wrap(facts.Sequence, operand)
	}
	return dereference(w, operand)
}

func unary(w *sitter.Walker, n sitter.Node) facts.ExprID {
	operand := w.Value(n.Field("argument"))
	if n.Field("operator").Kind() == "!" {
		return w.Literal("bool")
	}
	return operand
}

// binary is sitter.Operation, but for a pointer or number that a literal only moves.
func binary(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if operator := n.Field("operator").Kind(); (operator == "+" || operator == "-") && n.Field("right").Kind() == "number_literal" {
		return w.Wrap(facts.Same, w.Value(n.Field("left")))
	}
	return sitter.Operation("bool")(w, n)
}

func update(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Wrap(facts.Same, w.Use(facts.Writes, w.Eval(n.Field("argument")), n.Field("argument")))
}

func field(w *sitter.Walker, n sitter.Node) facts.ExprID {
	object, name := w.Value(n.Field("argument")), n.Field("field")
	switch n.Field("operator").Kind() {
	case "->":
		object = dereference(w, object)
	case ".*":
		return 0
	}
	if name.Kind() == "qualified_identifier" { // x.Base::f
		return w.Eval(name)
	}
	return within(w, object, false, name)
}

func templateFunction(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return withArguments(w, w.Eval(n.Field("name")), n)
}

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	function, list := n.Field("function"), n.Field("arguments")
	if function.Kind() == "primitive_type" {
		w.Rest(list)
		return w.EvalType(function)
	}
	callee, at := w.Eval(function), sitter.LastByte(lastName(function))
	arguments := w.Each(list, (*sitter.Walker).Value)
	if e := w.Exprs[callee]; e.Op == facts.Generic && e.Y != 0 {
		switch typ, name := w.Items(e.List())[0], w.Text(w.BareName(callee)); name {
		case "static_cast", "dynamic_cast", "reinterpret_cast", "const_cast":
			return w.Wrap(facts.Cast, typ)
		case "make_unique", "make_shared", "make_optional":
			if typ != 0 {
				w.Invoke(facts.New, typ, arguments, at)
			}
		}
	}
	if callee == 0 {
		return 0
	}
	return w.Invoke(facts.Call, callee, arguments, at)
}

// lastName returns the name that a callee or type ends with, before any template arguments.
func lastName(n sitter.Node) sitter.Node {
	for {
		switch {
		case n.Field("field").Exists():
			n = n.Field("field")
		case n.Field("name").Exists():
			n = n.Field("name")
		default:
			return n
		}
	}
}

func newExpression(w *sitter.Walker, n sitter.Node) facts.ExprID {
	typ := n.Field("type")
	w.Value(n.Field("placement"))
	if size := n.Field("declarator"); size.Exists() {
		w.Value(size)
		return w.Wrap(facts.Sequence, w.Type(typ))
	}
	return w.Wrap(facts.Sequence, w.Call(facts.New, w.EvalType(typ), lastName(typ), n.Field("arguments")))
}

// fieldInitializer is name(arguments) after a constructor's colon: of a field, or the construction of a base.
func fieldInitializer(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := n.First()
	if name.Kind() != "field_identifier" {
		return w.Call(facts.New, w.EvalType(name), lastName(name), n.Last())
	}
	member := w.Use(facts.Writes, w.Member(w.Receiver(facts.Self), w.Str(name)), name)
	if id := w.Find(w.Decls[w.Current()].Parent, w.Str(name)); w.Decls[id].Kind == facts.Field {
		w.Rest(n.Last())
		return member
	}
	return w.Call(facts.New, w.FreeName(w.Str(name)), name, n.Last())
}

func lambda(w *sitter.Walker, n sitter.Node) facts.ExprID {
	declarator := n.Field("declarator")
	w.OpenLambda()
	w.Eval(n.Field("captures"))
	bindTemplate(w, n.Field("template_parameters"))
	w.Eval(declarator.Field("parameters"))
	w.Return(w.Type(declarator.Child("trailing_return_type").First()))
	w.Eval(n.Field("body"))
	return w.Close(n.End())
}
