package script

import (
	"cmp"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func isFunction(n sitter.Node) bool {
	kind := n.Kind()
	return kind == "arrow_function" || kind == "function_expression" || kind == "generator_function"
}

func this(w *sitter.Walker, _ sitter.Node) facts.ExprID { return stateOf(w).this }

// function is a function about to be declared.
type function struct {
	facts.Decl
	node sitter.Node
	// property says that the name belongs to an object, and so is not in scope.
	property bool
	// this is what the keyword means inside; if zero and self is set, it is the enclosing type.
	this facts.ExprID
	self bool
	// decorators is the first of the decorators that precede the node as its siblings.
	decorators sitter.Node
}

// describeFunction describes a function node that is named and placed by a statement.
func describeFunction(w *sitter.Walker, kind facts.Kind, statement, n sitter.Node, name facts.Str) function {
	d := w.Describe(kind, n, sitter.Node{}, n.Field("body"))
	outer := statement.Outermost()
	d.Name, d.Kind, d.Start, d.End, d.SigStart = name, kind, outer.Start(), outer.End(), statement.Start()
	if n.Has("*") {
		d.Flags &^= facts.Async // an asynchronous generator is iterated, not awaited
	}
	return function{Decl: d, node: n}
}

// declare records the function and all that is in it, and returns the expression for it.
func (f function) declare(w *sitter.Walker) facts.ExprID {
	name := f.Name
	if f.Owner == 0 && (f.property || w.InFunction()) {
		f.Flags |= facts.Unlisted
	}
	if f.property {
		f.Name = 0
	}
	id := w.Open(f.Decl)
	w.Decls[id].Name = name
	declared := w.Declared(id)
	if own := f.node.Field("name"); isFunction(f.node) && own.Exists() {
		w.Bind(facts.Local, w.Str(own), 0, declared)
	}
	for c := f.decorators; c.Kind() == "decorator"; c = c.Next() {
		w.Eval(c)
	}
	if f.self {
		f.this = w.Receiver(facts.Self)
	}
	result := functionParts(w, f.node, f.this)
	w.Close(f.End)
	if params := w.Items(w.Decls[id].Params); f.Flags.Has(facts.Property) && len(params) == 1 {
		result = w.Exprs[params[0]].X // a setter is read as what it takes
	}
	w.Decls[id].Type = result
	if f.Flags.Has(facts.Async) && result == 0 {
		w.Decls[id].Value = promised(w, w.Decls[id].Value)
	}
	annotate(w, &w.Decls[id])
	return declared
}

// functionParts reads the parameters and body of the open function, and returns its declared result.
func functionParts(w *sitter.Walker, n sitter.Node, receiver facts.ExprID) (result facts.ExprID) {
	s := stateOf(w)
	outerThis, outerResult := s.this, s.result
	if n.Kind() != "arrow_function" || receiver != 0 {
		s.this = receiver
	}
	for c := n.First(); c.Exists(); c = c.Next() {
		switch c.Role() {
		case "parameter":
			w.Bind(facts.Param, w.Str(c), 0, 0)
		case "type_parameters", "parameters":
			w.Eval(c)
		case "return_type", "type":
			result = w.Type(c)
		case "body":
			s.result = result
			w.Return(expect(w, w.Value(c), result))
		}
	}
	s.this, s.result = outerThis, outerResult
	return result
}

func functionDeclaration(w *sitter.Walker, n sitter.Node) facts.ExprID {
	f := describeFunction(w, facts.Function, n, n, w.Str(n.Field("name")))
	f.Flags |= exported(n) | overloadFlag(w, n)
	return f.declare(w)
}

// overloadFlag marks a signature that the next declaration repeats.
func overloadFlag(w *sitter.Walker, n sitter.Node) facts.Flags {
	if n.Field("body").Exists() {
		return 0
	}
	next := n.Outermost().Next()
	for next.Kind() == "decorator" {
		next = next.Next()
	}
	for next.Kind() == "export_statement" || next.Kind() == "ambient_declaration" {
		next = next.Last()
	}
	if next.Field("parameters").Exists() && w.Content(next.Field("name")) == w.Content(n.Field("name")) {
		return facts.Prototype
	}
	return 0
}

// functionValue reads a function that no statement names. One with a name of
// its own is a declaration, though that name is in scope only inside it.
func functionValue(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := w.Str(n.Field("name"))
	if n.Parent().Kind() == "export_statement" {
		name = cmp.Or(name, w.Intern("default"))
	}
	if name != 0 {
		f := describeFunction(w, facts.Function, n, n, name)
		f.property = true
		return f.declare(w)
	}
	return signatureType(w, n)
}

// signatureType reads an anonymous function, or the type of one.
func signatureType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.OpenLambda()
	result := functionParts(w, n, 0)
	lambda := w.Close(n.End())
	result = w.Wrap(facts.Cast, result)
	w.Exprs[lambda].X = cmp.Or(result, w.Exprs[lambda].X)
	return lambda
}

func returnStatement(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Return(expect(w, w.Value(n.First()), stateOf(w).result))
	return 0
}

func parameter(w *sitter.Walker, n sitter.Node) facts.ExprID {
	op, property := facts.Param, false
	var target sitter.Node
	var typ, value facts.ExprID
	for c := range n.Tokens() {
		switch c.Role() {
		case "pattern", "name":
			target = c
		case "type":
			typ = w.Type(c)
		case "value":
			op, value = facts.OptionalParam, w.Value(c)
		case "decorator":
			w.Eval(c)
		default:
			if c.Kind() == "?" {
				op = facts.OptionalParam
			}
			property = property || c.Kind() == "accessibility_modifier" || c.Kind() == "readonly"
		}
	}
	switch target.Kind() {
	case "identifier":
		if w.Bind(op, w.Str(target), typ, value); property {
			w.AssignField(n, w.Str(target), memberVisibility(w, n, target), typ, value)
		}
	case "this":
		if typ != 0 {
			stateOf(w).this = w.Add(facts.Expr{Op: facts.Cast, X: typ})
		}
	case "rest_pattern":
		w.Bind(facts.RestParam, w.Str(target.First()), w.Wrap(facts.Element, typ), 0)
	default:
		destructure(w, target, w.Bind(op, 0, typ, value), bindLocal)
	}
	return 0
}

// block gives a scope to the statements that need one. Names hold from its
// start, as a closure may use one that is declared below it.
func block(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if !w.InFunction() && holdsDeclarations(n) {
		return sitter.Children(w, n)
	}
	scoped, declares := false, false
	for c := n.First(); c.Exists() && !scoped; c = c.Next() {
		switch c.Kind() {
		case "lexical_declaration", "class_declaration":
			scoped = true
		case "function_declaration", "generator_function_declaration", "variable_declaration":
			declares = true
		}
	}
	if scoped {
		w.OpenBlock()
	}
	if scoped || declares && w.InFunction() {
		w.Hoisting()
	}
	sitter.Children(w, n)
	if scoped {
		w.Close(n.End())
	}
	return 0
}

// holdsDeclarations reports whether the variables made directly in a node are those of a file or namespace.
func holdsDeclarations(n sitter.Node) bool {
	switch n.Parent().Kind() {
	case "", "module", "internal_module", "ambient_declaration":
		return true
	}
	return false
}
