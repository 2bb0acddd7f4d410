package link

import (
	"slices"

	"goshawk/internal/facts"
)

// maxAncestors bounds the supertypes that are visited for one type.
const maxAncestors = 96

// bases returns a type's direct supertypes, in terms of its own type parameters.
func (r *resolver) bases(t value) []value {
	t.list = 0
	return r.shareList(r.unit(t.file), question(ofBases, 0, t.file, uint64(t.id)), func(r *resolver, mark int) {
		u, d := r.decl(t.symbol())
		if u.policy.openTypes || d.Kind == facts.Module {
			for _, part := range r.parts(t) {
				// Finding the parts noted a clue that covers them all.
				if r.unit(part.file).Decls[part.id].Bases != 0 || d.Kind != facts.Module {
					r.pushBases(part.symbol(), t)
				}
			}
		} else {
			r.pushBases(t.symbol(), t)
		}
		if u.policy.detached && !u.policy.folderPackages && !u.isLibrary() {
			for extension := range r.extensionsOf(t) {
				r.pushBases(extension, t)
			}
		}
		if u.policy.order == mixinsFirst {
			slices.Reverse(r.stack[mark:])
			sortLast(r.stack[mark:], facts.Class)
		}
	})
}

func (r *resolver) pushBases(s Symbol, t value) {
	u, d := r.decl(s)
	for _, base := range u.Items(d.Bases) {
		if u.policy.prepends && mixingOf(u, base) != included {
			continue
		}
		b := r.baseAt(u, base, s.Decl)
		for _, v := range r.alternatives(&b) {
			if v.known() && (v.form != instance || v.symbol() != t.symbol()) {
				r.push(v)
			}
		}
	}
	for id := range r.filed(u, declShelf, s.Decl, flagged(facts.Embedded)) {
		if v := r.typeAt(u, u.Decls[id].Type); v.known() {
			r.push(v)
		}
	}
}

// baseAt evaluates a supertype. In "class Form(Form)" the base is the imported one.
func (r *resolver) baseAt(u *unit, base facts.ExprID, heir facts.DeclID) value {
	v := r.typeAt(u, base)
	if v.form == wholeFile { // a module whose own value is the class
		return r.instantiate(r.exported(r.unit(v.file), u.word(0), asValue)).orUnknown()
	}
	if e := u.Exprs[base]; e.Op == facts.Name && v.form == instance && v.symbol() == (Symbol{u.id, heir}) {
		return r.instantiate(r.imported(u, 0, u.word(e.Name), asType, 0)).orUnknown()
	}
	return v
}

// sortLast moves the types of one kind to the end, and keeps the order otherwise.
func sortLast(types []value, kind facts.Kind) {
	rank := func(v value) int {
		if v.form == instance && v.declKind() == kind {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(types, func(a, b value) int { return rank(a) - rank(b) })
}

// ancestors returns all supertypes in the order of search, with the type's arguments put in.
func (r *resolver) ancestors(t value) []value {
	all := r.rememberList(question(ofAncestors, 0, t.file, uint64(t.id)), func(mark int) {
		plain := t.with(0)
		switch order := r.unit(t.file).policy.order; order {
		case breadthFirst:
			r.pushBreadthFirst(plain)
		default:
			search := depthFirstSearch{resolver: r, start: plain.symbol(), mark: mark}
			search.push(plain)
			if order == classesFirst {
				sortLast(r.stack[mark:], facts.Interface)
			}
		}
	})
	if len(all) == 0 || r.typeArguments(t) == 0 {
		return all
	}
	bindings, mark := r.typeBindings(t), len(r.stack)
	for _, base := range all {
		r.push(r.substitute(base, bindings))
	}
	return r.items(r.listOf(r.pop(mark)...))
}

// lineage returns the types that are searched for a value's members: its own, unless it is super, and then the ancestors.
func (r *resolver) lineage(t value) []value {
	if t.marks&isSuper != 0 {
		return r.ancestors(t)
	}
	return append([]value{t}, r.ancestors(t)...)
}

// depthFirstSearch pushes ancestors. One that is met again moves to the end.
type depthFirstSearch struct {
	*resolver
	start        Symbol
	mark, visits int
	keys         [maxAncestors]uint64 // the typeKey of each instance that is on the stack from the mark on
}

func (s *depthFirstSearch) push(t value) {
	for _, base := range s.bases(t) {
		if s.visits == maxAncestors || base.form == instance && base.symbol() == s.start {
			continue
		}
		s.visits++
		base = s.substitute(base, s.typeBindings(t))
		keys, key := s.keys[:len(s.stack)-s.mark], uint64(0)
		if base.form == instance {
			key = s.typeKey(base)
			if i := slices.Index(keys, key); i >= 0 {
				s.stack, keys = slices.Delete(s.stack, s.mark+i, s.mark+i+1), slices.Delete(keys, i, i+1)
			}
		}
		s.keys[len(keys)], s.stack = key, append(s.stack, base)
		if base.form == instance {
			s.push(base)
		}
	}
}

func (r *resolver) pushBreadthFirst(t value) {
	mark := len(r.stack)
	for next, heir := mark, t; ; next, heir = next+1, r.stack[next] {
		if heir.form == instance || heir == t {
			for _, base := range r.bases(heir) {
				isNew := base.form != instance || base.symbol() != t.symbol() && r.indexOfType(r.stack[mark:], base) < 0
				if isNew && len(r.stack)-mark < maxAncestors {
					r.push(r.substitute(base, r.typeBindings(heir)))
				}
			}
		}
		if next == len(r.stack) {
			return
		}
	}
}

func (r *resolver) indexOfType(types []value, t value) int {
	return slices.IndexFunc(types, func(other value) bool { return r.sameType(other, t) })
}

// sameType reports whether two values are known to be of one type, whatever their type arguments.
func (r *resolver) sameType(a, b value) bool {
	switch {
	case a.form != b.form:
		return false
	case a.form == foreign:
		return a.id != 0 && b.id != 0 && r.words[a.id].hash == r.words[b.id].hash
	case a.form != instance && a.form != parameter:
		return false
	case a.file == b.file && a.id == b.id:
		return true
	}
	return a.form == instance && !a.isOutside() && r.policyOf(a.file).openTypes && r.typeKey(a) == r.typeKey(b)
}

// typeKey hashes a type's declaration, and alike for all the parts of an open type. Finding it noted a clue that covers its name.
func (r *resolver) typeKey(t value) uint64 {
	u := r.unit(t.file)
	if !u.policy.openTypes || u.isLibrary() || u.Decls[t.id].Name == 0 {
		return mix(uint64(t.file), uint64(t.id))
	}
	return mix(u.placeWithin(t.symbol().Decl).pack(), u.policy.familyHash)
}

// samePlace reports whether two declarations have one qualified name.
func (r *resolver) samePlace(a, b value) bool {
	ua, da := r.decl(a.symbol())
	ub, db := r.decl(b.symbol())
	return da.Name != 0 && ua.word(da.Name).hash == ub.word(db.Name).hash && (ua.policy.namespaces || ua.id == ub.id) &&
		ua.placeOf(a.symbol().Decl) == ub.placeOf(b.symbol().Decl)
}

// viewAs returns a value as the supertype that is like t, and how far up that is; none if it has no such supertype.
func (r *resolver) viewAs(v, t value) (value, int) {
	if r.sameType(v, t) {
		return v, 0
	}
	if v.form == instance {
		ancestors := r.ancestors(v)
		if i := r.indexOfType(ancestors, t); i >= 0 {
			return ancestors[i], i + 1
		}
	}
	return none, 0
}
