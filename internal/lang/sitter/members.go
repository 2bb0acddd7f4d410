package sitter

import (
	"bytes"
	"strings"

	"goshawk/internal/facts"
)

// Initialise declares a field or variable and lowers its parts inside it, so
// that the references they make are its own.
func (w *Walker) Initialise(d facts.Decl, lower func() (typ, value facts.ExprID)) {
	id := w.Open(d)
	typ, value := lower()
	w.Decls[id].Type, w.Decls[id].Value = typ, value
	w.Close(d.End)
}

// Annotate gives a declaration the flags that an annotation's name stands for
// in the common frameworks. One that leads the signature is left out of it.
func (w *Walker) Annotate(d *facts.Decl, annotation, name Node) {
	text := w.Content(name)
	d.Flags |= annotationFlags(text[strings.LastIndexAny(text, `.\`)+1:])
	if annotation.Start() != max(d.SigStart, d.Start) {
		return
	}
	rest := bytes.TrimLeft(w.Source[min(annotation.End(), d.End):d.End], " \t\n")
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	if d.SigStart = d.End - uint32(len(rest)); d.SigEnd <= d.SigStart {
		d.SigEnd = d.SigStart + uint32(len(line))
	}
}

func annotationFlags(name string) facts.Flags {
	switch name {
	case "Override":
		return facts.Overrides
	case "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate":
		return facts.Test
	case "Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll", "BeforeClass", "AfterClass",
		"BeforeTest", "AfterTest", "BeforeMethod", "AfterMethod", "Parameters", "DataProvider", "Rule", "Benchmark",
		"Bean", "Provides", "Inject", "Autowired", "PostConstruct", "PreDestroy", "Scheduled", "EventListener",
		"Subscribe", "ExceptionHandler", "JsonCreator", "TaskAction":
		return facts.Hook
	}
	return 0
}

// Operation is a binary operation in a language whose overloads need its type.
// A comparison gives the type named; anything else what the policy's library says of @arithmetic.
func Operation(boolean string) Handler {
	return func(w *Walker, n Node) facts.ExprID {
		left, right := w.Value(n.Field("left")), w.Value(n.Field("right"))
		switch n.Field("operator").Kind() {
		case "&&", "||":
			w.Branch()
			return w.Literal(boolean)
		case "==", "!=", "===", "!==", "<", ">", "<=", ">=":
			return w.Literal(boolean)
		case "<<", ">>", ">>>":
			return left
		}
		// Folding literals keeps a long concatenation from becoming a deep expression.
		if w.IsLiteral(left, "String") || w.IsLiteral(right, "String") {
			return w.Sum(w.Literal("String"), left, right)
		}
		result := w.Apply(facts.Call, w.Member(w.Literal("@arithmetic"), w.Intern("of")), left, right)
		if n.Field("operator").Kind() == "+" {
			return w.Sum(result, left, right)
		}
		return result
	}
}

// Choice is Either for a language in which null has a type, which yields to the other choice.
func (w *Walker) Choice(x, y facts.ExprID) facts.ExprID {
	switch w.Literal("null") {
	case x:
		return y
	case y:
		return x
	}
	return w.Either(x, y)
}

// Overload returns the types of the open declaration's parameters, as Decl.Overload holds them.
func (w *Walker) Overload(params Node, typeOf func(param Node) (typ Node, rest bool)) facts.Str {
	var text []byte
	for p := range params.Children() {
		typ, rest := typeOf(p)
		if !typ.Exists() {
			continue
		}
		if len(text) > 0 {
			text = append(text, ',')
		}
		for word := range strings.FieldsSeq(w.Content(typ)) {
			text = append(text, word...)
		}
		if rest {
			text = append(text, "..."...)
		}
	}
	return w.Intern(string(text))
}

// ImportQualified records the import of a dotted name: of its last part, or of everything in it.
func (w *Walker) ImportQualified(path, alias Node, flags facts.ImportFlags) {
	imp := facts.Import{Module: w.Str(path), Flags: flags}
	if flags&facts.Star == 0 {
		text := w.Content(path)
		dot := strings.LastIndexByte(text, '.')
		imp.Module, imp.Name = w.Intern(text[:max(dot, 0)]), w.Intern(strings.Trim(text[dot+1:], "`"))
		if imp.As = imp.Name; alias.Exists() {
			imp.As = w.Str(alias)
		}
	}
	w.Import(imp, path.Start())
}

// TypeName is a type parameter or a class: a variable of the same name hides neither.
func (w *Walker) TypeName(name facts.Str) facts.ExprID {
	if op := w.Exprs[w.Bound(name)].Op; op == facts.TypeParam || op == facts.Declared {
		return w.Bound(name)
	}
	return w.FreeName(name)
}

// TypeParameters binds a list in which each name, of the given kind, may be
// followed by a bound. The names come first, as a bound may mention any of them.
func (w *Walker) TypeParameters(list Node, nameKind string) {
	for p := range list.Children() {
		w.Bind(facts.TypeParam, w.Str(p.Child(nameKind)), 0, 0)
	}
	for p := range list.Children() {
		name := p.Child(nameKind)
		if param := w.Bound(w.Str(name)); param != 0 {
			bound := w.Type(name.Next())
			w.Exprs[param].X = bound
		}
	}
}

// EnumConstant declares a constant that constructs the open enum, and may have a class body.
func (w *Walker) EnumConstant(d facts.Decl, name, arguments, body Node) {
	enum := w.Declared(w.Current())
	w.Initialise(d, func() (facts.ExprID, facts.ExprID) {
		w.Rest(name.Parent(), name, arguments, body)
		w.Call(facts.New, enum, name, arguments)
		w.AnonymousClass(enum, body)
		return enum, 0
	})
}

// AnonymousClass declares a class without a name, if there is a body.
func (w *Walker) AnonymousClass(base facts.ExprID, body Node) {
	if body.Exists() {
		w.Open(facts.Decl{Kind: facts.Class, Start: body.Start(), Bases: w.List(base)})
		w.Rest(body)
		w.Close(body.End())
	}
}

// PointTo records the use of a function as a value, in a language in which a
// plain read of its name would mean a field. It stands for a Pointer.
func (w *Walker) PointTo(function facts.ExprID, at Node) facts.ExprID {
	pointer := w.Wrap(facts.Pointer, function)
	w.Refer(facts.Reads, pointer, LastByte(at))
	return pointer
}

// Supertype lowers a supertype of the open declaration, whose names are looked up around it.
func (w *Walker) Supertype(n Node) facts.ExprID {
	first, in := len(w.Exprs), w.Current()
	base := w.EvalType(n)
	for i := first; i < len(w.Exprs); i++ {
		if e := &w.Exprs[i]; e.Op == facts.Name && e.Decl() == in {
			e.X = facts.ExprID(w.Decls[in].Parent)
		}
	}
	return base
}

// Annotation records an annotation with its arguments. Unless it decorates the open declaration, it only uses a type.
func (w *Walker) Annotation(decorates bool, typ facts.ExprID, name, arguments Node) {
	if items := w.Each(arguments, (*Walker).Value); decorates {
		w.Decorate(typ, items, LastByte(name))
	} else {
		w.Use(facts.UsesType, typ, name)
	}
}

// Stores records what the assignment n, with the operator "=" or "+=", gives its target.
func (w *Walker) Stores(n Node, target, value facts.ExprID) {
	switch n.Field("operator").Kind() {
	case "=":
		w.Store(facts.Assigned, target, value)
	case "+=", ".=":
		w.Store(facts.Appended, target, value)
	}
}
