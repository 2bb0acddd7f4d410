package link

import (
	"iter"

	"goshawk/internal/facts"
)

// pushDetached pushes the members of a type that are declared outside it.
func (r *resolver) pushDetached(u *unit, t value, name word, as role) {
	in := u.placeOf(t.symbol().Decl).inside(u.word(r.declIn(u, t.symbol().Decl).Name))
	if u.policy.folderPackages {
		r.pushPlaced(u, in, name, as)
		return
	}
	all := r.namesakesIn(u.policy, in, name)
	for i := range all {
		// A constructor that bears its type's name is no meaning of that name.
		if n := &all[i]; u.policy.rank(n.kind, as) > 0 && (!n.flags.Has(facts.Constructor) || uint32(name.hash) != in.last) {
			if at, named := r.place(n, name); named && at.last == in.last && r.isOwnedBy(n.Symbol, t) {
				r.offer(u.policy, n.Symbol, n.kind, n.flags, as)
			}
		}
	}
}

// extensionsOf yields the Extensions of a type.
func (r *resolver) extensionsOf(t value) iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		u, d := r.decl(t.symbol())
		isExtension := func(n *namesake) bool { return n.kind == facts.Extension }
		for n := range r.everywhere(anywhere, u.policy, u.word(d.Name), isExtension) {
			if r.isOwnedBy(n.Symbol, t) && !yield(n.Symbol) {
				return
			}
		}
	}
}

// ownerOf returns the expression for the type of a detached member, or zero.
func (r *resolver) ownerOf(u *unit, d *facts.Decl) facts.ExprID {
	if d.Owner == 0 && u.Decls[d.Parent].Kind == facts.Extension {
		return r.declIn(u, d.Parent).Owner
	}
	return d.Owner
}

func (r *resolver) isOwnedBy(member Symbol, t value) bool {
	u, d := r.decl(member)
	owner := r.eval(u, r.ownerOf(u, d), asType)
	if owner.isModule() && t.declKind() == facts.Module {
		return r.samePlace(owner, t)
	}
	if owner.isCallable() {
		return owner.symbol() == t.symbol() // F.prototype.name
	}
	t.form = instance
	return r.sameType(r.instantiate(owner), t)
}

// extensionFunction finds the extension functions of a name that take a receiver, or none.
func (r *resolver) extensionFunction(from *unit, receiver value, name word, as role) value {
	if !from.policy.extensionFunctions || as == asType || receiver.form == namespace || receiver.marks&isPath != 0 {
		return none
	}
	mark, best := len(r.stack), undecided
	for n := range r.everywhere(extension, from.policy, name, nil) {
		u, d := r.decl(n.Symbol)
		if n.flags.Has(facts.FileLocal) && n.File != from.id || r.affinity(from, n.Symbol) < 0 || !r.extensionPlays(from, n.value(), as) {
			continue
		}
		fit := r.receiverFit(receiver, r.typeAt(u, d.Owner))
		if sees := from.policy.seesExtension; fit < best || sees != nil && !sees(r, from, n.Symbol) {
			continue
		}
		if fit > best {
			best = fit
			r.pop(mark)
		}
		if fit == best {
			r.push(r.bind(n.value(), none, receiver))
		}
	}
	switch found := r.pop(mark); {
	case len(found) == 0:
		return none
	case best == undecided:
		return value{}
	case len(found) == 1:
		return found[0].by(ByType)
	default:
		return r.overloadsOf(found...).by(ByType)
	}
}

// extensionPlays tells an extension function from an extension property of the same name.
func (r *resolver) extensionPlays(from *unit, extension value, as role) bool {
	if extension.isCallable() {
		return as == asCallee || !from.policy.methodPointers || r.isProperty(extension)
	}
	return as != asCallee || r.signature(from, r.valueOf(extension)).known()
}
