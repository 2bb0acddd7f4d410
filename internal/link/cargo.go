package link

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const cargoManifest = "Cargo.toml"

// cargoDependencies maps a name to a version, or to a table that may say where the package is.
type cargoDependencies map[string]any

type cargoTables struct {
	Dependencies cargoDependencies
	Dev          cargoDependencies `toml:"dev-dependencies"`
	Build        cargoDependencies `toml:"build-dependencies"`
}

// cargoPackage is what linking needs of a Cargo.toml.
type cargoPackage struct {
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

func (r *resolver) cargoManifest(folder string) *cargoPackage {
	return shared(r, cargoManifest, folder, func(r *resolver) *cargoPackage {
		var m cargoPackage
		if err := toml.Unmarshal(r.text(join(folder, cargoManifest)), &m); err != nil {
			return new(cargoPackage)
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
func (m *cargoPackage) dependency(name string) (best map[string]any, listed bool) {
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
