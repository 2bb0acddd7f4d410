package link

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/lang"
)

// NewAcross returns a Linker for a tree that joins several projects, each under one of some prefixes.
// No search for a manifest or a module climbs out of a project. shortest gives the tree's own spelling of a path.
func NewAcross(tree Tree, prefixes []string, shortest func(string) string) *Linker {
	l := New(tree)
	l.shortest = shortest
	for _, prefix := range prefixes {
		l.tops = append(l.tops, strings.TrimSuffix(prefix, "/"))
	}
	return l
}

// reach is join for a relative path that a file spells, which may lead into another project.
func (l *Linker) reach(folder, relative string) string {
	if l.shortest == nil {
		return join(folder, relative)
	}
	return l.shortest(join(folder, relative))
}

// isTop reports whether a folder is the root of a project.
func (l *Linker) isTop(folder string) bool { return folder == "" || slices.Contains(l.tops, folder) }

// PackageFamily returns a language's family if its imports name what they
// import well enough to prove that it lies in another project, or else "".
func PackageFamily(language *lang.Language) string {
	switch family := Family(language); family {
	case "go", "python", "rust", "csharp", "php", JVMFamily, ScriptFamily:
		return family
	}
	return ""
}

// publishedCrate returns the folder of the package that a dependency on a registry or repository
// means, if another project holds it. Within one project, such a dependency is not on the tree's copy.
func (r *resolver) publishedCrate(from, name string) (string, bool) {
	for _, file := range r.inSightOf(from, r.filesNamed(cargoManifest)) {
		if folder := folderOf(r.path(file)); crateName(r.cargoManifest(folder).Package.Name) == crateName(name) {
			return folder, true
		}
	}
	return "", false
}

// packageOf returns the name under which a dependency is published.
func packageOf(entry map[string]any, name string) string {
	renamed, _ := entry["package"].(string)
	return cmp.Or(renamed, name)
}
