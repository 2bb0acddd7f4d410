package ruby

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// directive reads a call without a receiver that is in effect a declaration.
// It reports whether the call was one.
func directive(w *sitter.Walker, n sitter.Node, word string) bool {
	args := n.Field("arguments")
	switch word {
	case "require", "require_relative", "load", "autoload":
		importFile(w, word, args.Last())
		w.Rest(args)
		return true
	case "include":
		if w.Depth() == 0 || inTestLibrary(w) { // into Object or every test, so for the whole program
			for c := range args.Children() {
				w.Import(facts.Import{Module: w.Str(c), Flags: facts.Global}, c.Start())
			}
		}
		if w.Depth() == 0 {
			w.Rest(args)
			return true
		}
	case "raise", "fail":
		w.Refer(facts.Throws, w.Eval(args.First()), n.Start())
		w.Rest(args, args.First())
		return true
	}
	return inModule(w) && moduleDirective(w, n, word, args)
}

// inTestLibrary reports whether the open declaration reopens a module that a test library mixes into its tests.
func inTestLibrary(w *sitter.Walker) bool {
	d := w.Decls[w.Current()]
	if d.Kind != facts.Module {
		return false
	}
	for d.Parent != 0 {
		d = w.Decls[d.Parent]
	}
	root, _, _ := strings.Cut(w.Text(d.Name), "::")
	return root == "Minitest" || root == "MiniTest" || root == "RSpec"
}

func moduleDirective(w *sitter.Walker, n sitter.Node, word string, args sitter.Node) bool {
	first, body := args.First(), n.Field("block")
	switch word {
	case "include", "prepend", "extend":
		mixIn(w, args, word)
	case "private", "protected", "public", "module_function", "private_class_method":
		changeVisibility(w, word, args)
	case "attr_reader", "attr_writer", "attr_accessor", "attr":
		attributes(w, n, args, word)
	case "cattr_reader", "cattr_accessor", "mattr_reader", "mattr_accessor", "class_attribute":
		eachSymbol(w, args, func(name facts.Str) {
			defineMethod(w, n, name, facts.Static|facts.Embedded, func() facts.ExprID { return 0 })
		})
	case "alias_method":
		w.Rest(args)
		declareAlias(w, n, symbol(w, first), symbol(w, first.Next()))
	case "define_method":
		name := symbol(w, first)
		if name == 0 {
			return false
		}
		defineMethod(w, n, name, 0, func() facts.ExprID {
			w.Rest(args)
			w.Eval(body.Field("parameters"))
			return w.Value(body.Field("body"))
		})
	case "def_delegator", "def_delegators", "delegate":
		delegate(w, n, word)
	case "class_methods":
		openModule(w, facts.Decl{Name: w.Intern("ClassMethods"), Kind: facts.Module, Start: n.Start(), End: n.End()}, body.Field("body"))
	default:
		referToCallbacks(w, word, args)
		return false
	}
	return true
}

func importFile(w *sitter.Walker, word string, path sitter.Node) {
	if name := symbol(w, path); name != 0 && path.Kind() == "string" {
		imp := facts.Import{Module: name, Flags: facts.System}
		if word == "require_relative" {
			imp.Flags = 0
		}
		w.Import(imp, path.Start())
	}
}

// mixIn adds modules to the Bases: in a Pointer if they extend the class itself, in a Same if they are prepended.
func mixIn(w *sitter.Walker, modules sitter.Node, word string) {
	for c := range modules.Children() {
		switch module := w.Eval(c); {
		case word == "extend" || stateOf(w).flags.Has(facts.Static):
			w.AddBases(w.Wrap(facts.Pointer, module))
		case word == "prepend":
			w.AddBases(w.Wrap(facts.Same, module))
		default:
			w.AddBases(module)
		}
	}
}

func changeVisibility(w *sitter.Walker, word string, args sitter.Node) {
	if s := stateOf(w); !args.Exists() {
		s.flags = withVisibility(s.flags, word)
	}
	eachSymbol(w, args, func(name facts.Str) {
		if id := w.Find(w.Current(), name); id != 0 {
			w.Decls[id].Flags = withVisibility(w.Decls[id].Flags, word)
		}
	})
}

// eachSymbol reads some arguments, and visits the names that they spell.
func eachSymbol(w *sitter.Walker, args sitter.Node, visit func(facts.Str)) {
	for c := range args.Children() {
		w.Value(c)
		if name := symbol(w, c); name != 0 {
			visit(name)
		}
	}
}

// attributes declares the reader and writer of each attribute.
func attributes(w *sitter.Walker, n, args sitter.Node, word string) {
	eachSymbol(w, args, func(name facts.Str) {
		field := w.Intern("@" + w.Text(name))
		value := func() facts.ExprID { return w.Member(w.Receiver(facts.Self), field) }
		if word != "attr_writer" {
			defineMethod(w, n, name, 0, value)
		}
		if word == "attr_writer" || word == "attr_accessor" {
			defineMethod(w, n, w.Intern(w.Text(name)+"="), 0, value)
		}
	})
}

// delegate declares the methods that Forwardable and Active Support pass on to another object.
func delegate(w *sitter.Walker, n sitter.Node, word string) {
	var names []facts.Str
	args := n.Field("arguments")
	eachSymbol(w, args, func(name facts.Str) { names = append(names, name) })
	var target facts.Str
	for c := range args.Children() {
		switch w.Content(c.Field("key")) {
		case "to":
			target = symbol(w, c.Field("value"))
		case "prefix":
			return
		}
	}
	if word != "delegate" && symbol(w, args.First()) != 0 {
		target, names = names[0], names[1:]
	}
	var renamed facts.Str
	if word == "def_delegator" && len(names) == 2 {
		names, renamed = names[:1], names[1]
	}
	for _, name := range names {
		defineMethod(w, n, cmp.Or(renamed, name), 0, func() facts.ExprID {
			object := w.Member(w.Receiver(facts.Self), target)
			if !strings.HasPrefix(w.Text(target), "@") {
				object = w.Apply(facts.Call, object)
			}
			return w.Invoke(facts.Call, w.Member(object, name), nil, n.Start())
		})
	}
}

// referToCallbacks records the methods that a call such as "before_action :name" hands over.
func referToCallbacks(w *sitter.Walker, word string, args sitter.Node) {
	switch prefix, _, _ := strings.Cut(word, "_"); {
	case prefix == "before", prefix == "after", prefix == "around", word == "validate", word == "helper_method":
		for c := args.First(); c.Kind() == "simple_symbol"; c = c.Next() {
			w.Use(facts.Reads, w.Member(w.Wrap(facts.Cast, w.Receiver(facts.Self)), symbol(w, c)), c)
		}
	}
}
