package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// module returns what an import's Module names.
func (r *resolver) module(u *unit, imp facts.Import, as role) value {
	subject := mix(uint64(imp.Module)<<32|uint64(imp.In), uint64(imp.Flags)<<32|uint64(imp.Name))
	if u.policy.locate != nil {
		as = asValue
	}
	return r.remember(question(ofModule, as, u.id, subject), func() value {
		switch {
		case u.policy.locate != nil:
			return u.policy.locate(r, u, imp)
		case u.policy.namespaces:
			return r.walk(u, r.rootNamespace(), u.Text(imp.Module), as)
		}
		return value{}
	}).orUnknown()
}

// importValue returns what an import binds.
func (r *resolver) importValue(u *unit, imp facts.Import, as role) value {
	if imp.Name == 0 {
		return r.module(u, imp, as).by(ByImport)
	}
	return r.member(u, r.valueOf(r.module(u, imp, asType)), u.word(imp.Name), as).by(ByImport)
}

// imported finds a name among the imports of one scope that have all of some flags.
func (r *resolver) imported(u *unit, scope facts.DeclID, name word, as role, needed facts.ImportFlags) value {
	best := none
	var twins importedTwins
	for i := range r.filed(u, importShelf, scope, name) {
		if imp := u.Imports[i]; imp.Flags&needed == needed {
			v := r.remember(question(ofImport, as, u.id, uint64(i)), func() value { return r.importValue(u, imp, as) })
			if v.known() && !v.isOutside() {
				if imp.Flags&facts.Conditional == 0 {
					return v
				}
				twins.add(v, imp.Flags&facts.ForOtherSystem != 0)
			}
			if !best.known() {
				best = v
			}
		}
	}
	if len(twins.values) > 0 {
		return r.amongImports(twins.values)
	}
	return best
}

// stars returns the modules that one scope imports whole.
func (r *resolver) stars(u *unit, scope facts.DeclID, needed facts.ImportFlags) []value {
	return r.rememberList(question(ofStars, 0, u.id, uint64(scope)<<32|uint64(needed)), func(mark int) {
		for i := range r.filed(u, importShelf, scope, u.word(0)) {
			if imp := u.Imports[i]; imp.Flags&(needed|facts.Star) == needed|facts.Star {
				m := r.valueOf(r.importValue(u, imp, asType))
				if imp.Flags&facts.Conditional != 0 {
					m.marks |= isConditional
				}
				if imp.Flags&facts.ForOtherSystem != 0 {
					m.marks |= isOtherSystem
				}
				if imp.Flags&facts.Reexport != 0 {
					m.marks |= isPassedOn
				}
				if m.known() && m.form != foreign && (m.form != wholeFile || !u.policy.includes) {
					r.push(m)
				}
			}
		}
		if u.policy.dynamic {
			slices.Reverse(r.stack[mark:]) // the last import overwrites the others
		}
	})
}

// starImported finds a name in the modules that one scope imports whole, and last in the root namespace.
func (r *resolver) starImported(u *unit, scope facts.DeclID, name word, as role, needed facts.ImportFlags) value {
	if scope != 0 && !u.nestedImports && !r.isAway(u) {
		return none
	}
	if u.policy.knottedGlobs && strings.HasSuffix(name.text, "!") {
		return none // see macroInScope
	}
	if !r.tracesGlobs && u.isGlobScope(scope) {
		return r.globbed(u, scope, name, as)
	}
	if v := r.inBarrel(u, scope, name, as, needed); v.known() {
		return v
	}
	var twins importedTwins
	for _, m := range r.stars(u, scope, needed) {
		if v := r.starMember(u, m, name, as); v.found() {
			if m.marks&isConditional == 0 {
				return v
			}
			twins.add(v, m.marks&isOtherSystem != 0)
		}
	}
	if len(twins.values) > 0 {
		return r.amongImports(twins.values)
	}
	if scope == 0 && needed == 0 && u.policy.namespaces && u.Package != 0 {
		return r.inPlace(u, rootPlace, name, as).by(ByGlobalName)
	}
	return none
}

func (r *resolver) starMember(u *unit, m value, name word, as role) value {
	if hidden := u.policy.hiddenFromStar; hidden != nil && m.form == wholeFile && hidden(r, r.unit(m.file), name) {
		return none
	}
	if m.form == wholeFile {
		return r.fileMember(r.unit(m.file), name, as) // which guards itself
	}
	return r.guarded(m, name, as, func() value { return r.findMember(u, m, name, as) }).by(ByImport)
}

// fileMember finds a name that a file offers to its importers, or none.
func (r *resolver) fileMember(u *unit, name word, as role) value {
	return r.remember(question(ofFileMember, as, u.id, name.hash), func() value {
		if v := r.exported(u, name, as); v.known() && (v.form != foreign || u.policy.explicitExports) {
			return v
		}
		// A package's "from . import part" finds nothing here but itself.
		declared := r.blockMember(u, 0, name, as)
		if declared.known() || declared.found() && u.policy.submodule == nil {
			return declared
		}
		if own := r.ownValue(u); own.known() {
			if v := r.findMember(u, own, name, as); v.found() {
				return v
			}
		}
		if u.policy.submodule != nil {
			if v := u.policy.submodule(r, u, name); v.found() {
				return v
			}
		}
		return declared
	}).by(ByImport)
}

// exported evaluates a file's Export of a name, or with the empty name the file's own value.
func (r *resolver) exported(u *unit, name word, as role) value {
	if u.policy.noExports {
		return none
	}
	best := none
	for i := range r.filed(u, exportShelf, 0, name) {
		if v := r.eval(u, u.Exports[i].Value, as); v.known() || !best.found() {
			best = v // the last assignment holds
		}
	}
	return best
}

// exports reports whether a file has an Export of a name.
func (r *resolver) exports(u *unit, name word) bool { return r.hasFiling(u, exportShelf, 0, name) }

// ownValue returns what a file stands for as a whole, as after "module.exports = f", or none.
func (r *resolver) ownValue(u *unit) value {
	if u.policy.noExports {
		return none
	}
	return r.valueOf(r.exported(u, u.word(0), asValue))
}

// blockMember finds a name that a file, or one of its Module blocks, declares or passes on.
func (r *resolver) blockMember(u *unit, block facts.DeclID, name word, as role) value {
	p := u.policy
	var public facts.Flags
	if p.explicitExports && block == 0 {
		public = facts.Exported
	}
	passedOn := facts.Reexport
	if p.importsAreMembers {
		passedOn = 0
	}
	mark := len(r.stack)
	r.pushChildren(u, block, name, as, public)
	own := r.choose(u, mark)
	if own.found() && !r.isPlaceholder(u, own) {
		return own
	}
	if v := r.imported(u, block, name, as, passedOn); v.found() {
		return v
	}
	if own.found() {
		return own
	}
	return r.starImported(u, block, name, as, passedOn)
}

// moduleMember finds a name in a Module, or none.
func (r *resolver) moduleMember(from *unit, module value, name word, as role) value {
	u, _ := r.decl(module.symbol())
	p, id := u.policy, module.symbol().Decl
	if p.moduleBody != nil {
		if body := p.moduleBody(r, u, id); body.found() {
			return r.findMember(from, body, name, as)
		}
	}
	switch {
	case p.modulesAreTypes:
		return r.typeMember(from, module, name, as)
	case p.namespaces:
		return r.namespaceMember(from, r.namespaceOf(module), name, as)
	}
	for _, part := range r.parts(module) {
		if v := r.blockMember(u, part.symbol().Decl, name, as); v.found() {
			return v.by(ByImport)
		}
	}
	return none
}
