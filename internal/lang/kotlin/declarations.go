package kotlin

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func packageName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Package = w.Intern(strings.ReplaceAll(w.Content(n.First()), "`", ""))
	return 0
}

func importName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var flags facts.ImportFlags
	if n.Has("*") {
		flags = facts.Star
	}
	w.ImportQualified(n.First(), n.Child("identifier"), flags)
	return 0
}

// nameOf returns an identifier without its backticks.
func nameOf(w *sitter.Walker, n sitter.Node) facts.Str {
	return w.Intern(strings.Trim(w.Content(n), "`"))
}

func hasModifier(w *sitter.Walker, n sitter.Node, word string) bool {
	for c := range n.Child("modifiers").Children() {
		if w.Content(c) == word {
			return true
		}
	}
	return false
}

func describe(w *sitter.Walker, kind facts.Kind, n, name, body sitter.Node) facts.Decl {
	d := w.Describe(kind, n, sitter.Node{}, body)
	if d.Name = nameOf(w, name); !d.Flags.Has(facts.FileLocal) && !w.InFunction() && !hasModifier(w, n, "internal") {
		d.Flags |= facts.Exported
	}
	for c := range n.Child("modifiers").Children() {
		if c.Kind() == "annotation" {
			w.Annotate(&d, c, annotationType(c))
		}
	}
	attach(w, &d)
	return d
}

func annotationType(n sitter.Node) sitter.Node {
	if call := n.Last(); call.Kind() == "constructor_invocation" {
		return call.First()
	}
	return n.Last()
}

func annotation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	typ := annotationType(n)
	w.Annotation(n.Parent().Kind() == "modifiers", w.EvalType(typ), typ, n.Last().Child("value_arguments"))
	return 0
}

// class reads a class, an interface or an object of any sort.
func class(w *sitter.Walker, n sitter.Node) facts.ExprID {
	supertypes, primary := n.Child("delegation_specifiers"), n.Child("primary_constructor")
	body := cmp.Or(n.Child("class_body"), n.Child("enum_class_body"))
	if !body.Exists() {
		_, body = splitDelegate(supertypes.Last().Last().Last())
	}
	d := describe(w, facts.Class, n, n.Field("name"), body)
	switch {
	case n.Has("interface"):
		d.Kind = facts.Interface
	case hasModifier(w, n, "enum"):
		d.Kind = facts.Enum
	case n.Kind() == "companion_object":
		d.Name, d.Flags = cmp.Or(d.Name, w.Intern("Companion")), d.Flags|facts.Static|facts.Embedded
	case n.Kind() == "object_declaration":
		d.Flags |= facts.Static
	}
	if primary.Exists() {
		d.Flags |= facts.Constructor
	}
	if body.Exists() {
		d.SigEnd = min(d.SigEnd, body.Start())
	}
	id := w.Open(d)
	annotations(w, n)
	w.Eval(n.Child("type_parameters"))
	classParameters(w, primary.Child("class_parameters"))
	for c := range supertypes.Children() {
		supertype(w, c.Last(), body)
	}
	s := stateOf(w)
	outer := s.classBody
	s.classBody = body
	w.Rest(body)
	s.classBody = outer
	w.Close(n.End())
	return w.Wrap(facts.Cast, w.Declared(id))
}

func supertype(w *sitter.Walker, n, body sitter.Node) {
	switch n.Kind() {
	case "constructor_invocation":
		base := w.Supertype(n.First())
		w.AddBases(base)
		w.Call(facts.New, base, n.First(), n.Last())
	case "explicit_delegation":
		w.AddBases(w.Supertype(n.First()))
		if value, misread := splitDelegate(n.Last()); misread == body {
			w.Value(value)
		} else {
			w.Value(n.Last())
		}
	default:
		w.AddBases(w.Supertype(n))
	}
}

// classParameters reads a primary constructor's. Those that are no properties are locals of the class.
func classParameters(w *sitter.Walker, n sitter.Node) {
	var params []facts.ExprID
	for p := range n.Children() {
		name := p.Child("identifier")
		param := facts.Expr{Op: facts.Param, Name: nameOf(w, name), X: w.Type(name.Next())}
		typ := param.X
		if fallback := name.Next().Next(); fallback.Exists() {
			param.Op, param.Y = facts.OptionalParam, w.Value(fallback)
		}
		if hasModifier(w, p, "vararg") {
			param.Op, typ = facts.RestParam, w.Wrap(facts.Sequence, typ)
		}
		params = append(params, w.Add(param))
		if p.Has("val") || p.Has("var") {
			w.Initialise(describe(w, facts.Field, p, name, sitter.Node{}), func() (facts.ExprID, facts.ExprID) {
				w.Eval(p.Child("modifiers"))
				return typ, 0
			})
		} else {
			w.Bind(facts.Local, param.Name, typ, 0)
		}
	}
	list := w.List(params...)
	w.Decls[w.Current()].Params = list
}

func enumEntry(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name, body := n.Child("identifier"), n.Child("class_body")
	d := describe(w, facts.Field, n, name, body)
	d.Flags |= facts.Static | facts.Const
	w.EnumConstant(d, name, n.Child("value_arguments"), body)
	return 0
}

func typeAlias(w *sitter.Walker, n sitter.Node) facts.ExprID {
	d := describe(w, facts.Type, n, n.Field("type"), sitter.Node{})
	d.Flags |= facts.Alias
	w.Initialise(d, func() (facts.ExprID, facts.ExprID) {
		annotations(w, n)
		w.Eval(n.Child("type_parameters"))
		return w.Type(n.Last()), 0
	})
	return 0
}

func typeParameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.TypeParameters(n, "identifier")
	return 0
}

func isType(n sitter.Node) bool { return strings.HasSuffix(n.Kind(), "_type") }

// receiverBefore returns the type that a declaration extends, which is written before its name.
func receiverBefore(n, name sitter.Node) sitter.Node {
	for c := n.First(); c.Exists() && c != name; c = c.Next() {
		if isType(c) {
			return c
		}
	}
	return sitter.Node{}
}

// enterMember reads what precedes the name of the open function or property.
func enterMember(w *sitter.Walker, n, name sitter.Node) {
	annotations(w, n)
	w.Eval(n.Child("type_parameters"))
	if receiver := receiverBefore(n, name); receiver.Exists() {
		owner := w.Type(receiver)
		d := &w.Decls[w.Current()]
		d.Owner, d.Flags = owner, d.Flags|facts.Extends
	}
}

func function(w *sitter.Walker, n sitter.Node) facts.ExprID {
	params, body := n.Child("function_value_parameters"), cmp.Or(n.Child("function_body"), n.Child("block"))
	d := describe(w, facts.Function, n, n.Field("name"), body)
	d.Overload = w.Overload(params, func(p sitter.Node) (sitter.Node, bool) {
		if p.Kind() != "parameter" {
			return sitter.Node{}, false
		}
		return p.Last(), false
	})
	switch {
	case n.Kind() == "secondary_constructor":
		d.Name, d.Flags = w.Decls[w.Current()].Name, d.Flags|facts.Constructor
	case hasModifier(w, n, "expect"):
		d.Flags |= facts.Abstract
	case !body.Exists() && !hasModifier(w, n, "external"):
		d.Flags |= facts.Abstract
	case w.Text(d.Name) == "main":
		d.Flags |= facts.EntryPoint
	case hasModifier(w, n, "operator"):
		d.Flags |= facts.Hook
	}
	id := w.Open(d)
	enterMember(w, n, params)
	w.Eval(params)
	w.Eval(n.Child("constructor_delegation_call"))
	var typ facts.ExprID
	if isType(params.Next()) {
		typ = w.Type(params.Next())
	}
	value := w.Value(body)
	if body.Has("=") && typ != 0 {
		w.Yield(id, value)
	}
	if body.Has("=") && typ == 0 {
		w.Decls[id].Value = value
	} else {
		w.Decls[id].Type = cmp.Or(typ, w.Literal("Unit"))
	}
	return w.Close(n.End())
}

// parameters binds a function's. The grammar puts their modifiers and defaults beside them.
func parameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	op, param := facts.Param, facts.ExprID(0)
	for c := range n.Children() {
		switch c.Kind() {
		case "parameter_modifiers":
			if w.Rest(c); c.Last().Has("vararg") {
				op = facts.RestParam
			}
		case "parameter":
			op, param = facts.Param, w.Bind(op, nameOf(w, c.First()), w.Type(c.Last()), 0)
		default:
			if w.Value(c); w.Exprs[param].Op == facts.Param {
				w.Exprs[param].Op = facts.OptionalParam
			}
		}
	}
	return 0
}

// initializer reads an init block or an accessor, whose variables and functions are local.
func initializer(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.OpenLambda()
	value := w.Value(n.Last())
	w.Close(n.End())
	return value
}

func property(w *sitter.Walker, n sitter.Node) facts.ExprID {
	variable := cmp.Or(n.Child("variable_declaration"), n.Child("multi_variable_declaration"))
	kind := facts.Field
	switch parent := n.Parent(); {
	case variable.Kind() == "variable_declaration" && parent.Kind() == "source_file":
		kind = facts.Variable
	case parent != stateOf(w).classBody && parent.Kind() != "class_body":
		bindVariable(w, facts.Local, variable, initialValue(w, variable))
		return 0
	}
	name := variable.Child("identifier")
	d := describe(w, kind, n, name, sitter.Node{})
	parameter := w.Bound(d.Name)
	w.Initialise(d, func() (typ, value facts.ExprID) {
		w.Restore(d.Name, parameter) // as in: val name = name
		enterMember(w, n, variable)
		typ, value = w.Type(name.Next()), initialValue(w, variable)
		if getter := n.Child("getter"); getter.Has("function_body") {
			value = cmp.Or(value, initializer(w, getter))
		}
		if setter := n.Child("setter"); setter.Has("function_body") {
			w.Bind(facts.Local, nameOf(w, setter.Child("identifier")), typ, value)
			initializer(w, setter)
		}
		return typ, value
	})
	return 0
}

// initialValue reads what follows a property's name. A delegate such as lazy { } stands for its value.
func initialValue(w *sitter.Walker, variable sitter.Node) facts.ExprID {
	switch c := variable.Next(); c.Kind() {
	case "getter", "setter", "type_constraints":
		return 0
	case "property_delegate":
		return w.Member(w.Value(c.First()), w.Intern("value"))
	default:
		return w.Value(c)
	}
}

// bindVariable binds one variable, or those that a value is destructured into.
func bindVariable(w *sitter.Walker, op facts.Op, n sitter.Node, value facts.ExprID) {
	if name := n.Child("identifier"); name.Exists() {
		typ := w.Type(name.Next())
		if typ != 0 {
			value = 0
		}
		w.Bind(op, nameOf(w, name), typ, value)
		return
	}
	whole, position := w.Bind(op, 0, 0, value), 0
	for c := range n.Children() {
		bindVariable(w, facts.Local, c, w.Nth(whole, position))
		position++
	}
}
