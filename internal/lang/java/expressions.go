package java

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func primitive(w *sitter.Walker, n sitter.Node) facts.ExprID { return w.Literal(w.Content(n)) }

func integer(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if strings.ContainsAny(w.Content(n), "lL") {
		return w.Literal("long")
	}
	return w.Literal("int")
}

func fraction(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if text := w.Content(n); strings.HasSuffix(text, "f") || strings.HasSuffix(text, "F") {
		return w.Literal("float")
	}
	return w.Literal("double")
}

func typeName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if w.Content(n) == "var" {
		return 0
	}
	return w.TypeName(w.Str(n))
}

// dimensioned wraps a type in an array for each pair of brackets in a node.
func dimensioned(w *sitter.Walker, typ facts.ExprID, dimensions sitter.Node) facts.ExprID {
	for c := range dimensions.Tokens() {
		if c.Kind() == "[" {
			typ = w.Wrap(facts.Sequence, typ)
		}
	}
	return typ
}

func arrayType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return dimensioned(w, w.Type(n.Field("element")), n.Field("dimensions"))
}

// wildcard stands for its bound, upper or lower: a lambda is given the one, and the other is read.
func wildcard(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if n.Has("extends") || n.Has("super") {
		return w.EvalType(n.Last())
	}
	return 0
}

// bound stands for the first of a type parameter's bounds.
func bound(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if bounds := w.Each(n, (*sitter.Walker).Type); len(bounds) > 0 {
		return bounds[0]
	}
	return 0
}

// fieldAccess also reads Outer.this, which is a value of that type.
func fieldAccess(w *sitter.Walker, n sitter.Node) facts.ExprID {
	field := n.Field("field")
	if field.Kind() == "this" {
		return w.Wrap(facts.Cast, w.Eval(n.First()))
	}
	return w.Member(w.Value(n.First()), w.Str(field))
}

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := n.Field("name")
	var callee facts.ExprID
	switch object := n.Field("object"); {
	case !object.Exists():
		callee = w.FreeName(w.Str(name))
	case object.Next().Kind() == "super": // Interface.super.method()
		callee = w.Member(w.Wrap(facts.Cast, w.Eval(object)), w.Str(name))
	default:
		callee = w.Member(w.Value(object), w.Str(name))
	}
	w.Rest(n.Field("type_arguments"))
	return w.Call(facts.Call, callee, name, n.Field("arguments"))
}

func creation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	at := n.Field("type")
	typ := w.EvalType(at)
	if outer := n.First(); n.Has(".") && outer != at { // outer.new Inner(), in which outer is a value
		typ = w.Member(w.Wrap(facts.Named, w.Value(outer)), w.BareName(typ))
	}
	if at.Kind() == "generic_type" {
		at = at.First()
	}
	made := w.Call(facts.New, typ, at, n.Field("arguments"))
	w.AnonymousClass(typ, n.Child("class_body"))
	return made
}

func arrayCreation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	element := n.Field("type")
	typ := w.Type(element)
	for c := element.Next(); c.Exists(); c = c.Next() {
		w.Rest(c)
		typ = dimensioned(w, typ, c)
	}
	return w.Wrap(facts.Cast, typ)
}

func methodReference(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target := w.Value(n.First())
	if !n.Has("new") {
		target = w.Member(target, w.Str(n.Last()))
	}
	return w.PointTo(target, n)
}

func classLiteral(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Wrap(facts.Cast, w.Apply(facts.Generic, w.FreeName(w.Intern("Class")), w.Type(n.First())))
}

func instanceOf(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Value(n.First())
	w.Eval(n.Field("pattern"))
	if typ, name := w.Type(n.Field("right")), n.Field("name"); name.Exists() {
		w.Bind(facts.Local, w.Str(name), typ, 0)
	}
	return w.Literal("boolean")
}

// assignment has the type of its target.
func assignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target := update(w, n)
	w.Stores(n, w.Exprs[target].X, w.Value(n.Field("right")))
	return target
}

func update(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Wrap(facts.Same, w.Use(facts.Writes, w.Eval(n.First()), n.First()))
}

func conditional(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Branch()
	w.Value(n.Field("condition"))
	return w.Choice(w.Value(n.Field("consequence")), w.Value(n.Field("alternative")))
}

// returnValue records what a lambda returns. A method's declared type says all that its callers know.
func returnValue(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if value := w.Value(n.First()); w.InLambda() && value != w.Literal("null") {
		w.Return(value)
	} else if !w.InLambda() {
		w.Yield(w.Current(), value)
	}
	return 0
}

// switchLabel reads a bare name as a member of what is switched on, as an enum's constants are.
func switchLabel(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if !n.Has("default") {
		w.Branch()
	}
	subject := n.Parent().Parent().Parent().Field("condition").First()
	for c := range n.Children() {
		e := w.Eval(c)
		if c.Kind() == "identifier" && subject.Kind() == "identifier" {
			w.Use(facts.Reads, w.Member(sitter.Name(w, subject), w.Str(c)), c)
		}
		w.Use(facts.Reads, e, c)
	}
	return 0
}

func labelled(w *sitter.Walker, n sitter.Node) facts.ExprID { return w.Eval(n.Last()) }
