package services

import (
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/index"
)

// typeArguments returns the types that a call spells, as in get<Page>().
func (call *invocation) typeArguments() (types list) {
	if x := call.expr(); x.Op == facts.Call && call.Exprs[x.X].Op == facts.Generic {
		for _, id := range call.Items(call.Exprs[x.X].List()) {
			types = append(types, call.frame.operand(id))
		}
	}
	return types
}

// typeArgument returns the type that a caller gives a function's type parameter.
func (e *evaluator) typeArgument(o operand) value {
	p, isFiled := o.params[o.id]
	if !isFiled {
		return nil
	}
	call := e.callOf(o.frame, p.of)
	if call == nil {
		return &hole{open: &choice{at: p.of}}
	}
	if types := call.typeArguments(); p.number < len(types) {
		return e.eval(types[p.number])
	}
	return &hole{}
}

// isOnTypeParameter reports whether a call is like C#'s T.Map() or new T().Map(), whose target depends on the caller.
func isOnTypeParameter(call operand) bool {
	return call.family == "csharp" && typeCalledOn(newInvocation(call)).exists()
}

func typeCalledOn(call *invocation) operand {
	object := call.object()
	for object.exists() {
		switch x := object.expr(); x.Op {
		case facts.TypeParam:
			return object
		case facts.New, facts.Qualifier, facts.Same:
			object = object.operand(x.X)
		case facts.Local:
			object = object.operand(x.Y)
		default:
			return operand{}
		}
	}
	return object
}

// genericCallers returns the calls of a method on a type parameter, once for each call that gives that parameter the method's class.
func (e *evaluator) genericCallers(method index.Symbol) (calls []*invocation) {
	if e.familyOf(method.File) != "csharp" {
		return nil
	}
	home := e.frameOf(method.File)
	d := &home.Decls[method.Decl]
	owner := class(home.declared(d.Parent).Symbol)
	isOwner := func(typ operand) bool {
		named, isClass := e.eval(typ).(class)
		return isClass && named == owner
	}
	for _, file := range e.referrers(index.Symbol(owner), index.AllTypes) {
		f := e.frameOf(file)
		for i, ref := range f.Refs {
			if ref.Kind != facts.Calls || f.isTest && !home.isTest {
				continue
			}
			if outer := invocationAt(f, &f.Refs[i]); slices.ContainsFunc(outer.typeArguments(), isOwner) {
				calls = append(calls, slices.DeleteFunc(e.callsInside(outer, home.Text(d.Name)), func(inner *invocation) bool { return !isOwner(typeCalledOn(inner)) })...)
			}
		}
	}
	return calls
}

// callsInside returns the calls of a name in the function that a call runs, with that call's arguments.
func (e *evaluator) callsInside(outer *invocation, name string) (calls []*invocation) {
	for _, generic := range e.functionsNamed(outer.name) {
		if !e.runs(outer.operand, generic) && e.soleExtension(generic) == "" {
			continue
		}
		f := e.frameOf(generic.File)
		f.calls = &binding{function: place{Symbol: generic}, call: outer}
		for i, ref := range f.Refs {
			if ref.Kind == facts.Calls && f.isWithin(ref.In, generic.Decl) {
				if inner := invocationAt(f, &f.Refs[i]); inner.name == name {
					calls = append(calls, inner)
				}
			}
		}
	}
	return calls
}
