package link

import (
	"path"
	"strings"

	"goshawk/internal/facts"
)

func perlPolicy() *policy {
	return &policy{
		family:          "perl",
		locate:          locatePerl,
		bareName:        perlName,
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
	for ; ; scope = u.Decls[scope].Parent {
		if v := r.children(u, scope, name, as); v.found() && (v.isVariable() || v.isCallable()) {
			return v
		}
		if v := r.imported(u, scope, name, as, 0); v.found() {
			return v
		}
		for _, module := range r.stars(u, scope, 0) {
			if v := r.findMember(u, module, name, as); v.found() && (module.form == wholeFile || r.exports(module.file, name)) {
				return v.by(ByImport)
			}
		}
		if scope == 0 {
			return value{form: foreign}
		}
	}
}

func (r *resolver) exports(file FileID, name word) bool {
	for range r.filed(r.unit(file), exportShelf, 0, name) {
		return true
	}
	return false
}
