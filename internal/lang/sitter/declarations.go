package sitter

import (
	"cmp"

	"goshawk/internal/facts"
)

// Declaration describes a node that declares something with a scope of its
// own. Its strings name parts in the notation of Pick. Children that it does
// not name, such as parameters and annotations, are lowered by their rules, in
// order, inside the declaration.
type Declaration struct {
	// Kind Function becomes Method directly inside a type or an Extension.
	Kind facts.Kind
	// Flags are added to those of the node's Modifiers.
	Flags facts.Flags
	Name  string
	// Type is a function's result, or what an alias stands for.
	Type string
	// Bases are the children whose own children are supertypes.
	Bases []string
	// Body ends the signature. A function returns what its body stands for.
	Body string
	// Before may change the declaration before it is opened.
	Before func(w *Walker, n Node, d *facts.Decl)
	// Inside runs as soon as it is open.
	Inside func(w *Walker, n Node)
}

// Declare returns the handler for a kind of declaration. It stands for what it declares.
func Declare(spec Declaration) Handler {
	nameOf, typeOf, bodyOf := Pick(spec.Name), Pick(spec.Type), Pick(spec.Body)
	var basesOf []Part
	for _, part := range spec.Bases {
		basesOf = append(basesOf, Pick(part))
	}
	return func(w *Walker, n Node) facts.ExprID {
		name, typ, body := nameOf(n), typeOf(n), bodyOf(n)
		d := w.Describe(spec.Kind, n, name, body)
		if d.Flags |= spec.Flags; spec.Before != nil {
			spec.Before(w, n, &d)
		}
		id := w.Open(d)
		if spec.Inside != nil {
			spec.Inside(w, n)
		}
		for c := n.First(); c.Exists(); c = c.Next() {
			switch {
			case c == name, w.inherit(basesOf, n, c):
			case c == typ:
				t := w.Type(c)
				w.Decls[id].Type = t
			case c == body && d.Kind.IsCallable():
				w.Return(w.Value(c))
			default:
				w.Value(c)
			}
		}
		w.End(n.End())
		return w.Declared(id)
	}
}

// inherit lowers a child of n if it lists supertypes.
func (w *Walker) inherit(basesOf []Part, n, child Node) bool {
	for _, pick := range basesOf {
		if pick(n) == child {
			w.AddBases(w.Each(child, (*Walker).EvalType)...)
			return true
		}
	}
	return false
}

// AddBases appends supertypes to those of the open declaration.
func (w *Walker) AddBases(bases ...facts.ExprID) {
	d := &w.Decls[w.Current()]
	all := append([]facts.ExprID(nil), w.Items(d.Bases)...)
	for _, base := range bases {
		if op := w.Exprs[base].Op; op != facts.Unknown && op != facts.Named {
			all = append(all, base)
		}
	}
	d.Bases = w.List(all...)
}

// Describe returns a declaration with the name, flags, range and signature of a node.
func (w *Walker) Describe(kind facts.Kind, n, name, body Node) facts.Decl {
	outer := n.Outermost()
	d := facts.Decl{Name: w.Str(name), Kind: kind, Flags: w.Flags(n), Start: outer.Start(), End: outer.End()}
	if parent := w.Decls[w.Current()].Kind; kind == facts.Function && !w.InFunction() && (parent.IsType() || parent == facts.Extension) {
		d.Kind = facts.Method
	}
	if body.Exists() || kind.IsCallable() {
		d.SigStart, d.SigEnd = n.Start(), cmp.Or(body.Start(), n.End())
		for c := n.firstToken(); c.Exists() && c != body; c = c.nextToken() {
			if c.nextToken() == body && body.Exists() {
				d.SigEnd = c.End() // comments before the body are no part of it
			}
		}
	}
	return d
}

// Variable declares one name: a local inside a function, a Field inside a
// type, and otherwise a Variable. The node n gives its range.
func (w *Walker) Variable(n Node, name facts.Str, flags facts.Flags, typ, value facts.ExprID) {
	if w.InFunction() {
		w.Bind(facts.Local, name, typ, value)
		return
	}
	d := w.Describe(facts.Variable, n, Node{}, Node{})
	if w.Decls[w.Current()].Kind.IsType() {
		d.Kind = facts.Field
	}
	d.Name, d.Flags, d.Type, d.Value = name, d.Flags|flags, typ, value
	w.Declare(d)
}

// Variable is the handler for a node that declares one name, as Walker.Variable does.
func Variable(flags facts.Flags, name, typ, value string) Handler {
	nameOf, typeOf, valueOf := Pick(name), Pick(typ), Pick(value)
	return func(w *Walker, n Node) facts.ExprID {
		name, typ, value := nameOf(n), typeOf(n), valueOf(n)
		w.Variable(n, w.Str(name), flags, w.Type(typ), w.Value(value))
		w.Rest(n, name, typ, value)
		return 0
	}
}

type member struct {
	parent facts.DeclID
	name   facts.Str
}

// Find returns the first declaration of a name directly in another, so far, or zero.
func (w *Walker) Find(parent facts.DeclID, name facts.Str) facts.DeclID {
	for ; w.indexed < len(w.Decls); w.indexed++ {
		d := &w.Decls[w.indexed]
		if key := (member{d.Parent, d.Name}); w.members[key] == 0 && (!w.grammar.SeparateMethods || d.Kind != facts.Method) {
			w.members[key] = facts.DeclID(w.indexed)
		}
	}
	return w.members[member{parent, name}]
}

// EnclosingType returns the innermost open type, or other holder of methods, or zero.
func (w *Walker) EnclosingType() facts.DeclID {
	id := w.Current()
	for id != 0 && !w.Decls[id].Kind.IsType() {
		if w.Decls[id].Kind == facts.Method {
			return w.Decls[id].Parent
		}
		id = w.Decls[id].Parent
	}
	return id
}

// AssignField notes that a method assigns to a field of its own type, in the
// statement n. When the type ends, the field is declared unless it already is.
func (w *Walker) AssignField(n Node, name facts.Str, flags facts.Flags, typ, value facts.ExprID) {
	if owner := w.EnclosingType(); owner != 0 {
		w.assigned = append(w.assigned, facts.Decl{Name: name, Kind: facts.Field, Flags: flags, Parent: owner,
			Start: n.Start(), End: n.End(), Type: typ, Value: value})
	}
}

// End closes the open declaration, after declaring the fields that its methods assigned.
func (w *Walker) End(offset uint32) {
	first := len(w.assigned)
	for first > 0 && w.assigned[first-1].Parent == w.Current() {
		first--
	}
	for _, field := range w.assigned[first:] {
		if id := w.Find(field.Parent, field.Name); id == 0 {
			w.Declare(field)
		} else {
			w.Reassign(id, field.Type, field.Value)
		}
	}
	w.assigned = w.assigned[:first]
	w.Close(offset)
}

// Reassign adds to what is known of a variable or field that is already declared.
func (w *Walker) Reassign(id facts.DeclID, typ, value facts.ExprID) {
	if d := &w.Decls[id]; d.Kind == facts.Field || d.Kind == facts.Variable {
		d.Type, d.Value = cmp.Or(d.Type, typ), w.Either(d.Value, value)
	}
}
