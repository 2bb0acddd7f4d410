package link

import (
	"slices"

	"goshawk/internal/facts"
)

// Bindings are a valueList of pairs: a type parameter, then what it stands for. The first pair for a parameter holds.

// selfParameter is bound to the receiver, so that a method that returns Self keeps the subtype.
var selfParameter = value{form: parameter}

// maxTypeDepth bounds the nesting of type arguments that is followed.
const maxTypeDepth = 5

// maxTypeSize bounds the parts of one type that are visited. Aliases can make it huge in a few lines.
const maxTypeSize = 512

func (r *resolver) concat(a, b valueList) valueList {
	if a == 0 || b == 0 {
		return a | b
	}
	mark := len(r.stack)
	r.stack = append(append(r.stack, r.items(a)...), r.items(b)...)
	return r.listOf(r.pop(mark)...)
}

// typeBindings pairs a declaration's type parameters with the arguments in its list.
func (r *resolver) typeBindings(t value) valueList {
	if t.list == 0 || !t.isDeclared() {
		return 0
	}
	u, d := r.decl(t.symbol())
	args, mark := r.items(t.list), len(r.stack)
	for i, param := range u.Items(d.TypeParams) {
		if i < len(args) && args[i].known() {
			r.push(u.expression(parameter, param))
			r.push(args[i])
		}
	}
	return r.listOf(r.pop(mark)...)
}

// bind gives a member the bindings that follow from its receiver and from the receiver's supertype that holds it.
func (r *resolver) bind(member, holder, receiver value) value {
	if member.form != declared || member.isType() || member.isModule() {
		return member
	}
	var bindings valueList
	if !holder.found() {
		bindings = r.bindingsOf(member, receiver)
	} else if holder.list != 0 && !holder.isCallable() {
		holder.form = instance
		bindings = r.bindingsOf(member, holder)
	}
	if receiver.form == instance && (receiver.marks&isSelf != 0 || receiver.list != 0 || receiver.symbol() != holder.symbol()) {
		bindings = r.concat(bindings, r.listOf(selfParameter, receiver))
	}
	return member.with(bindings)
}

// bindingsOf returns what the type parameters that a member can name stand for in an instance of its type.
func (r *resolver) bindingsOf(member, holder value) valueList {
	u, d := r.decl(member.symbol())
	owner := r.ownerOf(u, d)
	if owner == 0 {
		if parent := u.declaration(u.scopeOf(d)); parent.isType() && r.unit(holder.file).policy.openTypes {
			return r.typeBindings(parent.with(holder.list)) // each part has parameters of its own
		}
		return r.typeBindings(holder)
	}
	mark := len(r.stack)
	r.unify(u, r.typeAt(u, owner), holder, maxTypeDepth)
	return r.listOf(r.pop(mark)...)
}

func (r *resolver) boundTo(bindings valueList, param value) value {
	for pairs := r.items(bindings); len(pairs) > 0; pairs = pairs[2:] {
		if pairs[0].file == param.file && pairs[0].id == param.id {
			return pairs[1]
		}
	}
	return none
}

// substitute puts bindings into a value that was evaluated without them.
func (r *resolver) substitute(v value, bindings valueList) value {
	if bindings == 0 && v.list == 0 && v.marks&isSelf == 0 {
		return v
	}
	r.partsLeft = maxTypeSize
	return r.substituteWithin(v, bindings, maxTypeDepth)
}

func (r *resolver) substituteWithin(v value, bindings valueList, depth int) value {
	if v.marks&isSelf != 0 {
		if receiver := r.boundTo(bindings, selfParameter); receiver.found() {
			receiver.form = v.form
			return receiver
		}
		v.marks &^= isSelf | isSuper
	}
	switch r.partsLeft--; {
	case v.form == parameter:
		if bound := r.boundTo(bindings, v); bound.found() {
			return bound
		}
		return v
	case (depth == 0 || r.partsLeft < 0) && v.list != 0:
		return value{}
	case v.form == function, v.form == record, v.form == declared && !v.isType():
		if bindings == 0 {
			return v
		}
		return v.with(r.concat(r.substituteItems(v.list, bindings, depth, 2), bindings))
	case v.form == namespace:
		return v
	case v.form == union:
		return r.each(v, func(v value) value { return r.substituteWithin(v, bindings, depth-1) })
	}
	return v.with(r.substituteItems(v.list, bindings, depth, 1))
}

// substituteItems substitutes in every item of a list, or in every second.
func (r *resolver) substituteItems(l, bindings valueList, depth, stride int) valueList {
	const maxItems = 32 // bounds the bindings that pile up, and the width of types
	items, mark := r.items(l), len(r.stack)
	items = items[:min(len(items), maxItems)]
	for i, item := range items {
		if (i+1)%stride == 0 {
			item = r.substituteWithin(item, bindings, depth-1)
		}
		r.push(item)
	}
	if result := r.pop(mark); !slices.Equal(result, items) {
		return r.listOf(result...)
	}
	return l
}

// mentions reports whether a value, or one of its type arguments, passes a test.
func (r *resolver) mentions(v value, test func(value) bool) bool {
	pending := append(make([]value, 0, 16), v)
	for i := 0; i < len(pending) && i < maxTypeSize; i++ {
		if v = pending[i]; test(v) {
			return true
		}
		if v.form == tuple || v.form == union || r.typeArguments(v) != 0 {
			pending = append(pending, r.items(v.list)...)
		}
	}
	return false
}

// isOpen reports whether inference could add to what is known of a type.
func (r *resolver) isOpen(v value) bool {
	return r.mentions(v, func(v value) bool { return v.form == parameter || v.form == function || v.form == record })
}

// unify pushes the bindings that make a pattern, which has type parameters in it, match a value.
func (r *resolver) unify(from *unit, pattern, v value, depth int) {
	if depth == 0 || !v.known() {
		return
	}
	switch pattern.form {
	case parameter:
		if v.form != parameter || v.file != pattern.file || v.id != pattern.id {
			v.marks &^= isSuper
			r.push(pattern)
			r.push(v)
			r.unify(from, r.bound(pattern), v, min(depth-1, 2))
		}
	case union:
		for _, alternative := range r.items(pattern.list) {
			if alternative.form != parameter {
				r.unify(from, alternative, v, depth-1)
			}
		}
		if i := slices.IndexFunc(r.items(pattern.list), func(v value) bool { return v.form == parameter }); i >= 0 {
			r.unify(from, r.items(pattern.list)[i], v, depth-1)
		}
	case tuple:
		if v.form == tuple {
			r.unifyItems(from, pattern.list, v.list, depth)
		}
	case function:
		r.unifyFunctions(from, pattern, v, depth)
	case instance, foreign:
		if v.isType() && len(r.items(pattern.list)) == 1 { // Class<T>, type[T]
			r.unify(from, r.items(pattern.list)[0], r.instantiate(v), depth-1)
		} else if view, _ := r.viewAs(v, pattern); view.found() {
			r.unifyItems(from, pattern.list, view.list, depth)
		} else if v.form == function || v.isCallable() || v.form == overloads {
			r.unifyFunctions(from, r.signature(from, pattern), v, depth)
		} else if inner := r.underlying(v); inner.found() {
			r.unify(from, pattern, inner, depth-1)
		} else if r.sameType(pattern, r.builtIn(from, sequenceType)) { // stands for all that has elements
			r.unify(from, r.protocol(from, pattern, elementOf), r.protocol(from, v, elementOf), depth-1)
		}
	}
}

func (r *resolver) unifyItems(from *unit, patterns, values valueList, depth int) {
	items := r.items(values)
	for i, pattern := range r.items(patterns) {
		if i < len(items) {
			r.unify(from, pattern, items[i], depth-1)
		}
	}
}

func (r *resolver) unifyFunctions(from *unit, pattern, v value, depth int) {
	if !pattern.known() {
		return
	}
	if v.isType() {
		r.unify(from, r.resultOf(pattern), r.instantiate(v), depth-1)
		return
	}
	if v = r.signature(from, v); v.known() {
		if want := r.resultOf(pattern); r.isOpen(want) {
			r.unify(from, want, r.resultOf(v), depth-1)
		}
	}
}

// infer adds to a function's bindings what a call's arguments show. Of the
// lambdas, which may depend on the others, only those before a position count.
func (r *resolver) infer(u *unit, args []facts.ExprID, f value, lambdasBefore int) value {
	mark := len(r.stack)
	for _, lambdas := range [...]bool{false, true} {
		for i, arg := range args {
			if isLambda(u, arg) != lambdas || lambdas && i >= lambdasBefore {
				continue
			}
			if pattern := r.parameterType(f, r.position(u, args, i, f)); r.isOpen(pattern) {
				r.unify(u, pattern, r.valueAt(u, arg), maxTypeDepth)
			}
		}
	}
	inferred := r.listOf(r.pop(mark)...)
	r.partsLeft = maxTypeSize
	return f.with(r.concat(r.substituteItems(f.list, inferred, maxTypeDepth, 2), inferred))
}

func isLambda(u *unit, arg facts.ExprID) bool { return u.Exprs[unnamed(u, arg)].Op == facts.Lambda }

func unnamed(u *unit, arg facts.ExprID) facts.ExprID {
	if e := u.Exprs[arg]; e.Op == facts.Named {
		return e.X
	}
	return arg
}
