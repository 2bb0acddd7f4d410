package link

import (
	"slices"

	"goshawk/internal/facts"
)

// role is what a name is wanted for. It decides among a field, a method and a type of one name.
type role uint8

const (
	asValue role = iota
	asType       // also the qualifier of a type
	asCallee
)

// eval returns what an expression names or computes. A variable or field stays a declaration: see valueOf.
func (r *resolver) eval(u *unit, id facts.ExprID, as role) value {
	e := &u.Exprs[id]
	switch e.Op {
	case facts.Unknown:
		return value{}
	case facts.TypeParam:
		return u.expression(parameter, id)
	case facts.Lambda:
		return u.expression(function, id)
	case facts.Object:
		return u.expression(record, id)
	case facts.Name, facts.Member, facts.Same, facts.Generic, facts.Pointer, facts.Either, facts.Otherwise, facts.Tuple, facts.Valued:
	default:
		as = asValue // the role makes no difference
	}
	place := int(id)
	if u == r.home && (r.memo.answers[id].state == unasked || r.memo.answers[id].as == as) {
		r.memo.answers[id].as = as
	} else {
		place = r.memo.place(question(ofExpr, as, u.id, uint64(id)))
	}
	if a := &r.memo.answers[place]; a.state == answered {
		return a.value
	}
	v, attempt, isNew := r.memo.begin(place) // as remember does, less a closure for each expression
	if isNew {
		v = r.compute(u, id, as).orUnknown()
		r.memo.finish(place, attempt, v)
	}
	return v.orUnknown()
}

// valueAt returns the value of an expression.
func (r *resolver) valueAt(u *unit, id facts.ExprID) value { return r.valueOf(r.eval(u, id, asValue)) }

// typeAt returns a value of the type that an expression spells.
func (r *resolver) typeAt(u *unit, id facts.ExprID) value {
	return r.instantiate(r.eval(u, id, asType))
}

func (r *resolver) operand(u *unit, id facts.ExprID, as role) value {
	if as == asType {
		return r.typeAt(u, id)
	}
	return r.valueAt(u, id)
}

func (r *resolver) compute(u *unit, id facts.ExprID, as role) value {
	switch e := u.Exprs[id]; e.Op {
	case facts.Local, facts.Param, facts.OptionalParam:
		return r.local(u, e)
	case facts.RestParam:
		return r.builtIn(u, sequenceType, r.typeAt(u, e.X))
	case facts.Name:
		if u.policy.receiverLambdas {
			return r.at(site{u, e}, func() value { return r.inLambda(u, e, as) })
		}
		return r.withArity(r.lookup(u, e.Decl(), u.word(e.Name), as), 0)
	case facts.Declared:
		r.declIn(u, e.Decl())
		return u.declaration(e.Decl())
	case facts.Same, facts.Pointer, facts.Valued:
		if e.Op == facts.Pointer && u.policy.methodPointers {
			as = asCallee
		}
		return r.eval(u, e.X, as)
	case facts.Qualifier:
		return orItsClass(u, r.eval(u, e.X, asType))
	case facts.Self:
		for receiver := range r.lambdaReceivers(u, e) {
			return receiver
		}
		return r.self(u, e.Decl(), isSelf)
	case facts.Super:
		return r.self(u, e.Decl(), isSelf|isSuper)
	case facts.Imported:
		return r.module(u, facts.Import{Module: e.Name}, asValue).by(ByImport)
	case facts.Literal:
		return r.instantiate(r.outside(u, u.word(e.Name)))
	case facts.Member:
		if e.Y != 0 {
			receiver := r.receiver(u, e.X, as)
			return r.at(site{u, u.Exprs[e.Y]}, func() value { return r.member(u, receiver, u.word(e.Name), as) })
		}
		return r.member(u, r.receiver(u, e.X, as), u.word(e.Name), as)
	case facts.Call, facts.New:
		return r.call(u, id)
	case facts.Named:
		return r.valueAt(u, e.X)
	case facts.Cast:
		return r.typeAt(u, e.X)
	case facts.Await, facts.Element, facts.Key, facts.Iterated, facts.Nth:
		return r.part(u, r.valueAt(u, e.X), e)
	case facts.Supplied:
		return r.supplied(u, e.X, int(e.Y>>8), int(e.Y&0xff))
	case facts.Generic:
		return r.generic(u, e, as)
	case facts.Sequence:
		return r.builtIn(u, sequenceType, r.item(u, e.X))
	case facts.MapOf:
		return r.builtIn(u, mapType, r.item(u, e.Y), r.item(u, e.X))
	default:
		return r.combine(u, e, as)
	}
}

// item evaluates an operand that may be a type or a value.
func (r *resolver) item(u *unit, id facts.ExprID) value {
	v := r.eval(u, id, asValue)
	if v.isVariable() && !u.policy.dynamic || v.isCallable() {
		if t := r.eval(u, id, asType); t.isType() {
			v = t // a field that is named like its type
		}
	}
	if u.Exprs[id].Op != facts.Tuple || !u.policy.separateStatics {
		return r.instantiate(orItsClass(u, r.valueOf(v)))
	}
	mark := len(r.stack)
	for _, part := range r.items(v.list) {
		r.push(r.instantiate(orItsClass(u, part)))
	}
	return v.with(r.listOf(r.pop(mark)...))
}

// orItsClass marks a type whose instance will stand for the type itself too.
func orItsClass(u *unit, t value) value {
	if u.policy.separateStatics && t.isType() {
		t.marks |= mayBeClass
	}
	return t
}

func (r *resolver) combine(u *unit, e facts.Expr, as role) value {
	mark := len(r.stack)
	switch e.Op {
	case facts.Tuple:
		for _, item := range u.Items(e.List()) {
			r.push(r.operand(u, item, as))
		}
		return value{form: tuple, list: r.listOf(r.pop(mark)...)}
	case facts.Either:
		for _, id := range [...]facts.ExprID{e.X, e.Y} {
			if choice := u.Exprs[id]; choice.Op != facts.Valued || choice.X != 0 {
				r.push(r.operand(u, id, as))
			}
		}
		return r.unite(mark)
	case facts.Otherwise:
		if v := r.eval(u, e.X, as); r.valueOf(v).known() {
			return v
		}
		return r.eval(u, e.Y, as)
	}
	return value{}
}

// receiver evaluates what stands before a member's name.
func (r *resolver) receiver(u *unit, id facts.ExprID, as role) value {
	if as != asType {
		as = asValue
	}
	return r.valueOf(r.eval(u, id, as))
}

func (r *resolver) local(u *unit, e facts.Expr) value {
	if t := r.typeAt(u, e.X); t.known() {
		return r.refine(u, t, e.Y)
	}
	v := r.valueAt(u, e.Y)
	if e.Op == facts.OptionalParam && v.form == declared && u.Exprs[e.Y].Op != facts.Qualifier {
		return value{} // a default function or class says little about what callers pass
	}
	return v
}

// refine fills in a declared type's missing arguments from the initialiser.
func (r *resolver) refine(u *unit, t value, initialiser facts.ExprID) value {
	if initialiser != 0 && t.form == instance && t.file >= firstLibrary && r.unit(t.file).Decls[t.id].TypeParams != 0 &&
		!slices.ContainsFunc(r.items(t.list), value.known) {
		if v := r.valueAt(u, initialiser); r.sameType(t, v) {
			return v
		}
	}
	return t
}

// valueOf turns a variable, field or property into what it holds.
func (r *resolver) valueOf(v value) value {
	switch {
	case v.form == union:
		return r.each(v, r.valueOf)
	case v.isVariable():
		held := r.remember(question(ofVariable, 0, v.file, uint64(v.id)), func() value { return r.variable(v.symbol()) })
		return r.substitute(held.orUnknown(), v.list)
	case v.isCallable() && r.isProperty(v):
		return r.resultOf(v)
	}
	return v
}

func (r *resolver) isProperty(v value) bool {
	if v.marks&isPlain != 0 {
		return false
	}
	_, d := r.decl(v.symbol())
	return d.Flags.Has(facts.Property)
}

func (r *resolver) variable(s Symbol) value {
	u, d := r.decl(s)
	if t := r.typeAt(u, d.Type); t.known() {
		return r.refine(u, t, d.Value)
	}
	if d.Kind == facts.Field && r.declIn(u, d.Parent).Kind == facts.Enum {
		return r.instantiate(u.declaration(d.Parent))
	}
	return r.valueAt(u, d.Value)
}

// instantiate turns a type into a value of that type, looking through aliases. Values pass unchanged.
func (r *resolver) instantiate(t value) value {
	switch {
	case t.form == foreign:
		t.marks &^= isPath
	case t.form == namespace:
		return value{form: foreign, origin: t.origin}
	case t.form == union:
		return r.each(t, r.instantiate)
	case t.isVariable():
		return r.instantiate(r.valueOf(t))
	case t.isModule() && r.unit(t.file).policy.modulesAreTypes:
		t.form = instance
	case t.isType():
		u, d := r.decl(t.symbol())
		if d.Kind == facts.Type && d.Flags.Has(facts.Alias) {
			return r.dealias(u, d, t)
		}
		if d.Flags.Has(facts.Prototype) {
			if whole := r.definition(t); whole.found() {
				t = whole.with(t.list)
			}
		}
		t.form = instance
	}
	return t
}

func (r *resolver) dealias(u *unit, d *facts.Decl, alias value) value {
	t := r.remember(question(ofAlias, 0, u.id, uint64(alias.id)), func() value { return r.typeAt(u, d.Type) }).orUnknown()
	if t.list == 0 && d.TypeParams == 0 && t.form == instance {
		return t.with(alias.list)
	}
	return r.substitute(t, r.typeBindings(alias))
}

// self returns the receiver within a declaration: in a static method, the type itself.
func (r *resolver) self(u *unit, at facts.DeclID, m marks) value {
	static := u.policy.modulesAreTypes && !u.isLibrary() && !u.Decls[at].Kind.IsCallable() // code in the body of a class
	for ; at != 0; at = u.Decls[at].Parent {
		d := r.declIn(u, at)
		static = static || d.Flags.Has(facts.Static) && d.Kind.IsCallable()
		if t := r.selfOf(u, at, d); t.found() {
			if t.form != instance {
				return t
			}
			if t.marks |= m; static {
				t.form = declared
			}
			return t
		}
	}
	return value{}
}

// selfOf returns an instance of the type that a declaration is or extends, or none.
func (r *resolver) selfOf(u *unit, id facts.DeclID, d *facts.Decl) value {
	switch {
	case d.Kind.IsType() && d.Kind != facts.Type, d.Kind == facts.Module && u.policy.modulesAreTypes:
		t := u.declaration(id)
		t.form = instance
		return t
	case d.Owner != 0 && d.Kind != facts.Module:
		return r.typeAt(u, d.Owner)
	}
	return none
}

func (r *resolver) generic(u *unit, e facts.Expr, as role) value {
	base := r.eval(u, e.X, as)
	if base.isVariable() || u.Exprs[e.X].Op.IsVariable() {
		if base = r.valueOf(base); !base.isType() && !base.isCallable() {
			return r.part(u, base, facts.Expr{Op: facts.Element}) // table[key], which only looks generic
		}
	}
	mark := len(r.stack)
	for _, arg := range u.Items(e.List()) {
		r.push(r.typeAt(u, arg))
	}
	args := r.listOf(r.pop(mark)...)
	return r.withTypeArguments(r.withArity(base, len(r.items(args))), args)
}

func (r *resolver) withTypeArguments(base value, args valueList) value {
	switch {
	case base.form == namespace:
		return value{form: foreign, origin: base.origin, list: args}
	case base.form == foreign, base.form == instance, base.isType():
		return base.with(args)
	case base.isCallable():
		return base.with(r.concat(r.typeBindings(base.with(args)), base.list))
	case base.form == overloads:
		mark := len(r.stack)
		for _, f := range r.items(base.list) {
			if u, d := r.decl(f.symbol()); !u.policy.arityInNames || len(u.Items(d.TypeParams)) == len(r.items(args)) {
				r.push(r.withTypeArguments(f, args))
			}
		}
		return base.with(r.listOf(r.pop(mark)...))
	}
	return base
}
