package python

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

// state is what the handlers have learnt of a file so far.
type state struct {
	// globals holds the names that functions have declared global.
	globals map[globalName]bool
	// typeVariables gives the bound of each name that was made by TypeVar.
	typeVariables map[facts.Str]facts.ExprID
	// imports gives the latest import that bound each name at the top of the module.
	imports map[facts.Str]int
}

func newState(*facts.Builder) any {
	return &state{globals: map[globalName]bool{}, typeVariables: map[facts.Str]facts.ExprID{}, imports: map[facts.Str]int{}}
}

func stateOf(w *sitter.Walker) *state { return w.State.(*state) }

type globalName struct {
	in   facts.DeclID
	name facts.Str
}

func global(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for c := range n.Children() {
		stateOf(w).globals[globalName{w.Current(), w.Str(c)}] = true
	}
	return 0
}

func assignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, right := n.First(), n.Field("right")
	typ, value := w.Type(n.Field("type")), w.Value(right)
	exportAll(w, target, right)
	if w.Current() == 0 && right.Kind() == "call" && lastName(w, right) == "TypeVar" {
		stateOf(w).typeVariables[w.Str(target)] = typeBound(w, right.Last())
	}
	assign(w, n, target, typ, value)
	return value
}

func typeBound(w *sitter.Walker, arguments sitter.Node) facts.ExprID {
	for c := range arguments.Children() {
		if w.Content(c.Field("name")) == "bound" {
			return w.Dotted(strings.Trim(w.Content(c.Last()), `"'`))
		}
	}
	return 0
}

func augmentedAssignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	exportAll(w, n.First(), n.Last())
	value := w.Value(n.Last())
	w.Stores(n, w.Use(facts.Writes, w.Eval(n.First()), n.First()), value)
	return 0
}

// exportAll records the names listed in __all__. A list that is computed is
// recorded as an export without a name: any public name may be in it.
func exportAll(w *sitter.Walker, target, list sitter.Node) {
	if w.Current() != 0 || w.Content(target) != "__all__" {
		return
	}
	if kind := list.Kind(); kind != "list" && kind != "tuple" && kind != "expression_list" {
		w.Exports = append(w.Exports, facts.Export{})
		return
	}
	for item := range list.Children() {
		name := w.Str(item.Child("string_content"))
		w.Exports = append(w.Exports, facts.Export{Name: name, Value: w.Name(name)})
	}
}

func walrus(w *sitter.Walker, n sitter.Node) facts.ExprID {
	value := w.Value(n.Last())
	assign(w, n, n.First(), 0, value)
	return value
}

// asPattern reads "x as name" in with, except and case.
func asPattern(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target := cmp.Or(n.Last().First(), n.Last())
	switch n.Parent().Kind() {
	case "except_clause":
		w.Bind(facts.Local, w.Str(target), w.Type(n.First()), 0)
	case "with_item":
		assign(w, n, target, 0, entered(w, w.Value(n.First()), n.Parent().Parent().Parent().Has("async")))
	default:
		w.Value(n.First())
		assign(w, n, target, 0, w.Wrap(facts.Cast, patternClass(w, n.First())))
	}
	return 0
}

// entered is what a context manager gives to its with statement.
func entered(w *sitter.Walker, manager facts.ExprID, async bool) facts.ExprID {
	if async {
		return w.Wrap(facts.Await, w.Apply(facts.Call, w.Member(manager, w.Intern("__aenter__"))))
	}
	return w.Apply(facts.Call, w.Member(manager, w.Intern("__enter__")))
}

func loop(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, over := n.Field("left"), n.Field("right")
	element := w.Wrap(facts.Iterated, w.Value(over))
	if w.InFunction() || n.Kind() == "for_in_clause" {
		bindLocals(w, target, element)
	} else {
		w.OpenBlock() // a loop's variable is no declaration of the module
		defer w.Close(n.End())
		bindLocals(w, target, element)
	}
	w.Rest(n, target, over)
	return 0
}

func bindLocals(w *sitter.Walker, target sitter.Node, value facts.ExprID) {
	unpack(w, target, value, func(target sitter.Node, value facts.ExprID) {
		if target.Kind() == "identifier" {
			w.Bind(facts.Local, w.Str(target), 0, value)
		} else {
			w.Use(facts.Writes, w.Eval(target), target)
		}
	})
}

// unpack visits each single target in a pattern with its share of a value.
func unpack(w *sitter.Walker, target sitter.Node, value facts.ExprID, visit func(sitter.Node, facts.ExprID)) {
	switch target.Kind() {
	case "pattern_list", "tuple_pattern", "list_pattern", "tuple", "list":
		position := 0
		for c := target.First(); c.Exists(); c, position = c.Next(), position+1 {
			var item facts.ExprID
			if c.Kind() == "list_splat_pattern" {
				value = 0 // positions are unknown from here on
			} else if value != 0 {
				item = w.Nth(value, position)
			}
			unpack(w, c, item, visit)
		}
	case "list_splat_pattern":
		visit(target.First(), w.Literal("list"))
	default:
		visit(target, value)
	}
}

// assign gives a value to the target of the statement n.
func assign(w *sitter.Walker, n, target sitter.Node, typ, value facts.ExprID) {
	unpack(w, target, value, func(target sitter.Node, value facts.ExprID) {
		if target.Kind() == "identifier" {
			assignName(w, n, target, typ, value)
			return
		}
		e := w.Use(facts.Writes, w.Eval(target), target)
		if member := w.Exprs[e]; member.Op == facts.Member && isReceiver(w, member.X) {
			var flags facts.Flags
			if !strings.HasPrefix(w.Text(member.Name), "_") {
				flags = facts.Exported
			}
			w.AssignField(n, member.Name, flags, typ, value)
		}
	})
}

func isReceiver(w *sitter.Walker, e facts.ExprID) bool {
	return w.Exprs[e].Op == facts.Local && w.Exprs[w.Exprs[e].Y].Op == facts.Self
}

func assignName(w *sitter.Walker, n, target sitter.Node, typ, value facts.ExprID) {
	name, scope := w.Str(target), w.Current()
	if stateOf(w).globals[globalName{scope, name}] {
		scope = 0
	} else if w.InFunction() || scope == 0 && w.Bound(name) != 0 {
		rebind(w, name, typ, value)
		return
	}
	if id := w.Find(scope, name); id != 0 || scope != w.Current() {
		w.Reassign(id, typ, value)
		w.Use(facts.Writes, w.Name(name), target)
		return
	}
	text := w.Content(target)
	flags := visibility(w, text)
	if text == strings.ToUpper(text) {
		flags |= facts.Const
	}
	w.Variable(n, name, flags, typ, value)
}

// rebind gives a local a new value. What its type was declared to be still holds if the value is unknown.
func rebind(w *sitter.Walker, name facts.Str, typ, value facts.ExprID) {
	if old := w.Exprs[w.Bound(name)]; typ == 0 && old.X != 0 && (old.Op == facts.Local || old.Op == facts.Param || old.Op == facts.OptionalParam) {
		value = w.Otherwise(value, w.Bound(name))
	}
	w.Bind(facts.Local, name, typ, value)
}

// conditional reads an if with its other clauses. Under isinstance(x, Kind), x is a Kind.
func conditional(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Value(n.First())
	fork := w.Fork()
	guarded(w, &fork, n)
	for c := n.Field("alternative"); c.Exists(); c = c.Next() {
		if c.Kind() == "elif_clause" {
			w.Value(c.First())
			guarded(w, &fork, c)
		} else {
			w.Value(c)
			w.EndPath(&fork, sitter.Exits(c))
		}
	}
	w.Join(&fork, n.Last().Kind() == "else_clause")
	if test := n.First(); test.Kind() == "not_operator" && sitter.Exits(n.Field("consequence")) {
		w.Narrow(instanceTest(w, test.First()))
	}
	return 0
}

// guarded reads the body of an if or elif as one path.
func guarded(w *sitter.Walker, fork *facts.Fork, clause sitter.Node) {
	w.Branch()
	test, body := instanceTest(w, clause.First()), clause.Field("consequence")
	w.Narrowed(body, test.Name, test.Type)
	w.EndPath(fork, sitter.Exits(body))
}

// instanceTest returns what a condition that starts with isinstance says of a local variable.
func instanceTest(w *sitter.Walker, test sitter.Node) sitter.TypeTest {
	for test.Field("operator").Kind() == "and" {
		test = test.First()
	}
	if test.Kind() != "call" || w.Content(test.First()) != "isinstance" || !w.InFunction() {
		return sitter.TypeTest{}
	}
	name := w.Str(test.Last().First())
	if w.Bound(name) == 0 || isReceiver(w, w.Bound(name)) {
		return sitter.TypeTest{}
	}
	return sitter.TypeTest{Name: name, Type: w.Dotted(w.Content(test.Last().Last()))}
}

func assertion(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Rest(n)
	// What is asserted is often only a supertype of what is known, as in a test.
	if test := instanceTest(w, n.First()); test.Type != 0 {
		asserted := w.Add(facts.Expr{Op: facts.Cast, X: test.Type})
		if old := w.Exprs[w.Bound(test.Name)]; old.X == 0 {
			asserted = w.Otherwise(w.Bound(test.Name), asserted)
		}
		w.Bind(facts.Local, test.Name, 0, asserted)
	}
	return 0
}

func match(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Rest(n, n.Field("body"))
	return sitter.Cases(w, n.Field("body"))
}

// caseClause reads a case. Under the pattern Kind(...), the subject is a Kind.
func caseClause(w *sitter.Walker, n sitter.Node) facts.ExprID {
	body := n.Field("consequence")
	w.Rest(n, body)
	w.Narrowed(body, w.Str(n.Parent().Parent().Field("subject")), patternClass(w, n.First()))
	return 0
}

// patternClass returns the class that a pattern tests for, or zero.
func patternClass(w *sitter.Walker, pattern sitter.Node) facts.ExprID {
	if pattern.Next().Kind() == "case_pattern" {
		return 0 // the first item of a sequence
	}
	for pattern.Kind() == "case_pattern" || pattern.Kind() == "as_pattern" {
		pattern = pattern.First()
	}
	if pattern.Kind() != "class_pattern" {
		return 0
	}
	return w.Dotted(w.Content(pattern.First()))
}

// patternName reads a name in a case pattern: alone it captures, and otherwise it refers.
func patternName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	first := n.First()
	if !first.Next().Exists() && n.Parent().Kind() != "class_pattern" {
		return w.Bind(facts.Local, w.Str(first), 0, 0)
	}
	e := sitter.Name(w, first)
	for c := first.Next(); c.Exists(); c = c.Next() {
		e = w.Member(e, w.Str(c))
	}
	return e
}
