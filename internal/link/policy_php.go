package link

import (
	"strings"

	"goshawk/internal/facts"
)

func phpPolicy() *policy {
	return &policy{
		family:               "php",
		locate:               locatePHP,
		bareName:             phpFunctionOrConstant,
		namespaces:           true,
		foldsCase:            true,
		typeMember:           phpMember,
		lentMember:           phpLentMember,
		madeByLibrary:        madeByContainer,
		linkMagic:            linkPHPMagic,
		getters:              []string{"get", "is", "has"},
		duckTyped:            true,
		methodPointers:       true,
		separateMethods:      true,
		order:                mixinsFirst,
		inheritsConstructors: true,
		library:              phpLibrary,
	}
}

// locatePHP finds a namespace, which the reader spells in full, or a file that is included.
func locatePHP(r *resolver, u *unit, imp facts.Import) value {
	name := u.Text(imp.Module)
	if strings.HasPrefix(name, `\`) {
		return r.namespaceAt(word{}, u.descend(rootPlace, imp.Module))
	}
	return r.firstFile(join(u.folder, name), join(name))
}

// firstFile returns the first of some paths that exists, as a module, or else a library.
func (r *resolver) firstFile(paths ...string) value {
	for _, path := range paths {
		if file, exists := r.find(path); exists {
			return fileModule(file)
		}
	}
	return library()
}

// phpFunctionOrConstant looks in the current namespace and then in the global one. The name is never a class's.
func phpFunctionOrConstant(r *resolver, u *unit, scope facts.DeclID, name word, as role) value {
	for scope != 0 && u.Decls[scope].Kind != facts.Module {
		scope = u.Decls[scope].Parent
	}
	plays := func(v value) bool {
		return v.form == overloads || v.isCallable() && as == asCallee || v.isVariable() && as != asCallee
	}
	if v := r.inPlace(u, u.placeWithin(scope), name, as); plays(v) {
		return v
	}
	if v := r.inPlace(u, rootPlace, name, as); plays(v) {
		return v.by(ByGlobalName)
	}
	if v := r.outside(u, name); !v.isType() {
		return v
	}
	return value{form: foreign}
}

// phpMember prefers what is implemented or declared further up to an abstract
// method or a property that is only assigned, and follows a trait's aliases.
func phpMember(r *resolver, from *unit, t value, name word, as role) value {
	isWeak := func(v value) bool {
		if v.form != declared {
			return false
		}
		_, d := r.decl(v.symbol())
		return d.Flags.Has(facts.Abstract|facts.Prototype) && !d.Flags.Has(facts.Alias)
	}
	found := r.inheritedMember(from, t, name, as)
	if !found.found() {
		return r.libraryMember(from, objectType, t, name, as)
	}
	if isWeak(found) && (found.isVariable() || r.isInInterface(found)) {
		receiver := r.instantiate(t)
		receiver.marks &^= isSuper
		for _, base := range r.ancestors(t) {
			if base.form != instance {
				continue
			}
			if v := r.ownMember(base, name, as, false); v.form == declared && !isWeak(v) {
				return r.bind(v, base, receiver).by(ByType)
			}
		}
	}
	if found.isCallable() {
		if u, d := r.decl(found.symbol()); d.Flags.Has(facts.Alias) {
			return r.eval(u, d.Value, asCallee)
		}
	}
	return found
}

func (r *resolver) isInInterface(member value) bool {
	u, d := r.decl(member.symbol())
	return u.Decls[d.Parent].Kind == facts.Interface
}

const phpLibrary = `
@object { createMock|createStub<T>(class-string<T>) T }
app|resolve<T>(class-string<T>) T
array_values|array_filter|array_reverse|array_slice|array_unique|array_merge|iterator_to_array<T>(T) T
array_pop|array_shift|reset|end|current|next<E>(@sequence<E>) E
array_map<E, R>(fn(E) R, @sequence<E>) @sequence<R>
usort|uasort<E>(@sequence<E>, fn(E, E))
`
