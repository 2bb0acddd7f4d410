package python

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func module(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Decls[0].DocStart, w.Decls[0].DocEnd = docstring(n)
	return sitter.Children(w, n)
}

func docstring(body sitter.Node) (start, end uint32) {
	if s := body.First(); s.Kind() == "expression_statement" && s.First().Kind() == "string" {
		return s.First().First().End(), s.First().Last().Start()
	}
	return 0, 0
}

// visibility marks a name that does not start with an underscore as public.
func visibility(w *sitter.Walker, name string) facts.Flags {
	if strings.HasPrefix(name, "_") || w.InFunction() {
		return 0
	}
	return facts.Exported
}

// describe completes a class or function from its name, docstring and decorators.
func describe(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	name := w.Text(d.Name)
	d.DocStart, d.DocEnd = docstring(n.Field("body"))
	d.Flags |= visibility(w, name)
	if d.SigEnd > d.SigStart && w.Source[d.SigEnd-1] == ':' {
		d.SigEnd--
	}
	switch {
	case d.Kind == facts.Method && name == "__init__":
		d.Flags |= facts.Constructor | facts.Hook
	case strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		d.Flags |= facts.Hook
	}
	for c := n.Outermost().First(); c.Kind() == "decorator"; c = c.Next() {
		d.Flags |= decoratorFlags(lastName(w, c.First()))
	}
}

func decoratorFlags(name string) facts.Flags {
	switch name {
	case "staticmethod", "classmethod":
		return facts.Static
	case "property", "cached_property", "setter", "deleter":
		return facts.Property
	case "abstractmethod":
		return facts.Abstract
	case "overload":
		return facts.Prototype
	case "override":
		return facts.Overrides
	case "fixture":
		return facts.Hook
	}
	return 0
}

// lastName returns c for a.b.c and for a.b.c().
func lastName(w *sitter.Walker, n sitter.Node) string {
	switch n.Kind() {
	case "call":
		return lastName(w, n.First())
	case "attribute", "member_type":
		return w.Content(n.Last())
	}
	return w.Content(n)
}

// enter reads the decorators of the declaration just opened.
func enter(w *sitter.Walker, n sitter.Node) {
	for c := n.Outermost().First(); c.Kind() == "decorator"; c = c.Next() {
		w.Eval(c)
	}
}

// takesReceiver reports whether the first of some parameters is self or cls.
func takesReceiver(w *sitter.Walker, params sitter.Node) bool {
	if params.Kind() != "parameters" || w.Decls[w.Current()].Kind != facts.Method {
		return false
	}
	for c := params.Parent().Outermost().First(); c.Kind() == "decorator"; c = c.Next() {
		if w.Content(c.First()) == "staticmethod" {
			return false
		}
	}
	return true
}

// parameters binds a function's parameters. A method's receiver is not counted
// among them, so that they line up with the arguments of a call.
func parameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	defer w.HoistingFromHere()
	receiver := takesReceiver(w, n)
	for p := range n.Children() {
		op, name := facts.Param, p
		switch p.Kind() {
		case "typed_parameter":
			name = p.First()
		case "default_parameter", "typed_default_parameter":
			op, name = facts.OptionalParam, p.First()
		case "keyword_separator", "positional_separator":
			continue
		}
		typ, value := w.Type(p.Field("type")), w.Value(p.Field("value"))
		switch {
		case name.Kind() == "list_splat_pattern":
			w.Bind(facts.RestParam, w.Str(name.First()), typ, 0)
		case name.Kind() == "dictionary_splat_pattern":
			w.Bind(facts.OptionalParam, w.Str(name.First()), w.Wrap(facts.MapOf, typ), w.Literal("dict"))
		case receiver:
			w.Bind(facts.Local, w.Str(name), 0, w.Receiver(facts.Self))
		case takesClass(w, p.Field("type"), typ):
			w.Bind(op, w.Str(name), 0, w.Wrap(facts.Qualifier, typ))
		case op == facts.Param && typ == 0:
			w.Bind(op, w.Str(name), 0, fixtureValue(w, p))
		default:
			w.Bind(op, w.Str(name), typ, value)
		}
		receiver = false
	}
	return 0
}

// takesClass reports whether an annotation is type[X] of one named class, so that its variable holds the class itself.
func takesClass(w *sitter.Walker, annotation sitter.Node, typ facts.ExprID) bool {
	if op := w.Exprs[typ].Op; op != facts.Name && op != facts.Member {
		return false
	}
	return strings.Contains(w.Content(annotation), "type[") || strings.Contains(w.Content(annotation), "Type[")
}

func typeParameters(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for p := range n.Children() {
		if p = p.First(); p.Kind() == "constrained_type" {
			w.Bind(facts.TypeParam, w.Str(p.First()), w.Type(p.Last()), 0)
		} else {
			w.Bind(facts.TypeParam, w.Str(p), 0, 0)
		}
	}
	return 0
}

func typeAlias(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name, params := n.First().First(), sitter.Node{}
	if name.Kind() == "generic_type" {
		name, params = name.First(), name.Last()
	}
	d := w.Describe(facts.Type, n, name, sitter.Node{})
	d.Flags |= facts.Alias | visibility(w, w.Content(name))
	id := w.Open(d)
	w.Eval(params)
	typ := w.Type(n.Last())
	w.Decls[id].Type = typ
	return w.Close(n.End())
}

// importModules reads "import a.b" and "import a.b as c". The first binds a.
func importModules(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for c := range n.Children() {
		if c.Kind() == "aliased_import" {
			w.Import(facts.Import{Module: w.Str(c.First()), As: w.Str(c.Last()), Flags: facts.Reexport}, c.Start())
			continue
		}
		top := w.Str(c.First())
		w.Import(facts.Import{Module: top, As: top, Flags: facts.Reexport}, c.Start())
		if c.First().Next().Exists() {
			w.Import(facts.Import{Module: w.Str(c)}, c.Start())
		}
	}
	return 0
}

func importNames(w *sitter.Walker, n sitter.Node) facts.ExprID {
	from := w.Str(n.First())
	for c := n.First().Next(); c.Exists(); c = c.Next() {
		imp := facts.Import{Module: from, Flags: facts.Reexport}
		switch c.Kind() {
		case "wildcard_import":
			imp.Flags |= facts.Star
		case "aliased_import":
			imp.Name, imp.As = w.Str(c.First()), w.Str(c.Last())
		default:
			imp.Name, imp.As = w.Str(c), w.Str(c)
		}
		if imp.As != 0 && n.Parent().Kind() == "module" {
			supersede(w, imp.As)
		}
		w.Import(imp, c.Start())
	}
	return 0
}

// supersede takes a name from the function or import that had it, for the import that comes next.
func supersede(w *sitter.Walker, name facts.Str) {
	imports := stateOf(w).imports
	if earlier, ok := imports[name]; ok {
		w.Imports[earlier].As = 0
	}
	imports[name] = len(w.Imports)
	if d := &w.Decls[w.Find(0, name)]; d.Kind == facts.Function {
		d.Flags |= facts.Unlisted
	}
}
