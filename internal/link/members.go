package link

import (
	"slices"
	"strconv"

	"goshawk/internal/facts"
)

// maxDerefs bounds the wrappers, bounds and underlying types that are looked through in a row.
const maxDerefs = 6

// member returns what v.name means in a file: a declaration, something foreign, or an unknown value.
func (r *resolver) member(from *unit, v value, name word, as role) value {
	if v.form == union {
		return r.each(v, func(v value) value { return r.member(from, v, name, as) })
	}
	if !v.known() {
		return value{}
	}
	for range maxDerefs {
		if found := r.findMember(from, v, name, as); found.found() {
			return found
		}
		if found := r.extensionFunction(from, v, name, as); found.found() {
			return found
		}
		if lent := from.policy.lentMember; lent != nil {
			if found := lent(r, from, v, name, as); found.found() {
				return found
			}
		}
		inner := r.protocol(from, v, derefOf)
		if !inner.found() {
			break
		}
		if v = inner; !v.known() {
			return value{}
		}
	}
	return r.undeclaredMember(from, v, name, as)
}

// undeclaredMember tells a member that a library must have from one that is only not known.
func (r *resolver) undeclaredMember(from *unit, v value, name word, as role) value {
	switch {
	case v.form == parameter && v.isOutside(): // the item of a container that may hold anything
	case v.form == namespace:
		return r.beyond(from, v, name, as)
	case v.isModule() && from.policy.namespaces && (as == asType || !from.policy.modulesAreTypes):
		return r.beyond(from, r.namespaceOf(v), name, as)
	case v.form == foreign && v.marks&isPath != 0:
		return r.outside(from, name)
	case v.isOutside():
		return value{form: foreign, list: r.typeArguments(v)}
	case v.form == parameter:
		if bound := r.bound(v); bound.form != parameter {
			return r.undeclaredMember(from, bound, name, as)
		}
	case v.form == instance || v.isType():
		if t := r.instantiate(v); t.isOutside() {
			return r.undeclaredMember(from, t, name, as)
		} else if t.form == instance {
			member := r.inheritedFromLibrary(t, name)
			if member.known() && from.policy.dynamic && from.policy.libraryResults == whatWentIn {
				// The receiver went into the library, so the project's values may come out: User.objects.get(), user.post_set.all().
				return member.with(r.listOf(t))
			}
			return member
		}
	case v.form == function, v.isCallable():
		if member := r.findMember(from, r.builtIn(from, functionType, v), name, as); member.found() {
			return member
		}
		return value{form: foreign}
	case v.form == tuple, v.form == bareFolder:
		return value{form: foreign}
	}
	return value{}
}

func (r *resolver) typeArguments(v value) valueList {
	if v.form == foreign || v.form == instance || v.isType() {
		return v.list
	}
	return 0
}

// inheritedFromLibrary returns a foreign value if a type may have a member from a library, and else an unknown one.
func (r *resolver) inheritedFromLibrary(t value, name word) value {
	for _, base := range r.ancestors(t) {
		if base.isOutside() {
			return value{form: foreign, list: r.typeArguments(base)}
		}
	}
	if r.underlying(t).isOutside() || r.everyValueHas(r.unit(t.file), name) {
		return value{form: foreign}
	}
	return value{}
}

// everyValueHas reports whether a name is a member of the library's objectType.
func (r *resolver) everyValueHas(u *unit, name word) bool {
	root := r.builtIn(u, objectType)
	return r.children(r.unit(root.file), root.symbol().Decl, name, asValue).found()
}

// findMember returns a member that the project or the policy's library declares, or none.
func (r *resolver) findMember(from *unit, v value, name word, as role) value {
	switch v.form {
	case instance:
		return r.typeMember(from, v, name, as)
	case declared:
		return r.declarationMember(from, v, name, as)
	case wholeFile:
		return r.fileMember(r.unit(v.file), name, as)
	case bareFolder:
		return from.policy.inFolder(r, r.path(v.file)[:v.id], name).by(ByImport)
	case folderPackage:
		u := r.unit(v.file)
		return r.remember(question(ofFileMember, as, u.id, name.hash), func() value {
			return r.inPlace(u, u.descend(rootPlace, u.Package), name, as).by(ByImport)
		})
	case namespace:
		return r.namespaceMember(from, v, name, as)
	case parameter:
		return r.boundMember(from, v, name, as)
	case record:
		return r.recordMember(v, name, as)
	case tuple:
		if n, err := strconv.Atoi(name.text); err == nil && n >= 0 && n < len(r.items(v.list)) {
			return r.items(v.list)[n]
		}
	case union:
		return r.each(v, func(v value) value { return r.findMember(from, v, name, as) })
	}
	return none
}

func (r *resolver) declarationMember(from *unit, v value, name word, as role) value {
	switch {
	case v.isModule():
		return r.moduleMember(from, v, name, as)
	case v.isType():
		t := r.instantiate(v)
		if t.form != instance {
			return r.guarded(v, name, as, func() value { return r.findMember(from, t, name, as) })
		}
		t.form = declared
		return r.typeMember(from, t, name, as)
	case v.isCallable() && from.policy.dynamic:
		return r.typeMember(from, v, name, as)
	}
	return none
}

// guarded looks through a value that may lead back to itself.
func (r *resolver) guarded(v value, name word, as role, find func() value) value {
	return r.remember(question(ofGuardedMember, as, v.file, mix(uint64(v.id)<<32|uint64(v.list), ^name.hash+uint64(v.form)+uint64(v.marks)<<8)), find)
}

func (r *resolver) bound(param value) value {
	return r.typeAt(r.unit(param.file), r.unit(param.file).Exprs[param.id].X)
}

func (r *resolver) boundMember(from *unit, param value, name word, as role) value {
	return r.guarded(param, name, as, func() value {
		bounds := r.bound(param)
		if bounds.form == tuple { // T: A + B
			bounds.form = union
		}
		for _, bound := range r.alternatives(&bounds) {
			if v := r.findMember(from, bound, name, as); v.found() {
				return v
			}
		}
		return none
	})
}

func (r *resolver) recordMember(v value, name word, as role) value {
	return r.guarded(v, name, as, func() value {
		u := r.unit(v.file)
		items := u.Items(u.Exprs[v.id].List())
		for _, id := range slices.Backward(items) {
			if e := u.Exprs[id]; e.Op == facts.Named && u.Text(e.Name) == name.text {
				member := r.eval(u, e.X, as)
				if member.isType() && !u.policy.dynamic || member.form == foreign {
					member = r.instantiate(member)
				}
				return r.substitute(member, v.list)
			}
		}
		for _, id := range slices.Backward(items) {
			if u.Exprs[id].Op != facts.Named {
				if member := r.findMember(u, r.substitute(r.item(u, id), v.list), name, as); member.found() {
					return member
				}
			}
		}
		return none
	})
}

// typeMember finds a member of a type or of an instance, or none.
func (r *resolver) typeMember(from *unit, t value, name word, as role) value {
	if find := from.policy.typeMember; find != nil && name.text != "" {
		return find(r, from, t, name, as)
	}
	return r.inheritedMember(from, t, name, as)
}

// libraryMember finds a member that one of the library's types, such as objectType, lends to a value, or none.
func (r *resolver) libraryMember(from *unit, lender string, t value, name word, as role) value {
	holder := r.builtIn(from, lender)
	t.form, t.marks = instance, t.marks&^isSuper
	return r.bind(r.ownMember(holder, name, as, false), holder, t)
}

// inheritedMember searches a type and its supertypes, in the language's order.
func (r *resolver) inheritedMember(from *unit, t value, name word, as role) value {
	p := r.unit(t.file).policy
	receiver := t
	receiver.marks &^= isSuper
	if t.declKind().IsType() || t.declKind() == facts.Module {
		receiver.form = instance
	}
	mark := len(r.stack)
	// gather pushes one type's members, and reports whether the search is over.
	gather := func(holder value) bool {
		own := r.ownMember(holder, name, as, t.form == declared)
		if own.form == overloads {
			for _, f := range r.items(own.list) {
				r.push(r.bind(f, holder, receiver))
			}
		} else if own.found() {
			if len(r.stack) > mark && !own.isCallable() {
				return true
			}
			r.push(r.bind(own, holder, receiver))
		}
		return own.found() && (!p.overloads || as != asCallee || own.form == declared && !own.isCallable())
	}
	if t.marks&isSuper != 0 || !gather(t) {
		for _, base := range r.ancestors(t) {
			if p.exactArity && base.isOutside() && !t.isOutside() && len(r.stack) > mark {
				continue // a call that the project's own overloads do not take is the library's in any case
			}
			if base.form == instance && gather(base) {
				break
			}
		}
	}
	switch found := r.pop(mark); len(found) {
	case 0:
		return r.underlyingMember(from, t, name, as)
	case 1:
		return found[0].by(ByType)
	default:
		return r.overloadsOf(found...).by(ByType)
	}
}

// underlying returns what a named type stands for, or none.
func (r *resolver) underlying(t value) value {
	if t.declKind() != facts.Type {
		return none
	}
	u, d := r.decl(t.symbol())
	return r.substitute(r.typeAt(u, d.Type), r.typeBindings(t))
}

// underlyingMember finds what a named type keeps of the type that it stands for: all but concrete methods.
func (r *resolver) underlyingMember(from *unit, t value, name word, as role) value {
	if t.declKind() != facts.Type {
		return none
	}
	return r.guarded(t, name, as, func() value {
		inner := r.underlying(t)
		if inner.form == instance && inner.declKind() != facts.Interface && from.policy.structural &&
			r.ownMember(inner, name, as, false).isCallable() {
			inner.marks |= isSuper
		}
		return r.findMember(from, inner, name, as)
	})
}

// ownMember finds a member that a type does not inherit. It carries no bindings.
func (r *resolver) ownMember(t value, name word, as role, static bool) value {
	u := r.unit(t.file)
	p := u.policy
	subject := uint64(t.id) << 1
	if static && p.separateStatics {
		subject++
	}
	return r.remember(question(ofOwnMember, as, t.file, mix(subject, name.hash)), func() value {
		mark := len(r.stack)
		switch {
		case t.declKind() == facts.Module && p.namespaces && name.text != "":
			// A module may be opened in thousands of files, of which few have the name.
			r.declIn(u, t.symbol().Decl)
			r.pushPlaced(u, u.placeWithin(t.symbol().Decl), name, as)
		case p.openTypes || t.declKind() == facts.Module:
			for _, part := range r.parts(t) {
				r.pushChildren(r.unit(part.file), part.symbol().Decl, name, as, 0)
			}
		default:
			r.pushChildren(u, t.symbol().Decl, name, as, 0)
		}
		if p.detached && len(r.stack) == mark && name.text != "" && name.text[0] != '@' && !u.isLibrary() {
			r.pushDetached(u, t, name, as)
		}
		if p.separateStatics {
			r.preferStatic(mark, static)
		}
		return r.choose(u, mark)
	})
}

// preferStatic ranks first the candidates that are static, or those that are not.
func (r *resolver) preferStatic(mark int, static bool) {
	for i := mark; i < len(r.stack); i++ {
		if _, d := r.decl(r.stack[i].symbol()); d.Flags.Has(facts.Static) == static {
			r.stack[i].list += 1 << 8
		}
	}
}
