package kotlin

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func number(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch text := strings.ToLower(w.Content(n)); {
	case n.Kind() == "float_literal" && strings.HasSuffix(text, "f"):
		return w.Literal("Float")
	case n.Kind() == "float_literal":
		return w.Literal("Double")
	case strings.HasSuffix(text, "l"):
		return w.Literal("Long")
	}
	return w.Literal("Int")
}

func userType(w *sitter.Walker, n sitter.Node) (typ facts.ExprID) {
	for c := range n.Children() {
		switch {
		case c.Kind() == "type_arguments":
			typ = w.Apply(facts.Generic, w.Use(facts.UsesType, typ, c), w.Each(c, (*sitter.Walker).Type)...)
		case c.Kind() != "identifier":
			w.Value(c)
		case typ == 0:
			typ = w.TypeName(nameOf(w, c))
		default:
			typ = w.Member(typ, nameOf(w, c))
		}
	}
	return typ
}

func functionType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	list := n.Child("function_type_parameters")
	var params []facts.ExprID
	for c := range list.Children() {
		params = append(params, w.Add(facts.Expr{Op: facts.Param, X: w.Type(c)}))
	}
	if receiver := receiverBefore(n, list); receiver.Exists() {
		params = append(params, w.Add(facts.Expr{Op: facts.Named, X: w.Type(receiver)}))
	}
	return w.Apply(facts.Lambda, w.Type(n.Last()), params...)
}

func identifier(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch w.Content(n) {
	case "true", "false":
		return w.Literal("Boolean")
	case "null":
		return w.Literal("null")
	case "break", "continue":
		return 0
	}
	name := nameOf(w, n)
	if bound := w.Bound(name); bound != 0 {
		return bound
	}
	return freeName(w, name)
}

// freeName is a name that may be a member of an open lambda's receiver.
func freeName(w *sitter.Walker, name facts.Str) facts.ExprID {
	if receivers := stateOf(w).receivers; receivers != 0 {
		return w.Add(facts.Expr{Op: facts.Name, Name: name, X: facts.ExprID(w.Current()), Y: receivers})
	}
	return w.FreeName(name)
}

func this(w *sitter.Walker, n sitter.Node) facts.ExprID {
	label, in := nameOf(w, n.First()), w.Current()
	for label != 0 && in != 0 && w.Decls[in].Name != label {
		in = w.Decls[in].Parent
	}
	switch {
	case label == 0 && w.Decls[in].Start <= stateOf(w).lambdaStart:
		return w.Add(facts.Expr{Op: facts.Self, X: facts.ExprID(in), Y: stateOf(w).receivers})
	case label != 0 && in == 0: // it names a lambda
		return 0
	}
	return w.Add(facts.Expr{Op: facts.Self, X: facts.ExprID(in)})
}

func super(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if isType(n.First()) {
		return w.Wrap(facts.Cast, w.Type(n.First()))
	}
	return w.Receiver(facts.Super)
}

func navigation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if n.Has("::") {
		return reference(w, n)
	}
	return member(w, w.Value(n.First()), nameOf(w, n.Last()))
}

// member is object.name, with the implicit receivers that may declare it as an extension.
func member(w *sitter.Walker, object facts.ExprID, name facts.Str) facts.ExprID {
	s := stateOf(w)
	if here := (facts.Expr{Op: facts.Self, X: facts.ExprID(w.Current()), Y: s.receivers}); w.Exprs[s.self] != here {
		s.self = w.Add(here)
	}
	return w.Add(facts.Expr{Op: facts.Member, X: object, Name: name, Y: s.self})
}

// reference reads X::class, and makes a pointer of X::member or ::name.
func reference(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var target facts.ExprID
	switch name := n.Last(); {
	case n.Has("class") || w.Content(name) == "class":
		return w.Wrap(facts.Cast, w.Apply(facts.Generic, w.FreeName(w.Intern("KClass")), w.Value(n.First())))
	case name == n.First():
		target = callee(w, name)
	default:
		target = member(w, w.Value(n.First()), nameOf(w, name))
	}
	return w.PointTo(target, n)
}

func index(w *sitter.Walker, n sitter.Node) facts.ExprID { return indexOperator(w, n, "get") }

func assignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, value := n.Field("left"), w.Value(n.Field("right"))
	if target.Kind() == "index_expression" {
		indexOperator(w, target, "set", value)
	} else {
		w.Stores(n, w.Use(facts.Writes, w.Eval(target), target), value)
	}
	return 0
}

func indexOperator(w *sitter.Walker, n sitter.Node, name string, assigned ...facts.ExprID) facts.ExprID {
	operands := w.Each(n, (*sitter.Walker).Value)
	if len(operands) == 0 || operands[0] == 0 {
		return 0
	}
	return w.Invoke(facts.Call, member(w, operands[0], w.Intern(name)), slices.Concat(operands[1:], assigned), sitter.LastByte(n.First()))
}

func binary(w *sitter.Walker, n sitter.Node) facts.ExprID {
	left, right := n.Field("left"), n.Field("right")
	if noteGenericCall(w, n) {
		return w.Value(right)
	}
	value := w.Value(left)
	switch operator := n.Field("operator").Kind(); operator {
	case "?:":
		w.Branch()
		return w.Choice(value, w.Value(right))
	case "&&", "||":
		w.Branch()
		w.Assuming(typeTests(w, left, operator == "&&"), right)
	case "+":
		return w.Sum(value, value, w.Value(right))
	case "-", "*", "/", "%": // most operators give what their left side is
		w.Value(right)
		return value
	default:
		w.Value(right)
	}
	return w.Literal("Boolean")
}
