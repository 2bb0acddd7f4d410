package link

import (
	"slices"

	"goshawk/internal/facts"
)

// linkSatisfied finds the interfaces that ask for a method and that its type satisfies.
// Of the type's own methods, the first that an interface asks for makes the IMPLEMENTS edge.
func (r *resolver) linkSatisfied(owner, method value, d *facts.Decl) {
	u := r.home
	name := u.word(d.Name)
	r.clues.add(nameClue(requirement, u.policy, name))
	all := r.namesakes(u.policy, name, &r.declared)
	hasRequirement := false
	for i := range all {
		hasRequirement = hasRequirement || all[i].flags.Has(facts.Abstract)
	}
	if !hasRequirement {
		return
	}
	asking := r.requirementsNamed(u.policy, name)
	for _, wanted := range slices.Concat(asking[u.shape(d)], asking[generic]) {
		home := r.unit(wanted.File)
		iface := home.declaration(home.Decls[wanted.Decl].Parent)
		first := r.satisfies(owner, r.instantiate(iface))
		if !first.found() {
			continue
		}
		r.relate(method, declaration(wanted, facts.Method), Override, d.StartLine)
		if first.symbol() == method.symbol() {
			r.relate(owner, iface, Implements, d.StartLine)
		}
	}
}

// linkCombination finds the types that satisfy an interface which only combines
// others. It asks for no method itself, so linkSatisfied never comes upon it.
func (r *resolver) linkCombination(iface value, d *facts.Decl) {
	if r.ownMember(iface, flagged(facts.Abstract), asCallee, false).found() {
		return
	}
	isConcrete := func(n *namesake) bool { return n.kind == facts.Method && !n.flags.Has(facts.Abstract) }
	for _, part := range r.ancestors(iface) {
		if part.form != instance || part.isOutside() {
			continue
		}
		u := r.unit(part.file)
		for id := range r.requirements(u, part) {
			shape := u.shape(&u.Decls[id])
			for n := range r.everywhere(anywhere, u.policy, u.word(u.Decls[id].Name), isConcrete) {
				if home := r.unit(n.File); home.shape(&home.Decls[n.Decl]) == shape {
					if owner := r.typeAt(home, r.declIn(home, n.Decl).Owner); r.satisfies(owner, iface).found() {
						r.relate(owner, iface, Implements, d.StartLine)
					}
				}
			}
		}
	}
}

// generic is the shape of a method whose types are not all fixed.
const generic = 0

// requirementsNamed returns the methods of a name that interfaces ask for, by their shape.
func (r *resolver) requirementsNamed(p *policy, name word) map[uint64][]Symbol {
	return shared(r, p.family, name.text, func(r *resolver) map[uint64][]Symbol {
		byShape := map[uint64][]Symbol{}
		for n := range r.everywhere(requirement, p, name, nil) {
			u := r.unit(n.File)
			shape := u.shape(&u.Decls[n.Decl])
			byShape[shape] = append(byShape[shape], n.Symbol)
		}
		return byShape
	})
}

// shape hashes a method's parameter and result types as they are spelled, less their qualifiers.
func (u *unit) shape(d *facts.Decl) uint64 {
	s := shaper{unit: u}
	s.add(d.Type, maxTypeDepth)
	for _, param := range u.Items(d.Params) {
		s.add(param, maxTypeDepth)
	}
	if s.isGeneric {
		return generic
	}
	return s.hash | 1
}

type shaper struct {
	*unit
	hash      uint64
	isGeneric bool
}

func (s *shaper) add(id facts.ExprID, depth int) {
	switch e := s.Exprs[id]; {
	case depth == 0:
	case e.Op == facts.TypeParam:
		s.isGeneric = true
	case e.Op == facts.Name || e.Op == facts.Member || e.Op == facts.Literal || e.Op == facts.Declared:
		s.hash = mix(s.hash, s.word(e.Name).hash)
	case e.Op == facts.Tuple || e.Op == facts.Lambda || e.Op == facts.Generic:
		for _, item := range s.Items(e.List()) {
			s.add(item, depth-1)
		}
		fallthrough
	default:
		s.hash = mix(s.hash, uint64(e.Op))
		if e.Op == facts.MapOf {
			s.add(e.Y, depth-1)
		}
		s.add(e.X, depth-1)
	}
}

// satisfies returns none if a type lacks a method of an interface. Otherwise it
// returns the first of the type's own methods that the interface itself asks for.
func (r *resolver) satisfies(t, iface value) value {
	if t.form != instance || iface.form != instance || iface.declKind() != facts.Interface {
		return none
	}
	subject := mix(uint64(t.id), uint64(iface.file)<<32|uint64(iface.id))
	return r.remember(question(ofSatisfaction, 0, t.file, subject), func() value { return r.firstMet(t, iface) })
}

func (r *resolver) firstMet(t, iface value) (first value) {
	for i, asker := range slices.Concat([]value{iface}, r.ancestors(iface)) {
		if asker.form != instance {
			return none // what a library's interface asks for is not known
		}
		u := r.unit(asker.file)
		for id := range r.requirements(u, asker) {
			name := u.word(u.Decls[id].Name)
			have := r.typeMember(r.home, t, name, asCallee)
			if !have.isCallable() {
				if !u.isLibrary() || !r.inheritedFromLibrary(t, name).known() {
					return none
				}
				continue
			}
			if !u.isLibrary() && !r.meets(have, r.bind(u.declaration(facts.DeclID(id)), asker, asker)) {
				return none
			}
			if i == 0 && !first.known() && r.ownMember(t, name, asCallee, false).found() {
				first = have
			}
		}
	}
	return first
}

// requirements yields the methods that one interface asks for: in a library, all of its members.
func (r *resolver) requirements(u *unit, iface value) func(func(uint32) bool) {
	if !u.isLibrary() {
		return r.filed(u, declShelf, iface.symbol().Decl, flagged(facts.Abstract))
	}
	return func(yield func(uint32) bool) {
		for id := iface.id + 1; int(id) < len(u.Decls) && u.Decls[id].Parent == iface.symbol().Decl && yield(id); {
			id++
		}
	}
}

// meets reports whether a method has the signature that an interface asks for.
func (r *resolver) meets(have, want value) bool {
	if have.isOutside() {
		return true
	}
	hu, hd := r.decl(have.symbol())
	wu, wd := r.decl(want.symbol())
	count := len(wu.Items(wd.Params))
	if !wd.Flags.Has(facts.Exported) && hu.folder != wu.folder || len(hu.Items(hd.Params)) != count || (hd.Type == 0) != (wd.Type == 0) {
		return false
	}
	if a, b := hu.shape(hd), wu.shape(wd); a != b && a != generic && b != generic {
		return false
	}
	for i := range count {
		if r.differ(r.parameterType(have, i), r.parameterType(want, i), maxTypeDepth) {
			return false
		}
	}
	return !r.differ(r.resultOf(have), r.resultOf(want), maxTypeDepth)
}

// differ reports whether two types are known not to be one.
func (r *resolver) differ(a, b value, depth int) bool {
	switch {
	case depth == 0, !a.known(), !b.known(), a.form == parameter, b.form == parameter:
		return false
	case a.form != b.form:
		return true
	case a.form == instance && a.symbol() != b.symbol():
		return !r.samePlace(a, b) || r.unit(a.file).folder != r.unit(b.file).folder
	case a.form == foreign && !r.sameType(a, b):
		return true
	case a.form == function || a.form == record:
		return false
	}
	return !slices.EqualFunc(r.items(a.list), r.items(b.list), func(x, y value) bool { return !r.differ(x, y, depth-1) })
}
