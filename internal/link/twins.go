package link

import (
	"slices"

	"goshawk/internal/facts"
)

// amongTwins widens the target of a call to the definitions that no argument tells from it. As in C, if the
// conditions around them leave one, that one is called and the rest may be. Otherwise they all only may be.
func (r *resolver) amongTwins(ref *facts.Ref, f value) value {
	if !r.home.policy.conditional || f.isOutside() || !f.isCallable() && (f.form != declared || f.declKind() != facts.Macro) {
		return f
	}
	all := r.items(r.remember(question(ofTwins, 0, f.file, uint64(f.id)), func() value { return r.twinsOf(f) }).list)
	if len(all) < 2 {
		return f
	}
	twins := make([]*namesake, len(all))
	for i, twin := range all {
		_, d := r.decl(twin.symbol())
		twins[i] = &namesake{Symbol: twin.symbol(), kind: d.Kind, flags: d.Flags}
	}
	u, d := r.decl(f.symbol())
	caller := &r.home.Decls[r.node(ref.In).Decl]
	search := cSearch{resolver: r, name: u.word(d.Name), as: asCallee, portable: !caller.Flags.Has(facts.OtherSystem), given: r.home.Text(caller.Condition)}
	return search.among(twins).by(f.via)
}

// twinsOf lists the definitions that a function or its prototype may stand for, its own included.
func (r *resolver) twinsOf(f value) value {
	first := r.definition(f)
	if !first.found() {
		return none
	}
	u, d := r.decl(first.symbol())
	name, in := u.word(d.Name), u.placeOf(first.symbol().Decl)
	var twins []value
	all := r.namesakesIn(u.policy, in, name)
	for i := 0; i < len(all) && len(twins) <= maxOverloads; i++ {
		if n := &all[i]; n.Symbol == first.symbol() {
			twins = append(twins, first)
		} else if n.kind == d.Kind && !n.flags.Has(facts.Prototype) {
			if at, named := r.place(n, name); named && at.last == in.last && r.isTwin(f, first, n, at == in) {
				twins = append(twins, n.value())
			}
		}
	}
	return value{form: tuple, list: r.listOf(twins...)}
}

// isTwin reports whether a namesake could as well be meant by f as its first definition.
func (r *resolver) isTwin(f, first value, n *namesake, samePlace bool) bool {
	u, d := r.decl(first.symbol())
	home, other := r.decl(n.Symbol)
	switch {
	case n.flags.Has(facts.Unlisted) && (n.kind != facts.Macro || d.Condition == 0 || other.Condition == 0),
		d.Flags.Has(facts.Abstract) != n.flags.Has(facts.Abstract), // a pure virtual function and its default body
		u.Text(d.Overload) != home.Text(other.Overload),
		u.policy.overloads && r.parametersDiffer(first, n.value()):
		return false
	case d.Kind == facts.Method && (n.File != u.id || r.ownerOf(u, d) != 0 || r.ownerOf(u, other) != 0):
		a, b := r.holderOf(first.symbol()), r.holderOf(n.Symbol)
		return a.known() && r.sameType(a, b) && (!a.isOutside() || r.argumentsFit(a, b) >= 0)
	case n.File == u.id:
		return samePlace && (d.Parent == other.Parent || !r.declIn(u, d.Parent).Kind.IsCallable())
	}
	announcer, prototype := r.decl(f.symbol())
	return samePlace && prototype.Flags.Has(facts.Prototype) &&
		r.likeness(announcer, prototype, n) == r.likeness(announcer, prototype, &namesake{Symbol: first.symbol(), kind: d.Kind, flags: d.Flags})
}

// holderOf returns an instance of the type that a method belongs to.
func (r *resolver) holderOf(method Symbol) value {
	u, d := r.decl(method)
	if owner := r.ownerOf(u, d); owner != 0 {
		return r.typeAt(u, owner)
	}
	r.declIn(u, d.Parent)
	return r.instantiate(u.declaration(d.Parent))
}

// parametersDiffer tells a::Key from b::Key, which an Overload spells alike.
func (r *resolver) parametersDiffer(a, b value) bool {
	_, params := r.parameters(a)
	for i := range params {
		if x, y := r.parameterType(a, i), r.parameterType(b, i); x.form == instance && y.form == instance && !r.sameType(x, y) {
			return true
		}
	}
	return false
}

// importedTwins gathers what the conditional imports of one scope give a name, that of a build for Linux first.
type importedTwins struct {
	values   []value
	portable int
}

func (t *importedTwins) add(v value, otherSystem bool) {
	if otherSystem {
		t.values = append(t.values, v)
		return
	}
	t.values = slices.Insert(t.values, t.portable, v)
	t.portable++
}

// amongImports returns the first of some twins, or all of them if they are different functions.
func (r *resolver) amongImports(twins []value) value {
	mark := len(r.stack)
	for _, v := range twins {
		if v.isCallable() && !r.includes(r.stack[mark:], v) {
			r.push(v)
		}
	}
	if functions := r.pop(mark); len(functions) > 1 {
		return r.overloadsOf(functions...).by(ByImport)
	}
	return twins[0]
}
