package php

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// describe completes any declaration from its visibility and attributes.
func describe(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	if d.Name != 0 && w.Content(n.Child("visibility_modifier")) != "private" {
		d.Flags |= facts.Exported
	}
	for group := range n.Field("attributes").Children() {
		for attribute := range group.Children() {
			w.Annotate(d, group, attribute.First())
		}
	}
}

// enter binds the type parameters that a declaration's docblock names.
func enter(w *sitter.Walker, n sitter.Node) {
	doc := docblock(w, n)
	routeAnnotations(w, doc, n.Start())
	for _, tag := range [...]string{"template", "template-covariant"} {
		for text := range tags(doc, tag) {
			name, rest := cutOutside(text, " \t\n")
			var bound facts.ExprID
			if rest, ok := strings.CutPrefix(rest, "of "); ok {
				written, _ := cutType(rest)
				bound = docType(w, written, 0)
			}
			w.Bind(facts.TypeParam, w.Intern(name), bound, 0)
		}
	}
}

// enterType also makes the type's Value a Tuple of what its docblock says that it offers by magic.
func enterType(w *sitter.Walker, n sitter.Node) {
	enter(w, n)
	if n.Child("final_modifier").Exists() {
		w.Decls[w.Current()].Flags |= facts.Final
	}
	if lenders := magicMembers(w, docblock(w, n)); lenders != nil {
		all := w.Apply(facts.Tuple, 0, lenders...)
		w.Decls[w.Current()].Value = all
	}
}

func attribute(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Annotation(true, w.EvalType(n.First()), n.First(), n.Field("parameters"))
	return 0
}

// useTraits adds traits to the bases, and declares the names that their methods are given.
func useTraits(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var trait facts.ExprID
	for c := n.First(); c.Exists() && c.Kind() != "use_list"; c = c.Next() {
		trait = w.EvalType(c)
		w.AddBases(trait)
	}
	for c := range n.Child("use_list").Children() {
		method, name := c.First(), c.Last()
		if c.Kind() == "use_instead_of_clause" {
			name = method.Last()
		} else if name.Kind() != "name" {
			continue
		}
		from := trait
		if method.Kind() != "name" {
			from, method = w.EvalType(method.First()), method.Last()
		}
		w.Declare(facts.Decl{Name: w.Str(name), Kind: facts.Method, Flags: facts.Alias | facts.Prototype,
			Start: c.Start(), End: c.End(), Value: w.Member(from, w.Str(method))})
	}
	return 0
}

func function(w *sitter.Walker, n sitter.Node) facts.ExprID {
	body, doc := n.Field("body"), docblock(w, n)
	d := w.Describe(facts.Function, n, n.Field("name"), body)
	describe(w, n, &d)
	d.Flags |= roleFlags(w, d, doc)
	if !body.Exists() {
		d.Flags, d.SigEnd = d.Flags|facts.Abstract, max(d.SigStart, d.SigEnd-1)
	}
	id := w.Open(d)
	enter(w, n)
	w.Eval(n.Field("attributes"))
	parameters(w, n.Field("parameters"), doc)
	typ := refine(w, w.Type(n.Field("return_type")), documented(w, doc, "return", ""))
	w.Decls[id].Type = typ
	w.Eval(body)
	return w.Close(n.End())
}

func roleFlags(w *sitter.Walker, d facts.Decl, doc string) facts.Flags {
	name, class := w.Text(d.Name), w.Text(w.Decls[w.Current()].Name)
	inTest := strings.HasSuffix(class, "Test") || strings.HasSuffix(class, "TestCase")
	switch {
	case d.Kind != facts.Method:
		return 0
	case strings.EqualFold(name, "__construct"):
		return facts.Constructor
	case strings.HasPrefix(name, "__"):
		return facts.Hook
	case inTest && (strings.HasPrefix(name, "test") || strings.Contains(doc, "@test")):
		return facts.Test
	case inTest && (strings.HasPrefix(name, "setUp") || strings.HasPrefix(name, "tearDown")):
		return facts.Hook
	}
	return 0
}

// refine prefers a docblock's type, which is the more exact, where the resolver can find it.
func refine(w *sitter.Walker, declared, documented facts.ExprID) facts.ExprID {
	if declared == 0 || documented == 0 {
		return cmp.Or(declared, documented)
	}
	return w.Otherwise(documented, declared)
}

// closure reads an anonymous function. Unless it is an arrow function, it sees only the variables that it lists.
func closure(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.OpenLambda()
	if n.Kind() == "anonymous_function" {
		for c := range n.Child("anonymous_function_use_clause").Children() {
			if c.Kind() == "by_ref" {
				c = c.First()
			}
			w.Bind(facts.Local, w.Str(c), 0, variable(w, c))
		}
		w.Seal()
	}
	parameters(w, n.Field("parameters"), docblock(w, n))
	w.Return(w.Wrap(facts.Cast, w.Type(n.Field("return_type"))))
	w.Return(w.Value(n.Field("body")))
	return w.Close(n.End())
}

func parameters(w *sitter.Walker, n sitter.Node, doc string) {
	for p := range n.Children() {
		op, name, fallback := facts.Param, p.Field("name"), p.Field("default_value")
		if p.Kind() == "variadic_parameter" {
			op = facts.RestParam
		} else if fallback.Exists() {
			op = facts.OptionalParam
		}
		if name.Kind() == "by_ref" {
			name = name.First()
		}
		w.Eval(p.Field("attributes"))
		typ := refine(w, w.Type(p.Field("type")), documented(w, doc, "param", w.Content(name)))
		w.Bind(op, w.Str(name), typ, w.Value(fallback))
		if p.Kind() == "property_promotion_parameter" {
			var d facts.Decl
			d.Name = w.Str(name.First())
			describe(w, p, &d)
			w.AssignField(p, d.Name, d.Flags, typ, 0)
		}
	}
}

func properties(w *sitter.Walker, n sitter.Node) facts.ExprID {
	doc, first := docblock(w, n), n.Child("property_element")
	var declared facts.ExprID
	for c := first; c.Kind() == "property_element"; c = c.Next() {
		d := w.Describe(facts.Field, n, c.First().First(), sitter.Node{})
		describe(w, n, &d)
		w.Initialise(d, func() (facts.ExprID, facts.ExprID) {
			if c == first {
				w.Eval(n.Field("attributes"))
				w.Eval(n.Child("property_hook_list"))
				declared = w.Type(n.Field("type"))
			}
			return refine(w, declared, documented(w, doc, "var", w.Content(c.First()))), w.Value(c.Field("default_value"))
		})
	}
	return 0
}

func constants(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for c := n.Child("const_element"); c.Exists(); c = c.Next() {
		constant(w, n, c.First(), c.First().Next(), 0)
	}
	return 0
}

func enumCase(w *sitter.Walker, n sitter.Node) facts.ExprID {
	constant(w, n, n.Field("name"), n.Field("value"), w.Receiver(facts.Self))
	return 0
}

func constant(w *sitter.Walker, n, name, value sitter.Node, typ facts.ExprID) {
	d := w.Describe(facts.Variable, n, name, sitter.Node{})
	if d.Flags |= facts.Const; w.Decls[w.Current()].Kind.IsType() {
		d.Kind, d.Flags = facts.Field, d.Flags|facts.Static
	}
	describe(w, n, &d)
	w.Initialise(d, func() (facts.ExprID, facts.ExprID) { return typ, w.Value(value) })
}
