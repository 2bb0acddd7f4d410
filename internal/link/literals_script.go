package link

import "goshawk/internal/facts"

// linkLiterals makes the methods of an object literal implement those of the type
// that its place declares: a variable's, a function's result, or an assertion's.
func linkLiterals(r *resolver) {
	u := r.home
	for i := range u.Decls {
		if d := &u.Decls[i]; d.Type != 0 {
			r.linkLiteral(d.Value, d.Type)
		}
	}
	for _, e := range u.Exprs {
		if (e.Op == facts.Local || e.Op == facts.Cast) && e.X != 0 {
			r.linkLiteral(e.Y, e.X)
		}
	}
}

func (r *resolver) linkLiteral(literal, typ facts.ExprID) {
	u := r.home
	for u.Exprs[literal].Op == facts.Either { // of several returns
		r.linkObject(u.Exprs[literal].Y, typ)
		literal = u.Exprs[literal].X
	}
	r.linkObject(literal, typ)
}

func (r *resolver) linkObject(id, typ facts.ExprID) {
	u := r.home
	object := u.Exprs[id]
	if object.Op == facts.Local && object.X == 0 {
		object = u.Exprs[object.Y]
	}
	if object.Op != facts.Object {
		return
	}
	for _, item := range u.Items(object.List()) {
		entry := u.Exprs[item]
		if own := u.Exprs[entry.X]; entry.Op == facts.Named && own.Op == facts.Declared {
			if d := &u.Decls[own.Decl()]; d.Kind == facts.Method && d.Name == entry.Name {
				r.linkOverride(u.declaration(own.Decl()), d, r.typeAt(u, typ))
			}
		}
	}
}
