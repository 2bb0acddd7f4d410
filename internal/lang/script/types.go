package script

import (
	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func predefinedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch name := w.Content(n); name {
	case "string", "number", "boolean", "symbol":
		return w.Literal(name)
	}
	return 0
}

// genericType gives the language's own generics their forms.
func genericType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	base := w.Type(n.First())
	args := w.Each(n.Last(), (*sitter.Walker).Type)
	if len(args) == 0 {
		return base
	}
	switch w.Content(n.First()) {
	case "Array", "ReadonlyArray":
		return w.Add(facts.Expr{Op: facts.Sequence, X: args[0]})
	case "Record":
		return w.Add(facts.Expr{Op: facts.MapOf, Y: args[0], X: args[len(args)-1]})
	case "Readonly", "Partial", "Required", "NonNullable", "Pick", "Omit", "InstanceType":
		return args[0]
	case "Awaited":
		return w.Wrap(facts.Await, args[0])
	case "ReturnType":
		return w.Apply(facts.Call, args[0])
	}
	return w.Apply(facts.Generic, base, args...)
}

// objectType reads a type such as {size: number; grow(): void} or {[key: string]: Pot}.
func objectType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	items := w.Each(n, memberType)
	if len(items) == 1 && w.Exprs[items[0]].Op != facts.Named {
		return items[0]
	}
	return w.Apply(facts.Object, 0, items...)
}

func memberType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch n.Kind() {
	case "property_signature":
		return w.Named(unquoted(w, n.Field("name")), w.Wrap(facts.Cast, w.Type(n.Field("type"))))
	case "method_signature":
		return w.Named(unquoted(w, n.Field("name")), signatureType(w, n))
	case "call_signature", "construct_signature":
		return signatureType(w, n)
	case "index_signature":
		w.OpenBlock()
		defer w.Close(n.End())
		w.EvalType(n.Child("mapped_type_clause"))
		return w.Add(facts.Expr{Op: facts.MapOf, X: w.Type(n.Field("type").First())})
	}
	return 0
}

// lookupType reads T["name"] and T[number].
func lookupType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	typ, index := w.Type(n.First()), n.Last()
	if w.Type(index); index.First().Kind() == "string" {
		return memberOfType(w, typ, unquoted(w, index.First()))
	}
	return w.Wrap(facts.Element, typ)
}

// importedType reads the import("./kit") in a type, which is no promise.
func importedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Wrap(facts.Await, call(w, n))
}

func satisfies(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return expect(w, w.Eval(n.First()), w.Type(n.Last()))
}

// typeQuery reads "typeof X", whose values may be the class X itself.
func typeQuery(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Wrap(facts.Qualifier, sitter.Last(w, n))
}
