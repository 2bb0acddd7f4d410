package cpp

import (
	"bytes"
	"cmp"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
	"goshawk/internal/lang/token"
)

// describe is Walker.Describe, with the macros and attributes that the grammar did not see at the start of the line.
func describe(w *sitter.Walker, kind facts.Kind, n, name, body sitter.Node) facts.Decl {
	const maxPrefix = 200
	d := w.Describe(kind, n, name, body)
	before := w.Source[d.Start-min(d.Start, maxPrefix) : d.Start]
	if i := bytes.LastIndexAny(before, "\n;{},/"); i < 0 && len(before) < maxPrefix || i >= 0 && before[i] == '\n' {
		if prefix := bytes.TrimLeft(before[i+1:], " \t"); !bytes.Contains(prefix, []byte(": ")) {
			d.Start -= uint32(len(prefix))
		}
	}
	return d
}

// declaration lowers the functions and variables that follow one type.
func declaration(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var base facts.ExprID
	hasBase := false
	for c := range n.Children() {
		if c.Role() != "declarator" {
			continue
		}
		if isFunction(w, n, c) {
			function(w, n, c)
			continue
		}
		if !hasBase {
			base, hasBase = w.Type(n.Field("type")), true
		}
		variable(w, n, c, base)
	}
	if !n.Field("declarator").Exists() {
		w.Eval(n.Field("type"))
	} else if n.Kind() == "function_definition" && hasBase {
		w.Eval(n.Field("body")) // a macro has misled the grammar, and what is inside may still be read
	}
	return 0
}

// shape is unwrap for a look ahead: it records nothing.
func shape(n sitter.Node) (name, function sitter.Node) {
	for n.Exists() {
		switch n.Kind() {
		case "function_declarator":
			function, n = n, n.Field("declarator")
		case "pointer_declarator", "array_declarator", "init_declarator":
			function, n = sitter.Node{}, n.Field("declarator")
		case "reference_declarator":
			function, n = sitter.Node{}, n.Last()
		case "parenthesized_declarator":
			n = n.Last()
		case "attributed_declarator":
			n = n.First()
		default:
			last := n
			for last.Kind() == "qualified_identifier" {
				last = last.Field("name")
			}
			for c := last.Field("declarator"); last.Kind() == "operator_cast" && c.Exists(); c = c.Last() {
				if c.Kind() == "abstract_function_declarator" {
					return n, c
				}
			}
			return n, function
		}
	}
	return n, function
}

// isFunction reports whether a declarator is a function's. Inside a function, T x(y) makes a variable.
func isFunction(w *sitter.Walker, n, declarator sitter.Node) bool {
	_, function := shape(declarator)
	return function.Exists() && (!w.InFunction() || n.Kind() == "function_definition")
}

func function(w *sitter.Walker, n, declarator sitter.Node) {
	name, function := shape(declarator)
	body := cmp.Or(n.Field("body"), n.Child("try_statement"))
	d := describeFunction(w, n, name, function, body)
	stateOf(w).directives.NoteCondition(&d, name.Start())
	id := w.Open(d)
	templateParameters(w, n)
	result := unwrap(w, declarator, w.Type(n.Field("type"))).typ
	w.Eval(function.Field("parameters"))
	result = cmp.Or(w.Type(function.Child("trailing_return_type").First()), result)
	w.Eval(n.Child("field_initializer_list"))
	w.Eval(body)
	if w.Decls[id].Type = result; result != 0 {
		w.Decls[id].Value = 0
	}
	w.Close(d.End)
}

func describeFunction(w *sitter.Walker, n, name, function, body sitter.Node) facts.Decl {
	owner, last := splitName(w, name)
	d := describe(w, facts.Function, n, sitter.Node{}, cmp.Or(n.Child("field_initializer_list"), body))
	d.Name, d.Owner, d.Overload = spelling(w, last), owner, overload(w, function.Field("parameters"))
	d.Flags = withVisibility(w, d.Flags&facts.Static|w.Flags(function)&facts.Overrides)
	class := w.Decls[w.Current()].Name
	if owner != 0 {
		if class = w.Exprs[owner].Name; !stateOf(w).namespaces[w.Text(class)] {
			d.Kind = facts.Method
		}
	}
	switch {
	case n.Has("pure_virtual_clause") || n.Field("default_value").Exists():
		d.Flags |= facts.Abstract
	case !body.Exists() && !n.Has("default_method_clause"):
		d.Flags |= facts.Prototype
	}
	switch text := w.Text(d.Name); {
	case d.Kind == facts.Method && d.Name == class:
		d.Flags |= facts.Constructor
	case last.Kind() == "template_function":
		d.Flags |= facts.Unlisted | facts.Hook // a specialisation, which is called through its template
	case last.Kind() != "identifier" && last.Kind() != "field_identifier":
		d.Flags |= facts.Hook // an operator or destructor
	case w.Current() == 0 && (text == "main" || text == "wmain" || text == "WinMain"):
		d.Flags |= facts.EntryPoint
	case body.Exists() && owner == 0 && !n.Field("type").Exists() && token.LooksLikeMacro(text):
		nameByArguments(w, &d, w.Content(function.Field("parameters")))
	}
	return d
}

// withVisibility adds who may see a declaration. Outside a class, static hides it from other files.
func withVisibility(w *sitter.Walker, flags facts.Flags) facts.Flags {
	if flags.Has(facts.Static) && !w.Decls[w.Current()].Kind.IsType() {
		return flags&^facts.Static | facts.FileLocal
	}
	return flags | stateOf(w).visibility
}

// nameByArguments names a function that a macro defines, such as TEST(Suite, Case) or TEST_CASE("it works").
func nameByArguments(w *sitter.Walker, d *facts.Decl, arguments string) {
	macro := w.Text(d.Name)
	d.Flags = facts.Unlisted | facts.Hook
	if strings.Contains(macro, "TEST") || macro == "SCENARIO" {
		d.Flags = facts.Unlisted | facts.Test
	}
	if _, quoted, found := strings.Cut(arguments, `"`); found {
		title, _, _ := strings.Cut(quoted, `"`)
		d.Name = cmp.Or(w.Intern(title), d.Name)
		return
	}
	words := strings.FieldsFunc(arguments, func(c rune) bool { return c < 0x80 && !isLetter(byte(c)) })
	hasFixture := strings.HasSuffix(macro, "_F") || strings.HasSuffix(macro, "_P") || strings.HasPrefix(macro, "TYPED_")
	if hasFixture && len(words) > 1 {
		d.Kind, d.Name, d.Owner = facts.Method, w.Intern(words[1]), w.FreeName(w.Intern(words[0]))
	} else if len(words) > 0 {
		d.Name = w.Intern(strings.Join(words[:min(len(words), 2)], "_"))
	}
}

func variable(w *sitter.Walker, n, declarator sitter.Node, base facts.ExprID) {
	made := unwrap(w, declarator, base)
	if !made.initialiser.Exists() {
		made.initialiser = cmp.Or(n.Field("default_value"), n.Field("value"))
	}
	if w.InFunction() {
		local(w, n, made)
		return
	}
	owner, last := splitName(w, made.name)
	d := describe(w, facts.Variable, n, last, sitter.Node{})
	if d.Owner = owner; w.Decls[w.Current()].Kind.IsType() || owner != 0 && !stateOf(w).namespaces[w.Text(w.Exprs[owner].Name)] {
		d.Kind = facts.Field
	}
	if d.Flags = withVisibility(w, d.Flags); made.initialiser.Exists() {
		d.Flags &^= facts.Prototype
	}
	w.Initialise(d, func() (typ, value facts.ExprID) {
		templateParameters(w, n)
		return made.typ, initialise(w, made, d.Kind == facts.Variable && !d.Flags.Has(facts.Prototype))
	})
}

// initialise lowers a variable's initialiser. Without one, an object may still be constructed.
func initialise(w *sitter.Walker, d declarator, constructs bool) facts.ExprID {
	hasArguments := d.initialiser.Kind() == "argument_list" || d.initialiser.Kind() == "initializer_list"
	op := w.Exprs[d.typ].Op
	switch isObject := !d.isIndirect && (op == facts.Name || op == facts.Member || op == facts.Generic || op == facts.Declared); {
	case isObject && d.function.Exists():
		return w.Invoke(facts.New, d.typ, w.Each(d.function.Field("parameters"), misreadArgument), d.name.Start())
	case isObject && (hasArguments || constructs && !d.initialiser.Exists()):
		return w.Call(facts.New, d.typ, d.name, d.initialiser)
	case hasArguments:
		return w.Use(facts.Reads, sitter.Last(w, d.initialiser), d.initialiser)
	}
	return w.Value(d.initialiser)
}

// misreadArgument lowers an argument in T x(a, b()), which the grammar took for a parameter.
func misreadArgument(w *sitter.Walker, p sitter.Node) facts.ExprID {
	typ, declarator := p.Field("type"), p.Field("declarator")
	var e facts.ExprID
	if typ.Kind() == "type_identifier" {
		e = sitter.Name(w, typ)
	} else {
		e = w.Eval(typ)
	}
	switch {
	case !declarator.Exists():
		return w.Use(facts.Reads, e, typ)
	case declarator.Kind() == "abstract_function_declarator" && e != 0:
		return w.Invoke(facts.Call, e, w.Each(declarator.Field("parameters"), misreadArgument), sitter.LastByte(typ))
	case declarator.Kind() == "abstract_array_declarator":
		return w.Wrap(facts.Element, w.Use(facts.Reads, e, typ))
	}
	return 0
}

func local(w *sitter.Walker, n sitter.Node, d declarator) {
	if w.Flags(n).Has(facts.Prototype) || d.function.Exists() && w.Content(n.Field("type")) == "void" {
		return // it announces what is defined elsewhere
	}
	bindLocal(w, d, initialise(w, d, true))
}

func bindLocal(w *sitter.Walker, d declarator, value facts.ExprID) {
	if d.name.Kind() != "structured_binding_declarator" {
		// An iterator's type is a member of its container's, and says less than its value does.
		if e := w.Exprs[d.typ]; e.Op == facts.Member && value != 0 && strings.HasSuffix(w.Text(e.Name), "iterator") {
			d.typ = 0
		}
		w.Bind(facts.Local, w.Str(d.name), d.typ, value)
		return
	}
	position := 0
	for name := range d.name.Children() {
		w.Bind(facts.Local, w.Str(name), 0, w.Nth(value, position))
		position++
	}
}

func rangeLoop(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.Eval(n.Field("initializer"))
	d := unwrap(w, n.Field("declarator"), w.Type(n.Field("type")))
	bindLocal(w, d, w.Wrap(facts.Iterated, w.Value(n.Field("right"))))
	w.Eval(n.Field("body"))
	return 0
}

func catch(w *sitter.Walker, n sitter.Node) facts.ExprID {
	bindParameter(w, facts.Local, n.Field("parameters").First())
	w.Eval(n.Field("body"))
	return 0
}
