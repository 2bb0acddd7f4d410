package ruby

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// identifier is a local variable if one has been assigned, and otherwise a call.
func identifier(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := w.Str(n)
	if local := w.BoundInside(name); w.Exprs[local].Op.IsVariable() {
		return local
	}
	switch word := w.Content(n); {
	case word == "_1" || word == "it" || directive(w, n, word):
		return 0
	case word == "new":
		return w.Invoke(facts.New, w.Receiver(facts.Self), nil, n.Start())
	}
	return w.Invoke(facts.Call, message(w, name), nil, n.Start())
}

// message names a method of self. In a class's body, a block is most often run
// by an instance, as tests and callbacks are, so that is tried after the class.
func message(w *sitter.Walker, name facts.Str) facts.ExprID {
	if !w.InLambda() || !inModule(w) {
		return w.FreeName(name)
	}
	self := w.Receiver(facts.Self)
	return w.Member(w.Either(self, w.Wrap(facts.Cast, self)), name)
}

func constant(w *sitter.Walker, n sitter.Node) facts.ExprID { return w.FreeName(w.Str(n)) }

func scopeResolution(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Member(scope(w, n), w.Str(n.Field("name")))
}

// scope returns what stands before "::". The top level is the module without a name.
func scope(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if outer := n.Field("scope"); outer.Exists() {
		return w.Eval(outer)
	}
	return w.Imported(0)
}

func instanceVariable(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Member(w.Receiver(facts.Self), w.Str(n))
}

func overridden(w *sitter.Walker) facts.ExprID {
	return w.Member(w.Receiver(facts.Super), w.Decls[w.Current()].Name)
}

func bareSuper(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Invoke(facts.Call, overridden(w), nil, n.Start())
}

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	receiver, name := n.Field("receiver"), n.Field("method")
	word := w.Content(name)
	switch {
	case name.Kind() == "super":
		return send(w, n, facts.Call, overridden(w))
	case !receiver.Exists() && directive(w, n, word):
		return 0
	case !receiver.Exists() && word != "new" && !dispatches(word):
		return send(w, n, facts.Call, message(w, w.Str(name)))
	}
	object := w.Receiver(facts.Self)
	if receiver.Exists() {
		object = w.Value(receiver)
	}
	switch literal := symbol(w, n.Field("arguments").First()); {
	case word == "new" && object != 0:
		return send(w, n, facts.New, object)
	case word == "class":
		return w.Wrap(facts.Same, w.Member(object, w.Str(name)))
	case word == "method" && literal != 0:
		w.Rest(n, receiver, name)
		return w.Use(facts.Reads, w.Member(object, literal), name)
	case dispatches(word) && literal != 0:
		return send(w, n, facts.Call, w.Member(object, literal))
	}
	return send(w, n, facts.Call, w.Member(object, cmp.Or(w.Str(name), w.Intern("call"))))
}

// dispatches reports whether a method takes the name of another.
func dispatches(word string) bool {
	return word == "send" || word == "public_send" || word == "__send__" || word == "method"
}

// send records the call n, whose block is its last argument.
func send(w *sitter.Walker, n sitter.Node, op facts.Op, callee facts.ExprID) facts.ExprID {
	var args []facts.ExprID
	for c := range n.Field("arguments").Children() {
		args = append(args, w.Value(c))
	}
	if block := n.Field("block"); block.Exists() {
		args = append(args, w.Eval(block))
	}
	return w.Invoke(op, callee, args, cmp.Or(n.Field("method"), n).Start())
}

func block(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.OpenLambda()
	w.Eval(n.Field("parameters"))
	if n.Kind() == "lambda" {
		n = n.Field("body")
	}
	w.Return(w.Value(n.Field("body")))
	return w.Close(n.End())
}

func index(w *sitter.Walker, n sitter.Node) facts.ExprID {
	object := w.Value(n.First())
	key := w.Value(n.First().Next())
	w.Rest(n, n.First(), n.First().Next())
	if object == 0 {
		return 0
	}
	return w.Invoke(facts.Call, w.Member(object, w.Intern("[]")), []facts.ExprID{key}, sitter.LastByte(n.First()))
}

func simpleSymbol(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Quote("Symbol", strings.TrimPrefix(w.Content(n), ":"))
}

// words reads %w[...] and %i[...].
func words(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if n.Kind() == "string_array" {
		w.Mark(facts.Quoted, n.Start(), n.End())
	}
	items := w.Each(n, func(w *sitter.Walker, word sitter.Node) facts.ExprID { return w.Quote("String", w.Content(word)) })
	return w.Written(w.Literal("Array"), facts.Tuple, items...)
}

func pair(w *sitter.Walker, n sitter.Node) facts.ExprID {
	key, value := n.Field("key"), n.Field("value")
	switch {
	case key.Kind() != "hash_key_symbol":
		return sitter.Pair(w, n)
	case !value.Exists(): // name: is short for name: name
		return w.Named(w.Str(key), identifier(w, key))
	}
	return w.Named(w.Str(key), w.Value(value))
}
