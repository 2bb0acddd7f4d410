package link

import (
	"iter"

	"goshawk/internal/facts"
)

// inPlace finds a name among all that the family's files declare in one namespace.
// With folderPackages, only the folder of the given file counts.
func (r *resolver) inPlace(from *unit, in place, name word, as role) value {
	mark := len(r.stack)
	r.pushPlaced(from, in, name, as)
	return r.choose(from, mark)
}

func (r *resolver) pushPlaced(from *unit, in place, name word, as role) {
	p := from.policy
	all := r.namesakesIn(p, in, name)
	if p.folderPackages && len(all) > 2 {
		first, end := r.tree.Under(from.folder)
		all = all[firstFrom(all, first):firstFrom(all, end)]
	}
	sawModule := false
	for i := range all {
		n := &all[i]
		switch {
		case n.kind == facts.Field && !n.flags.Has(facts.Const) && !p.modulesAreTypes,
			n.kind == facts.Module && sawModule,
			p.rank(n.kind, as) == 0,
			n.flags.Has(facts.FileLocal) && n.File != from.id && (p.isHeader == nil || !p.isHeader(r.path(n.File))),
			p.folderPackages && folderOf(r.path(n.File)) != from.folder:
			continue
		}
		if at, named := r.place(n, name); named && at == in && (p.sees == nil || p.sees(r, from, n)) {
			sawModule = sawModule || n.kind == facts.Module
			r.offer(p, n.Symbol, n.kind, n.flags, as)
		}
	}
}

func (r *resolver) rootNamespace() value { return r.namespaceAt(word{}, rootPlace) }

// namespaceAt returns the namespace at a place, whose last name is given.
func (r *resolver) namespaceAt(last word, p place) value {
	mark := len(r.stack)
	r.push(p.asItem())
	return r.popNamespace(last, mark)
}

func (p place) asItem() value  { return value{origin: origin{id: p.path}, list: valueList(p.last)} }
func (v value) asPlace() place { return place{path: v.id, last: uint32(v.list)} }

func (r *resolver) popNamespace(last word, mark int) value {
	v := r.foreignNamed(last, 0)
	v.form, v.list = namespace, r.listOf(r.pop(mark)...)
	return v
}

// relativeNamespace takes an unbound name for the start of a qualified one. No
// file declares the a of "package a.b", so only a member can show that it exists.
func (r *resolver) relativeNamespace(u *unit, scope facts.DeclID, name word) value {
	mark := len(r.stack)
	r.push(rootPlace.inside(name).asItem())
	if u.policy.outerNamespaces {
		r.pushPrefixes(u, rootPlace, u.Package, name)
		for at := scope; at != 0; at = u.Decls[at].Parent {
			if d := r.declIn(u, at); d.Kind == facts.Module {
				r.pushPrefixes(u, u.placeOf(at), d.Name, name)
			}
		}
	}
	return r.popNamespace(name, mark)
}

func (r *resolver) pushPrefixes(u *unit, from place, qualified facts.Str, name word) {
	for segment := range segments(u.Text(qualified)) {
		from = from.inside(u.policy.word(segment))
		r.push(from.inside(name).asItem())
	}
}

// namespaceMember finds a name that is declared in a namespace, or none.
func (r *resolver) namespaceMember(from *unit, ns value, name word, as role) value {
	for _, path := range r.items(ns.list) {
		if v := r.inPlace(from, path.asPlace(), name, as); v.found() {
			return v.by(ByImport)
		}
	}
	return none
}

// beyond returns what a name that a namespace does not declare may be: a library's, or a deeper namespace.
func (r *resolver) beyond(from *unit, ns value, name word, as role) value {
	if v := r.outside(from, name); v.form != foreign || as == asCallee {
		return v
	}
	if from.policy.isFacade(name) {
		return ns
	}
	mark := len(r.stack)
	for _, path := range r.items(ns.list) {
		r.push(path.asPlace().inside(name).asItem())
	}
	return r.popNamespace(name, mark)
}

// namespaceOf returns the namespace of which a Module is one block.
func (r *resolver) namespaceOf(module value) value {
	u, d := r.decl(module.symbol())
	return r.namespaceAt(u.word(d.Name), u.placeWithin(module.symbol().Decl))
}

// walk follows a qualified name, such as "a.b.C" or "a::b", from a module, namespace or type.
func (r *resolver) walk(from *unit, v value, qualified string, as role) value {
	previous := ""
	for segment := range segments(qualified) {
		if previous != "" {
			v = r.valueOf(r.member(from, v, from.policy.word(previous), asType))
		}
		previous = segment
	}
	if previous == "" {
		return v
	}
	return r.member(from, v, from.policy.word(previous), as)
}

// parts returns every declaration of an open type or module, itself first.
func (r *resolver) parts(t value) []value {
	return r.rememberList(question(ofParts, 0, t.file, uint64(t.id)), func(int) {
		r.push(declaration(t.symbol(), t.declKind()))
		for n := range r.partsInOrder(t) {
			if n.Symbol != t.symbol() {
				r.push(n.value())
			}
		}
	})
}

// firstPart returns the one declaration of an open type or module on which all its parts agree.
func (r *resolver) firstPart(t value) value {
	for n := range r.partsInOrder(t) {
		return n.value()
	}
	return t
}

func (r *resolver) partsInOrder(t value) iter.Seq[*namesake] {
	return func(yield func(*namesake) bool) {
		u, d := r.decl(t.symbol())
		if d.Name == 0 || u.isLibrary() {
			return
		}
		name, in := u.word(d.Name), u.placeOf(t.symbol().Decl)
		all := r.namesakesIn(u.policy, in, name)
		for i := range all {
			if n := &all[i]; n.kind == d.Kind && (u.policy.namespaces || n.File == u.id) {
				if at, named := r.place(n, name); named && at == in && r.sameArity(u, d, n.Symbol) && !yield(n) {
					return
				}
			}
		}
	}
}

// sameArity tells Task from Task<T>.
func (r *resolver) sameArity(u *unit, d *facts.Decl, other Symbol) bool {
	otherUnit := r.unit(other.File)
	return len(u.Items(d.TypeParams)) == len(otherUnit.Items(otherUnit.Decls[other.Decl].TypeParams))
}

// definition returns the declaration that a Prototype announces, or none. Any other is its own definition.
func (r *resolver) definition(v value) value {
	u, d := r.decl(v.symbol())
	if !d.Flags.Has(facts.Prototype) {
		return v
	}
	return r.remember(question(ofDefinition, 0, v.file, uint64(v.id)), func() value {
		name, in := u.word(d.Name), u.placeOf(v.symbol().Decl)
		all := r.namesakesIn(u.policy, in, name)
		best, bestScore := none, -1
		for i := range all {
			n := &all[i]
			if n.flags.Has(facts.Prototype) || n.kind.IsCallable() != d.Kind.IsCallable() || n.kind.IsType() != d.Kind.IsType() ||
				n.kind == facts.Extension || n.File != u.id && !u.policy.namespaces {
				continue
			}
			at, named := r.place(n, name)
			if !named || at.last != in.last || at != in && !r.isOwnedBy(n.Symbol, u.declaration(d.Parent)) {
				continue
			}
			if score := r.likeness(u, d, n); score > bestScore {
				best, bestScore = n.value(), score
			}
		}
		return best
	}).by(v.via)
}

// likeness ranks a definition for a prototype; below zero it is another function.
func (r *resolver) likeness(u *unit, prototype *facts.Decl, n *namesake) int {
	other, d := r.decl(n.Symbol)
	score := r.affinity(u, n.Symbol)
	switch {
	case score < 0, n.flags.Has(facts.FileLocal) && !prototype.Flags.Has(facts.FileLocal) && n.File != u.id:
		return -1
	case !u.policy.overloads || other.Text(d.Overload) == u.Text(prototype.Overload):
		return score + 1<<30
	case len(other.Items(d.Params)) != len(u.Items(prototype.Params)):
		return -1
	}
	return score
}
