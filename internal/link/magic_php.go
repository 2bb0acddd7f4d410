package link

import (
	"slices"
	"strings"

	"goshawk/internal/facts"
)

// PHP hands the members that a class lacks to __call, __callStatic and __get, which are most often a library's.

// The habits of frameworks.
var (
	// facadeAccessor returns the class to which a facade passes its static calls.
	facadeAccessor = "getFacadeAccessor"
	// scopePrefix starts the name of a method that is called without it.
	scopePrefix = "scope"
	// scopesCall applies the scopes that it names.
	scopesCall = "scopes"
	// relations start the methods that are read like properties.
	relations = setOf("belongsto belongstomany hasmany hasmanythrough hasone hasonethrough morphedbymany morphmany morphone morphto morphtomany")
	// makers give an instance of the class that they are passed. So does "get", on what is named like a container.
	makers = setOf("make makeWith")
)

// phpLentMember finds a member in what a class's docblock names, or behind a facade.
func phpLentMember(r *resolver, from *unit, v value, name word, as role) value {
	if v.form != instance && !v.isType() || v.isOutside() || as == asType {
		return none
	}
	return r.guarded(v, name, as, func() value {
		if v.isType() && as == asCallee {
			if behind := r.resultOf(r.findMember(from, v, from.policy.word(facadeAccessor), asCallee)); behind.isType() {
				if found := r.findMember(from, r.instantiate(behind), name, as); found.found() {
					return found
				}
			}
		}
		t := r.instantiate(v)
		if t.form != instance {
			return none
		}
		for _, holder := range r.lineage(t) {
			if holder.form != instance {
				continue
			}
			u, d := r.decl(holder.symbol())
			for _, id := range u.Items(u.Exprs[d.Value].List()) {
				lender, sought := r.item(u, id), name
				if lender.form == record && as == asCallee {
					sought = u.policy.word(name.text + facts.MagicMethod)
				}
				if found := r.findMember(from, lender, sought, as); found.known() && !found.isOutside() {
					return found
				}
			}
		}
		return none
	})
}

// madeByContainer gives the result of $app->make(Mailer::class).
func madeByContainer(r *resolver, u *unit, call facts.Expr) value {
	callee, args := u.Exprs[call.X], u.Items(call.List())
	if callee.Op != facts.Member || len(args) == 0 || u.Exprs[args[0]].Op != facts.Same || r.callee(u, call).isCallable() {
		return value{}
	}
	holder := callee.X
	if u.Exprs[holder].Op == facts.Call {
		holder = u.Exprs[holder].X
	}
	if name := u.Text(callee.Name); makers[name] || name == "get" && strings.HasSuffix(strings.ToLower(u.Text(u.BareName(holder))), "container") {
		return r.typeAt(u, args[0])
	}
	return value{}
}

// linkPHPMagic links the scopes and relations that a member may stand for, and
// lists a call that a class of the project leaves to magic or to a library.
func linkPHPMagic(r *resolver, ref *facts.Ref, member facts.Expr) {
	u := r.home
	receiver := r.instantiate(r.receiver(u, member.X, asValue))
	isOurs := receiver.form == instance && !receiver.isOutside()
	name := u.Text(member.Name)
	switch ref.Kind {
	case facts.Reads:
		r.linkTarget(ref, r.magicMethods(receiver, name, r.isRelation), ByNameAlone)
	case facts.Calls:
		scopes := []string{name}
		if name == scopesCall {
			scopes = quotedIn(u, u.Exprs[ref.Expr])
		}
		for _, scope := range scopes {
			r.linkTarget(ref, r.magicMethods(receiver, scopePrefix+scope, r.extendsLibrary), ByNameAlone)
		}
		// What a class calls on itself and no subtype declares is its library's, and an unknown member was guessed at already.
		if named := r.callee(u, u.Exprs[ref.Expr]); isOurs && receiver.marks&isSelf == 0 && named.known() && len(r.callablesNamed(u.policy.word(name))) > 0 {
			r.unresolved(ref, name)
		}
	}
}

// quotedIn returns the strings in the list of a call or array, and in the arrays there.
func quotedIn(u *unit, list facts.Expr) (texts []string) {
	for _, id := range u.Items(list.List()) {
		if text, isQuoted := u.Quoted(id); isQuoted {
			texts = append(texts, text)
		} else if e := u.Exprs[id]; (e.Op == facts.Sequence || e.Op == facts.Valued) && u.Exprs[e.Y].Op == facts.Tuple {
			texts = append(texts, quotedIn(u, u.Exprs[e.Y])...)
		}
	}
	return texts
}

// magicMethods returns, as mere candidates, the methods of a name that pass a test and that a receiver may have.
func (r *resolver) magicMethods(receiver value, name string, suits func(value) bool) value {
	sought, mark := r.home.policy.word(name), len(r.stack)
	candidates := r.callablesNamed(sought)
	if len(candidates) > 0 && receiver.form == instance && !receiver.isOutside() {
		if own := r.findMember(r.home, receiver, sought, asCallee); own.found() {
			candidates = r.candidates(own)
		} else {
			candidates = r.candidates(r.inSubtypes(receiver, sought))
		}
	}
	for _, f := range candidates {
		if f.isCallable() && !f.isOutside() && suits(f) {
			r.push(f)
		}
	}
	return r.overloadsOf(r.pop(mark)...)
}

// extendsLibrary reports whether a method is in a class with a library's ancestor, or in a trait, which such a class may use.
func (r *resolver) extendsLibrary(method value) bool {
	holder := r.typeAround(method)
	return holder.form == instance && (holder.declKind() == facts.Interface || slices.ContainsFunc(r.ancestors(holder), value.isOutside))
}

// isRelation reports whether a method returns one, by its type or by a chain of calls such as $this->hasMany(...)->latest().
func (r *resolver) isRelation(method value) bool {
	u, d := r.decl(method.symbol())
	for _, id := range [...]facts.ExprID{d.Type, d.Value} {
		for ; id != 0; id = u.Exprs[id].X {
			e := u.Exprs[id]
			if e.Op == facts.Member && relations[strings.ToLower(u.Text(e.Name))] {
				return true
			}
			if e.Op != facts.Member && e.Op != facts.Call && e.Op != facts.Generic && e.Op != facts.Otherwise {
				break
			}
		}
	}
	return false
}
