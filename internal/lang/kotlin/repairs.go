package kotlin

import (
	"bytes"
	"regexp"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// This file makes up for the places where the grammar misreads ordinary code.

func prepare(text []byte) []byte { return breakBodies(joinConstructors(dropLastAnnotations(text))) }

// breakBodies ends the last member of a class that is written on one line, as the grammar requires.
func breakBodies(text []byte) []byte {
	var broken []byte
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		if !bytes.Contains(bytes.TrimLeft(line, " \t"), []byte(" }")) {
			continue
		}
		code, _, _ := bytes.Cut(line, []byte("//"))
		if bytes.Contains(code, []byte("class ")) || bytes.Contains(code, []byte("object")) || bytes.Contains(code, []byte("interface ")) {
			if broken == nil {
				broken = bytes.Clone(text)
			}
			copy(broken[end-len(line):], bytes.ReplaceAll(code, []byte(" }"), []byte("\n}")))
		}
	}
	if broken == nil {
		return text
	}
	return broken
}

var splitHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`class \w+(<[^\n{(]*>)?(\s+(@[\w.:]+(\([^\n]*\))?|private|protected|internal|public|actual))*\s+constructor\(`)
})

// joinConstructors puts each primary constructor on its class's line, where alone the grammar finds it.
func joinConstructors(text []byte) []byte {
	if !bytes.Contains(text, []byte("constructor(")) {
		return text
	}
	return splitHeader().ReplaceAllFunc(text, func(header []byte) []byte {
		return bytes.ReplaceAll(header, []byte("\n"), []byte(" "))
	})
}

// dropLastAnnotations makes plain names of the annotations on a last line that has no
// line break: the grammar's scanner would look for one for ever.
func dropLastAnnotations(text []byte) []byte {
	start := bytes.LastIndexByte(text, '\n') + 1
	if !bytes.Contains(text[start:], []byte("@")) {
		return text
	}
	return append(text[:start:start], bytes.ReplaceAll(text[start:], []byte("@"), []byte("_"))...)
}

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
	w.State.(*state).generic = genericCall{callee, typ, right.Start()}
	return true
}

// orGenericCall lowers a node as the arguments of a generic call, if it is those.
func orGenericCall(otherwise sitter.Handler) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		if n.Start() == w.State.(*state).generic.arguments && n.Start() != 0 {
			return finishGenericCall(w, n, sitter.Node{})
		}
		return otherwise(w, n)
	}
}

func finishGenericCall(w *sitter.Walker, arguments, trailing sitter.Node) facts.ExprID {
	s := w.State.(*state)
	pending := s.generic
	s.generic = genericCall{}
	if arguments.Kind() == "lambda_literal" {
		arguments, trailing = sitter.Node{}, arguments
	}
	target := callee(w, pending.callee)
	return invoke(w, w.Apply(facts.Generic, target, w.Value(pending.typ)), pending.callee, arguments, trailing)
}
