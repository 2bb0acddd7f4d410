package java

import (
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func packageName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Package = w.Str(n.Last())
	return 0
}

func importName(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var flags facts.ImportFlags
	if n.Has("asterisk") {
		flags |= facts.Star
	}
	if n.Has("static") {
		flags |= facts.StaticOnly
	}
	w.ImportQualified(n.First(), sitter.Node{}, flags)
	return 0
}

// describe completes any declaration from its annotations and the type that holds it.
func describe(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	for annotation := range n.Child("modifiers").Children() {
		w.Annotate(d, annotation, annotation.First())
	}
	if w.Decls[w.Current()].Kind == facts.Interface && !d.Flags.Has(facts.FileLocal) {
		d.Flags |= facts.Exported
	}
	d.Overload = w.Overload(n.Field("parameters"), parameterType)
	if !d.Kind.IsCallable() {
		d.Flags &^= facts.Abstract
	}
}

func describeMethod(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	describe(w, n, d)
	if record := &w.Decls[w.Current()]; d.Flags.Has(facts.Constructor) && (!n.Field("parameters").Exists() || d.Overload == record.Overload) {
		d.Overload, record.Flags = record.Overload, record.Flags&^facts.Constructor
	}
	if !n.Field("body").Exists() && !n.Child("modifiers").Has("native") {
		d.Flags |= facts.Abstract
	}
	if d.SigEnd > d.SigStart && w.Source[d.SigEnd-1] == ';' {
		d.SigEnd--
	}
	switch w.Text(d.Name) {
	case "main":
		if d.Flags.Has(facts.Static) {
			d.Flags |= facts.EntryPoint
		}
	case "readObject", "writeObject", "readResolve", "writeReplace", "readObjectNoData", "finalize":
		d.Flags |= facts.Hook
	}
}

func parameterType(p sitter.Node) (typ sitter.Node, rest bool) {
	if p.Kind() != "spread_parameter" {
		return p.Field("type"), false
	}
	if p.First().Kind() == "modifiers" {
		return p.First().Next(), true
	}
	return p.First(), true
}

func bases(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.AddBases(w.Each(cmp.Or(n.Child("type_list"), n), (*sitter.Walker).Supertype)...)
	return 0
}

// parameters binds those of a method or lambda, or declares the components of a record.
func parameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for p := range n.Children() {
		typeNode, rest := parameterType(p)
		op, declarator := facts.Param, p
		if rest {
			op, declarator = facts.RestParam, p.Last()
		}
		if !typeNode.Exists() {
			continue
		}
		w.Eval(p.Child("modifiers"))
		name, typ := w.Str(declarator.Field("name")), dimensioned(w, w.Type(typeNode), declarator.Field("dimensions"))
		if n.Parent().Kind() != "record_declaration" {
			w.Bind(op, name, typ, 0)
			continue
		}
		w.Bind(op, 0, typ, 0)
		if rest {
			typ = w.Wrap(facts.Sequence, typ)
		}
		w.Declare(facts.Decl{Name: name, Kind: facts.Field, Flags: facts.Exported | facts.Property,
			Start: p.Start(), End: p.End(), Type: typ})
	}
	return 0
}

// takeComponents gives a compact constructor the parameters of its record.
func takeComponents(w *sitter.Walker, _ sitter.Node) {
	record := w.Decls[w.Current()].Parent
	for id := record + 1; w.Decls[id].Flags.Has(facts.Property); id++ {
		w.Bind(facts.Param, w.Decls[id].Name, w.Decls[id].Type, 0)
	}
}

func typeParameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.TypeParameters(n, "type_identifier")
	return 0
}

func throws(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for c := range n.Children() {
		w.Use(facts.Throws, w.EvalType(c), c)
	}
	return 0
}

// annotation decorates the open declaration, unless it stands on a parameter, a local or a type.
func annotation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	on := n.Parent().Parent().Kind()
	decorates := n.Parent().Kind() == "modifiers" && !strings.HasSuffix(on, "parameter") && on != "local_variable_declaration"
	w.Annotation(decorates, w.Eval(n.First()), n.First(), n.Field("arguments"))
	return 0
}

func fields(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var typ facts.ExprID
	first := n.Field("declarator")
	for c := first; c.Exists(); c = c.Next() {
		d := w.Describe(facts.Field, n, c.Field("name"), sitter.Node{})
		describe(w, n, &d)
		if n.Kind() == "constant_declaration" || d.Flags.Has(facts.Static) && n.First().Has("final") {
			d.Flags |= facts.Static | facts.Const
		}
		w.Initialise(d, func() (facts.ExprID, facts.ExprID) {
			if c == first {
				w.Eval(n.Child("modifiers"))
				typ = w.Type(n.Field("type"))
			}
			w.Yield(w.Current(), w.Value(c.Field("value")))
			return dimensioned(w, typ, c.Field("dimensions")), 0
		})
	}
	return 0
}

func enumConstant(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name, args, body := n.Field("name"), n.Field("arguments"), n.Field("body")
	d := w.Describe(facts.Field, n, name, body)
	d.Flags |= facts.Exported | facts.Static | facts.Const
	describe(w, n, &d)
	w.EnumConstant(d, name, args, body)
	return 0
}

func locals(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Eval(n.Child("modifiers"))
	typ := w.Type(n.Field("type"))
	for c := n.Field("declarator"); c.Exists(); c = c.Next() {
		local(w, c, typ)
	}
	return 0
}

func resource(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if !n.Field("name").Exists() {
		return sitter.Children(w, n)
	}
	return local(w, n, w.Type(n.Field("type")))
}

// local binds a variable. A declared type decides what is called on it, whatever its value is.
func local(w *sitter.Walker, n sitter.Node, typ facts.ExprID) facts.ExprID {
	value := w.Value(n.Field("value"))
	if typ != 0 {
		value = 0
	}
	return w.Bind(facts.Local, w.Str(n.Field("name")), dimensioned(w, typ, n.Field("dimensions")), value)
}
