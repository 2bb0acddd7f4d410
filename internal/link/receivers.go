package link

import (
	"iter"
	"unicode"

	"goshawk/internal/facts"
)

// lambdaReceivers yields the known receivers of the lambdas around a Name or Self, innermost first.
func (r *resolver) lambdaReceivers(u *unit, e facts.Expr) iter.Seq[value] {
	return func(yield func(value) bool) {
		for link := e.Y; link != 0; link = u.Exprs[link].Y {
			if v := r.valueAt(u, u.Exprs[link].X); (v.form == instance || v.form == parameter) && !yield(v) {
				return
			}
		}
	}
}

// inLambda finds a bare name among the members of those receivers, and then as anywhere else.
func (r *resolver) inLambda(u *unit, e facts.Expr, as role) value {
	name := u.word(e.Name)
	for receiver := range r.lambdaReceivers(u, e) {
		if v := r.findMember(u, receiver, name, as); v.known() {
			return v
		}
		if v := r.extensionFunction(u, receiver, name, as); v.known() {
			return v
		}
	}
	v := r.lookup(u, e.Decl(), name, as)
	if e.Y != 0 && as == asCallee && v.form == foreign && v.via != ByImport && withInitial(name.text, unicode.ToLower) == name.text {
		return value{} // it may be a method of a receiver that is not known
	}
	return v
}

// site is the Name or Self whose implicit receivers hold for the look-up under way.
type site struct {
	unit *unit
	facts.Expr
}

// at makes a look-up from a site.
func (r *resolver) at(site site, find func() value) value {
	outer := r.site
	r.site = site
	v := find()
	r.site = outer
	return v
}

// hasReceiver reports whether a lambda or declaration around the site has a receiver of a type.
func (r *resolver) hasReceiver(u *unit, t value) bool {
	site := r.site
	if site.unit != u {
		return false
	}
	isOfType := func(v value) bool {
		if v.form == parameter {
			v = r.bound(v)
		}
		view, _ := r.viewAs(v, t)
		if !view.found() && v.form == instance {
			view, _ = r.viewAs(r.companion(v), t)
		}
		return view.found()
	}
	for at := site.Decl(); at != 0; at = u.Decls[at].Parent {
		if isOfType(r.selfOf(u, at, r.declIn(u, at))) {
			return true
		}
	}
	for receiver := range r.lambdaReceivers(u, site.Expr) {
		if isOfType(receiver) {
			return true
		}
	}
	return false
}

// lambdaArity returns the number of a function's parameters, and whether a receiver follows them.
func (r *resolver) lambdaArity(f value) (count int, hasReceiver bool) {
	u, params := r.parameters(f)
	if n := len(params); n > 0 && u.Exprs[params[n-1]].Op == facts.Named {
		return n - 1, true
	}
	return len(params), false
}
