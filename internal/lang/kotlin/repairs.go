package kotlin

import (
	"bytes"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// This file makes up for the places where the grammar misreads ordinary code, in its tree.

// splitDelegate undoes the reading of "class A : B by b { ... }" as a call of b with a lambda.
func splitDelegate(delegate sitter.Node) (value, classBody sitter.Node) {
	if last := delegate.Last(); delegate.Kind() == "call_expression" && last.Kind() == "annotated_lambda" {
		return delegate.First(), last.Last()
	}
	return delegate, sitter.Node{}
}

// genericCall is f<T>(x) or f<T> { }, which the grammar reads as two comparisons.
type genericCall struct {
	callee, typ sitter.Node
	arguments   uint32 // where they start
}

// noteGenericCall reports whether a comparison is really a call. If so, lowering its right side makes the call.
func noteGenericCall(w *sitter.Walker, n sitter.Node) bool {
	left, right := n.Field("left"), n.Field("right")
	callee, typ := left.Field("left"), left.Field("right")
	if n.Field("operator").Kind() != ">" || left.Field("operator").Kind() != "<" || callee.End()+1 != typ.Start() ||
		right.Start() == right.End() || w.Source[right.Start()] != '(' && w.Source[right.Start()] != '{' {
		return false
	}
	for ; callee.Kind() == "binary_expression"; callee = callee.Field("right") {
		w.Value(callee.Field("left"))
	}
	stateOf(w).generic = genericCall{callee, typ, right.Start()}
	return true
}

// orGenericCall lowers a node as the arguments of a generic call, if it is those.
func orGenericCall(otherwise sitter.Handler) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		if n.Start() == stateOf(w).generic.arguments && n.Start() != 0 {
			return finishGenericCall(w, n, sitter.Node{})
		}
		return otherwise(w, n)
	}
}

func finishGenericCall(w *sitter.Walker, arguments, trailing sitter.Node) facts.ExprID {
	s := stateOf(w)
	pending := s.generic
	s.generic = genericCall{}
	if arguments.Kind() == "lambda_literal" {
		arguments, trailing = sitter.Node{}, arguments
	}
	target := callee(w, pending.callee)
	return invoke(w, w.Apply(facts.Generic, target, w.Value(pending.typ)), pending.callee, arguments, trailing)
}

// sourceFile keeps the annotations that prepare detached for the declaration that follows them.
func sourceFile(w *sitter.Walker, n sitter.Node) facts.ExprID {
	s := stateOf(w)
	for c := range n.Children() {
		if c.Start() > 0 && w.Source[c.Start()-1] == '@' {
			s.detached = append(s.detached, c)
			continue
		}
		w.Value(c)
		s.detached = nil
	}
	return 0
}

// splitDetached returns the name and the arguments of a detached annotation.
func splitDetached(n sitter.Node) (name, arguments sitter.Node) {
	if n.Kind() == "call_expression" {
		return n.First(), n.Last()
	}
	return n, sitter.Node{}
}

// attach makes the detached annotations part of a declaration.
func attach(w *sitter.Walker, d *facts.Decl) {
	detached := stateOf(w).detached
	if len(detached) == 0 {
		return
	}
	if d.SigEnd == 0 {
		line, _, _ := bytes.Cut(w.Source[d.Start:d.End], []byte("\n"))
		d.SigStart, d.SigEnd = d.Start, d.Start+uint32(len(line))
	}
	d.Start = detached[0].Start() - 1
	for _, annotation := range detached {
		name, _ := splitDetached(annotation)
		w.Annotate(d, annotation, name)
	}
}

// annotations reads those of the declaration just opened.
func annotations(w *sitter.Walker, n sitter.Node) {
	s := stateOf(w)
	detached := s.detached
	s.detached = nil
	for _, annotation := range detached {
		name, arguments := splitDetached(annotation)
		w.Annotation(true, w.Eval(name), name, arguments)
	}
	w.Eval(n.Child("modifiers"))
}
