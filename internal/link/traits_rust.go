package link

import (
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/facts"
)

// implementedMember finds a type's member. Its own method wins over a trait's, and the arguments choose among traits'.
func implementedMember(r *resolver, from *unit, t value, name word, as role) value {
	first := r.inheritedMember(from, t, name, as)
	if !first.isCallable() || first.isOutside() || t.isOutside() {
		return first
	}
	if _, flags := r.tree.Traits(first.symbol()); !flags.Has(facts.Overrides) {
		return first
	}
	mark := len(r.stack)
	r.pushDetached(r.unit(t.file), t, name, asCallee)
	candidates := r.items(r.listOf(r.pop(mark)...))
	var traits []string
	t.form = instance
	for _, c := range candidates {
		u, d := r.decl(c.symbol())
		if c = r.bind(c.with(0), t, t).by(ByType); !d.Flags.Has(facts.Overrides) {
			r.pop(mark)
			return c
		}
		if trait := u.Text(d.Overload); !slices.Contains(traits, trait) {
			traits = append(traits, trait)
			r.push(c)
		}
	}
	if twins := r.pop(mark); len(twins) > 1 {
		return r.overloadsOf(twins...).by(ByType)
	}
	return first
}

// rustLentMember finds the fields that have no declaration, and the methods that a trait lends to others' types.
func rustLentMember(r *resolver, from *unit, v value, name word, as role) value {
	switch variant, field, isPattern := strings.Cut(name.text, "."); {
	case name.text == "" || v.form != instance && v.form != foreign && v.form != parameter && !v.isType():
		return none
	case isPattern:
		return r.payload(from, r.instantiate(v), variant, field)
	case name.text[0] <= '9':
		return r.payload(from, v, "", name.text)
	case as != asCallee || v.marks&isPath != 0:
		return none
	}
	for _, method := range r.lendable(from, name) {
		if r.isLent(method.symbol(), r.instantiate(v)) {
			return r.bind(method, none, v).by(ByType)
		}
	}
	return none
}

// lendable lists the methods of a name that belong to a trait which is in a file's scope.
func (r *resolver) lendable(from *unit, name word) []value {
	return r.rememberList(question(ofLendable, 0, from.id, name.hash), func(int) {
		for _, trait := range r.traitsWith(from.policy, name) {
			if !r.isInScope(from, trait) {
				continue
			}
			for _, method := range r.lenders(from.policy, trait, name) {
				r.push(declaration(method, facts.Method))
			}
		}
	})
}

func isMethod(n *namesake) bool { return n.kind == facts.Method }

// traitsWith returns the traits that declare a method of some name.
func (r *resolver) traitsWith(p *policy, name word) []Symbol {
	return shared(r, "traits", name.text, func(r *resolver) (traits []Symbol) {
		for n := range r.everywhere(anywhere, p, name, isMethod) {
			if u := r.unit(n.File); u.Decls[u.Decls[n.Decl].Parent].Kind == facts.Interface {
				traits = append(traits, Symbol{n.File, u.Decls[n.Decl].Parent})
			}
		}
		return traits
	})
}

// lenders returns the methods of a name in a trait's implementations, and its own if it is implemented for all within some bounds.
func (r *resolver) lenders(p *policy, trait Symbol, name word) []Symbol {
	return shared(r, "lenders", name.text, func(r *resolver) map[Symbol][]Symbol {
		byTrait := map[Symbol][]Symbol{}
		for n := range r.everywhere(anywhere, p, name, isMethod) {
			u, lender := r.unit(n.File), none
			parent := u.Decls[n.Decl].Parent
			switch holder := r.declIn(u, parent); {
			case holder.Kind == facts.Interface && holder.Type != 0:
				lender = r.instantiate(u.declaration(parent))
			case holder.Kind == facts.Extension && holder.Bases != 0:
				lender = r.typeAt(u, u.Items(holder.Bases)[0])
			}
			if lender.form == instance {
				byTrait[lender.symbol()] = append(byTrait[lender.symbol()], n.Symbol)
			}
		}
		return byTrait
	})[trait]
}

// payload finds a field, by name or position, of a struct or of one of an enum's variants.
func (r *resolver) payload(from *unit, t value, variant, field string) value {
	if t.form != instance || t.isOutside() {
		return none
	}
	holder := t
	if t.declKind() == facts.Enum {
		if holder = r.children(r.unit(t.file), t.symbol().Decl, from.policy.word(variant), asValue); holder.form != declared {
			return value{}
		}
	}
	u, d := r.decl(holder.symbol())
	position, err := strconv.Atoi(field)
	if params := u.Items(d.Params); err == nil && position >= 0 && position < len(params) {
		return r.substitute(r.typeAt(u, u.Exprs[params[position]].X), r.typeBindings(t))
	}
	return r.bind(r.children(u, holder.symbol().Decl, from.policy.word(field), asValue), t, t).by(ByType)
}

// isLent reports whether a trait's method is implemented for a library's type, or for all within some bounds.
func (r *resolver) isLent(method Symbol, receiver value) bool {
	u, d := r.decl(method)
	holder := r.declIn(u, d.Parent)
	implementer := holder.Type
	if holder.Kind == facts.Extension {
		if implementer = holder.Owner; !receiver.isOutside() && u.Exprs[implementer].Op != facts.TypeParam {
			return false
		}
	}
	subject := r.typeAt(u, implementer)
	if subject.form != parameter {
		return r.sameType(subject, receiver) && r.argumentsFit(receiver, subject) >= 0
	}
	return r.meetsBounds(receiver, r.bound(subject))
}

// meetsBounds reports whether a value is known to have the first of some traits, if there are any.
func (r *resolver) meetsBounds(v, bounds value) bool {
	if bounds.form == tuple {
		bounds = r.items(bounds.list)[0]
	}
	if !bounds.known() {
		return true
	}
	have := []value{v}
	if v.form == parameter {
		if have[0] = r.bound(v); have[0].form == tuple {
			have = r.items(have[0].list)
		}
	}
	return slices.ContainsFunc(have, func(v value) bool {
		view, _ := r.viewAs(v, bounds)
		return view.found()
	})
}

// isInScope reports whether a trait's name means it at the top of a file, or anywhere that the file being linked imports it.
func (r *resolver) isInScope(u *unit, trait Symbol) bool {
	home, d := r.decl(trait)
	name := home.word(d.Name)
	isMeant := func(scope facts.DeclID) bool {
		v := r.lookup(u, scope, name, asType)
		return v.isType() && v.symbol() == trait
	}
	return isMeant(0) || u == r.home && slices.ContainsFunc(u.Imports, func(imp facts.Import) bool {
		return imp.In != 0 && (u.Text(imp.As) == name.text || imp.Flags&facts.Star != 0) && isMeant(imp.In)
	})
}
