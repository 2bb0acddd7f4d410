package link

import (
	"slices"

	"goshawk/internal/facts"
)

// linkDeclarations adds the edges between types, and between their methods.
func (r *resolver) linkDeclarations() {
	u := r.home
	for i := 1; i < len(u.Decls); i++ {
		id, d := facts.DeclID(i), &u.Decls[i]
		if d.Bases != 0 {
			r.linkBases(id, d)
			if link := u.policy.linkImplementers; link != nil {
				link(r, id, d)
			}
		}
		if d.Kind.IsCallable() && d.IsNode() && !d.Flags.Has(facts.Extends) {
			r.linkMethod(id, d)
		}
	}
	if link := u.policy.linkLiterals; link != nil {
		link(r)
	}
}

// relate adds an edge between two declarations, if both are nodes of the project.
func (r *resolver) relate(from, to value, t EdgeType, line uint32) {
	source, isNode := r.end(from)
	if target, ok := r.end(to); ok && isNode {
		r.emit(Edge{From: source, To: target, Type: t, Strategy: ByType, Line: line})
	}
}

func (r *resolver) linkBases(id facts.DeclID, d *facts.Decl) {
	u := r.home
	heir := r.selfOf(u, id, d)
	for _, expr := range u.Items(d.Bases) {
		switch base := r.baseAt(u, expr, id); {
		case base.form != instance:
		case base.declKind() == facts.Interface && heir.declKind() != facts.Interface:
			r.relate(heir, base, Implements, d.StartLine)
		default:
			r.relate(heir, base, Inherits, d.StartLine)
		}
	}
}

func (r *resolver) linkMethod(id facts.DeclID, d *facts.Decl) {
	u := r.home
	method, parent := u.declaration(id), &u.Decls[d.Parent]
	var owner value
	if expr := r.ownerOf(u, d); expr != 0 {
		if owner = r.typeAt(u, expr); owner.form == instance {
			r.relate(owner, method, DefinesMethod, d.StartLine)
		}
	} else if owner = r.selfOf(u, d.Parent, parent); parent.Kind.IsCallable() {
		return
	}
	switch {
	case d.Flags.Has(facts.Constructor):
	case parent.Kind == facts.Extension:
		for _, base := range u.Items(parent.Bases) {
			r.linkOverride(method, d, r.typeAt(u, base))
		}
	case owner.form != instance || owner.isOutside():
	case u.policy.structural:
		if owner.declKind() != facts.Interface {
			r.linkSatisfied(owner, method, d)
		}
	case !d.Flags.Has(facts.Static) || u.policy.dynamic:
		for _, base := range r.bases(owner) {
			r.linkOverride(method, d, base)
		}
	}
}

func (r *resolver) linkOverride(method value, d *facts.Decl, base value) {
	if base.form != instance {
		return
	}
	if r.home.policy.family == ScriptFamily { // a method overrides only on its own side, the class's or the instances'
		if base.marks |= isSelf; d.Flags.Has(facts.Static) {
			base.form = declared
		}
	}
	candidates := r.candidates(r.typeMember(r.home, base, r.home.word(d.Name), asCallee))
	anySignature := !r.home.policy.overloads || len(candidates) == 1 && r.home.Decls[d.Parent].Kind == facts.Extension
	i := slices.IndexFunc(candidates, func(c value) bool { return c.isCallable() && (anySignature || r.sameParameters(method, c)) })
	if i < 0 && d.Flags.Has(facts.Overrides) {
		i = slices.IndexFunc(candidates, func(c value) bool {
			_, params := r.parameters(c)
			return c.isCallable() && len(params) == len(r.home.Items(d.Params))
		})
	}
	if i >= 0 {
		r.relate(method, candidates[i], Override, d.StartLine)
	}
}
