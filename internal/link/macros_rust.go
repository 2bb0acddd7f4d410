package link

import (
	"strings"

	"goshawk/internal/facts"
)

// macroInScope finds a macro of the file, or else of the crate that a use names, or else of the file's crate or its globs'.
func (r *resolver) macroInScope(u *unit, scope facts.DeclID, bare string) value {
	name, module := u.policy.word(bare), none
	for at := scope; ; at = u.Decls[at].Parent {
		for i := range r.filed(u, importShelf, at, name) {
			if imp := u.Imports[i]; imp.Name != 0 && !r.module(u, imp, asType).isOutside() {
				module, name = r.module(u, imp, asType), u.word(imp.Name)
			} else if imp.Name != 0 && u.Text(imp.Module) != bare {
				return library()
			}
		}
		if r.declIn(u, at); at == 0 {
			break
		}
	}
	if module.form == wholeFile || module.isModule() {
		return r.passedOnMacro(r.unit(module.file), module.symbol().Decl, name)
	}
	if v := r.macroOfCrate(u, name, false); v.found() {
		return v
	}
	for at := scope; ; at = u.Decls[at].Parent {
		for _, m := range r.stars(u, at, 0) {
			if m.form != wholeFile && !m.isModule() {
				continue
			}
			if v := r.passedOnMacro(r.unit(m.file), m.symbol().Decl, name); v.found() {
				return v.by(ByImport)
			}
		}
		if at == 0 || u.Decls[at].Kind == facts.Module {
			return none
		}
	}
}

// passedOnMacro finds a macro in a module's crate, or else in one that its globs lead to.
func (r *resolver) passedOnMacro(u *unit, module facts.DeclID, name word) value {
	v := r.macroOfCrate(u, name, true)
	isMacro := func(n *namesake) bool { return n.kind == facts.Macro }
	if v.found() || r.tracesGlobs || !u.isGlobScope(module) || !anyNamesake(r.namesakesIn(u.policy, rootPlace, name), isMacro) {
		return v
	}
	for _, file := range r.reachOf(u, module).crates {
		if v = r.macroOfCrate(r.unit(file), name, true); v.found() {
			break
		}
	}
	return v
}

// lendsMacros reports whether a file's macros hold in another: its module, or one that takes them by macro_use, is around the other's.
func (r *resolver) lendsMacros(file FileID, to *unit) bool {
	for range maxContainers {
		mod := r.declaringModule(r.unit(file))
		if !mod.found() {
			return true // the root of the crate, or a module of which no more is known
		}
		if _, d := r.decl(mod.symbol()); !d.Flags.Has(facts.Embedded) {
			break
		}
		file = mod.file
	}
	return file == to.id || strings.HasPrefix(to.path, moduleStem(r.path(file))+"/")
}

// crateMacro finds the macro in path::name!.
func crateMacro(r *resolver, module *unit, name word) value {
	if bare, isMacro := strings.CutSuffix(name.text, "!"); isMacro {
		return r.passedOnMacro(module, 0, module.policy.word(bare))
	}
	return none
}

// macroOfCrate finds the nearest macro in a file's crate. One that no path names must be in scope by its place.
func (r *resolver) macroOfCrate(u *unit, name word, byPath bool) value {
	as := asValue
	if byPath {
		as = asCallee
	}
	return r.remember(question(ofPolicy, as, u.id, name.hash), func() value {
		all, best, bestNearness := r.namesakesIn(u.policy, rootPlace, name), none, -1
		for i := range all {
			n := &all[i]
			if n.kind != facts.Macro || r.nearness(u, n.File) <= bestNearness {
				continue
			}
			if at, named := r.place(n, name); !named || at != rootPlace || r.crateRoot(n.File) != r.crateRoot(u.id) {
				continue
			}
			if byPath || n.flags.Has(facts.Exported) || !n.flags.Has(facts.FileLocal) && r.lendsMacros(n.File, u) {
				best, bestNearness = n.value().by(ByGlobalName), r.nearness(u, n.File)
			}
		}
		return best
	})
}
