package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// A library's own method comes before one that the project adds to its type, by
// an extension function or a trait. As libraries are not read, such a call needs more proof.

// setOf makes a set of the words in a text.
func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// calledMember returns the Member that a call names, if it names one.
func calledMember(u *unit, call facts.Expr) (facts.Expr, bool) {
	callee := u.Exprs[call.X]
	if callee.Op == facts.Generic {
		callee = u.Exprs[callee.X]
	}
	return callee, callee.Op == facts.Member
}

// receiverFit is fit that also heeds type arguments: a string is no IEnumerable<string>.
func (r *resolver) receiverFit(receiver, owner value) int {
	fit := r.fit(receiver, owner)
	if fit <= undecided || owner.form != instance || owner.list == 0 {
		return fit
	}
	view, _ := r.viewAs(receiver, owner)
	have, want := r.items(view.list), r.items(owner.list)
	for i := range min(len(have), len(want)) {
		// Either may be the wider, as the parameter's variance is not known.
		if have[i].form == instance && want[i].form == instance && r.fit(have[i], want[i]) < 0 && r.fit(want[i], have[i]) < 0 {
			return misfit
		}
	}
	return fit
}

// mayBeLibrarys reports whether a call that leads to a method that the project added to a type may run a library's instead.
func (r *resolver) mayBeLibrarys(u *unit, call facts.Expr, f value) bool {
	callee, isMember := calledMember(u, call)
	if !isMember || !f.isCallable() || f.isOutside() {
		return false
	}
	isCommon := u.policy.libraryMethods[u.Text(callee.Name)]
	if !u.policy.extensionFunctions {
		return isCommon && r.unwrapped(u, r.receiver(u, callee.X, asCallee)).isOutside()
	}
	if _, flags := r.tree.Traits(f.symbol()); !flags.Has(facts.Extends) {
		return false
	}
	receiver := r.receiver(u, callee.X, asCallee)
	if !receiver.isOutside() && (receiver.form != instance || !slices.ContainsFunc(r.ancestors(receiver), value.isOutside)) {
		return false
	}
	worst, best := r.argumentFits(u, u.Items(call.List()), f)
	return worst < 0 || isCommon && best < fitsTellingly && (worst == undecided || best <= fitsOpen)
}

// unwrapped looks through a library's wrappers, such as Box.
func (r *resolver) unwrapped(from *unit, v value) value {
	for i := 0; i < maxDerefs && v.isOutside(); i++ {
		inner := r.protocol(from, v, derefOf)
		if !inner.found() {
			break
		}
		v = inner
	}
	return v
}

// fitsTellingly is the fit of an argument that a library's namesake is unlikely to take: a type of the project, or a constant of an enum.
const fitsTellingly = 2 * fitsExact

// argumentFits returns the worst and the best fit among a call's arguments.
func (r *resolver) argumentFits(u *unit, args []facts.ExprID, f value) (worst, best int) {
	worst = fitsExact
	home, params := r.parameters(f)
	for i, arg := range args {
		n := r.position(u, args, i, f)
		if n < 0 || home.Exprs[params[n]].Op == facts.RestParam {
			continue
		}
		param, e := r.parameterType(f, n), u.Exprs[unnamed(u, arg)]
		var fit int
		switch {
		case e.Op == facts.Lambda:
			fit = max(r.lambdaFit(u, len(u.Items(e.List())), param), undecided)
		case e.Op == facts.Member && param.form == foreign && r.sameType(r.instantiate(r.valueAt(u, e.X)), param):
			fit = fitsTellingly
		default:
			if fit = r.fit(r.valueAt(u, arg), param); fit > fitsOpen && param.form == instance && !param.isOutside() {
				fit = fitsTellingly
			}
		}
		worst, best = min(worst, fit), max(best, fit)
	}
	return worst, best
}

// hiddenExtension returns the extension functions that take a call which a method of the policy's library
// was found for. The library's signatures are not known, so they are mere candidates.
func (r *resolver) hiddenExtension(u *unit, call, callee facts.Expr) value {
	args := u.Items(call.List())
	f := r.at(site{u, u.Exprs[callee.Y]}, func() value {
		return r.extensionFunction(u, r.receiver(u, callee.X, asCallee), u.word(callee.Name), asCallee)
	})
	mark := len(r.stack)
	for _, c := range r.candidates(f) {
		if c.isCallable() && r.takes(c, len(args)) {
			if worst, _ := r.argumentFits(u, args, c); worst >= 0 {
				r.push(c)
			}
		}
	}
	return r.overloadsOf(r.pop(mark)...)
}
