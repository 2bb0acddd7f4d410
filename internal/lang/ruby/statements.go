package ruby

import (
	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// sequence stands for the last statement before any rescue or ensure.
func sequence(w *sitter.Walker, n sitter.Node) (last facts.ExprID) {
	for c := range n.Children() {
		if e, kind := w.Value(c), c.Kind(); kind != "rescue" && kind != "ensure" && kind != "heredoc_body" {
			last = e
		}
	}
	return last
}

func conditional(w *sitter.Walker, n sitter.Node) (value facts.ExprID) {
	w.Branch()
	condition := n.Field("condition")
	w.Value(condition)
	fork := w.Fork()
	for c := condition.Next(); c.Exists(); c = c.Next() {
		value = w.Either(value, w.Value(c))
		w.EndPath(&fork, sitter.Exits(c))
	}
	w.Join(&fork, n.Field("consequence").Exists() && n.Field("alternative").Exists())
	return value
}

// modifier reads "body if condition" and its like.
func modifier(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Branch()
	body := n.Field("body")
	value := sitter.Sometimes((*sitter.Walker).Value)(w, body)
	w.Rest(n, body)
	return value
}

// returnValue leaves out a return from inside a block, which is not the block's value.
func returnValue(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if values := w.Each(n.First(), (*sitter.Walker).Value); len(values) == 1 && !w.InLambda() {
		w.Return(values[0])
	}
	return 0
}

func assignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, right := n.Field("left"), n.Field("right")
	if target.Kind() == "constant" && !w.InFunction() {
		defineConstant(w, n, target, right)
		return 0
	}
	value := w.Value(right)
	assign(w, n, target, value)
	return value
}

func operatorAssignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target := n.Field("left")
	if n.Field("operator").Kind() != "||=" {
		w.Value(n.Field("right"))
		return w.Use(facts.Writes, w.Eval(target), target)
	}
	w.Branch()
	if target.Kind() != "identifier" {
		return assignment(w, n)
	}
	value := w.Either(w.BoundInside(w.Str(target)), w.Value(n.Field("right")))
	assign(w, n, target, value)
	return value
}

func assign(w *sitter.Walker, n, target sitter.Node, value facts.ExprID) {
	switch target.Kind() {
	case "identifier":
		w.Rebind(w.Str(target), value)
	case "left_assignment_list", "destructured_left_assignment", "rest_assignment":
		for c := range target.Children() {
			assign(w, n, c, 0)
		}
	case "instance_variable", "class_variable":
		w.Use(facts.Writes, instanceVariable(w, target), target)
		var flags facts.Flags
		if in := w.Decls[w.Current()]; in.Flags.Has(facts.Static) || !w.InFunction() {
			flags = facts.Static
		}
		w.AssignField(n, w.Str(target), flags, 0, value)
	case "call":
		name := target.Field("method")
		writer := w.Member(w.Value(target.Field("receiver")), w.Intern(w.Content(name)+"="))
		w.Invoke(facts.Call, writer, []facts.ExprID{value}, name.Start())
	case "element_reference":
		if object := w.Value(target.First()); object != 0 {
			w.Invoke(facts.Call, w.Member(object, w.Intern("[]=")), nil, sitter.LastByte(target.First()))
		}
		w.Rest(target, target.First())
	default:
		w.Use(facts.Writes, w.Eval(target), target)
	}
}

// defineConstant declares a constant, or a class if Class.new or its like makes the value.
func defineConstant(w *sitter.Walker, n, name, value sitter.Node) {
	d := w.Describe(facts.Variable, n, name, sitter.Node{})
	maker, word, args := w.Content(value.Field("receiver")), w.Content(value.Field("method")), value.Field("arguments")
	switch {
	case maker == "Class" && word == "new":
		d.Kind, d.Bases = facts.Class, w.List(known(w.Eval(args.First()))...)
		openModule(w, d, value.Field("block").Field("body"))
	case maker == "Struct" && word == "new", maker == "Data" && word == "define":
		d.Kind, d.Flags = facts.Class, facts.Exported
		w.Open(d)
		attributes(w, args, args, "attr_accessor")
		readBody(w, value.Field("block").Field("body"), facts.Exported)
		w.End(d.End)
	default:
		if d.Flags |= facts.Exported | facts.Const; w.Decls[w.Current()].Kind == facts.Class {
			d.Kind, d.Flags = facts.Field, d.Flags|facts.Static
		}
		w.Initialise(d, func() (facts.ExprID, facts.ExprID) { return 0, w.Value(value) })
	}
}

func loop(w *sitter.Walker, n sitter.Node) facts.ExprID {
	assign(w, n, n.Field("pattern"), w.Wrap(facts.Element, w.Value(n.Field("value").First())))
	return w.Eval(n.Field("body"))
}

func rescue(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var caught facts.ExprID
	for c := range n.Field("exceptions").Children() {
		caught = w.Either(caught, w.Value(c))
	}
	if variable := n.Field("variable"); variable.Exists() {
		assign(w, n, variable.First(), w.Wrap(facts.Cast, caught))
	}
	return w.Eval(n.Field("body"))
}

func patternClause(w *sitter.Walker, n sitter.Node) facts.ExprID {
	pattern := n.Field("pattern")
	bindPattern(w, pattern)
	w.Rest(n, pattern)
	return 0
}

// bindPattern binds the names that a pattern captures, and reads the values that it matches.
func bindPattern(w *sitter.Walker, n sitter.Node) {
	switch kind := n.Kind(); {
	case kind == "identifier", kind == "hash_key_symbol" && !n.Next().Exists():
		w.Bind(facts.Local, w.Str(n), 0, 0)
	case kind == "scope_resolution", kind == "string", kind == "regex", kind == "lambda", kind == "constant",
		kind == "variable_reference_pattern", kind == "expression_reference_pattern":
		w.Value(n)
	default:
		for c := range n.Children() {
			bindPattern(w, c)
		}
	}
}
