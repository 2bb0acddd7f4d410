package script

import (
	"cmp"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/lang/sitter"
)

func program(w *sitter.Walker, n sitter.Node) facts.ExprID {
	sitter.Children(w, n)
	joinAttached(w)
	for _, name := range stateOf(w).listed {
		if id := w.Find(0, name); id != 0 {
			w.Decls[id].Flags |= facts.Exported
		}
	}
	// Only a file that is no module adds to the scope that all such files share.
	globals := stateOf(w).globals
	isModule := len(w.Imports)+len(w.Exports) > 0
	for id := 1; isModule && id < len(w.Decls); id++ {
		d := &w.Decls[id]
		isGlobal := slices.ContainsFunc(globals, func(block sitter.Node) bool { return block.Start() <= d.Start && d.Start < block.End() })
		if d.Parent == 0 && d.Kind != facts.Method && !d.Flags.Has(facts.Exported) && !isGlobal {
			d.Flags |= facts.FileLocal
		}
	}
	return 0
}

// ambient notes a "declare global" block, through which a module too adds to the shared scope.
func ambient(w *sitter.Walker, n sitter.Node) facts.ExprID {
	if n.Has("global") {
		stateOf(w).globals = append(stateOf(w).globals, n)
	}
	return sitter.Children(w, n)
}

// unquoted interns a name, or the text of a string that stands where a name may.
func unquoted(w *sitter.Walker, n sitter.Node) facts.Str {
	if n.Kind() == "string" {
		return w.Str(n.First())
	}
	return w.Str(n)
}

// moduleName marks and interns the string that names a module.
func moduleName(w *sitter.Walker, source sitter.Node) facts.Str {
	w.Eval(source)
	return unquoted(w, source)
}

func importStatement(w *sitter.Walker, n sitter.Node) facts.ExprID {
	clause := n.First()
	module := moduleName(w, cmp.Or(n.Field("source"), clause.Field("source")))
	before := len(w.Imports)
	switch clause.Kind() {
	case "import_require_clause":
		w.Import(facts.Import{Module: module, As: w.Str(clause.First())}, n.Start())
	case "import_clause":
		importClause(w, clause, module)
	}
	if len(w.Imports) == before {
		w.Import(facts.Import{Module: module}, n.Start())
	}
	return 0
}

func importClause(w *sitter.Walker, clause sitter.Node, module facts.Str) {
	for c := range clause.Children() {
		switch c.Kind() {
		case "identifier":
			w.Import(facts.Import{Module: module, Name: w.Intern("default"), As: w.Str(c)}, c.Start())
		case "namespace_import":
			w.Import(facts.Import{Module: module, As: w.Str(c.First())}, c.Start())
		case "named_imports":
			importClause(w, c, module)
		case "import_specifier":
			w.Import(facts.Import{Module: module, Name: unquoted(w, c.First()), As: w.Str(c.Last())}, c.Start())
		}
	}
}

func exportStatement(w *sitter.Walker, n sitter.Node) facts.ExprID {
	declaration, source := n.Field("declaration"), n.Field("source")
	switch {
	case source.Exists():
		reexport(w, n, moduleName(w, source))
	case n.Has("default"):
		export(w, w.Intern("default"), w.Value(n.Last()))
	case declaration.Exists():
		first := len(w.Decls)
		w.Eval(declaration)
		for id := first; id < len(w.Decls); id++ {
			if d := w.Decls[id]; d.Parent == w.Current() && d.IsNode() && d.Kind != facts.Method {
				export(w, d.Name, w.Name(d.Name))
			}
		}
	case n.Has("="):
		export(w, 0, w.Value(n.Last()))
	default:
		for c := range n.Child("export_clause").Children() {
			export(w, unquoted(w, c.Last()), sitter.Name(w, c.First()))
		}
	}
	return 0
}

// export offers a value to other files. What a namespace exports is simply its members.
func export(w *sitter.Walker, name facts.Str, value facts.ExprID) {
	if w.Decls[w.Current()].Kind != facts.Module {
		w.Exports = append(w.Exports, facts.Export{Name: name, Value: value})
		markExported(w, value)
	}
}

func markExported(w *sitter.Walker, value facts.ExprID) {
	switch e := w.Exprs[value]; e.Op {
	case facts.Name:
		stateOf(w).listed = append(stateOf(w).listed, e.Name)
	case facts.Declared:
		w.Decls[e.Decl()].Flags |= facts.Exported
	case facts.Object:
		for _, item := range w.Items(e.List()) {
			if property := w.Exprs[item]; property.Op == facts.Named {
				markExported(w, property.X)
			}
		}
	}
}

func reexport(w *sitter.Walker, n sitter.Node, module facts.Str) {
	imported := w.Imported(module)
	imp := facts.Import{Module: module}
	switch clause := n.First(); clause.Kind() {
	case "namespace_export":
		export(w, unquoted(w, clause.First()), imported)
	case "export_clause":
		for c := range clause.Children() {
			export(w, unquoted(w, c.Last()), w.Member(imported, unquoted(w, c.First())))
		}
	default:
		imp.Flags = facts.Star | facts.Reexport
	}
	w.Import(imp, n.Start())
}

// required returns the string in require("kit") or import("kit").
func required(w *sitter.Walker, n sitter.Node) sitter.Node {
	if n.Kind() == "call_expression" {
		if callee := w.Content(n.First()); callee == "require" || callee == "import" {
			if source := n.Last().First(); source.Kind() == "string" {
				return source
			}
		}
	}
	return sitter.Node{}
}

// importByRequire reads a declarator such as {a, b: c} = require("kit") or
// a = require("kit").a as imports. It reports false for any other.
func importByRequire(w *sitter.Walker, target, value sitter.Node) bool {
	var name sitter.Node
	if value.Kind() == "member_expression" && target.Kind() == "identifier" {
		value, name = value.First(), value.Last()
	}
	source := required(w, value)
	if !source.Exists() {
		return false
	}
	module := moduleName(w, source)
	if target.Kind() == "identifier" {
		w.Import(facts.Import{Module: module, Name: w.Str(name), As: w.Str(target)}, target.Start())
		return true
	}
	for c := range target.Children() {
		key, local := cmp.Or(c.First(), c), cmp.Or(c.Field("value"), c.First(), c)
		if local.First().Exists() { // a nested pattern
			destructure(w, local, w.Member(w.Imported(module), unquoted(w, key)), bindLocal)
			continue
		}
		w.Import(facts.Import{Module: module, Name: unquoted(w, key), As: w.Str(local)}, c.Start())
	}
	return true
}

// orOwnExports reads module.exports as exports, which stands for the file itself.
func orOwnExports(member sitter.Handler) sitter.Handler {
	return func(w *sitter.Walker, n sitter.Node) facts.ExprID {
		if w.Content(n) == "module.exports" {
			return w.Name(w.Intern("exports"))
		}
		return member(w, n)
	}
}

// commonExport tells whether a target is module.exports or one of its properties, and which.
func commonExport(w *sitter.Walker, target sitter.Node) (name sitter.Node, ok bool) {
	if target.Kind() != "member_expression" {
		return name, false
	}
	if w.Content(target) == "module.exports" {
		return name, true
	}
	object := w.Content(target.First())
	return target.Last(), object == "exports" || object == "module.exports"
}
