package link

import (
	"math"
	"slices"

	"goshawk/internal/facts"
)

// How well an argument fits a parameter.
const (
	misfit    = -1 << 10
	undecided = 1  // too little is known of the two types
	fitsAny   = 2  // the parameter takes everything
	fitsOpen  = 3  // the parameter's type is a type parameter
	fitsExact = 32 // less one for each step up to a supertype
)

// maxOverloads bounds the functions that are weighed for one call. Among more, it stays undecided.
const maxOverloads = 256

// pick chooses among overloads by a call's arguments. It returns overloads again if they leave it open.
func (r *resolver) pick(u *unit, args []facts.ExprID, f value) value {
	if f.form == overloads && !u.policy.overloads && !u.policy.traitTwins || f.form != overloads && (!u.policy.overloads || !f.isCallable()) {
		return f
	}
	if f.form != overloads {
		if f.isOutside() || r.takes(f, len(args)) {
			return f
		}
		if u.policy.exactArity {
			return value{form: foreign}
		}
		return r.doubted(f) // another overload, which a library has, must be meant
	}
	candidates := r.items(f.list)
	if len(candidates) > maxOverloads {
		return f
	}
	mark, best := len(r.stack), math.MinInt
	for _, c := range candidates {
		if !r.takes(c, len(args)) {
			continue
		}
		r.push(c)
	}
	if len(r.stack)-mark > 1 {
		for _, c := range r.items(r.listOf(r.pop(mark)...)) {
			score := r.score(u, args, c)
			if tieBreak := u.policy.tieBreak; tieBreak != nil {
				score = score<<3 + tieBreak(r, u, args, c)
			}
			if score > best {
				best = score
				r.pop(mark)
			}
			if score == best && len(r.stack)-mark <= maxGuesses {
				r.addRival(u, mark, c)
			}
		}
	}
	switch left := r.pop(mark); {
	case len(left) == 0 && u.policy.exactArity:
		return value{form: foreign}
	case len(left) == 0:
		return f
	case len(left) == 1 || left[0].isOutside():
		return left[0]
	default:
		return f.with(r.listOf(left...))
	}
}

// doubted makes a function a mere candidate, which gets MAY_CALL.
func (r *resolver) doubted(f value) value { return r.overloadsOf(f) }

// candidates returns the members of a set of overloads, or else the value alone.
func (r *resolver) candidates(f value) []value {
	if f.form == overloads {
		return r.items(f.list)
	}
	return []value{f}
}

// merge lets other functions compete with a type's own, which win a tie.
func (r *resolver) merge(own, others value) value {
	switch {
	case others.form != overloads && !others.isCallable():
		return own
	case own.isType(): // it has no constructor
		return others
	case own.form != overloads && !own.isCallable():
		return own
	}
	return r.overloadsOf(slices.Concat(r.candidates(own), r.candidates(others))...).by(ByType)
}

// yieldsToLibrary reports whether a method cannot take some argument, and its type extends one whose overloads are not known.
func (r *resolver) yieldsToLibrary(u *unit, args []facts.ExprID, f value) bool {
	if len(args) == 0 || !f.isCallable() || f.isOutside() {
		return false
	}
	home, d := r.decl(f.symbol())
	holder := home.declaration(d.Parent)
	if !holder.isType() || d.Flags.Has(facts.Constructor|facts.Extends) || !slices.ContainsFunc(r.ancestors(holder), value.isOutside) {
		return false
	}
	for i, arg := range args {
		n := r.position(u, args, i, f)
		if n < 0 || home.Exprs[home.Items(d.Params)[n]].Op == facts.RestParam {
			continue
		}
		// Only a misfit between a library's type and the project's is sure enough.
		v, t := r.valueAt(u, arg), r.parameterType(f, n)
		if v.form == instance && t.form == instance && v.isOutside() != t.isOutside() && r.fit(v, t) <= misfit {
			return true
		}
	}
	return false
}

// addRival pushes a candidate, unless an earlier one overrides it or is the same function.
func (r *resolver) addRival(from *unit, mark int, c value) {
	for i := mark; i < len(r.stack); i++ {
		other := r.stack[i]
		if from.policy.traitTwins || !r.sameParameters(other, c) {
			continue
		}
		if other.isOutside() || c.isOutside() || !r.samePlace(other, c) || other.file == c.file {
			return
		}
		a, b := r.definition(other), r.definition(c)
		if !a.found() || !b.found() || a.symbol() == b.symbol() {
			return
		}
		if near, far := r.affinity(from, c.symbol()), r.affinity(from, other.symbol()); near != far {
			if near > far {
				r.stack[i] = c
			}
			return
		}
	}
	r.push(c)
}

// takes reports whether a value is a function that accepts some number of arguments.
func (r *resolver) takes(f value, count int) bool {
	u, params := r.parameters(f)
	if u == nil {
		return false
	}
	least, most := 0, len(params)
	for _, param := range params {
		switch u.Exprs[param].Op {
		case facts.RestParam:
			most = math.MaxInt - 1
		case facts.OptionalParam:
		default:
			least++
		}
	}
	if f.form == declared && u.Decls[f.id].Flags.Has(facts.Extends) && f.list == 0 {
		most++ // the receiver may be passed as an argument
	}
	return least <= count && count <= most
}

func (r *resolver) score(u *unit, args []facts.ExprID, f value) int {
	home, params := r.parameters(f)
	total, spreads := 0, slices.ContainsFunc(params, func(p facts.ExprID) bool { return home.Exprs[p].Op == facts.RestParam })
	for i, arg := range args {
		n := r.position(u, args, i, f)
		if n < 0 {
			total += misfit
			continue
		}
		param := r.parameterType(f, n)
		var fit int
		if isLambda(u, arg) {
			fit = r.lambdaFit(u, len(u.Items(u.Exprs[unnamed(u, arg)].List())), param)
		} else {
			v := r.valueAt(u, arg)
			if fit = r.fit(v, param); fit < 0 && home.Exprs[params[n]].Op == facts.RestParam {
				fit, spreads = r.fit(v, r.builtIn(home, sequenceType, param)), false
			}
		}
		total += fit
	}
	if u.policy.spreadsLast {
		const ties = 8 // room below one step of fit, for the fewest defaults or the most parameters before a spread
		if spreads {
			return (total+misfit/4)*ties + min(len(params), ties-1)
		}
		return total*ties - min(len(params)-len(args), ties-1)
	}
	// Other things being equal, the function that needs no default and no spreading is meant.
	if total *= 2; len(params) == len(args) && (len(params) == 0 || home.Exprs[params[len(params)-1]].Op != facts.RestParam) {
		total++
	}
	return total
}

func (r *resolver) lambdaFit(from *unit, count int, param value) int {
	wanted := r.signature(from, param)
	switch params, _ := r.lambdaArity(wanted); {
	case wanted.known() && (params == count || count <= 1 && params <= 1 && (from.policy.openCalls || from.policy.implicitParameter)):
		return fitsExact
	case !wanted.known() && param.form != instance:
		return undecided
	}
	return misfit
}

// fit says how well a value suits a type.
func (r *resolver) fit(v, t value) int {
	if r.home != nil && r.home.policy.fit != nil {
		if fit, decided := r.home.policy.fit(r, v, t); decided {
			return fit
		}
	}
	switch {
	case !v.known():
		return undecided
	case !t.known():
		return fitsAny
	case t.form == union:
		best := misfit
		for _, alternative := range r.items(t.list) {
			best = max(best, r.fit(v, alternative))
		}
		return best
	case r.sameType(v, t):
		return fitsExact + r.argumentsFit(v, t)
	case t.form == parameter:
		if bound := r.bound(t); bound.form == instance && r.fit(v, bound) < 0 {
			return misfit
		}
		return fitsOpen
	case v.form == parameter:
		if bound := r.bound(v); bound.form == instance {
			return r.fit(bound, t)
		}
		return undecided
	case v.form == instance:
		return r.instanceFit(v, t)
	case v.form == foreign && t.form == instance && !t.isOutside():
		return misfit
	}
	return undecided
}

func (r *resolver) instanceFit(v, t value) int {
	if view, steps := r.viewAs(v, t); view.found() {
		return max(fitsExact-steps, fitsOpen+1)
	}
	isForeign := func(v value) bool { return v.form == foreign }
	if t.form == instance && (!t.isOutside() || !slices.ContainsFunc(r.ancestors(v), isForeign)) ||
		t.form == foreign && !v.isOutside() && !slices.ContainsFunc(r.ancestors(v), value.isOutside) {
		return misfit
	}
	return undecided
}

// argumentsFit tells int[] from String[].
func (r *resolver) argumentsFit(v, t value) int {
	have, want := r.items(v.list), r.items(t.list)
	if len(have) == 0 || len(want) == 0 || have[0].list != 0 || have[0].form == parameter && want[0].form == parameter {
		return 0
	}
	switch fit := r.fit(have[0], want[0]); {
	case fit >= fitsExact:
		return 1
	case fit < 0:
		return fitsOpen - fitsExact
	}
	return 0
}

// sameParameters reports whether two functions take the same types, as an override does.
func (r *resolver) sameParameters(a, b value) bool {
	ua, pa := r.parameters(a)
	ub, pb := r.parameters(b)
	if len(pa) != len(pb) {
		return false
	}
	if ua.Text(ua.Decls[a.id].Overload) == ub.Text(ub.Decls[b.id].Overload) {
		return true
	}
	if a.file == b.file && ua.Decls[a.id].Parent == ub.Decls[b.id].Parent {
		return false
	}
	for i := range pa {
		x, y := r.parameterType(a, i), r.parameterType(b, i)
		isVague := func(v value) bool { return !v.known() || v.form == parameter }
		if !r.sameType(x, y) && (!isVague(x) || !isVague(y)) && (x.form != function || y.form != function) {
			return false
		}
	}
	return true
}
