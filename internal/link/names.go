package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// lookup finds what a bare name means within a declaration.
func (r *resolver) lookup(u *unit, scope facts.DeclID, name word, as role) value {
	p := u.policy
	if u.isLibrary() {
		return r.outside(u, name)
	}
	if p.bareName != nil {
		return p.bareName(r, u, scope, name, as)
	}
	for at := scope; at != 0; at = u.Decls[at].Parent {
		if v := r.inScope(u, at, at == scope, name, as); v.found() {
			return v
		}
		if p.sealedModules && r.declIn(u, at).Kind == facts.Module {
			return r.unbound(u, scope, name, as)
		}
	}
	v := r.share(u, question(ofTopLevelName, as, u.id, name.hash), func(r *resolver) value { return r.atTopLevel(u, name, as) })
	if v.found() {
		return v
	}
	return r.unbound(u, scope, name, as)
}

// inScope looks at one enclosing declaration.
func (r *resolver) inScope(u *unit, at facts.DeclID, innermost bool, name word, as role) value {
	p := u.policy
	kind := u.Decls[at].Kind
	if p.folderPackages || !p.implicitThis && !u.nestedImports && kind.IsCallable() && !r.isAway(u) {
		return none
	}
	d := r.declIn(u, at)
	if kind == facts.Module {
		if v := r.inModule(u, at, name, as); v.found() {
			return v
		}
	}
	if p.implicitThis {
		if v := r.inReceiver(u, at, d, name, as); v.found() {
			return v
		}
	}
	if p.classScope && innermost && kind.IsType() {
		if v := r.children(u, at, name, as); v.found() {
			return v
		}
	}
	if v := r.imported(u, at, name, as, 0); v.found() {
		return v
	}
	return r.starImported(u, at, name, as, 0)
}

// inReceiver looks among the members of the type that a declaration is or belongs to.
func (r *resolver) inReceiver(u *unit, at facts.DeclID, d *facts.Decl, name word, as role) value {
	t := r.selfOf(u, at, d)
	if !t.known() {
		return none
	}
	t.marks |= isSelf
	if v := r.findMember(u, t, name, as); v.found() && !r.isPrivateToSupertype(u, at, v) {
		return v.by(ByScope)
	}
	if v := r.extensionFunction(u, t, name, as); v.found() {
		return v
	}
	if u.policy.exactArity && as == asCallee { // what every object has hides an outer type's method
		if v := r.libraryMember(u, objectType, t, name, as); v.found() {
			return v
		}
	}
	// The body of A::B::f also sees what surrounds B.
	if d.Owner != 0 && t.form == instance && u.policy.outerNamespaces && !t.isOutside() {
		home, owner := r.decl(t.symbol())
		for outer := owner.Parent; outer != 0; outer = home.Decls[outer].Parent {
			if r.declIn(home, outer).Kind == facts.Module { // where this file may have names of its own
				if v := r.inPlace(u, home.placeWithin(outer), name, as); v.found() {
					return v
				}
			}
			if v := r.inScope(home, outer, false, name, as); v.found() {
				return v
			}
		}
	}
	return none
}

func (r *resolver) inModule(u *unit, at facts.DeclID, name word, as role) value {
	own := r.children(u, at, name, as)
	if !u.policy.namespaces || r.settles(u, own) {
		return own
	}
	if v := r.imported(u, at, name, as, 0); v.found() && !own.found() {
		return v
	}
	if v := r.inNamespaces(u, u.placeOf(at), u.Decls[at].Name, name, as); v.found() {
		return v
	}
	return own
}

// settles reports whether a file's own declaration leaves no need to look at other files'.
func (r *resolver) settles(u *unit, own value) bool {
	if own.form != declared {
		return own.found() && !u.policy.overloads
	}
	d := &u.Decls[own.id]
	return !d.Flags.Has(facts.Prototype) && (!u.policy.overloads || !own.isCallable() || d.Flags.Has(facts.FileLocal))
}

// inNamespaces looks in the namespace that a qualified name leads to and, where the language does, in those on the way.
func (r *resolver) inNamespaces(u *unit, from place, qualified facts.Str, name word, as role) value {
	if !u.policy.outerNamespaces {
		return r.inPlace(u, u.descend(from, qualified), name, as)
	}
	places := make([]place, 0, 8)
	for segment := range segments(u.Text(qualified)) {
		from = from.inside(u.policy.word(segment))
		places = append(places, from)
	}
	for _, in := range slices.Backward(places) {
		if v := r.inPlace(u, in, name, as); v.found() {
			return v
		}
	}
	return none
}

func (r *resolver) atTopLevel(u *unit, name word, as role) value {
	p := u.policy
	own := r.children(u, 0, name, as)
	if r.settles(u, own) && !r.isPlaceholder(u, own) {
		return own
	}
	if v := r.imported(u, 0, name, as, 0); v.found() && (!own.found() || !v.isOutside()) {
		return v
	}
	if p.folderPackages || p.namespaces && u.Package != 0 {
		if v := r.inNamespaces(u, rootPlace, u.Package, name, as); v.found() {
			return v
		}
	}
	if p.namespaces && u.Package == 0 {
		if v := r.inPlace(u, rootPlace, name, as); v.found() {
			return v.by(ByGlobalName)
		}
	}
	if own.found() {
		return own
	}
	return r.starImported(u, 0, name, as, 0)
}

// isPlaceholder reports whether a variable only stands in for an import that may fail.
func (r *resolver) isPlaceholder(u *unit, v value) bool {
	return u.policy.dynamic && v.isVariable() && u.Decls[v.id].Type == 0 && u.Decls[v.id].Value == 0
}

// unbound gives a meaning to a name that no scope binds.
func (r *resolver) unbound(u *unit, scope facts.DeclID, name word, as role) value {
	p := u.policy
	if p.unbound != nil {
		if v := p.unbound(r, u, scope, name, as); v.found() {
			return v
		}
	}
	if p.namespaces && strings.ContainsAny(name.text, `.:\`) {
		return r.walk(u, r.rootNamespace(), name.text, as)
	}
	v := r.outside(u, name)
	switch {
	case v.form != foreign:
		return v
	case p.isFacade(name):
		return r.namespaceAt(name, u.descend(rootPlace, u.Package))
	case as == asCallee && p.openCalls:
		return value{}
	case as != asCallee && p.namespaces:
		return r.relativeNamespace(u, scope, name)
	}
	return v
}

// outside returns the library's declaration of a name, or else a foreign value.
func (r *resolver) outside(u *unit, name word) value {
	if slices.Contains(u.policy.topTypes, name.text) {
		return value{}
	}
	lib := r.unit(u.policy.libraryFile)
	for id := range r.filed(lib, declShelf, 0, name) {
		return lib.declaration(facts.DeclID(id))
	}
	return r.foreignNamed(name, isPath)
}

// children finds a name among the declarations directly in one.
func (r *resolver) children(u *unit, parent facts.DeclID, name word, as role) value {
	mark := len(r.stack)
	r.pushChildren(u, parent, name, as, 0)
	return r.choose(u, mark)
}

// pushChildren pushes the candidates in a declaration that have all of some flags.
func (r *resolver) pushChildren(u *unit, parent facts.DeclID, name word, as role, needed facts.Flags) {
	for id := range r.filed(u, declShelf, parent, name) {
		d := &u.Decls[id]
		// A constructor that bears its type's name is no meaning of that name.
		namedForType := d.Flags.Has(facts.Constructor) && name.text != "" && d.Name == r.declIn(u, parent).Name
		kind := d.Kind
		if facts.DeclID(id) == parent {
			kind = facts.Method // a type as its own constructor
		}
		needsPointer := u.policy.methodPointers && as == asValue && kind.IsCallable() && name.text != "" && !u.isLibrary()
		if d.Flags&needed == needed && !namedForType && !needsPointer && !isDetached(d) {
			r.offer(u.policy, Symbol{u.id, facts.DeclID(id)}, kind, d.Flags, as)
		}
	}
}

// isDetached reports whether a declaration belongs to its Owner rather than to the scope that it is written in.
func isDetached(d *facts.Decl) bool { return d.Owner != 0 && !d.Flags.Has(facts.Extends) }

// offer pushes a candidate if it can play a role. Until choose, its list holds its rank.
func (r *resolver) offer(p *policy, s Symbol, kind facts.Kind, flags facts.Flags, as role) {
	if rank := p.rank(kind, as); rank > 0 && !flags.Has(facts.Unlisted) {
		isSecond := flags.Has(facts.Prototype) || p.conditional && flags.Has(facts.OtherSystem)
		if rank *= 2; !isSecond || p.overloads && kind.IsCallable() {
			rank++
		}
		r.push(foundByName(s, kind, flags).with(valueList(rank)))
	}
}

// rank says how well a kind of declaration plays a role; zero if it cannot.
func (p *policy) rank(kind facts.Kind, as role) int {
	var byRole [3]int
	switch {
	case kind.IsType():
		byRole = [3]int{asValue: 2, asType: 4, asCallee: 2}
		if kind == facts.Interface || kind == facts.Type {
			byRole = [3]int{asValue: 1, asType: 3, asCallee: 1}
		}
	case kind == facts.Table:
		byRole[asType] = 4
	case kind == facts.Module:
		byRole = [3]int{asValue: 1, asType: 2}
	case kind.IsCallable():
		byRole = [3]int{asValue: 3, asCallee: 4}
		if p.dynamic && kind == facts.Function {
			byRole[asType] = 1 // new F()
		}
		if p.methodPointers && kind == facts.Function {
			byRole[asValue] = 1 // Order::find() is the class's, though a function is named Order too
		}
	case kind == facts.Macro:
		byRole = [3]int{asValue: 3, asType: 1, asCallee: 4}
	case kind == facts.Field || kind == facts.Variable:
		byRole = [3]int{asValue: 4, asCallee: 3}
		if p.separateMethods && kind == facts.Field {
			byRole[asCallee] = 0
		}
		if p.dynamic && !p.separateMethods {
			byRole[asValue] = 3
		}
		if p.dynamic && kind == facts.Variable {
			byRole[asType] = 1
		}
	}
	return byRole[as]
}

// choose pops the candidates that were offered and returns the one meant, a set of overloads, or none.
func (r *resolver) choose(from *unit, mark int) value {
	switch len(r.stack) - mark {
	case 0:
		return none
	case 1:
		// Only includes leave a declaration that its name finds out of sight.
		if c := r.stack[mark]; !from.policy.includes || c.file == from.id || c.isOutside() || r.affinity(from, c.symbol()) >= 0 {
			return r.pop(mark)[0].with(0)
		}
	}
	candidates := r.stack[mark:]
	kept, best := 0, -1
	for _, c := range candidates {
		score := int(c.list) << 32
		if c.file < firstLibrary {
			affinity := r.affinity(from, c.symbol())
			if affinity < 0 {
				continue
			}
			if !from.policy.overloads || !c.isCallable() {
				score += affinity << 1
			}
		}
		if c.declKind() != facts.Macro {
			score++
		}
		if score > best {
			kept, best = 0, score
		}
		if score == best && (kept == 0 || r.rivals(from, candidates[kept-1], c)) {
			candidates[kept] = c.with(0)
			kept++
		}
	}
	r.pop(mark)
	switch kept {
	case 0:
		return none
	case 1:
		return candidates[0]
	}
	return r.overloadsOf(candidates[:min(kept, maxOverloads+1)]...)
}

// rivals reports whether a later candidate of equal rank stays in the running beside an earlier one.
func (r *resolver) rivals(from *unit, earlier, later value) bool {
	return later.isCallable() && earlier.isCallable() && (from.policy.overloads || earlier.file != later.file)
}

func (r *resolver) affinity(from *unit, candidate Symbol) int {
	if from.policy.affinity != nil {
		return from.policy.affinity(r, from, candidate)
	}
	return r.nearness(from, candidate.File)
}
