package script

import (
	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// A function's untyped parameters take their types from the place where it is
// written: a typed variable, a declared result, or a property of an argument.

// asValue makes an expression that stands where a type does be looked up among values, as in Desk["file"].
func asValue(w *sitter.Walker, e facts.ExprID) facts.ExprID { return w.Wrap(facts.Named, e) }

// memberOfType is the type of a type's member.
func memberOfType(w *sitter.Walker, typ facts.ExprID, name facts.Str) facts.ExprID {
	return asValue(w, w.Member(w.Wrap(facts.Cast, typ), name))
}

// parameterOfType is the type of parameter n of a function type.
func parameterOfType(w *sitter.Walker, typ facts.ExprID, n int) facts.ExprID {
	return w.Add(facts.Expr{Op: facts.Supplied, X: w.Wrap(facts.Cast, typ), Y: facts.ExprID(min(n, 0xff))})
}

// expect tells a function, or those in an object, which type its place calls for. It returns the value.
func expect(w *sitter.Walker, value, typ facts.ExprID) facts.ExprID {
	if typ == 0 || !awaitsTypes(w, value) {
		return value
	}
	for n, id := range partsOf(w, value) {
		switch part := w.Exprs[id]; {
		case part.Op == facts.Named && awaitsTypes(w, part.X):
			expect(w, part.X, memberOfType(w, typ, part.Name))
		case isUntyped(part):
			part.Y = parameterOfType(w, typ, n)
			w.Exprs[id] = part
		}
	}
	return value
}

// expectArguments does the same for the arguments of a call. Builder.Invoke has seen to those that are lambdas.
func expectArguments(w *sitter.Walker, call facts.ExprID) facts.ExprID {
	e := w.Exprs[call]
	for n, arg := range w.Items(e.List()) {
		if awaitsTypes(w, arg) {
			expect(w, arg, parameterOfType(w, asValue(w, e.X), n))
		}
	}
	return call
}

// partsOf returns the parameters of a function or the properties of an object.
func partsOf(w *sitter.Walker, value facts.ExprID) []facts.ExprID {
	switch e := w.Exprs[value]; e.Op {
	case facts.Lambda, facts.Object:
		return w.Items(e.List())
	case facts.Declared:
		if w.Bound(e.Name) != value { // or else it is only mentioned here
			return w.Items(w.Decls[e.Decl()].Params)
		}
	}
	return nil
}

func awaitsTypes(w *sitter.Walker, value facts.ExprID) bool {
	for _, id := range partsOf(w, value) {
		if part := w.Exprs[id]; isUntyped(part) || part.Op == facts.Named && awaitsTypes(w, part.X) {
			return true
		}
	}
	return false
}

func isUntyped(e facts.Expr) bool { return e.Op == facts.Param && e.X == 0 && e.Y == 0 }

// promised is what an asynchronous function gives if it returns a value.
func promised(w *sitter.Walker, value facts.ExprID) facts.ExprID {
	if value == 0 {
		return 0
	}
	return w.Apply(facts.Generic, w.Literal("Promise"), w.Wrap(facts.Await, value))
}
