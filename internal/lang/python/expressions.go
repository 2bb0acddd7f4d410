package python

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	callee, args := n.First(), n.Field("arguments")
	switch name := w.Content(callee); {
	case name == "super":
		w.Rest(args)
		return w.Receiver(facts.Super)
	case (name == "cast" || name == "typing.cast" || name == "t.cast") && args.First().Next().Exists():
		return w.Cast(w.Type(args.First()), w.Value(args.Last()))
	case args.Kind() == "generator_expression":
		f := w.Eval(callee)
		return w.Invoke(facts.Call, f, []facts.ExprID{w.Value(args)}, sitter.LastByte(callee))
	}
	return w.Call(facts.Call, w.Eval(callee), callee, args)
}

func subscript(w *sitter.Walker, n sitter.Node) facts.ExprID {
	value, key := w.Value(n.First()), w.Value(n.First().Next())
	w.Rest(n, n.First(), n.First().Next())
	if n.Last().Kind() == "slice" || value == 0 {
		return value
	}
	return w.Add(facts.Expr{Op: facts.Element, X: value, Y: key})
}

func operation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	left, right := w.Value(n.First()), w.Value(n.Last())
	switch operator := n.Field("operator").Kind(); {
	case operator == "+":
		return w.Sum(0, left, right)
	case operator == "%" && w.IsLiteral(left, "str"):
		return w.Written(0, facts.Formatted, left, right)
	}
	return 0
}

func concatenation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return w.Written(w.Literal("str"), facts.Joined, w.Each(n, (*sitter.Walker).Value)...)
}

// comprehension binds the clauses' variables before it reads the item, which is written first.
func comprehension(w *sitter.Walker, n sitter.Node) facts.ExprID {
	item := n.First()
	w.Rest(n, item)
	if item.Kind() == "pair" {
		return w.Add(facts.Expr{Op: facts.MapOf, Y: w.Value(item.First()), X: w.Value(item.Last())})
	}
	return w.Add(facts.Expr{Op: facts.Sequence, X: w.Value(item)})
}

// yield makes its function return a sequence.
func yield(w *sitter.Walker, n sitter.Node) facts.ExprID {
	value := w.Value(n.First())
	if isFixture(w, w.Decls[w.Current()]) {
		yieldFixture(w, value)
		return 0
	}
	if !n.Has("from") {
		value = w.Add(facts.Expr{Op: facts.Sequence, X: value})
	}
	w.Return(value)
	return 0
}

// typeName reads a name in a type. A TypeVar becomes a parameter of the first declaration that uses it.
func typeName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if w.Content(n) == "Self" {
		return w.Receiver(facts.Self)
	}
	name := w.Str(n)
	if bound, ok := stateOf(w).typeVariables[name]; ok && w.Current() != 0 && w.Bound(name) == 0 {
		return w.Bind(facts.TypeParam, name, bound, 0)
	}
	return w.Name(name)
}

// genericType reads Base[arguments].
func genericType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	base, first := n.First(), n.First().Next()
	if first.Kind() == "type_parameter" {
		first = first.First()
	}
	name := lastName(w, base)
	if name == "Literal" || name == "Annotated" {
		var annotated facts.ExprID
		for c := first; c.Exists(); c = c.Next() {
			if c == first && name == "Annotated" {
				annotated = w.Type(c)
			} else {
				w.Value(unwrapped(c))
			}
		}
		return annotated
	}
	var args []facts.ExprID
	for c := first; c.Exists(); c = c.Next() {
		args = append(args, w.Type(c))
	}
	return applyType(w, w.Type(base), name, args)
}

func unwrapped(n sitter.Node) sitter.Node {
	if n.Kind() == "type" {
		return n.First()
	}
	return n
}

// applyType gives the typing module's own generics their forms.
func applyType(w *sitter.Walker, base facts.ExprID, name string, args []facts.ExprID) facts.ExprID {
	if len(args) == 0 {
		return base
	}
	switch name {
	case "Optional", "Union", "Final", "ClassVar", "Required", "NotRequired", "type", "Type":
		var union facts.ExprID
		for _, arg := range args {
			union = w.Either(union, arg)
		}
		return union
	case "tuple", "Tuple":
		if args[len(args)-1] != 0 { // and so no ellipsis
			return w.Apply(facts.Tuple, 0, args...)
		}
	case "Callable":
		return w.Add(facts.Expr{Op: facts.Lambda, X: args[len(args)-1]})
	}
	return w.Apply(facts.Generic, base, args...)
}

// maxQuotedType bounds the length of a type in quotes, and so its nesting.
const maxQuotedType = 500

// quotedType reads a forward reference, such as "shop.Cart" or "list[Cart] | None".
func quotedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Mark(facts.Quoted, n.Start(), n.End())
	text := w.Content(n.Child("string_content"))
	if len(text) > maxQuotedType {
		return 0
	}
	typ, _ := spelledType(w, text)
	return typ
}

// spelledType reads the type that a text starts with, and returns the text after it.
func spelledType(w *sitter.Walker, text string) (typ facts.ExprID, rest string) {
	end := strings.IndexAny(text+",", "[],|")
	name, rest := strings.TrimSpace(text[:end]), text[end:]
	if name != "None" && name != "..." {
		typ = w.Dotted(name)
	}
	if strings.HasPrefix(rest, "[") {
		var args []facts.ExprID
		for len(args) == 0 || strings.HasPrefix(rest, ",") {
			var arg facts.ExprID
			arg, rest = spelledType(w, rest[1:])
			args = append(args, arg)
		}
		if rest = strings.TrimLeft(strings.TrimPrefix(rest, "]"), " "); typ != 0 {
			typ = applyType(w, typ, name[strings.LastIndexByte(name, '.')+1:], args)
		}
	}
	if other, isUnion := strings.CutPrefix(rest, "|"); isUnion {
		choice, after := spelledType(w, other)
		return w.Either(typ, choice), after
	}
	return typ, rest
}
