package cpp

import (
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func namespace(w *sitter.Walker, n sitter.Node) facts.ExprID {
	s, name, body := stateOf(w), n.Field("name"), n.Field("body")
	outer := s.visibility
	if !name.Exists() {
		s.visibility = facts.FileLocal
	}
	// The names in an inline or nameless namespace belong to the one around it.
	if !name.Exists() || n.Has("inline") {
		w.Eval(body)
	} else {
		s.noteNamespace(w.Content(name))
		w.Open(describe(w, facts.Module, n, name, body))
		w.Eval(body)
		w.Close(n.End())
	}
	s.visibility = outer
	return 0
}

func (s *state) noteNamespace(path string) {
	for name := range strings.SplitSeq(path, "::") {
		s.namespaces[name] = true
	}
}

func namespaceAlias(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Import(facts.Import{Module: w.Str(n.Last()), As: w.Str(n.Field("name"))}, n.Start())
	return 0
}

func using(w *sitter.Walker, n sitter.Node) facts.ExprID {
	path := w.Content(n.Last())
	switch i := strings.LastIndex(path, "::"); {
	case n.Has("namespace") || n.Has("enum"):
		stateOf(w).noteNamespace(path)
		w.Import(facts.Import{Module: w.Intern(path), Flags: facts.Star}, n.Start())
	case i > 0 && !strings.HasSuffix("::"+path[:i], path[i:]): // Base::Base only inherits constructors
		name := w.Intern(path[i+2:])
		w.Import(facts.Import{Module: w.Intern(path[:i]), Name: name, As: name}, n.Start())
	}
	return 0
}

func access(w *sitter.Walker, n sitter.Node) facts.ExprID {
	s := stateOf(w)
	if s.visibility = 0; w.Content(n) != "private" {
		s.visibility = w.Decls[w.Current()].Flags & facts.Exported
	}
	return 0
}

// friend lowers a function that is defined where it is befriended. It belongs to the scope around the class.
func friend(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if definition := n.Child("function_definition"); definition.Exists() {
		id := len(w.Decls)
		if w.Eval(definition); id < len(w.Decls) && w.Decls[id].Kind == facts.Method {
			d := &w.Decls[id]
			d.Kind, d.Parent, d.Start, d.SigStart = facts.Function, w.Decls[d.Parent].Parent, n.Start(), n.Start()
		}
	}
	return 0
}

// typeSpecifier lowers a class or enum: its definition, its announcement or a mention.
func typeSpecifier(kind facts.Kind) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		name, body, holder := n.Field("name"), n.Field("body"), n.Parent()
		if !body.Exists() && (n.Role() == "type" && (holder.Kind() != "field_declaration" || holder.Field("declarator").Exists())) {
			return w.EvalType(name)
		}
		owner, last := splitName(w, name)
		d := describe(w, kind, n, last, body)
		if last.Kind() == "template_type" { // a specialisation, which its template stands for
			d.Name, d.Flags = w.Str(last.Field("name")), facts.Unlisted
		} else if holder.Kind() == "type_definition" {
			if d.Start = holder.Start(); !name.Exists() && holder.Field("declarator").Kind() == "type_identifier" {
				d.Name, d.End, d.SigStart = w.Str(holder.Field("declarator")), holder.End(), holder.Start()
			}
		}
		if d.Owner, d.Flags = owner, d.Flags|stateOf(w).visibility; !body.Exists() {
			d.Flags |= facts.Prototype
		}
		if d.Name == 0 && kind != facts.Enum && !holder.Field("declarator").Exists() {
			return w.Eval(body) // its members are those of the scope around it
		}
		id := w.Open(d)
		typeBody(w, n, d)
		w.Close(d.End)
		return w.Declared(id)
	}
}

func typeBody(w *sitter.Walker, n sitter.Node, d facts.Decl) {
	templateParameters(w, n)
	for base := range n.Child("base_class_clause").Children() {
		if base.Kind() != "access_specifier" {
			w.AddBases(w.EvalType(base))
		}
	}
	s := stateOf(w)
	outer := s.visibility
	if s.visibility = d.Flags & facts.Exported; d.Kind == facts.Class {
		s.visibility = 0
	}
	w.Eval(n.Field("body"))
	s.visibility = outer
}

// enumerator is Const only if the scope around its enum sees it.
func enumerator(w *sitter.Walker, n sitter.Node) facts.ExprID {
	d := describe(w, facts.Field, n, n.Field("name"), sitter.Node{})
	d.Flags |= facts.Static | stateOf(w).visibility
	if enum := n.Parent().Parent(); !enum.Has("class") && !enum.Has("struct") {
		d.Flags |= facts.Const
	}
	w.Value(n.Field("value"))
	w.Declare(d)
	return 0
}

func alias(w *sitter.Walker, n sitter.Node) facts.ExprID {
	d := describe(w, facts.Type, n, n.Field("name"), sitter.Node{})
	d.Flags |= facts.Alias | stateOf(w).visibility
	d.SigStart, d.SigEnd = n.Start(), n.End()
	w.Initialise(d, func() (typ, value facts.ExprID) {
		templateParameters(w, n)
		return w.Type(n.Field("type")), 0
	})
	return 0
}

func typedef(w *sitter.Walker, n sitter.Node) facts.ExprID {
	base := w.Type(n.Field("type"))
	for c := range n.Children() {
		if c.Role() != "declarator" {
			continue
		}
		made := unwrap(w, c, base)
		d := describe(w, facts.Type, n, made.name, sitter.Node{})
		if e := w.Exprs[made.typ]; e.Name == d.Name && e.Op != facts.Member {
			continue // typedef struct S S
		}
		d.Flags, d.Type = facts.Alias|stateOf(w).visibility, made.valueType(w)
		w.Declare(d)
	}
	return 0
}

// templateParameters binds those of the templates around a declaration, the innermost first.
func templateParameters(w *sitter.Walker, n sitter.Node) {
	for t := n.Parent(); t.Kind() == "template_declaration"; t = t.Parent() {
		bindTemplate(w, t.Field("parameters"))
	}
}

func bindTemplate(w *sitter.Walker, list sitter.Node) {
	for p := range list.Children() {
		name := p.Child("type_identifier")
		if declarator := p.Field("declarator"); declarator.Exists() {
			name = unwrap(w, declarator, 0).name
		} else if p.Kind() == "template_template_parameter_declaration" {
			name = p.Last().Child("type_identifier")
		}
		if name.Role() == "type" || name.Role() == "default_type" {
			name = sitter.Node{}
		}
		w.Bind(facts.TypeParam, w.Str(name), 0, 0)
	}
}

// splitName parts A::B::c into the expression A::B and the node c.
func splitName(w *sitter.Walker, n sitter.Node) (scope facts.ExprID, last sitter.Node) {
	for ; n.Kind() == "qualified_identifier"; n = n.Field("name") {
		name := n.Field("scope")
		if name.Kind() == "template_type" {
			name = name.Field("name")
		}
		if scope == 0 {
			scope = w.FreeName(w.Str(name))
		} else {
			scope = w.Member(scope, w.Str(name))
		}
	}
	return scope, n
}

func typeName(w *sitter.Walker, n sitter.Node) facts.ExprID { return w.TypeName(w.Str(n)) }

// primitive names a built-in type by one word.
func primitive(w *sitter.Walker, n sitter.Node) facts.ExprID {
	name := w.Content(n)
	if n.Kind() == "sized_type_specifier" {
		for _, name = range [...]string{"char", "double", "long", "short", "unsigned", "int"} {
			if strings.Contains(w.Content(n), name) {
				break
			}
		}
	}
	return w.Literal(name)
}

func templateType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return withArguments(w, w.Type(n.Field("name")), n)
}

func withArguments(w *sitter.Walker, base facts.ExprID, n sitter.Node) facts.ExprID {
	return w.Apply(facts.Generic, base, w.Each(n.Field("arguments"), (*sitter.Walker).Type)...)
}

func typeDescriptor(w *sitter.Walker, n sitter.Node) facts.ExprID {
	return unwrap(w, n.Field("declarator"), w.Type(n.Field("type"))).valueType(w)
}

// qualified lowers A::B::c. The grammar nests it to the right, and the facts to the left.
func qualified(isValue bool) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		scope, rest := w.EvalType(n.Field("scope")), n.Field("name")
		if w.Content(n.Field("scope")) != "std" {
			w.Use(facts.UsesType, scope, n.Field("scope"))
		}
		isGlobal := !n.Field("scope").Exists()
		for ; rest.Kind() == "qualified_identifier"; rest = rest.Field("name") {
			scope = w.Use(facts.UsesType, within(w, scope, isGlobal, rest.Field("scope")), rest.Field("scope"))
			isGlobal = false
		}
		if isValue {
			scope = w.Wrap(facts.Qualifier, scope)
		}
		return within(w, scope, isGlobal, rest)
	}
}

// within lowers a name, with any template arguments, as a member of a scope or as a global.
func within(w *sitter.Walker, scope facts.ExprID, isGlobal bool, n sitter.Node) facts.ExprID {
	if n.Kind() == "dependent_name" {
		n = n.First()
	}
	name := n
	if n.Field("arguments").Exists() {
		name = n.Field("name")
	}
	e := facts.Expr{Op: facts.Member, X: scope, Name: w.Str(name)}
	if isGlobal {
		e.Op = facts.Name
	}
	member := w.Add(e)
	if name == n {
		return member
	}
	if n.Kind() == "template_type" {
		w.Use(facts.UsesType, member, name)
	}
	return withArguments(w, member, n)
}
