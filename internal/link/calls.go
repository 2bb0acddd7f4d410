package link

import (
	"slices"

	"goshawk/internal/facts"
)

// callee evaluates what a Call or New names.
func (r *resolver) callee(u *unit, e facts.Expr) value {
	if e.Op == facts.New {
		return r.eval(u, e.X, asType)
	}
	if find := u.policy.bracketedCallee; find != nil && u.Exprs[e.X].Op == facts.Same {
		return find(r, u, u.Exprs[u.Exprs[e.X].X])
	}
	return r.eval(u, e.X, asCallee)
}

// target returns what a Call or New runs: a function, a type that has no
// constructor, a union of these, or overloads that the arguments leave undecided.
func (r *resolver) target(u *unit, id facts.ExprID) value {
	e := u.Exprs[id]
	named := r.callee(u, e)
	if !named.known() || named.form == foreign || named.isCallable() && !u.policy.overloads && !u.policy.dynamic && !u.policy.libraryMethods[u.Text(u.BareName(e.X))] {
		return named
	}
	return r.remember(question(ofTarget, 0, u.id, uint64(id)), func() value {
		return r.aim(u, e, r.valueOf(named)).by(named.via)
	}).orUnknown()
}

func (r *resolver) aim(u *unit, e facts.Expr, f value) value {
	switch {
	case f.form == union:
		return r.each(f, func(f value) value { return r.aim(u, e, f) })
	case f.form == wholeFile:
		if own := r.ownValue(r.unit(f.file)); own.form != wholeFile && own.form != union {
			return r.aim(u, e, own)
		}
	case u.policy.plainTypes && f.isType() && r.isPlainCopy(u, u.Items(e.List()), f):
		return f
	case r.constructs(u, e, f):
		if typ := f; e.Op == facts.Call && u.policy.factories != nil {
			f = r.merge(r.constructor(u, typ), u.policy.factories(r, u, typ))
		} else {
			f = r.constructor(u, typ)
		}
	case f.form == instance || f.form == parameter:
		f = r.signature(u, f)
	}
	args := u.Items(e.List())
	if f = r.pick(u, args, f); u.policy.inheritsOverloads && r.yieldsToLibrary(u, args, f) ||
		u.policy.libraryMethods != nil && r.mayBeLibrarys(u, e, f) ||
		u.policy.routineValues && u.Exprs[e.X].Op == facts.Pointer && f.isCallable() {
		return r.doubted(f)
	}
	return f
}

// constructs reports whether calling a value makes an instance: a type, or this(...) and super(...).
func (r *resolver) constructs(u *unit, e facts.Expr, f value) bool {
	if f.form != instance {
		return f.isType() || f.isModule() && u.policy.modulesAreTypes
	}
	return e.Op == facts.New || f.marks&isSuper != 0 || f.marks&isSelf != 0 && !r.protocolMember(u, f, callOf).found()
}

// constructor returns a type's constructors, or else the type.
func (r *resolver) constructor(from *unit, typ value) value {
	t := r.instantiate(typ)
	if t.form != instance || from.policy.conversions {
		return typ
	}
	holders := []value{t}
	switch {
	case from.policy.prepends:
		holders = r.searchOrder(t)
	case t.marks&isSuper != 0 || from.policy.inheritsConstructors:
		holders = r.lineage(t)
	}
	for _, holder := range holders {
		if holder.form != instance {
			break
		}
		if own := r.ownMember(holder, flagged(facts.Constructor), asCallee, false); own.form == overloads {
			mark := len(r.stack)
			for _, f := range r.items(own.list) {
				r.push(r.bind(f, holder, t))
			}
			return own.with(r.listOf(r.pop(mark)...))
		} else if own.found() {
			return r.bind(own, holder, t)
		}
		if !from.policy.inheritsConstructors {
			break
		}
	}
	if t.marks&isSuper != 0 {
		return value{form: foreign}
	}
	t.form = declared
	return t
}

// signature returns the function or method that runs when a value is called, or an unknown value.
func (r *resolver) signature(from *unit, v value) value {
	for range maxDerefs {
		switch {
		case v.form == function, v.isCallable():
			return v
		case v.form == overloads:
			v = r.items(v.list)[0]
		case v.form == union:
			v = r.items(v.list)[0]
		case v.form == parameter:
			v = r.bound(v)
		case v.form != instance:
			return value{}
		case v.declKind() == facts.Type:
			if own := r.protocolMember(from, v, callOf); own.found() {
				return own
			}
			v = r.underlying(v)
		default:
			if own := r.protocolMember(from, v, callOf); own.found() {
				return own
			}
			v = r.soleRequirement(from, v)
		}
	}
	return value{}
}

// soleRequirement returns the one abstract method of an interface, which a lambda can stand for.
func (r *resolver) soleRequirement(from *unit, t value) value {
	if t.declKind() != facts.Interface || !from.policy.overloads {
		return r.protocol(from, t, derefOf)
	}
	if only := r.typeMember(from, t, flagged(facts.Abstract), asValue); only.isCallable() {
		return only
	}
	return value{}
}

// call returns the result of a Call or New.
func (r *resolver) call(u *unit, id facts.ExprID) value {
	e := u.Exprs[id]
	args := u.Items(e.List())
	named := r.valueOf(r.callee(u, e))
	if u.policy.accessorCalls && e.Op == facts.Call && r.callee(u, e).isVariable() {
		return named // the accessor of a record's component or a Kotlin property
	}
	if named.form == wholeFile {
		named = r.ownValue(r.unit(named.file))
	}
	if e.Op == facts.New || r.constructs(u, e, named) {
		return r.construct(u, id, named)
	}
	result := r.apply(u, args, r.target(u, id))
	if made := u.policy.madeByLibrary; made != nil && !result.known() {
		return made(r, u, e)
	}
	return result
}

func (r *resolver) construct(u *unit, id facts.ExprID, typ value) value {
	t := r.instantiate(typ)
	if t.isCallable() { // new F()
		t.form, t.list = instance, 0
		return t
	}
	t.marks &^= isSuper
	if t.form != instance || t.list != 0 {
		return t
	}
	home, d := r.decl(t.symbol())
	if d.TypeParams == 0 {
		return t
	}
	ctor := r.target(u, id)
	if !ctor.isCallable() {
		return t
	}
	args := u.Items(u.Exprs[id].List())
	bindings, mark := r.infer(u, args, ctor, len(args)).list, len(r.stack)
	for _, param := range home.Items(d.TypeParams) {
		r.push(r.boundTo(bindings, home.expression(parameter, param)).orUnknown())
	}
	return t.with(r.listOf(r.pop(mark)...))
}

func (r *resolver) apply(u *unit, args []facts.ExprID, f value) value {
	switch {
	case f.form == union:
		return r.each(f, func(f value) value { return r.apply(u, args, f) })
	case f.form == overloads:
		candidates := r.items(f.list)
		first := r.apply(u, args, candidates[0])
		if len(candidates) > maxOverloads || slices.ContainsFunc(candidates[1:], func(other value) bool { return !r.sameType(first, r.apply(u, args, other)) }) {
			return value{}
		}
		return first
	case f.isType():
		return r.instantiate(f)
	case f.form == function, f.isCallable():
		result := r.resultOf(f)
		if len(args) > 0 && r.isOpen(result) {
			result = r.resultOf(r.infer(u, args, f, len(args)))
		}
		if f.file >= firstLibrary && !result.known() && f.form == declared && r.unit(f.file).Decls[f.id].Type == 0 {
			return value{form: foreign}
		}
		return result
	case f.form == foreign || f.form == namespace:
		return r.libraryResult(u, f, args)
	}
	return value{}
}

// libraryResult returns what comes out of something foreign, given some arguments.
func (r *resolver) libraryResult(u *unit, f value, args []facts.ExprID) value {
	mayBeOurs := func(v value) bool { return !v.isOutside() && v.form != tuple }
	switch {
	case u.policy.libraryResults == anything, r.mentions(f, mayBeOurs):
		return value{}
	case u.policy.libraryResults == onlyLibraryValues && f.marks&isPath != 0:
		// A function that is given a container of the project's values is likely generic.
		if slices.ContainsFunc(args, func(arg facts.ExprID) bool {
			v := r.valueAt(u, arg)
			return v.isOutside() && r.mentions(v, mayBeOurs)
		}) {
			return value{}
		}
	case u.policy.libraryResults == whatWentIn:
		if slices.ContainsFunc(args, func(arg facts.ExprID) bool { return r.mentions(r.valueAt(u, arg), mayBeOurs) }) {
			return value{}
		}
	}
	return value{form: foreign}
}

// resultOf returns what a function gives, with its bindings put in.
func (r *resolver) resultOf(f value) value {
	if f.form == function {
		u := r.unit(f.file)
		result := u.Exprs[f.id].X
		if u.Exprs[result].Op == facts.Tuple {
			return r.substitute(r.typeAt(u, result), f.list)
		}
		return r.substitute(r.item(u, result), f.list)
	}
	if !f.isCallable() {
		return value{}
	}
	result := r.remember(question(ofResult, 0, f.file, uint64(f.id)), func() value {
		u, d := r.decl(f.symbol())
		if d.Type != 0 {
			return r.typeAt(u, d.Type)
		}
		return r.valueAt(u, d.Value)
	})
	return r.substitute(result.orUnknown(), f.list)
}

// parameters returns those of a function or lambda.
func (r *resolver) parameters(f value) (*unit, []facts.ExprID) {
	switch {
	case f.form == function:
		u := r.unit(f.file)
		return u, u.Items(u.Exprs[f.id].List())
	case f.isCallable():
		u, d := r.decl(f.symbol())
		return u, u.Items(d.Params)
	}
	return nil, nil
}

// parameterType returns the declared type of a function's parameter number n, with its bindings put in.
func (r *resolver) parameterType(f value, n int) value {
	u, params := r.parameters(f)
	if n < 0 || n >= len(params) {
		return value{}
	}
	typ := params[n]
	if e := u.Exprs[typ]; e.Op.IsVariable() && e.Op != facts.TypeParam {
		typ = e.X
	}
	return r.substitute(r.typeAt(u, typ), f.list)
}

// position returns the number of the parameter that takes a call's argument i, or -1.
func (r *resolver) position(u *unit, args []facts.ExprID, i int, f value) int {
	home, params := r.parameters(f)
	if arg := u.Exprs[args[i]]; arg.Op == facts.Named {
		return slices.IndexFunc(params, func(p facts.ExprID) bool { return home.Text(home.Exprs[p].Name) == u.Text(arg.Name) })
	}
	last := len(params) - 1
	// A lambda after the parentheses goes to the last parameter, past any that have defaults.
	if i == len(args)-1 && i < last && isLambda(u, args[i]) && home.Exprs[params[last]].Op == facts.Param && home.Exprs[params[i]].Op != facts.Param {
		return last
	}
	for n := 0; n <= min(i, last); n++ {
		if n == i || home.Exprs[params[n]].Op == facts.RestParam {
			return n
		}
	}
	return -1
}

// supplied returns what a call passes to parameter n of the lambda that is its argument i.
func (r *resolver) supplied(u *unit, call facts.ExprID, i, n int) value {
	if u.Exprs[call].Op == facts.Cast {
		return r.parameterType(r.signature(u, r.valueAt(u, call)), n)
	}
	args := u.Items(u.Exprs[call].List())
	f := r.target(u, call)
	if f.form == overloads || f.form == union {
		f = r.items(f.list)[0]
	}
	if f.form == foreign {
		return r.libraryResult(u, f, slices.DeleteFunc(slices.Clone(args), func(arg facts.ExprID) bool { return isLambda(u, arg) }))
	}
	if i >= len(args) {
		return value{}
	}
	f = r.infer(u, args, f, i)
	if n == facts.OutParam {
		return r.parameterType(f, r.position(u, args, i, f))
	}
	callback := r.parameterType(f.with(0), r.position(u, args, i, f))
	if callback.form == parameter {
		callback = r.bound(callback)
	}
	callback = r.signature(u, r.substitute(callback, f.list))
	if count, hasReceiver := r.lambdaArity(callback); hasReceiver && n == facts.ReceiverParam {
		n = count
	} else if n >= count {
		return value{}
	}
	return r.parameterType(callback, n)
}
