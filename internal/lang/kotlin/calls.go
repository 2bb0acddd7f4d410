package kotlin

import (
	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	trailing := n.Child("annotated_lambda").Last()
	// The grammar reads f(x) { } as a call of what f(x) returns.
	if inner := n.First(); trailing.Exists() && !n.Has("value_arguments") && inner.Kind() == "call_expression" && !inner.Has("annotated_lambda") {
		n = inner
	}
	name := n.First()
	if name.Kind() == "parenthesized_expression" && name.Start() == stateOf(w).generic.arguments && name.Start() != 0 {
		return finishGenericCall(w, name, trailing)
	}
	target := callee(w, name)
	if types := n.Child("type_arguments"); types.Exists() {
		target = w.Apply(facts.Generic, target, w.Each(types, (*sitter.Walker).Type)...)
	}
	return invoke(w, target, name, n.Child("value_arguments"), trailing)
}

// callee lowers what is called. A variable hides a function only if it holds one.
func callee(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch n.Kind() {
	case "unary_expression": // the grammar reads !f() as (!f)()
		if n.First().End() == n.End() {
			return callee(w, n.First())
		}
	case "identifier":
		name := nameOf(w, n)
		bound := w.Exprs[w.Bound(name)]
		if bound.Op == facts.Declared || bound.Op.IsVariable() && (w.Exprs[bound.X].Op == facts.Lambda || w.Exprs[bound.Y].Op == facts.Lambda) {
			return w.Bound(name)
		}
		return freeName(w, name)
	case "navigation_expression":
		if bound := w.Bound(nameOf(w, n.Last())); extendsReceiver(w, w.Exprs[bound]) {
			w.Value(n.First())
			return bound
		}
	}
	return w.Eval(n)
}

// extendsReceiver reports whether a local is a function that is called as a member.
func extendsReceiver(w *sitter.Walker, local facts.Expr) bool {
	if local.Op == facts.Declared {
		return w.Decls[local.Decl()].Flags.Has(facts.Extends)
	}
	if !local.Op.IsVariable() || w.Exprs[local.X].Op != facts.Lambda {
		return false
	}
	params := w.Items(w.Exprs[local.X].List())
	return len(params) > 0 && w.Exprs[params[len(params)-1]].Op == facts.Named
}

// invoke records a call. The names in a trailing lambda may be members of a receiver that the call supplies.
func invoke(w *sitter.Walker, target facts.ExprID, at, arguments, trailing sitter.Node) facts.ExprID {
	var args []facts.ExprID
	for c := range arguments.Children() {
		args = append(args, w.Value(c))
	}
	var receiver facts.ExprID
	if trailing.Exists() {
		s := stateOf(w)
		outer, outerStart := s.receivers, s.lambdaStart
		receiver = w.Add(facts.Expr{Op: facts.Supplied, Y: facts.ExprID(len(args)<<8 | facts.ReceiverParam)})
		s.receivers, s.lambdaStart = w.Add(facts.Expr{Op: facts.Either, X: receiver, Y: outer}), trailing.Start()
		args = append(args, lambdaWith(w, trailing, takesIt(w.Text(w.BareName(target)))))
		s.receivers, s.lambdaStart = outer, outerStart
	}
	result := w.Invoke(facts.Call, target, args, sitter.LastByte(at))
	if receiver != 0 {
		w.Exprs[receiver].X = result
	}
	return result
}

// takesIt is false for the library's functions whose lambda leaves an outer "it" visible.
func takesIt(function string) bool {
	switch function {
	case "apply", "run", "with", "lazy", "synchronized", "withLock", "runCatching", "buildString", "buildList",
		"buildSet", "buildMap", "getOrPut", "require", "check", "requireNotNull", "checkNotNull":
		return false
	}
	return true
}

func lambda(w *sitter.Walker, n sitter.Node) facts.ExprID { return lambdaWith(w, n, true) }

func lambdaWith(w *sitter.Walker, n sitter.Node, it bool) facts.ExprID {
	w.OpenLambda()
	statement := n.First()
	if statement.Kind() == "lambda_parameters" {
		for c := range statement.Children() {
			bindVariable(w, facts.Param, c, 0)
		}
		statement = statement.Next()
	} else if it {
		w.Bind(facts.Param, w.Intern("it"), 0, 0)
	}
	var last facts.ExprID
	for ; statement.Exists(); statement = statement.Next() {
		last = w.Value(statement)
	}
	w.Return(last)
	return w.Close(n.End())
}

func argument(w *sitter.Walker, n sitter.Node) facts.ExprID {
	switch {
	case n.Has("="):
		return w.Named(nameOf(w, n.First()), w.Value(n.Last()))
	case n.Has("*"):
		return w.Wrap(facts.Element, w.Value(n.Last()))
	}
	return w.Eval(n.Last())
}

func infix(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := n.First().Next()
	target := member(w, w.Value(n.First()), nameOf(w, name))
	return w.Invoke(facts.Call, target, []facts.ExprID{w.Value(name.Next())}, name.Start())
}

// delegation is one constructor's call of another.
func delegation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	op := facts.Self
	if n.Has("super") {
		op = facts.Super
	}
	return w.Invoke(facts.New, w.Receiver(op), w.Each(n.Last(), (*sitter.Walker).Value), n.Start())
}
