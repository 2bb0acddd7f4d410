package link

import (
	"cmp"
	"path"
	"strings"

	"goshawk/internal/facts"
)

func perlPolicy() *policy {
	return &policy{
		family:          "perl",
		locate:          locatePerl,
		bareName:        perlName,
		typeMember:      perlMethod,
		modulesAreTypes: true,
		dynamic:         true,
	}
}

// locatePerl finds a package by its name, wherever it is declared, and a required script by its path.
func locatePerl(r *resolver, u *unit, imp facts.Import) value {
	name := u.Text(imp.Module)
	switch {
	case name == "main":
		return fileModule(u.id)
	case !strings.ContainsAny(name, "./"):
		if found := r.inPlace(u, rootPlace, u.word(imp.Module), asType); found.found() {
			return found
		}
		return library()
	}
	// What comes before the last variable, as in "$Bin/lib/a.pl", is not known.
	if _, rest, found := strings.Cut(name[max(strings.LastIndexAny(name, "$}"), 0):], "/"); found && strings.Contains(name, "$") {
		name = rest
	}
	tail, best, nearest := path.Clean("/"+name), library(), -1
	for _, file := range r.filesNamed(path.Base(tail)) {
		if near := r.nearness(u, file); strings.HasSuffix("/"+r.path(file), tail) && near > nearest && r.policyOf(file) == u.policy {
			best, nearest = fileModule(file), near
		}
	}
	return best
}

// perlName finds a sub in the enclosing package or among what that imports. Bases lend only methods.
func perlName(r *resolver, u *unit, scope facts.DeclID, name word, as role) value {
	pkg := ""
	for ; ; scope = u.Decls[scope].Parent {
		if d := r.declIn(u, scope); d.Kind == facts.Module || d.Kind == facts.Class {
			pkg = u.Text(d.Name)
		}
		if v := r.children(u, scope, name, as); v.found() && (v.isVariable() || v.isCallable()) {
			return v
		}
		if v := r.imported(u, scope, name, as, 0); v.found() {
			return v
		}
		for _, module := range r.stars(u, scope, 0) {
			if v := r.findMember(u, module, name, as); v.found() && (module.form == wholeFile || r.exports(r.unit(module.file), name)) {
				return v.by(ByImport)
			}
		}
		if scope != 0 {
			continue
		}
		if v := r.straySub(u, pkg, name); v.found() {
			return v.by(ByScope)
		}
		return value{form: foreign}
	}
}

// perlMethod finds a method in a class and its bases, wherever they have it declared.
func perlMethod(r *resolver, from *unit, t value, name word, as role) value {
	if v := r.inheritedMember(from, t, name, as); v.found() || t.isCallable() {
		return v
	}
	for _, holder := range r.lineage(t) {
		if holder.isOutside() || !holder.isDeclared() {
			break
		}
		u, d := r.decl(holder.symbol())
		if v := r.straySub(u, u.Text(d.Name), name); v.found() {
			return v.by(ByType)
		}
	}
	return none
}

// straySub finds a package's sub in any block that opens the package, or written as "sub Package::name".
func (r *resolver) straySub(from *unit, pkg string, name word) value {
	if pkg == "" || pkg == "main" { // every script has a main of its own
		return none
	}
	return r.remember(question(ofPolicy, 0, from.id, mix(from.policy.word(pkg).hash, name.hash)), func() value {
		mark := len(r.stack)
		for n := range r.everywhere(anywhere, from.policy, name, nil) {
			u := r.unit(n.File)
			d := &u.Decls[n.Decl]
			if u.Text(cmp.Or(d.OwnerName, u.Decls[d.Parent].Name)) == pkg && !n.flags.Has(facts.Prototype) {
				r.offer(from.policy, n.Symbol, n.kind, n.flags, asCallee)
			}
		}
		return r.choose(from, mark)
	})
}
