package script

import (
	"cmp"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func assignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, right := n.First(), n.Last()
	if name, ok := commonExport(w, target); ok {
		value := exportedValue(w, n, name, right)
		export(w, w.Str(name), value)
		return value
	}
	if target.Kind() == "member_expression" && n.Parent().Kind() != "arrow_function" {
		if value := attach(w, n, target, right); value != 0 {
			return value
		}
	}
	value := w.Value(right)
	destructure(w, target, value, func(w *sitter.Walker, target sitter.Node, value facts.ExprID) { write(w, n, target, value) })
	return value
}

// augmentedAssignment reads += and its like. After ??= or ||= the target may hold the value.
func augmentedAssignment(w *sitter.Walker, n sitter.Node) facts.ExprID {
	target, value := n.First(), w.Value(n.Last())
	if operator := n.Field("operator").Kind(); operator != "??=" && operator != "||=" {
		w.Stores(n, w.Use(facts.Writes, w.Eval(target), target), value)
		return value
	}
	fork := w.Fork()
	write(w, n, target, value)
	w.EndPath(&fork, false)
	w.Join(&fork, false)
	return value
}

// exportedValue reads what is assigned to module.exports or to one of its properties.
func exportedValue(w *sitter.Walker, n, name, value sitter.Node) facts.ExprID {
	if source := required(w, value); source.Exists() && !name.Exists() {
		w.Import(facts.Import{Module: unquoted(w, source), Flags: facts.Star | facts.Reexport}, n.Start())
	}
	if !isFunction(value) {
		return w.Value(value)
	}
	f := describeFunction(w, facts.Function, n, value, cmp.Or(w.Str(name), w.Str(value.Field("name")), w.Intern("default")))
	f.property = true
	return f.declare(w)
}

// attach declares the methods in Kind.prototype.name = function, Kind.prototype = {...}
// and object.name = function. For any other assignment it returns zero.
func attach(w *sitter.Walker, n, target, value sitter.Node) facts.ExprID {
	holder, name := target.First(), target.Last()
	switch {
	case value.Kind() == "object" && w.Content(name) == "prototype":
		return objectOf(w, value, w.Eval(holder))
	case !isFunction(value):
		return 0
	}
	f := describeFunction(w, facts.Method, n, value, w.Str(name))
	switch {
	case holder.Kind() == "member_expression" && w.Content(holder.Last()) == "prototype":
		f.Owner, f.self = w.Eval(holder.First()), true
	case holder.Kind() == "identifier" && w.Current() == 0 && w.Exprs[w.Bound(w.Str(holder))].Op != facts.Param:
		f.Owner = w.Eval(holder)
		f.this, f.Flags = f.Owner, f.Flags|facts.Static
	default:
		return 0
	}
	f.property = true
	declared := f.declare(w)
	if s := stateOf(w); !f.self {
		s.attached = append(s.attached, attachment{f.Owner, w.Named(f.Name, declared)})
	}
	return declared
}

// attachment is a Named function that was added to the object in a variable.
type attachment struct{ holder, member facts.ExprID }

// joinAttached makes each variable that was given functions hold an object of them and of what it held before.
func joinAttached(w *sitter.Walker) {
	members := map[facts.ExprID][]facts.ExprID{}
	var holders []facts.ExprID
	for _, a := range stateOf(w).attached {
		if members[a.holder] == nil {
			holders = append(holders, a.holder)
		}
		members[a.holder] = append(members[a.holder], a.member)
	}
	for _, holder := range holders {
		switch e := w.Exprs[holder]; {
		case e.Op == facts.Local:
			joined := w.Apply(facts.Object, 0, append(members[holder], e.Y)...)
			w.Exprs[holder].Y = joined
		case e.Op == facts.Name && w.Decls[w.Find(0, e.Name)].Kind == facts.Variable:
			d := &w.Decls[w.Find(0, e.Name)]
			d.Value = w.Apply(facts.Object, 0, append(members[holder], d.Value)...)
		}
	}
}

// reassign gives a local variable or parameter a new value. A declared type holds whatever that is.
func reassign(w *sitter.Walker, variable, value facts.ExprID) {
	e, s := &w.Exprs[variable], stateOf(w)
	if e.X != 0 || value == variable || s.settled[variable] || e.Op != facts.Local && !s.plain {
		return
	}
	name := e.Name
	switch {
	case e.Op == facts.Local && e.Y == 0:
		e.Y = value // for closures, which may run after this
	case !s.plain, e.Op != facts.Local: // a comment or the call may yet give it a type
		value = w.Otherwise(value, variable)
	}
	w.Assign(name, 0, value)
}

// write records that the statement n gives a target a value.
func write(w *sitter.Walker, n, target sitter.Node, value facts.ExprID) {
	id := w.Use(facts.Writes, w.Eval(target), target)
	switch e := &w.Exprs[id]; {
	case e.Op.IsVariable():
		reassign(w, id, value)
	case e.Op == facts.Name && !w.InFunction():
		w.Reassign(w.Find(w.Current(), e.Name), 0, value)
	case e.Op == facts.Member && w.Exprs[e.X].Op == facts.Self && w.Decls[w.EnclosingType()].Kind == facts.Class:
		if stateOf(w).plain {
			w.AssignField(n, e.Name, memberVisibility(w, n, target.Last()), typeOf(w, n, sitter.Node{}), value)
		} else if field := w.Find(w.EnclosingType(), e.Name); field != 0 {
			w.Reassign(field, 0, value)
		} else {
			w.Store(facts.Assigned, id, value) // an inherited field
		}
	default:
		w.Store(facts.Assigned, id, value)
	}
}
