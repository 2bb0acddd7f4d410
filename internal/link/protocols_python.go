package link

import (
	"iter"
	"slices"

	"goshawk/internal/facts"
)

// linkProtocol finds the classes that have every member of a Python Protocol.
// As in Go, a class must declare at least one of the methods itself.
func linkProtocol(r *resolver, id facts.DeclID, d *facts.Decl) {
	u := r.home
	protocol := r.instantiate(u.declaration(id))
	if !r.isProtocol(protocol) {
		return
	}
	tried := map[Symbol]bool{}
	for member := range u.membersOf(id) {
		if u.Decls[member].Kind != facts.Method {
			continue
		}
		for n := range r.everywhere(anywhere, u.policy, u.word(u.Decls[member].Name), isMethod) {
			home := r.unit(n.File)
			class := r.instantiate(home.declaration(home.Decls[n.Decl].Parent))
			if class.form != instance || tried[class.symbol()] {
				continue
			}
			tried[class.symbol()] = true
			if heir, _ := r.viewAs(class, protocol); !heir.found() && !r.isProtocol(class) && r.conforms(class, protocol) {
				r.linkConformance(class, protocol, d.StartLine)
			}
		}
	}
}

func (r *resolver) isProtocol(class value) bool {
	return slices.ContainsFunc(r.bases(class), func(base value) bool { return base.form == foreign && r.words[base.id].text == "Protocol" })
}

// membersOf yields the methods and fields of a class, less its constructor.
func (u *unit) membersOf(class facts.DeclID) iter.Seq[facts.DeclID] {
	return func(yield func(facts.DeclID) bool) {
		for id := class + 1; int(id) < len(u.Decls) && u.Decls[id].Parent >= class; id++ {
			if d := &u.Decls[id]; d.Parent == class && d.IsNode() && !d.Flags.Has(facts.Constructor) && !yield(id) {
				return
			}
		}
	}
}

// conforms reports whether a class has the members of a protocol of the home file and of those that it extends.
func (r *resolver) conforms(class, protocol value) bool {
	for _, asker := range r.lineage(protocol) {
		if asker.form != instance || asker.isOutside() {
			continue
		}
		u := r.unit(asker.file)
		if r.isAway(u) {
			r.clues.add(pathClue(fileText, u.path)) // any member that it gains is asked for too
		}
		for id := range u.membersOf(asker.symbol().Decl) {
			want := &u.Decls[id]
			have := r.findMember(r.home, class, u.word(want.Name), asValue)
			isMethod := want.Kind == facts.Method && !want.Flags.Has(facts.Property)
			if !have.found() || isMethod && have.isCallable() && !r.takes(have, len(u.Items(want.Params))) {
				return false
			}
		}
	}
	return true
}

func (r *resolver) linkConformance(class, protocol value, line uint32) {
	r.relate(class, protocol, Implements, line)
	for id := range r.home.membersOf(protocol.symbol().Decl) {
		if want := r.home.declaration(id); want.isCallable() {
			if have := r.findMember(r.home, class, r.home.word(r.home.Decls[id].Name), asCallee); have.isCallable() {
				r.relate(have, want, Override, line)
			}
		}
	}
}
