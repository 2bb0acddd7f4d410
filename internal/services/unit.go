package services

import (
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/overlay"
	"goshawk/internal/source"
)

// place identifies a file, a declaration, or with expr a call or an anonymous function.
type place struct {
	index.Symbol
	expr facts.ExprID
}

// unit is one file's facts, filed for the evaluator.
type unit struct {
	*facts.File
	id           index.FileID
	path, family string
	isTest       bool
	// unlinked is set if the facts were made here, so that the resolver does not know them.
	unlinked bool
	// marked are the libraries whose marks the file holds.
	marked []*library

	params  map[facts.ExprID]parameter
	lambdas []lambda // in the order of closing: inner ones first
	stores  map[string][]store
	yields  map[facts.DeclID][]facts.ExprID
	// next holds, for a call, the call of a method on its result.
	next       map[facts.ExprID]facts.ExprID
	refs       map[facts.ExprID]*facts.Ref // the first to each expression
	annotated  map[facts.DeclID][]*facts.Ref
	recorders  map[facts.DeclID]bool
	lines      []string
	injections [][]int // the matches of injection
}

// parameter is a function's parameter or type parameter, by its number.
type parameter struct {
	of     place
	number int
}

// receiverNumber is that of C#'s "this" parameter.
const receiverNumber = -1

// lambda is an anonymous function that holds the expressions from first up to id.
type lambda struct{ first, id facts.ExprID }

// store is a value given to a variable or field: to target, or by its name in a literal of the type holder.
type store struct {
	op                    facts.Op
	target, holder, value facts.ExprID
}

func newUnit(id index.FileID, filePath, family string, file *facts.File) *unit {
	u := &unit{File: file, id: id, path: filePath, family: family, isTest: isTest(filePath),
		params: map[facts.ExprID]parameter{}, stores: map[string][]store{}, yields: map[facts.DeclID][]facts.ExprID{},
		next: map[facts.ExprID]facts.ExprID{}}
	extended := map[facts.ExprID]place{} // the extension functions, by the type that they extend
	for decl := range u.Decls {
		u.fileParams(u.Decls[decl].Params, u.declared(facts.DeclID(decl)))
		if u.Decls[decl].Kind.IsCallable() {
			u.fileParams(u.Decls[decl].TypeParams, u.declared(facts.DeclID(decl)))
		}
		if d := &u.Decls[decl]; d.Flags.Has(facts.Extends) {
			extended[d.Owner] = u.declared(facts.DeclID(decl))
		}
	}
	for i, e := range u.Exprs {
		switch id := facts.ExprID(i); e.Op {
		case facts.Lambda:
			u.fileParams(e.List(), u.at(id))
		case facts.Local:
			if of, ok := extended[e.X]; ok && e.Y == 0 {
				u.params[id] = parameter{of, receiverNumber}
			}
		case facts.Body:
			u.lambdas = append(u.lambdas, lambda{e.X, id + 1})
		case facts.Assigned, facts.Appended:
			name := u.Text(u.Exprs[e.X].Name)
			u.stores[name] = append(u.stores[name], store{op: e.Op, target: e.X, value: e.Y})
		case facts.Yielded:
			u.yields[e.Decl()] = append(u.yields[e.Decl()], e.Y)
		case facts.Cast:
			u.fileFields(e)
		case facts.Call:
			if callee := u.Exprs[e.X]; callee.Op == facts.Member && u.Exprs[callee.X].Op == facts.Call {
				u.next[callee.X] = id
			}
		default:
		}
	}
	return u
}

func (u *unit) fileParams(params facts.List, of place) {
	for number, id := range u.Items(params) {
		u.params[id] = parameter{of, number}
	}
}

// fileFields files the fields of a literal such as Go's T{a: b}.
func (u *unit) fileFields(cast facts.Expr) {
	if literal := u.Exprs[cast.Y]; literal.Op == facts.Object {
		for _, id := range u.Items(literal.List()) {
			if field := u.Exprs[id]; field.Op == facts.Named {
				u.stores[u.Text(field.Name)] = append(u.stores[u.Text(field.Name)], store{op: facts.Assigned, holder: cast.X, value: field.X})
			}
		}
	}
}

func (u *unit) at(expr facts.ExprID) place { return place{index.Symbol{File: u.id}, expr} }

func (u *unit) declared(decl facts.DeclID) place {
	return place{Symbol: index.Symbol{File: u.id, Decl: decl}}
}

func (u *unit) nameOf(id facts.ExprID) string { return u.Text(u.BareName(id)) }

// refTo returns the first reference to an expression, or nil.
func (u *unit) refTo(id facts.ExprID) *facts.Ref {
	if u.refs == nil {
		u.refs = make(map[facts.ExprID]*facts.Ref, len(u.Refs))
		for i := range slices.Backward(u.Refs) {
			u.refs[u.Refs[i].Expr] = &u.Refs[i]
		}
	}
	return u.refs[id]
}

// site returns the place of a line in a declaration, which may be no node.
func (u *unit) site(in facts.DeclID, line uint32) Site {
	return Site{index.Symbol{File: u.id, Decl: overlay.NodeAround(u.File, in)}, line}
}

// around returns, innermost first, the anonymous functions that hold an expression.
func (u *unit) around(id facts.ExprID) (holders []place) {
	first, _ := slices.BinarySearchFunc(u.lambdas, id+1, func(l lambda, at facts.ExprID) int { return int(l.id) - int(at) })
	for _, l := range u.lambdas[first:] {
		if l.first <= id {
			holders = append(holders, u.at(l.id))
		}
	}
	return holders
}

// firstIn returns the first expression inside an anonymous function.
func (u *unit) firstIn(id facts.ExprID) facts.ExprID {
	if body := u.Exprs[id-1]; body.Op == facts.Body {
		return body.X
	}
	return id
}

// lastLine returns the line of the last reference in an anonymous function, or zero.
func (u *unit) lastLine(id facts.ExprID) (line uint32) {
	for inner := u.firstIn(id); inner < id; inner++ {
		if ref := u.refTo(inner); ref != nil {
			line = max(line, ref.Line)
		}
	}
	return line
}

// isWithin reports whether a declaration is another or lies in it.
func (u *unit) isWithin(inner, outer facts.DeclID) bool {
	for inner > outer {
		inner = u.Decls[inner].Parent
	}
	return inner == outer
}

// dotted spells a module's name, and that of a member of it, in one way for all languages.
func dotted(module, member string) string {
	module = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(module, "node:"), "::", "."), `\`, ".")
	if member != "" && member != "default" {
		module = strings.TrimSuffix(module, ".") + "." + member
	}
	return module
}

func (u *unit) importedPath(imp facts.Import) string {
	if u.family == "php" || u.family == "rust" {
		return strings.TrimPrefix(dotted(u.Text(imp.Module), u.Text(imp.Name)), ".")
	}
	return dotted(u.Text(imp.Module), u.Text(imp.Name))
}

// importOf returns the import that binds a name.
func (u *unit) importOf(name facts.Str) (facts.Import, bool) {
	for _, imp := range u.Imports {
		if imp.As == name || imp.As == 0 && u.family == "go" && goPackage(u.Text(imp.Module)) == u.Text(name) {
			return imp, true
		}
	}
	return facts.Import{}, false
}

// hasImport reports whether the path of an import ends in one of some names.
func (u *unit) hasImport(names ...string) bool {
	return slices.ContainsFunc(u.Imports, func(imp facts.Import) bool {
		path := u.importedPath(imp)
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasSuffix(path, name) })
	})
}

// goPackage returns the name that a Go package has by convention.
func goPackage(module string) string {
	folder, name := path.Split(module)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = path.Base(folder)
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return strings.TrimSuffix(name, "-go")
}

// mayUse reports whether the file imports a library, or spells a name by which it is reached without an import.
func (u *unit) mayUse(l *library) bool {
	leadsTo := func(path string) bool {
		return slices.ContainsFunc(l.imports, func(imported string) bool { return isBelow(path, imported) || isBelow(imported, path) })
	}
	if slices.ContainsFunc(u.Imports, func(imp facts.Import) bool { return leadsTo(u.importedPath(imp)) }) {
		return true
	}
	return u.family != "go" && u.family != "python" && slices.ContainsFunc(u.Exprs, func(e facts.Expr) bool {
		return e.Op == facts.Name && leadsTo(u.Text(e.Name)) || (e.Op == facts.Param || e.Op == facts.Member) && slices.Contains(l.customary, u.Text(e.Name)) ||
			e.Op == facts.Member && e.X == 0 && leadsTo("import.meta."+u.Text(e.Name)) ||
			e.Op == facts.Member && u.Exprs[e.X].Op == facts.Imported && leadsTo(strings.TrimPrefix(dotted(u.Text(u.Exprs[e.X].Name), u.Text(e.Name)), "."))
	})
}

func isTest(filePath string) bool { return source.RoleOf(filePath).Has(source.Test) }
