package script

import (
	"cmp"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// statementOf returns the declaration that holds a declarator, unless it holds others too.
func statementOf(declarator sitter.Node) sitter.Node {
	if statement := declarator.Parent(); statement.First() == declarator && !declarator.Next().Exists() {
		return statement
	}
	return declarator
}

// bare strips what surrounds a value without changing it.
func bare(n sitter.Node) sitter.Node {
	for n.Kind() == "parenthesized_expression" || n.Kind() == "satisfies_expression" || n.Kind() == "as_expression" {
		n = n.First()
	}
	return n
}

func declarator(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, annotation, value := n.First(), n.Field("type"), n.Field("value")
	statement := n.Parent()
	local := w.InFunction() || statement.Kind() == "lexical_declaration" && !holdsDeclarations(statement.Outermost().Parent())
	switch {
	case !local && importByRequire(w, target, value):
	case target.Kind() != "identifier":
		whole := w.Value(value)
		if annotation.Exists() {
			whole = w.Cast(w.Type(annotation), whole)
		}
		if local {
			destructure(w, target, whole, binder(w, statement))
			break
		}
		destructure(w, target, whole, func(w *sitter.Walker, name sitter.Node, part facts.ExprID) {
			w.Variable(statementOf(n), w.Str(name), variableFlags(statement), 0, part)
		})
	case isFunction(value):
		f := describeFunction(w, facts.Function, statementOf(n), value, w.Str(target))
		f.Flags |= exported(statement)
		typ := w.Type(annotation)
		expect(w, f.declare(w), typ)
	case value.Kind() == "class":
		w.Eval(value)
	case local:
		typ := typeOf(w, statement, annotation)
		declareLocal(w, statement, w.Str(target), typ, expect(w, w.Value(value), typ))
	default:
		variable(w, n, target, annotation, value)
	}
	return 0
}

// declareLocal binds a variable to its block, or with var to its function.
func declareLocal(w *sitter.Walker, statement sitter.Node, name facts.Str, typ, value facts.ExprID) {
	var id facts.ExprID
	if statement.Kind() == "variable_declaration" {
		w.HoistingInFunction()
		id = w.Assign(name, typ, value)
	} else {
		id = w.Bind(facts.Local, name, typ, value)
	}
	if s := stateOf(w); !s.plain && value != 0 && !statement.Has("const") {
		if s.settled == nil {
			s.settled = map[facts.ExprID]bool{}
		}
		s.settled[id] = true
	}
}

func variableFlags(statement sitter.Node) facts.Flags {
	if statement.Has("const") {
		return exported(statement) | facts.Const
	}
	return exported(statement)
}

// variable declares a variable of a file or namespace. If its value holds
// functions, they and their references are inside it.
func variable(w *sitter.Walker, n, name, annotation, value sitter.Node) {
	flags := variableFlags(n.Parent())
	if !holdsFunctions(bare(value)) {
		exports := len(w.Exports)
		w.Variable(statementOf(n), w.Str(name), flags, typeOf(w, n.Parent(), annotation), w.Value(value))
		// After app = module.exports = {}, what is added to app is exported too.
		if value.Kind() == "assignment_expression" && len(w.Exports) == exports+1 {
			w.Exports[exports].Value = sitter.Name(w, name)
		}
		return
	}
	d := w.Describe(facts.Variable, statementOf(n), name, sitter.Node{})
	d.Flags |= flags
	id := w.Open(d)
	typ, initial := w.Type(annotation), w.Value(value)
	w.Decls[id].Type, w.Decls[id].Value = typ, expect(w, initial, typ)
	w.Close(d.End)
}

func holdsFunctions(n sitter.Node) bool {
	switch n.Kind() {
	case "call_expression", "new_expression", "pair":
		return holdsFunctions(n.Last())
	case "object", "array", "arguments":
		for c := range n.Children() {
			if holdsFunctions(c) {
				return true
			}
		}
	}
	return isFunction(n) || n.Kind() == "method_definition"
}

func bindLocal(w *sitter.Walker, name sitter.Node, value facts.ExprID) {
	w.Bind(facts.Local, w.Str(name), 0, value)
}

// binder returns what binds the names in a statement's pattern: to their block, or with var to their function.
func binder(w *sitter.Walker, statement sitter.Node) func(*sitter.Walker, sitter.Node, facts.ExprID) {
	if !w.InFunction() || !statement.Has("var") {
		return bindLocal
	}
	return func(w *sitter.Walker, name sitter.Node, value facts.ExprID) {
		w.HoistingInFunction()
		w.Assign(w.Str(name), 0, value)
	}
}

// destructure visits each single target in a pattern with its share of a value.
func destructure(w *sitter.Walker, pattern sitter.Node, value facts.ExprID, visit func(*sitter.Walker, sitter.Node, facts.ExprID)) {
	switch pattern.Kind() {
	case "object_pattern":
		for c := range pattern.Children() {
			part := value
			if c.Kind() != "rest_pattern" && value != 0 {
				part = w.Member(value, unquoted(w, cmp.Or(c.First(), c)))
			}
			destructure(w, cmp.Or(c.Field("value"), c), part, visit)
		}
	case "array_pattern":
		position := 0
		for c := range pattern.Tokens() {
			switch {
			case c.Kind() == ",":
				position++
			case c.Kind() == "rest_pattern" || c.IsNamed() && value == 0:
				destructure(w, c, value, visit)
			case c.IsNamed():
				destructure(w, c, w.Nth(value, position), visit)
			}
		}
	case "assignment_pattern", "object_assignment_pattern":
		destructure(w, pattern.First(), w.Either(value, w.Value(pattern.Last())), visit)
	case "rest_pattern":
		destructure(w, pattern.First(), value, visit)
	case "":
	default:
		visit(w, pattern, value)
	}
}

func loop(w *sitter.Walker, n sitter.Node) facts.ExprID {
	item := w.Wrap(facts.Iterated, w.Value(n.Field("right")))
	if n.Field("operator").Kind() == "in" {
		item = w.Literal("string")
	}
	destructure(w, n.Field("left"), item, binder(w, n))
	w.Eval(n.Field("body"))
	return 0
}

// conditional reads an if statement. Under x instanceof Kind, x is a Kind.
func conditional(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Branch()
	test, body := n.First(), n.Field("consequence")
	w.Value(test)
	name, typ := instanceTest(w, test.First())
	fork := w.Fork()
	w.Narrowed(body, name, typ)
	w.EndPath(&fork, sitter.Exits(body))
	w.Rest(n, test, body)
	w.EndPath(&fork, sitter.Exits(n.Field("alternative")))
	w.Join(&fork, true)
	return 0
}

func instanceTest(w *sitter.Walker, test sitter.Node) (name facts.Str, typ facts.ExprID) {
	switch test.Field("operator").Kind() {
	case "instanceof":
		return w.Str(test.First()), w.Dotted(w.Content(test.Last()))
	case "&&":
		if name, typ = instanceTest(w, test.First()); typ == 0 {
			return instanceTest(w, test.Last())
		}
	}
	return name, typ
}

func catch(w *sitter.Walker, n sitter.Node) facts.ExprID {
	destructure(w, n.Field("parameter"), 0, bindLocal)
	return w.Eval(n.Field("body"))
}
