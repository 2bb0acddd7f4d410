package link

import (
	"path"
	"strconv"
	"strings"

	"goshawk/internal/facts"
)

// rustModuleBody finds the file of "mod name;".
func rustModuleBody(r *resolver, u *unit, module facts.DeclID) value {
	if r.declIn(u, module).Value == 0 {
		return none
	}
	return shared(r, "mod body", u.path+":"+strconv.Itoa(int(module)), func(r *resolver) value { return r.findModuleBody(u, module) })
}

func (r *resolver) findModuleBody(u *unit, module facts.DeclID) value {
	d := r.declIn(u, module)
	name, inline := u.Text(u.Exprs[d.Value].Name), ""
	for at := d.Parent; at != 0; at = u.Decls[at].Parent {
		if outer := r.declIn(u, at); outer.Kind == facts.Module {
			inline = u.Text(outer.Name) + "/" + inline
		}
	}
	// The modules of a crate's root or a mod.rs are beside it, and those of another file in a folder of its name.
	folders, files := []string{strings.TrimSuffix(u.path, ".rs"), u.folder}, []string{name + ".rs", name + "/mod.rs"}
	if path.Ext(name) != "" {
		if files = []string{name}; inline == "" {
			folders = folders[1:]
		}
	}
	for _, folder := range folders {
		for _, file := range files {
			if body, exists := r.find(join(folder, inline, file)); exists && body != u.id {
				return fileModule(body)
			}
		}
	}
	return none
}

// moduleStem returns a/b for the files a/b.rs and a/b/mod.rs.
func moduleStem(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod")
}

// declaringModule returns the "mod name;" of which a file is the body, or none.
func (r *resolver) declaringModule(u *unit) value {
	return shared(r, "mod", u.path, func(r *resolver) value {
		stem := moduleStem(u.path)
		name := u.policy.word(path.Base(stem))
		for _, in := range [...]place{rootPlace, rootPlace.inside(u.policy.word(path.Base(folderOf(stem))))} {
			all := r.namesakesIn(u.policy, in, name)
			for i := range all {
				n := &all[i]
				if n.kind != facts.Module || n.File == u.id || !strings.HasPrefix(u.path, folderOf(r.path(n.File))) {
					continue
				}
				if at, named := r.place(n, name); named && at.last == in.last && rustModuleBody(r, r.unit(n.File), n.Decl) == fileModule(u.id) {
					return n.value()
				}
			}
		}
		return none
	})
}

// parentModule returns the module that holds a file's.
func (r *resolver) parentModule(u *unit) value {
	if mod := r.declaringModule(u); mod.found() {
		holder, d := r.decl(mod.symbol())
		return r.enclosingModule(holder, d.Parent)
	}
	// A macro or an attribute declares it, so only the layout can tell.
	stem := moduleStem(u.path)
	if isCrateRoot(stem) {
		return none
	}
	for folder := folderOf(stem); ; folder = folderOf(folder) {
		for _, at := range [...]string{join(folder, "mod.rs"), folder + ".rs", join(folder, "lib.rs"), join(folder, "main.rs")} {
			if file, exists := r.find(at); exists && file != u.id {
				return fileModule(file)
			}
		}
		if _, isPackage := r.find(join(folder, cargoManifest)); isPackage || folder == "" {
			return none
		}
	}
}

// isCrateRoot reports whether Cargo takes a file, given without its extension, for a crate of its own.
func isCrateRoot(stem string) bool {
	switch path.Base(folderOf(stem)) {
	case "bin", "tests", "examples", "benches":
		return path.Base(folderOf(stem)) == "bin" || !strings.Contains("/"+stem, "/src/")
	}
	return path.Base(stem) == "lib" || path.Base(stem) == "main"
}

func (r *resolver) enclosingModule(u *unit, scope facts.DeclID) value {
	for ; scope != 0; scope = u.Decls[scope].Parent {
		if r.declIn(u, scope).Kind == facts.Module {
			return u.declaration(scope)
		}
	}
	return fileModule(u.id)
}

// crateRoot returns the file at the top of a file's tree of modules.
func (r *resolver) crateRoot(file FileID) FileID {
	return shared(r, "crate root", r.path(file), func(r *resolver) FileID {
		for range maxContainers {
			parent := r.parentModule(r.unit(file))
			if !parent.found() {
				break
			}
			file = parent.file
		}
		return file
	})
}
