package script

import (
	"cmp"
	"path"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/embedded"
	"goshawk/internal/lang/sitter"
)

// exported marks what is declared directly in an export statement.
func exported(n sitter.Node) facts.Flags {
	if n.Outermost().Kind() == "export_statement" {
		return facts.Exported
	}
	return 0
}

func describe(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	d.Name = unquoted(w, n.Field("name"))
	d.Flags = d.Flags&^facts.Abstract | exported(n)
	if w.InFunction() {
		d.Flags |= facts.Unlisted
	}
}

// nameByPlace gives a class expression the name and range of the variable that holds it.
func nameByPlace(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	describe(w, n, d)
	switch holder := n.Parent(); {
	case holder.Kind() == "variable_declarator" && holder.First().Kind() == "identifier":
		statement := statementOf(holder).Outermost()
		d.Name, d.Start, d.Flags = w.Str(holder.First()), statement.Start(), d.Flags|exported(statement)
	case d.Name != 0:
	case holder.Kind() == "assignment_expression":
		d.Name = w.Str(cmp.Or(holder.First().Last(), holder.First()))
	case holder.Kind() == "export_statement":
		d.Name = w.Intern("default")
	}
	for c := range n.Tokens() {
		if c.Kind() != "decorator" {
			d.SigStart = c.Start()
			break
		}
	}
}

// outerDecorators reads the decorators that are written before "export".
func outerDecorators(w *sitter.Walker, n sitter.Node) {
	if outer := n.Outermost(); outer != n {
		for c := outer.First(); c.Kind() == "decorator"; c = c.Next() {
			w.Eval(c)
		}
	}
}

// withTemplate also takes in the template of Angular's @Component, whose names are the class's members.
func withTemplate(decorator sitter.Handler) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		if call := n.First(); w.Content(call.First()) == "Component" {
			for option := range call.Last().First().Children() {
				switch markup := option.Field("value"); w.Content(option.Field("key")) {
				case "templateUrl":
					name := facts.OwnComponent + path.Clean(strings.Trim(w.Content(markup), "'\"`"))
					w.Exports = append(w.Exports, facts.Export{Name: w.Intern(name), Value: w.Receiver(facts.Self)})
				case "template":
					embedded.ReadTemplate(w.Builder, embedded.Stretch{Start: int(markup.Start()), End: int(markup.End())}, w.Receiver(facts.Self))
				}
			}
		}
		return decorator(w, n)
	}
}

func extends(w *sitter.Walker, n sitter.Node) facts.ExprID {
	base := w.Eval(n.First())
	if arguments := n.Field("type_arguments"); arguments.Exists() {
		base = w.Apply(facts.Generic, base, w.Each(arguments, (*sitter.Walker).Type)...)
	}
	w.AddBases(base)
	return 0
}

func implements(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.AddBases(w.Each(n, (*sitter.Walker).EvalType)...)
	return 0
}

func memberVisibility(w *sitter.Walker, n, name sitter.Node) facts.Flags {
	if strings.HasPrefix(w.Content(name), "#") || w.Content(n.Child("accessibility_modifier")) == "private" {
		return 0
	}
	return w.Decls[w.EnclosingType()].Flags & facts.Exported
}

// members reads the body of a class, interface or named object type.
func members(w *sitter.Walker, n sitter.Node) facts.ExprID {
	s := stateOf(w)
	outer := s.this
	instance := w.Receiver(facts.Self)
	var decorators sitter.Node
	for c := range n.Children() {
		if s.this = instance; c.Kind() == "class_static_block" || c.Kind() == "public_field_definition" && c.Has("static") {
			s.this = w.Declared(w.Current())
		}
		switch c.Kind() {
		case "decorator":
			decorators = cmp.Or(decorators, c)
			continue
		case "method_definition", "method_signature", "abstract_method_signature":
			method(w, c, c, decorators)
		case "public_field_definition", "property_signature":
			field(w, c)
		case "class_static_block":
			w.OpenLambda()
			w.Eval(c)
			w.Close(c.End())
		default:
			memberType(w, c)
		}
		decorators = sitter.Node{}
	}
	s.this = outer
	return 0
}

// method declares the member n, whose function is n itself or its value.
func method(w *sitter.Walker, n, value, decorators sitter.Node) {
	name := n.Field("name")
	f := describeFunction(w, facts.Method, n, value, unquoted(w, name))
	f.self, f.decorators = true, cmp.Or(decorators, n.Field("decorator"))
	f.Flags |= w.Flags(n)&facts.Static | memberVisibility(w, n, name) | overloadFlag(w, value)
	if decorators.Exists() {
		f.Start = decorators.Start()
	}
	switch {
	case w.Decls[w.Current()].Kind != facts.Class:
		f.Flags |= facts.Abstract
	case w.Content(name) == "constructor":
		f.Flags |= facts.Constructor
	case name.Kind() == "computed_property_name":
		f.Flags |= facts.Hook
	}
	f.declare(w)
}

func field(w *sitter.Walker, n sitter.Node) {
	name, value := n.Field("name"), n.Field("value")
	if isFunction(value) {
		method(w, n, value, sitter.Node{})
		return
	}
	d := w.Describe(facts.Field, n, sitter.Node{}, sitter.Node{})
	d.Name, d.Flags = unquoted(w, name), d.Flags|memberVisibility(w, n, name)
	id := w.Open(d)
	for c := n.First(); c.Kind() == "decorator"; c = c.Next() {
		w.Eval(c)
	}
	typ, initial := typeOf(w, n, n.Field("type")), w.Value(value)
	w.Decls[id].Type, w.Decls[id].Value = typ, initial
	w.Close(n.End())
}

func enumMembers(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for c := range n.Children() {
		name := cmp.Or(c.Field("name"), c)
		w.Variable(c, unquoted(w, name), facts.Static|facts.Const|memberVisibility(w, c, name), 0, w.Value(c.Field("value")))
	}
	return 0
}

// typeAlias declares a named type. The object types in it give it members, as if it were an interface.
func typeAlias(w *sitter.Walker, n sitter.Node) facts.ExprID {
	value := n.Field("value")
	d := w.Describe(facts.Type, n, n.Field("name"), sitter.Node{})
	describe(w, n, &d)
	id := w.Open(d)
	w.Eval(n.Field("type_parameters"))
	if value.Kind() == "object_type" && value.First().Kind() != "index_signature" || value.Kind() == "intersection_type" {
		intersect(w, value)
	} else {
		typ := w.Type(value)
		w.Decls[id].Type = typ
		w.Decls[id].Flags |= facts.Alias
	}
	return w.Close(n.End())
}

func intersect(w *sitter.Walker, n sitter.Node) {
	switch n.Kind() {
	case "intersection_type":
		for c := range n.Children() {
			intersect(w, c)
		}
	case "object_type":
		members(w, n)
	default:
		w.AddBases(w.Type(n))
	}
}
