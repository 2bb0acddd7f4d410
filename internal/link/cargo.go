package link

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"goshawk/internal/facts"
)

const cargoManifest = "Cargo.toml"

// cargoDependencies maps a name to a version, or to a table that may say where the package is.
type cargoDependencies map[string]any

type cargoTables struct {
	Dependencies cargoDependencies
	Dev          cargoDependencies `toml:"dev-dependencies"`
	Build        cargoDependencies `toml:"build-dependencies"`
}

// manifest is what linking needs of a Cargo.toml.
type manifest struct {
	cargoTables
	Package struct {
		Name    string
		Edition any
	}
	Lib       struct{ Name, Path string }
	Target    map[string]cargoTables
	Workspace *cargoTables
	Patch     struct {
		Registry cargoDependencies `toml:"crates-io"`
	}
}

func (r *resolver) cargoManifest(folder string) *manifest {
	return shared(r, cargoManifest, folder, func(r *resolver) *manifest {
		var m manifest
		if err := toml.Unmarshal(r.text(join(folder, cargoManifest)), &m); err != nil {
			return new(manifest)
		}
		return &m
	})
}

func crateName(pkg string) string { return strings.ReplaceAll(pkg, "-", "_") }

// find returns the entry for a crate's name.
func (d cargoDependencies) find(name string) (entry map[string]any, listed bool) {
	for _, key := range [...]string{name, strings.ReplaceAll(name, "_", "-")} {
		if value, listed := d[key]; listed {
			entry, _ = value.(map[string]any)
			return entry, true
		}
	}
	return nil, false
}

// dependency returns the entry for a crate's name. One that says where the crate is wins over the others.
func (m *manifest) dependency(name string) (best map[string]any, listed bool) {
	tables := []cargoTables{m.cargoTables}
	for _, target := range slices.Sorted(maps.Keys(m.Target)) {
		tables = append(tables, m.Target[target])
	}
	for _, t := range tables {
		for _, d := range [...]cargoDependencies{t.Dependencies, t.Dev, t.Build} {
			if entry, found := d.find(name); found && best["path"] == nil && best["workspace"] == nil {
				best, listed = entry, true
			}
		}
	}
	return best, listed
}

// isFirstEdition reports whether a file is in the edition of 2015, in which the path of a use starts at the crate's root.
func (r *resolver) isFirstEdition(u *unit) bool {
	folder, _ := r.nearestAbove(u.folder, cargoManifest)
	edition := r.cargoManifest(folder).Package.Edition
	return edition == nil || edition == "2015"
}

// crate returns the root of the library that a file knows by a name, or none if the tree does not hold it.
func (r *resolver) crate(u *unit, name string) value {
	return shared(r, "crate", u.folder+":"+name, func(r *resolver) value {
		folder, exists := r.nearestAbove(u.folder, cargoManifest)
		if !exists {
			return none
		}
		m := r.cargoManifest(folder)
		if name != crateName(cmp.Or(m.Lib.Name, m.Package.Name)) {
			if folder, exists = r.dependencyFolder(folder, name); !exists {
				return none
			}
		}
		if root, exists := r.find(join(folder, cmp.Or(r.cargoManifest(folder).Lib.Path, "src/lib.rs"))); exists {
			return fileModule(root)
		}
		return none
	})
}

// dependencyFolder follows a package's dependency: by its path, its workspace's entry, or the workspace's patch.
func (r *resolver) dependencyFolder(folder, name string) (string, bool) {
	entry, listed := r.cargoManifest(folder).dependency(name)
	published := packageOf(entry, name)
	if listed && entry["path"] == nil {
		for !r.isTop(folder) && r.cargoManifest(folder).Workspace == nil {
			folder = folderOf(folder)
		}
		root := r.cargoManifest(folder)
		if entry["workspace"] != nil && root.Workspace != nil {
			entry, _ = root.Workspace.Dependencies.find(name)
		}
		if entry["path"] == nil {
			entry, _ = root.Patch.Registry.find(name)
		}
	}
	at, isLocal := entry["path"].(string)
	if r.tops != nil && listed && (!isLocal || !r.hasFolder(r.reach(folder, at))) {
		return r.publishedCrate(folder, published)
	}
	return r.reach(folder, at), isLocal
}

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
