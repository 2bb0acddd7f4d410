package rust

import (
	"iter"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func attribute(w *sitter.Walker, n sitter.Node) facts.ExprID {
	s := stateOf(w)
	if s.lastAttribute.Next() != n {
		s.firstAttribute = n
	}
	s.lastAttribute = n
	return markStrings(w, n)
}

// attributes yields what is between the brackets of each attribute of an item that has just been reached.
func attributes(w *sitter.Walker, item sitter.Node) iter.Seq[sitter.Node] {
	s := stateOf(w)
	return func(yield func(sitter.Node) bool) {
		if s.lastAttribute.Next() != item {
			return
		}
		for a := s.firstAttribute; a != item && yield(a.First()); {
			a = a.Next()
		}
	}
}

// decorate records the attributes of a function that start with a string, as those of routes do, and utoipa's.
func decorate(w *sitter.Walker, n sitter.Node) {
	for a := range attributes(w, n) {
		var arguments []facts.ExprID
		var label facts.Str
		if w.Content(a.First()) == "utoipa::path" {
			arguments = operations(w, a.Field("arguments").First())
		}
		for c := range a.Field("arguments").Children() {
			text, quoted := w.QuotedText(c)
			switch {
			case !quoted:
				label = w.Str(c)
			case label == 0:
				arguments = append(arguments, w.Quote("str", text))
			case len(arguments) > 0:
				arguments = append(arguments, w.Named(label, w.Quote("str", text)))
			}
		}
		if len(arguments) > 0 {
			w.Decorate(w.Eval(a.First()), arguments, a.Start())
		}
	}
}

// operations returns, as strings, the words that start utoipa's attribute: get, or method(get, head).
func operations(w *sitter.Walker, first sitter.Node) (words []facts.ExprID) {
	if w.Content(first) != "method" {
		return []facts.ExprID{w.Quote("str", w.Content(first))}
	}
	for word := range first.Next().Children() {
		words = append(words, w.Quote("str", w.Content(word)))
	}
	return words
}

// declare is sitter.Declare for an item, which has no value.
func declare(spec sitter.Declaration) sitter.Handler {
	handler := sitter.Declare(spec)
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		s := stateOf(w)
		tests := s.tests
		handler(w, n)
		s.tests = tests
		return 0
	}
}

func describe(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	parent := &w.Decls[w.Current()]
	if w.Content(n.Child("visibility_modifier")) == "pub" {
		d.Flags |= facts.Exported
	} else if parent.Kind == facts.Interface || parent.Kind == facts.Enum || parent.Kind == facts.Field {
		d.Flags |= parent.Flags & facts.Exported
	}
	if d.SigEnd == 0 || n.Field("body").Kind() == "ordered_field_declaration_list" {
		line, _, _ := strings.Cut(w.Content(n), "\n")
		d.SigStart, d.SigEnd = n.Start(), n.Start()+uint32(len(line))
	}
	for a := range attributes(w, n) {
		d.Start = min(d.Start, a.Parent().Start())
		d.Flags |= attributeFlags(w, a)
	}
	var otherSystem bool
	if d.Condition, otherSystem = conditionOf(w, n); otherSystem {
		d.Flags |= facts.OtherSystem
	}
	if s := stateOf(w); s.tests != 0 {
		d.Flags |= facts.Test
	} else if d.Flags.Has(facts.Test) && d.Kind == facts.Module {
		s.tests = facts.DeclID(len(w.Decls))
	}
}

func attributeFlags(w *sitter.Walker, a sitter.Node) facts.Flags {
	path, arguments := w.Content(a.First()), w.Content(a.Field("arguments"))
	switch path[strings.LastIndexByte(path, ':')+1:] {
	case "test", "bench", "rstest", "test_case", "quickcheck", "wasm_bindgen_test":
		return facts.Test
	case "cfg":
		if arguments == "(test)" || strings.HasPrefix(arguments, "(all(test,") {
			return facts.Test
		}
	case "macro_use":
		return facts.Embedded
	case "macro_export":
		return facts.Exported
	case "no_mangle", "export_name", "unsafe", "panic_handler", "global_allocator", "proc_macro", "proc_macro_derive", "proc_macro_attribute":
		return facts.Hook
	}
	return 0
}

func describeFunction(w *sitter.Walker, n sitter.Node, d *facts.Decl) {
	describe(w, n, d)
	parent := &w.Decls[w.Current()]
	switch {
	case n.Field("body").Exists():
	case parent.Kind == facts.Interface:
		d.Flags |= facts.Abstract
	default:
		d.Flags |= facts.Prototype
	}
	if n.Child("function_modifiers").Has("async") {
		d.Flags |= facts.Async
	}
	if d.Kind == facts.Method && !takesSelf(n.Field("parameters").First()) {
		d.Flags |= facts.Static
	}
	if parent.Kind == facts.Extension && parent.Overload != 0 {
		d.Flags, d.Overload = d.Flags|facts.Overrides, parent.Overload
	}
	if w.Current() == 0 && w.Text(d.Name) == "main" {
		d.Flags |= facts.EntryPoint
	}
}

func takesSelf(first sitter.Node) bool {
	return first.Kind() == "self_parameter" || first.Field("pattern").Kind() == "self"
}

// awaitable makes the result of an async function a Future.
func awaitable(function sitter.Handler) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		id := len(w.Decls)
		if function(w, n); w.Decls[id].Flags.Has(facts.Async) {
			w.Decls[id].Type = future(w, w.Decls[id].Type)
		}
		w.Yield(facts.DeclID(id), w.Decls[id].Value)
		w.Decls[id].Value = 0 // the signature says all
		return 0
	}
}

func future(w *sitter.Walker, output facts.ExprID) facts.ExprID {
	return w.Apply(facts.Generic, w.Literal("Future"), output)
}

func variable(kind facts.Kind, flags facts.Flags) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		d := w.Describe(kind, n, n.Field("name"), sitter.Node{})
		describe(w, n, &d)
		if d.Flags |= flags; w.Text(d.Name) == "_" {
			w.Value(n.Field("value"))
			return 0
		}
		if parent := w.Decls[w.Current()].Kind; kind == facts.Variable && (parent.IsType() || parent == facts.Extension) {
			d.Kind, d.Flags = facts.Field, d.Flags|facts.Static
		}
		w.Initialise(d, func() (typ, value facts.ExprID) {
			typ = w.Type(n.Field("type"))
			w.Yield(w.Current(), w.Value(n.Field("value")))
			return typ, 0
		})
		return 0
	}
}

func tupleFields(w *sitter.Walker, n sitter.Node) facts.ExprID {
	for c := range n.Children() {
		if c.Role() == "type" {
			w.Bind(facts.Param, 0, w.Type(c), 0)
		} else {
			markStrings(w, c)
		}
	}
	return 0
}

// associatedType declares a trait's type as another name for its bounds.
func associatedType(w *sitter.Walker, n sitter.Node) facts.ExprID {
	d := w.Describe(facts.Type, n, n.Field("name"), sitter.Node{})
	describe(w, n, &d)
	d.Flags |= facts.Alias
	w.Initialise(d, func() (typ, value facts.ExprID) {
		w.Eval(n.Field("type_parameters"))
		if all := bounds(w, n.Field("bounds"), nil); len(all) > 0 {
			typ = all[0]
		}
		return typ, 0
	})
	return 0
}

// derive makes the traits that a type derives its Bases.
func derive(w *sitter.Walker, n sitter.Node) {
	for a := range attributes(w, n) {
		if w.Content(a.First()) != "derive" {
			continue
		}
		for trait := range a.Field("arguments").Children() {
			if trait.End() < a.End() && w.Source[trait.End()] != ':' {
				w.AddBases(w.FreeName(w.Str(trait)))
			}
		}
	}
}

func supertraits(w *sitter.Walker, n sitter.Node) facts.ExprID {
	w.AddBases(w.Each(n, (*sitter.Walker).EvalType)...)
	return 0
}

// implementation declares an Extension. Its Overload is the trait as written, which tells its methods from their twins.
func implementation(w *sitter.Walker, n sitter.Node) facts.ExprID {
	trait, body := n.Field("trait"), n.Field("body")
	d := w.Describe(facts.Extension, n, sitter.Node{}, body)
	describe(w, n, &d)
	d.Overload = w.Intern(strings.Join(strings.Fields(w.Content(trait)), ""))
	id := w.Open(d)
	w.Eval(n.Field("type_parameters"))
	w.Eval(n.Child("where_clause"))
	owner, base := w.Type(n.Field("type")), w.EvalType(trait)
	w.Decls[id].Owner = owner
	w.Eval(body)
	if w.Exprs[owner].Op == facts.TypeParam && w.Exprs[base].Op == facts.Name {
		noteBlanket(w, w.Exprs[base].Name, owner)
	}
	if !n.Has("!") {
		w.AddBases(withOutput(w, id, base))
	}
	w.Close(n.End())
	return 0
}

// noteBlanket records, as the Type of a trait of this file, the type parameter for which it is implemented.
func noteBlanket(w *sitter.Walker, trait facts.Str, subject facts.ExprID) {
	if id := w.Find(w.Decls[w.Current()].Parent, trait); w.Decls[id].Kind == facts.Interface {
		w.Decls[id].Type = subject
	}
}

// withOutput passes an implementation's Item or Output to its trait, which is how the policy's library takes it.
func withOutput(w *sitter.Walker, impl facts.DeclID, trait facts.ExprID) facts.ExprID {
	if trait == 0 || w.Exprs[trait].Op == facts.Generic {
		return trait
	}
	for _, name := range [...]string{"Item", "Output"} {
		if id := w.Find(impl, w.Intern(name)); id != 0 {
			return w.Apply(facts.Generic, trait, w.Decls[id].Type)
		}
	}
	return trait
}

// moduleFile records where the body of "mod name;" is: under its name, or at the path that an attribute gives.
func moduleFile(w *sitter.Walker, n sitter.Node) {
	if n.Field("body").Exists() {
		return
	}
	id := w.Current()
	file := w.Decls[id].Name
	for a := range attributes(w, n) {
		if w.Content(a.First()) == "path" {
			file = w.Str(a.Field("value").First())
		}
	}
	w.Decls[id].Value = w.Imported(file)
	w.Import(facts.Import{Module: w.Intern("self")}, n.Start())
}

func use(w *sitter.Walker, n sitter.Node) facts.ExprID {
	var flags facts.ImportFlags
	if n.Has("visibility_modifier") {
		flags = facts.Reexport
	}
	if tests, otherSystem := conditionOf(w, n); tests != w.Decls[w.Current()].Condition {
		if flags |= facts.Conditional; otherSystem {
			flags |= facts.ForOtherSystem
		}
	}
	useTree(w, n.Field("argument"), "", flags)
	return 0
}

// maxPath bounds the paths in a use tree, whose prefixes are repeated for every leaf.
const maxPath = 512

func useTree(w *sitter.Walker, n sitter.Node, prefix string, flags facts.ImportFlags) {
	if len(prefix) > maxPath {
		w.Incomplete(facts.TooComplex, n.Start())
		return
	}
	switch n.Kind() {
	case "scoped_use_list":
		useTree(w, n.Field("list"), extend(prefix, w.Content(n.Field("path"))), flags)
	case "use_list":
		for c := range n.Children() {
			useTree(w, c, prefix, flags)
		}
	case "use_wildcard":
		w.Import(facts.Import{Module: w.Intern(extend(prefix, w.Content(n.First()))), Flags: flags | facts.Star}, n.Start())
	case "use_as_clause":
		usePath(w, extend(prefix, w.Content(n.Field("path"))), w.Content(n.Field("alias")), flags, n)
	default:
		usePath(w, extend(prefix, w.Content(n)), "", flags, n)
	}
}

func extend(prefix, path string) string {
	switch {
	case prefix == "":
		return path
	case path == "" || path == "self":
		return prefix
	}
	return prefix + "::" + path
}

func usePath(w *sitter.Walker, path, alias string, flags facts.ImportFlags, at sitter.Node) {
	imp := facts.Import{Module: w.Intern(path), As: w.Intern(strings.TrimPrefix(path, "::")), Flags: flags}
	if i := strings.LastIndex(path, "::"); i > 0 {
		imp.Module, imp.Name = w.Intern(path[:i]), w.Intern(path[i+2:])
		imp.As = imp.Name
	}
	// A trait imported as _ lends its methods like any other, so it keeps its name.
	if alias != "" && alias != "_" {
		imp.As = w.Intern(alias)
	}
	w.Import(imp, at.Start())
}

func externCrate(w *sitter.Walker, n sitter.Node) facts.ExprID {
	usePath(w, "::"+w.Content(n.Field("name")), w.Content(n.Field("alias")), facts.Reexport, n)
	return 0
}
