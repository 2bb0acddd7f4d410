package ruby

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// state is what the statements read so far say of the methods that follow in the same body.
type state struct{ flags facts.Flags }

func stateOf(w *sitter.Walker) *state { return w.State.(*state) }

// readBody reads the body of a class or module, whose methods start with some flags.
func readBody(w *sitter.Walker, body sitter.Node, flags facts.Flags) {
	s := stateOf(w)
	outer := s.flags
	s.flags = flags
	w.Rest(body)
	s.flags = outer
}

func module(kind facts.Kind) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		name, superclass := n.Field("name"), n.Field("superclass")
		d := w.Describe(kind, n, cmp.Or(name.Field("name"), name), sitter.Node{})
		d.SigStart, d.SigEnd = n.Start(), cmp.Or(superclass, name).End()
		if name.Kind() == "scope_resolution" {
			d.Owner = scope(w, name)
		}
		// The superclass is looked up outside the class.
		d.Bases = w.List(known(w.Eval(superclass.First()))...)
		openModule(w, d, n.Field("body"))
		return 0
	}
}

func known(e facts.ExprID) []facts.ExprID {
	if e == 0 {
		return nil
	}
	return []facts.ExprID{e}
}

func openModule(w *sitter.Walker, d facts.Decl, body sitter.Node) {
	d.Flags |= facts.Exported
	w.Open(d)
	readBody(w, body, facts.Exported)
	w.End(d.End)
}

func singletonClass(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if value := n.Field("value"); value.Kind() != "self" {
		w.Open(facts.Decl{Kind: facts.Class, Start: n.Start(), Bases: w.List(known(w.Value(value))...)})
		defer w.End(n.End())
	}
	readBody(w, n.Field("body"), facts.Exported|facts.Static)
	return 0
}

// inModule reports whether the open declaration is a class or module, though a block may be open in it.
func inModule(w *sitter.Walker) bool {
	kind := w.Decls[w.Current()].Kind
	return kind == facts.Class || kind == facts.Module
}

func method(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name, params, object := n.Field("name"), n.Field("parameters"), n.Field("object")
	d := w.Describe(facts.Function, n, name, sitter.Node{})
	d.SigEnd, d.Flags = cmp.Or(params, name).End(), stateOf(w).flags
	if inModule(w) || object.Exists() {
		d.Kind = facts.Method
	} else if w.InFunction() {
		d.Flags = facts.FileLocal // a helper in a block, such as a spec's
	}
	if object.Exists() {
		d.Flags = facts.Exported | facts.Static
		if object.Kind() != "self" && w.Str(object) != w.Decls[w.Current()].Name {
			d.Owner = cmp.Or(w.Value(object), w.Literal("Object"))
		}
	}
	if wrapper := n.Parent().Parent(); wrapper.Kind() == "call" { // as in: private def name
		d.Start, d.Flags = wrapper.Start(), withVisibility(d.Flags, w.Content(wrapper.Field("method")))
	}
	d.Flags |= roleFlags(w.Content(name), d)
	w.Open(d)
	w.Eval(params)
	w.Return(w.Value(n.Field("body")))
	w.Close(n.End())
	return 0
}

func roleFlags(name string, d facts.Decl) facts.Flags {
	switch name {
	case "initialize":
		return facts.Constructor
	case "method_missing", "respond_to_missing?", "inherited", "included", "extended", "prepended", "const_missing",
		"initialize_copy", "to_s", "to_str", "to_proc", "inspect", "hash", "eql?", "each", "coerce", "setup", "teardown":
		return facts.Hook
	}
	switch {
	case d.Kind == facts.Method && strings.HasPrefix(name, "test_"):
		return facts.Test
	case name != "" && strings.IndexByte("=<>+-*/%!&|^~[", name[0]) >= 0:
		return facts.Hook // an operator
	}
	return 0
}

func withVisibility(flags facts.Flags, word string) facts.Flags {
	switch word {
	case "private", "private_class_method":
		return flags &^ facts.Exported
	case "public", "protected":
		return flags | facts.Exported
	case "module_function": // on the module and, being Embedded, on what includes it too
		return flags | facts.Exported | facts.Static | facts.Embedded
	}
	return flags
}

func parameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for p := range n.Children() {
		name, value := p.Field("name"), p.Field("value")
		switch p.Kind() {
		case "identifier":
			w.Bind(facts.Param, w.Str(p), 0, 0)
		case "splat_parameter", "forward_parameter":
			w.Bind(facts.RestParam, w.Str(name), 0, 0)
		case "destructured_parameter":
			w.Bind(facts.Param, 0, 0, 0)
			bindPattern(w, p)
		case "block_parameter":
			w.Bind(facts.Local, w.Str(name), 0, w.Literal("Proc"))
		default:
			w.Bind(facts.OptionalParam, w.Str(name), 0, w.Value(value))
		}
	}
	return 0
}

// symbol returns the name in a literal symbol or string, or zero.
func symbol(w *sitter.Walker, n sitter.Node) facts.Str {
	switch text := n.First(); {
	case n.Kind() == "simple_symbol":
		return w.Intern(strings.TrimPrefix(w.Content(n), ":"))
	case text.Kind() == "string_content" && !text.Next().Exists():
		return w.Str(text)
	}
	return 0
}

func alias(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name, old := n.Field("name"), n.Field("alias")
	declareAlias(w, n, cmp.Or(symbol(w, name), w.Str(name)), cmp.Or(symbol(w, old), w.Str(old)))
	return 0
}

// declareAlias declares a method that calls the one whose other name it is.
func declareAlias(w *sitter.Walker, n sitter.Node, name, old facts.Str) {
	if inModule(w) && name != 0 && old != 0 {
		defineMethod(w, n, name, 0, func() facts.ExprID { return w.Invoke(facts.Call, w.FreeName(old), nil, n.Start()) })
	}
}

// defineMethod declares a method that the statement n makes.
func defineMethod(w *sitter.Walker, n sitter.Node, name facts.Str, flags facts.Flags, result func() facts.ExprID) {
	d := facts.Decl{Name: name, Kind: facts.Method, Flags: stateOf(w).flags | flags, Start: n.Start(), End: n.End()}
	w.Initialise(d, func() (facts.ExprID, facts.ExprID) { return 0, result() })
}
