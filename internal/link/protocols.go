package link

import (
	"slices"

	"goshawk/internal/facts"
)

// part takes an element, key or awaited value out of a container.
func (r *resolver) part(u *unit, v value, e facts.Expr) value {
	switch {
	case v.form == union:
		return r.each(v, func(v value) value { return r.part(u, v, e) })
	case v.form == tuple && e.Op == facts.Nth:
		if items := r.items(v.list); int(e.Y) < len(items) {
			return items[e.Y]
		}
		return value{}
	case v.form == tuple && e.Op != facts.Await:
		return r.each(v, func(v value) value { return v })
	case e.Op == facts.Element && u.policy.subscriptsTypes && r.isGenericClass(v):
		return v
	case v.form == foreign:
		return r.libraryResult(u, v, nil)
	case v.form == function || v.isCallable():
		if yielded := r.yielded(v, e.Op); yielded.known() && e.Op != facts.Await {
			return yielded
		}
		if u.policy.dynamic {
			return value{}
		}
		return v // f[T], which only looks like an element
	}
	for _, p := range protocolsOf(e.Op) {
		if found := r.protocol(u, v, p); found.found() {
			return found
		}
	}
	if e.Op == facts.Nth && v.form == instance && !v.isOutside() && isKotlin(u) { // the components of a data class
		return r.parameterType(r.signature(u, r.constructor(u, v)), int(e.Y))
	}
	countsUp := e.Op == facts.Key && v.form == instance && r.underlying(v).form == foreign // a range over a named integer
	if e.Op == facts.Await || countsUp {
		return v
	}
	if v.isOutside() {
		return r.libraryResult(u, v, nil)
	}
	return value{}
}

// isGenericClass reports whether a value is a class of the project that has type parameters, or passes some to a base.
func (r *resolver) isGenericClass(v value) bool {
	if !v.isType() || v.isOutside() {
		return false
	}
	u, d := r.decl(v.symbol())
	return d.TypeParams != 0 || slices.ContainsFunc(u.Items(d.Bases), func(base facts.ExprID) bool { return u.Exprs[base].Op == facts.Generic })
}

func protocolsOf(op facts.Op) []protocol {
	switch op {
	case facts.Await:
		return []protocol{awaitOf}
	case facts.Key:
		return []protocol{keyOf}
	case facts.Iterated, facts.Nth:
		return []protocol{iteratedOf, elementOf}
	}
	return []protocol{elementOf}
}

// yielded returns what a loop gets from a function that calls its argument with each key and element.
func (r *resolver) yielded(iterator value, op facts.Op) value {
	yield := r.signature(r.unit(iterator.file), r.parameterType(iterator, 0))
	if op == facts.Key {
		return r.parameterType(yield, 0)
	}
	return r.parameterType(yield, 1)
}

// protocol returns what a value gives through a member that the language itself uses, or none.
func (r *resolver) protocol(from *unit, v value, p protocol) value {
	found := r.protocolMember(from, v, p)
	if found.form == overloads {
		found = r.items(found.list)[0]
	}
	switch {
	case found.isCallable():
		return r.resultOf(found)
	case found.isType():
		return r.substitute(r.instantiate(found.with(0)), r.bindingsOf(found, v))
	}
	return r.valueOf(found)
}

func (r *resolver) protocolMember(from *unit, v value, p protocol) value {
	if v.form != instance && v.form != parameter {
		return none
	}
	for _, name := range from.policy.protocols[p] {
		if found := r.findMember(from, v, from.policy.word(name), asValue); found.found() {
			return found
		}
	}
	return r.findMember(from, v, from.policy.word(string(p)), asValue)
}
