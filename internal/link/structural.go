package link

import (
	"iter"
	"slices"

	"goshawk/internal/facts"
)

// linkSatisfied finds the interfaces that ask for a method and that its type satisfies.
// Of the type's own methods, the first that an interface asks for makes the IMPLEMENTS edge.
func (r *resolver) linkSatisfied(owner, method value, d *facts.Decl) {
	u := r.home
	name := u.word(d.Name)
	for _, wanted := range r.likelyRequirements(owner, name, u.shape(d)) {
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
func linkCombination(r *resolver, id facts.DeclID, d *facts.Decl) {
	if d.Kind != facts.Interface {
		return
	}
	iface := r.instantiate(r.home.declaration(id))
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

// likelyRequirements returns the interface methods of a name and shape whose companion
// a type has too. Thousands of interfaces may ask for a name such as Get.
func (r *resolver) likelyRequirements(t value, name word, shape uint64) (likely []Symbol) {
	p := r.home.policy
	r.clues.add(nameClue(requirement, p, name))
	if !anyNamesake(r.namesakes(p, name, &r.declared), func(n *namesake) bool { return n.flags.Has(facts.Abstract) }) {
		return nil
	}
	asking := shared(r, "requirements", name.text, func(r *resolver) map[uint64][]Symbol {
		asking := map[uint64][]Symbol{}
		for n := range r.everywhere(requirement, p, name, nil) {
			u := r.unit(n.File)
			key := mix(u.shape(&u.Decls[n.Decl]), u.companion(n.Decl))
			asking[key] = append(asking[key], n.Symbol)
		}
		return asking
	})
	for _, holder := range slices.Concat([]value{none, t}, r.ancestors(t)) {
		for _, companion := range r.methodNames(holder) {
			likely = append(append(likely, asking[mix(shape, companion)]...), asking[mix(generic, companion)]...)
		}
	}
	return likely
}

// companion returns the hash of the name of the method next to one in an interface, or zero.
func (u *unit) companion(id facts.DeclID) uint64 {
	for _, other := range [...]facts.DeclID{id + 1, id - 1} {
		if int(other) < len(u.Decls) && u.Decls[other].Parent == u.Decls[id].Parent {
			return u.word(u.Decls[other].Name).hash
		}
	}
	return 0
}

// anyMethod is the name under which a place's clue stands for the names of all its methods.
var anyMethod = word{hash: 2}

// methodNames returns the hashes of the names of a type's own methods. For none it returns the lack of a companion.
func (r *resolver) methodNames(t value) []uint64 {
	if !t.found() {
		return []uint64{0}
	}
	if t.form != instance {
		return nil
	}
	home, d := r.decl(t.symbol())
	if home.isLibrary() {
		var names []uint64
		for id := range r.requirements(home, t) {
			names = append(names, home.word(home.Decls[id].Name).hash)
		}
		return names
	}
	in := home.placeOf(t.symbol().Decl).inside(home.word(d.Name))
	r.clues.add(placeClue(home.policy, in, anyMethod))
	return shared(r, "methods", home.folder, func(r *resolver) map[place][]uint64 {
		names := map[place][]uint64{}
		for file := range filesIn(r.tree, home.folder) {
			if r.policyOf(file) != home.policy {
				continue
			}
			u := r.unit(file)
			for id := range u.Decls {
				if d := &u.Decls[id]; d.Kind == facts.Method {
					at := u.placeOf(facts.DeclID(id))
					names[at] = append(names[at], u.word(d.Name).hash)
				}
			}
		}
		return names
	})[in]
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
			have := r.inheritedMember(r.home, t, name, asCallee)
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
func (r *resolver) requirements(u *unit, iface value) iter.Seq[uint32] {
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
