package sitter

import "goshawk/internal/facts"

// The handlers in this file lower statements and make local variables. Their
// string arguments name parts in the notation of Pick.

// Branch counts a decision point and goes on with another handler.
func Branch(then Handler) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		w.Branch()
		return then(w, n)
	}
}

// Block runs another handler in a scope of its own.
func Block(inside Handler) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		w.OpenBlock()
		e := inside(w, n)
		w.Close(n.End())
		return e
	}
}

// Binary is a binary operation. Short-circuit operators branch, and stand for either operand.
func Binary(left, operator, right string) Handler {
	leftOf, operatorOf, rightOf, either := Pick(left), Pick(operator), Pick(right), Either(left, right)
	return func(w *Walker, n Node) facts.ExprID {
		switch operatorOf(n).Kind() {
		case "&&", "and":
			w.Branch()
			return w.Use(facts.Reads, Last(w, n), n)
		case "||", "or", "??", "?:":
			w.Branch()
			return either(w, n)
		case "+":
			return w.Sum(0, w.Value(leftOf(n)), w.Value(rightOf(n)))
		}
		return Children(w, n)
	}
}

// Narrowed reads the part of a statement that runs once a test has shown a local variable's type.
func (w *Walker) Narrowed(body Node, name facts.Str, typ facts.ExprID) {
	outer := w.Bound(name)
	if outer == 0 || typ == 0 {
		w.Value(body)
		return
	}
	narrow := w.Bind(facts.Local, name, typ, outer)
	if w.Value(body); w.Bound(name) == narrow {
		w.Bind(facts.Local, name, 0, outer)
	}
}

// Return returns the node's last child.
func Return(w *Walker, n Node) facts.ExprID {
	w.Return(w.Use(facts.Reads, Last(w, n), n))
	return 0
}

// Throw throws the node's first child.
func Throw(w *Walker, n Node) facts.ExprID {
	w.Refer(facts.Throws, w.Eval(n.First()), n.Start())
	w.Rest(n, n.First())
	return 0
}

// Assign writes to a target that it does not declare.
func Assign(target, value string) Handler {
	targetOf, valueOf := Pick(target), Pick(value)
	return func(w *Walker, n Node) facts.ExprID {
		v, t := w.Value(valueOf(n)), targetOf(n)
		w.Use(facts.Writes, w.Eval(t), t)
		return v
	}
}

// Bind makes a Local, a parameter or a TypeParam, which joins the open declaration or lambda.
func Bind(op facts.Op, name, typ, value string) Handler {
	nameOf, typeOf, valueOf := Pick(name), Pick(typ), Pick(value)
	return func(w *Walker, n Node) facts.ExprID {
		op, v := op, valueOf(n)
		if op == facts.Param && v.Exists() {
			op = facts.OptionalParam
		}
		return w.Bind(op, w.Str(nameOf(n)), w.Type(typeOf(n)), w.Value(v))
	}
}

// Parameters is a list in which a child of the kind bare is a parameter's
// name. Other children are lowered by their rules.
func Parameters(bare string) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		for c := n.First(); c.Exists(); c = c.Next() {
			if c.Kind() == bare {
				w.Bind(facts.Param, w.Str(c), 0, 0)
			} else {
				w.Eval(c)
			}
		}
		return 0
	}
}

// ForEach is a loop that binds a name, with or without a type, to the elements of a value.
func ForEach(name, typ, over string) Handler {
	nameOf, typeOf, overOf := Pick(name), Pick(typ), Pick(over)
	return Branch(Block(func(w *Walker, n Node) facts.ExprID {
		name, typ, over := nameOf(n), typeOf(n), overOf(n)
		w.Bind(facts.Local, w.Str(name), w.Type(typ), w.Wrap(facts.Iterated, w.Value(over)))
		w.Rest(n, name, typ, over)
		return 0
	}))
}

// Lambda is an anonymous function, which returns what its body stands for. A
// part for the parameters that has no children is the name of the only one.
func Lambda(parameters, body string) Handler {
	parametersOf, bodyOf := Pick(parameters), Pick(body)
	return func(w *Walker, n Node) facts.ExprID {
		params, body := parametersOf(n), bodyOf(n)
		w.OpenLambda()
		if params.Exists() && !params.firstToken().Exists() {
			w.Bind(facts.Param, w.Str(params), 0, 0)
		} else {
			w.Eval(params)
		}
		w.Rest(n, params, body)
		w.Return(w.Value(body))
		return w.Close(n.End())
	}
}

// Decorator is a decorator or annotation of the open declaration. Other children are read.
func Decorator(name string) Handler {
	nameOf := Pick(name)
	return func(w *Walker, n Node) facts.ExprID {
		name := nameOf(n)
		w.Refer(facts.Decorates, w.Eval(name), n.Start())
		w.Rest(n, name)
		return 0
	}
}
