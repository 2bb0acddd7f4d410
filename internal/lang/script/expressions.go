package script

import (
	"cmp"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func call(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if source := required(w, n); source.Exists() {
		module := moduleName(w, source)
		w.Import(facts.Import{Module: module}, n.Start())
		imported := w.Imported(module)
		if n.First().Kind() == "import" {
			return promised(w, imported)
		}
		return imported
	}
	callee, args := n.First(), n.Last()
	if callee.Kind() == "await_expression" && args.Kind() == "arguments" { // the grammar reads await f<T>() as (await f)<T>()
		callee = callee.First()
		return w.Wrap(facts.Await, expectArguments(w, w.Call(facts.Call, instantiate(w, w.Eval(callee), n), callee, args)))
	}
	f := instantiate(w, w.Eval(callee), n)
	if args.Kind() == "template_string" {
		return w.Invoke(facts.Call, f, []facts.ExprID{w.Value(args)}, sitter.LastByte(callee))
	}
	return expectArguments(w, w.Call(facts.Call, f, callee, args))
}

// instantiate applies the type arguments that a call or construction spells out.
func instantiate(w *sitter.Walker, callee facts.ExprID, n sitter.Node) facts.ExprID {
	if arguments := n.Field("type_arguments"); arguments.Exists() {
		return w.Apply(facts.Generic, callee, w.Each(arguments, (*sitter.Walker).Type)...)
	}
	return callee
}

func construct(w *sitter.Walker, n sitter.Node) facts.ExprID {
	typ := n.First()
	return w.Call(facts.New, instantiate(w, w.Eval(typ), n), typ, n.Field("arguments"))
}

func subscript(w *sitter.Walker, n sitter.Node) facts.ExprID {
	object, index := w.Value(n.First()), n.Last()
	key := w.Value(index)
	switch {
	case index.Kind() == "string" && index.First().Exists():
		return w.Member(object, unquoted(w, index))
	case object == 0:
		return 0
	}
	return w.Add(facts.Expr{Op: facts.Element, X: object, Y: key})
}

func ternary(w *sitter.Walker, n sitter.Node) (value facts.ExprID) {
	w.Value(n.First())
	fork := w.Fork()
	for c := n.First().Next(); c.Exists(); c = c.Next() {
		value = w.Either(value, w.Value(c))
		w.EndPath(&fork, false)
	}
	w.Join(&fork, true)
	return value
}

// element reads a JSX tag as a call of its component, unless it is one of the host's own, such as div.
func element(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := n.Field("name")
	var attributes []facts.ExprID
	for c := name.Next(); c.Exists(); c = c.Next() {
		if e := w.Value(c); w.Exprs[e].Op == facts.Named {
			attributes = append(attributes, e)
		}
	}
	text := w.Content(name)
	if name.Kind() == "member_expression" || name.Kind() == "identifier" && text != "" && (text[0] < 'a' || text[0] > 'z') {
		expectArguments(w, w.Invoke(facts.Call, w.Eval(name), []facts.ExprID{w.Apply(facts.Object, 0, attributes...)}, sitter.LastByte(name)))
	}
	return 0
}

func object(w *sitter.Walker, n sitter.Node) facts.ExprID { return objectOf(w, n, 0) }

// objectOf reads an object literal, which may be the prototype of an owner.
func objectOf(w *sitter.Walker, n sitter.Node, owner facts.ExprID) facts.ExprID {
	id := w.Add(facts.Expr{Op: facts.Object}) // made first, so that its methods can mean it by "this"
	items := w.Each(n, func(w *sitter.Walker, c sitter.Node) facts.ExprID {
		key, value := cmp.Or(c.Field("key"), c.Field("name"), c), cmp.Or(c.Field("value"), c)
		var e facts.ExprID
		switch {
		case c.Kind() == "spread_element":
			return w.Value(c.First())
		case c.Kind() == "shorthand_property_identifier":
			e = w.Use(facts.Reads, sitter.Name(w, c), c)
		case c == value && c.Kind() == "method_definition", isFunction(value) && !isCallback(n, value):
			f := describeFunction(w, facts.Method, c, value, unquoted(w, key))
			f.property, f.Owner, f.self = true, owner, owner != 0
			if value.Kind() != "arrow_function" {
				f.this = id
			}
			e = f.declare(w)
		default:
			e = w.Value(value)
		}
		if key.Kind() == "computed_property_name" {
			w.Eval(key)
		}
		return w.Named(unquoted(w, key), e)
	})
	list := w.List(items...)
	w.Exprs[id].Y = facts.ExprID(list)
	return id
}

// isCallback reports whether a function in an object is merely an option passed to something.
func isCallback(object, function sitter.Node) bool {
	holder := object.Parent()
	for holder.Kind() == "pair" || holder.Kind() == "object" {
		holder = holder.Parent()
	}
	kind := holder.Kind()
	return function.Kind() == "arrow_function" && (kind == "arguments" || kind == "array" || kind == "jsx_expression")
}
