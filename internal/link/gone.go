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
		id, as := ref.Expr, asValue
		switch ref.Kind {
		case facts.Calls:
			if id, as = u.Exprs[id].X, asCallee; u.Exprs[ref.Expr].Op == facts.New {
				as = asType
			}
		case facts.UsesType:
			as = asType
		}
		name := u.Text(u.BareName(id))
		if server := servedBy(u, u.Exprs[id]); server != nil {
			if (gone.Kind.IsCallable() || gone.Kind == facts.Field) && slices.Contains(server.inTemplates(gone.Name), name) {
				users = append(users, r.node(ref.In).Decl)
			}
			continue
		}
		if name != gone.Name {
			continue
		}
		v := r.eval(u, id, as)
		isOpen := !v.known() || v.isOutside() || ref.Kind == facts.Calls && r.target(u, ref.Expr).form == overloads
		if isOpen && r.couldHaveMeant(id, as, gone) {
			users = append(users, r.node(ref.In).Decl)
		}
	}
	return users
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
