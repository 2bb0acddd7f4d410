package sitter

import "goshawk/internal/facts"

// The handlers in this file lower values and types. Their string arguments
// name parts in the notation of Pick.

// Skip ignores a node and all that is in it.
func Skip(*Walker, Node) facts.ExprID { return 0 }

// Children reads a node's children and stands for nothing.
func Children(w *Walker, n Node) facts.ExprID {
	for c := n.First(); c.Exists(); c = c.Next() {
		w.Value(c)
	}
	return 0
}

// Last reads a node's children and stands for the last, as parentheses do.
func Last(w *Walker, n Node) facts.ExprID {
	c := n.First()
	for next := c.Next(); next.Exists(); c, next = next, next.Next() {
		w.Value(c)
	}
	return w.Eval(c)
}

// Inner stands for one part of a node, and reads the rest.
func Inner(part string) Handler {
	pick := Pick(part)
	return func(w *Walker, n Node) facts.ExprID {
		inner := pick(n)
		w.Rest(n, inner)
		return w.Eval(inner)
	}
}

// Name is a bare name.
func Name(w *Walker, n Node) facts.ExprID { return w.Name(w.Str(n)) }

// Self is this or self.
func Self(w *Walker, _ Node) facts.ExprID { return w.Receiver(facts.Self) }

// Super is super or parent.
func Super(w *Walker, _ Node) facts.ExprID { return w.Receiver(facts.Super) }

// Literal is a value of a built-in type. Its children are read.
func Literal(typeName string) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		Children(w, n)
		return w.Literal(typeName)
	}
}

// Member is object.name.
func Member(object, name string) Handler { return memberOf(object, name, (*Walker).Value) }

// TypeMember is a qualified type, scope.name.
func TypeMember(scope, name string) Handler { return memberOf(scope, name, (*Walker).EvalType) }

func memberOf(object, name string, lower Handler) Handler {
	objectOf, nameOf := Pick(object), Pick(name)
	return func(w *Walker, n Node) facts.ExprID { return w.Member(lower(w, objectOf(n)), w.Str(nameOf(n))) }
}

// New is the construction of a type. Other children, such as a class body, are read.
func New(typ, arguments string) Handler {
	typeOf, argumentsOf := Pick(typ), Pick(arguments)
	return func(w *Walker, n Node) facts.ExprID {
		t, args := typeOf(n), argumentsOf(n)
		made := w.Call(facts.New, w.EvalType(t), t, args)
		w.Rest(n, t, args)
		return made
	}
}

// NamedArgument is name=value in a call, or a pair in an object.
func NamedArgument(name, value string) Handler {
	nameOf, valueOf := Pick(name), Pick(value)
	return func(w *Walker, n Node) facts.ExprID {
		return w.Named(w.Str(nameOf(n)), w.Value(valueOf(n)))
	}
}

// Wrap applies a form such as Await or Element to one part of a node, and reads the rest.
func Wrap(op facts.Op, operand string) Handler {
	operandOf := Pick(operand)
	return func(w *Walker, n Node) facts.ExprID {
		x := operandOf(n)
		wrapped := w.Wrap(op, w.Value(x))
		w.Rest(n, x)
		return wrapped
	}
}

// Cast is a value said to be of a type.
func Cast(typ, operand string) Handler {
	typeOf, operandOf := Pick(typ), Pick(operand)
	return func(w *Walker, n Node) facts.ExprID {
		x := w.Value(operandOf(n))
		if t := w.Type(typeOf(n)); t != 0 {
			return w.Cast(t, x)
		}
		return x
	}
}

// Either stands for one of two parts, and reads the rest.
func Either(first, second string) Handler {
	firstOf, secondOf := Pick(first), Pick(second)
	return func(w *Walker, n Node) facts.ExprID {
		x, y := firstOf(n), secondOf(n)
		w.Rest(n, x, y)
		return w.Either(w.Value(x), w.Value(y))
	}
}

// Tuple is a tuple of the node's children.
func Tuple(w *Walker, n Node) facts.ExprID {
	return w.Apply(facts.Tuple, 0, w.Each(n, (*Walker).Value)...)
}

// Sequence is a list literal. Its first item stands for them all.
func Sequence(w *Walker, n Node) facts.ExprID {
	items, sequence := w.Each(n, (*Walker).Value), facts.Expr{Op: facts.Sequence}
	if len(items) > 0 {
		sequence.X = items[0]
	}
	return w.Written(w.Add(sequence), facts.Tuple, items...)
}

// AsType is the rule for a node that is a type wherever it stands. Its kind needs a row in Types.
func AsType(w *Walker, n Node) facts.ExprID { return w.Type(n) }

// Types uses each child as a type, and stands for nothing.
func Types(w *Walker, n Node) facts.ExprID {
	w.Each(n, (*Walker).Type)
	return 0
}

// InnerType stands for the type in one part of a node, such as an annotation.
func InnerType(part string) Handler {
	pick := Pick(part)
	return func(w *Walker, n Node) facts.ExprID { return w.EvalType(pick(n)) }
}

// WrapType applies a form such as Sequence or Pointer to the type in one part of a node.
func WrapType(op facts.Op, operand string) Handler {
	operandOf := Pick(operand)
	return func(w *Walker, n Node) facts.ExprID { return w.Wrap(op, w.Type(operandOf(n))) }
}

// Generic is base<arguments>.
func Generic(base, arguments string) Handler {
	baseOf, argumentsOf := Pick(base), Pick(arguments)
	return func(w *Walker, n Node) facts.ExprID {
		t := w.Type(baseOf(n))
		return w.Apply(facts.Generic, t, w.Each(argumentsOf(n), (*Walker).Type)...)
	}
}

// Union is a choice among the types that are the node's children.
func Union(w *Walker, n Node) (union facts.ExprID) {
	for c := n.First(); c.Exists(); c = c.Next() {
		union = w.Either(union, w.Type(c))
	}
	return union
}

// TupleType is a tuple of the types that are the node's children.
func TupleType(w *Walker, n Node) facts.ExprID {
	return w.Apply(facts.Tuple, 0, w.Each(n, (*Walker).Type)...)
}
