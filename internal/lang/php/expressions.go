package php

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// property is unknown if its name is computed.
func property(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return member(w, w.Value(n.Field("object")), n.Field("name"))
}

func member(w *sitter.Walker, object facts.ExprID, name sitter.Node) facts.ExprID {
	if name.Kind() != "name" {
		w.Value(name)
		return 0
	}
	return w.Member(object, w.Str(name))
}

// scoped reads Class::$property, Class::CONSTANT and Class::class.
func scoped(w *sitter.Walker, n sitter.Node) facts.ExprID {
	class, name := w.Type(n.First()), n.Last()
	if w.Content(name) == "class" {
		return w.Wrap(facts.Same, class)
	}
	if name.Kind() == "variable_name" {
		name = name.First()
	}
	return member(w, class, name)
}

func functionCall(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name, args := n.Field("function"), n.Field("arguments")
	if kind := name.Kind(); kind != "name" && kind != "qualified_name" && kind != "relative_name" {
		return call(w, w.Value(name), name, args)
	}
	switch first := args.First().First(); strings.TrimPrefix(w.Content(name), `\`) {
	case "define":
		if text := first.First(); !w.InFunction() && text.Kind() == "string_content" {
			w.Value(first)
			constant(w, n, text, args.First().Next(), 0)
			return 0
		}
	case "assert":
		w.Rest(args)
		for _, test := range typeTests(w, first, true) {
			w.Narrow(test)
		}
		return 0
	}
	return call(w, resolve(w, "function", w.Content(name)), name, args)
}

func methodCall(w *sitter.Walker, n sitter.Node) facts.ExprID {
	lower := (*sitter.Walker).Value
	if n.Kind() == "scoped_call_expression" {
		lower = (*sitter.Walker).Type
	}
	name := n.Field("name")
	return call(w, member(w, lower(w, n.First()), name), name, n.Field("arguments"))
}

// call also reads f(...), which makes a value of a function.
func call(w *sitter.Walker, callee facts.ExprID, at, args sitter.Node) facts.ExprID {
	if args.Has("variadic_placeholder") {
		return w.PointTo(callee, at)
	}
	return w.Call(facts.Call, callee, at, args)
}

// array reads a literal. One like [$object, 'method'] may be a callable.
func array(w *sitter.Walker, n sitter.Node) facts.ExprID {
	first, second := n.First(), n.First().Next()
	object, text := first.First(), second.First().First()
	items := w.Each(n, (*sitter.Walker).Value)
	if len(items) == 0 {
		return 0
	}
	item, form := items[0], facts.Tuple
	if e := w.Exprs[item]; e.Op == facts.Named {
		item, form = e.X, facts.Object
	}
	if text.Kind() == "string_content" && !second.Next().Exists() && !first.Has("=>") && !second.Has("=>") {
		if object.Kind() != "variable_name" && w.Content(object.Last()) != "class" {
			return w.Written(0, form, items...)
		}
		return w.PointTo(w.Member(item, w.Str(text)), text)
	}
	return w.Written(w.Wrap(facts.Sequence, item), form, items...)
}

func creation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	class := n.First()
	if class.Kind() == "anonymous_class" {
		return w.Wrap(facts.Cast, w.Eval(class))
	}
	return w.Call(facts.New, w.EvalType(class), class, n.Child("arguments"))
}

func argument(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if name := n.Field("name"); name.Exists() {
		return w.Named(w.Str(name), w.Value(n.Last()))
	}
	return w.Eval(n.Last())
}

func binary(w *sitter.Walker, n sitter.Node) facts.ExprID {
	left, right := n.Field("left"), n.Field("right")
	value := w.Value(left)
	switch operator := n.Field("operator").Kind(); operator {
	case "instanceof":
		w.Type(right)
	case ".":
		return w.Sum(0, value, w.Value(right))
	case "??":
		w.Branch()
		return w.Either(value, w.Value(right))
	case "&&", "||", "and", "or":
		w.Branch()
		w.Assuming(typeTests(w, left, operator == "&&" || operator == "and"), right)
	default:
		w.Value(right)
	}
	return 0
}
