package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// Gone describes a declaration that the tree no longer has.
type Gone struct {
	Name  string
	Kind  facts.Kind
	Flags facts.Flags
	// Holders are the names through which it was reached: its type's, or else its file's and its folder's.
	Holders []string
}

// StillNaming returns the nodes of a file with a use that is bound to nothing and could have meant what is gone.
func (l *Linker) StillNaming(file FileID, gone Gone) (users []facts.DeclID) {
	u := l.unit(file)
	r := l.resolver(u)
	defer r.release()
	for _, ref := range u.Refs {
		id, as := usedIn(u, ref)
		name := u.Text(u.BareName(id))
		if server := servedBy(u, u.Exprs[id]); server != nil {
			if (gone.Kind.IsCallable() || gone.Kind == facts.Field) && slices.Contains(server.inTemplates(gone.Name), name) {
				users = append(users, r.node(ref.In).Decl)
			}
			continue
		}
		if name == gone.Name && r.isUnbound(ref, id, as) && r.couldHaveMeant(id, as, gone) {
			users = append(users, r.node(ref.In).Decl)
		}
	}
	return users
}

// Selectors are the nodes that use a member which is gone, by what is known of the receiver.
type Selectors struct {
	// Missing and Inherited have a value of its type. For Inherited, a library's base class may have the member.
	Missing, Inherited, Unknown []facts.DeclID
}

// StillSelecting is StillNaming for a member, in a file that does not spell its type.
func (l *Linker) StillSelecting(file FileID, gone Gone) (found Selectors) {
	u := l.unit(file)
	r := l.resolver(u)
	defer r.release()
	isOwnHolder := func(v value) bool {
		if v.form == parameter {
			v = r.bound(v)
		}
		return v.form != foreign && v.form != namespace && r.isHolder(v, gone)
	}
	for _, ref := range u.Refs {
		id, as := usedIn(u, ref)
		e := u.Exprs[id]
		if e.Op != facts.Member || u.Text(e.Name) != gone.Name || servedBy(u, e) != nil || !r.isUnbound(ref, id, as) {
			continue
		}
		switch receiver, user := r.receiver(u, e.X, as), r.node(ref.In).Decl; {
		case !receiver.known():
			found.Unknown = append(found.Unknown, user)
		case !slices.ContainsFunc(r.alternatives(&receiver), isOwnHolder):
		case r.eval(u, id, as).known():
			found.Inherited = append(found.Inherited, user)
		default:
			found.Missing = append(found.Missing, user)
		}
	}
	return found
}

// usedIn returns the expression that names what a reference uses.
func usedIn(u *unit, ref facts.Ref) (facts.ExprID, role) {
	switch e := u.Exprs[ref.Expr]; {
	case ref.Kind == facts.Calls && e.Op == facts.New:
		return e.X, asType
	case ref.Kind == facts.Calls:
		return e.X, asCallee
	case ref.Kind == facts.UsesType:
		return ref.Expr, asType
	}
	return ref.Expr, asValue
}

// isUnbound reports whether a reference is bound to nothing in the project.
func (r *resolver) isUnbound(ref facts.Ref, id facts.ExprID, as role) bool {
	v := r.eval(r.home, id, as)
	return !v.known() || v.isOutside() || ref.Kind == facts.Calls && r.target(r.home, ref.Expr).form == overloads
}

func (r *resolver) couldHaveMeant(id facts.ExprID, as role, gone Gone) bool {
	u := r.home
	e := u.Exprs[id]
	for (e.Op == facts.Generic || e.Op == facts.Pointer || e.Op == facts.Same) && e.X != id {
		id, e = e.X, u.Exprs[e.X]
	}
	isMember := gone.Kind == facts.Method || gone.Kind == facts.Field
	if e.Op != facts.Member {
		return e.Op == facts.Name && (!isMember || u.policy.implicitThis)
	}
	receiver := r.receiver(u, e.X, as)
	return gone.Flags.Has(facts.Extends) || slices.ContainsFunc(r.alternatives(&receiver), func(v value) bool {
		if v.form == parameter {
			v = r.bound(v)
		}
		switch {
		case r.isHolder(v, gone):
			return true
		case v.form == wholeFile, v.form == folderPackage, v.form == bareFolder, v.isModule():
			return !isMember
		case !v.known() && isMember:
			return true
		}
		// A module that is gone looks like a library's, or like nothing at all.
		return (!v.known() || v.form == namespace || v.marks&isPath != 0) && namesHolder(u, e.X, gone)
	})
}

// isHolder reports whether a value is of the type that had the declaration, inherits from it or wraps it.
func (r *resolver) isHolder(v value, gone Gone) bool {
	isNamed := func(t value) bool {
		switch t.form {
		case foreign, namespace:
			return slices.Contains(gone.Holders, r.words[t.id].text)
		case instance, declared:
			u, d := r.decl(t.symbol())
			return slices.Contains(gone.Holders, u.Text(d.Name))
		}
		return false
	}
	for range maxDerefs {
		if v = r.instantiate(v); isNamed(v) || v.form == instance && slices.ContainsFunc(r.ancestors(v), isNamed) {
			return true
		}
		if v = r.protocol(r.home, v, derefOf); !v.known() {
			break
		}
	}
	return false
}

// namesHolder reports whether a qualifier is spelled as one of the holders, or is an import's name for one.
func namesHolder(u *unit, qualifier facts.ExprID, gone Gone) bool {
	if e := u.Exprs[qualifier]; e.Op == facts.Qualifier {
		qualifier = e.X
	}
	name := u.BareName(qualifier)
	hasHolder := func(path facts.Str) bool {
		parts := strings.FieldsFunc(u.Text(path), func(c rune) bool { return strings.ContainsRune(`./:\`, c) })
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(gone.Holders, part) })
	}
	return hasHolder(name) || name != 0 && slices.ContainsFunc(u.Imports, func(imp facts.Import) bool {
		return imp.As == name && (hasHolder(imp.Module) || hasHolder(imp.Name))
	})
}
