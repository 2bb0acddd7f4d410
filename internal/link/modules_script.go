package link

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"goshawk/internal/facts"
)

func locateScript(r *resolver, u *unit, imp facts.Import) value {
	specifier := u.Text(imp.Module)
	return shared(r, "script import", u.folder+"\x00"+specifier, func(r *resolver) value {
		if strings.HasPrefix(specifier, ".") {
			if last := path.Base(specifier); last == "." || last == ".." || strings.HasSuffix(specifier, "/") {
				return scriptFolderAt(r, r.reach(u.folder, specifier))
			}
			return scriptOrPackageAt(r, r.reach(u.folder, specifier))
		}
		if v := nearestConfig(r, u.folder).resolve(r, specifier); v.found() {
			return v
		}
		if v := inPackages(r, u, specifier); v.found() {
			return v
		}
		if v := byFrameworkAlias(r, u, specifier); v.found() {
			return v
		}
		if strings.HasPrefix(specifier, "@/") || strings.HasPrefix(specifier, "~") {
			return value{} // an alias of some bundler's, as no package is named so
		}
		return library()
	})
}

// frameworkAliases are the prefixes that a dependency gives a package, though no file in the tree declares them.
var frameworkAliases = [...]struct{ dependency, prefix, folder string }{
	{"@vue/cli-service", "@", "src"},
	{"@sveltejs/kit", "$lib", "src/lib"},
}

func byFrameworkAlias(r *resolver, u *unit, specifier string) value {
	prefix, rest, _ := strings.Cut(specifier, "/")
	for _, alias := range frameworkAliases {
		if alias.prefix != prefix {
			continue
		}
		folder, _ := r.nearestAbove(u.folder, "package.json")
		if p := readPackage(r, folder); p.Dependencies[alias.dependency] != "" || p.DevDependencies[alias.dependency] != "" {
			return scriptAt(r, join(folder, alias.folder, rest))
		}
	}
	return none
}

// scriptFileAt returns the file that a path means, with or without its extension, or none.
// The source of a compiled file comes before it, and declarations come last.
func scriptFileAt(r *resolver, target string) value {
	stem, extensions := target, []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue", ".d.ts"}
	switch extension := path.Ext(target); extension {
	case ".js", ".jsx", ".ts", ".tsx":
		stem = strings.TrimSuffix(strings.TrimSuffix(target, ".d.ts"), extension)
	case ".vue", ".svelte", ".astro":
		extensions = slices.Insert(extensions, 0, "")
	case ".mjs", ".cjs", ".mts", ".cts":
		stem, extensions = strings.TrimSuffix(target, extension), slices.Insert(extensions, 0, extension[:2]+"ts", extension)
	}
	for _, extension := range extensions {
		if file, exists := r.find(stem + extension); exists {
			return fileModule(file)
		}
	}
	return none
}

// scriptAt also takes a folder for its index file.
func scriptAt(r *resolver, target string) value {
	if v := scriptFileAt(r, target); v.found() {
		return v
	}
	return scriptFileAt(r, join(target, "index"))
}

func scriptOrPackageAt(r *resolver, target string) value {
	if v := scriptFileAt(r, target); v.found() {
		return v
	}
	return scriptFolderAt(r, target)
}

// scriptFolderAt returns the entry of the package in a folder, or else its index file, or none.
func scriptFolderAt(r *resolver, folder string) value {
	if _, exists := r.find(join(folder, "package.json")); exists {
		return readPackage(r, folder).entry(r, ".")
	}
	return scriptFileAt(r, join(folder, "index"))
}

// readJSON fills in what it can from a manifest, which may have comments. One that is broken says nothing.
func readJSON(r *resolver, file string, into any) {
	if text, err := hujson.Standardize(slices.Clone(r.text(file))); err == nil {
		_ = json.Unmarshal(text, into) // a field of another type is left out
	}
}

// matchPattern finds the key that fits a specifier best. Keys may hold one "*", and star is what it stood for.
func matchPattern[T any](patterns map[string]T, specifier string) (target T, star string) {
	if exact, found := patterns[specifier]; found {
		return exact, ""
	}
	longest := -1
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, wild := strings.Cut(pattern, "*")
		if rest, fits := strings.CutPrefix(specifier, prefix); wild && fits && len(prefix) > longest && strings.HasSuffix(rest, suffix) {
			target, star, longest = patterns[pattern], strings.TrimSuffix(rest, suffix), len(prefix)
		}
	}
	return target, star
}

// scriptConfig is what a tsconfig.json or jsconfig.json says about imports, with what it extends.
type scriptConfig struct {
	paths map[string][]string
	// pathsFolder holds the file that declared paths, and base is baseUrl from the root.
	pathsFolder string
	base        *string
}

func nearestConfig(r *resolver, folder string) scriptConfig {
	return shared(r, "script config", folder, func(r *resolver) (config scriptConfig) {
		for _, base := range [...]string{"tsconfig.json", "jsconfig.json"} {
			if _, exists := r.find(join(folder, base)); exists {
				config.read(r, join(folder, base), map[string]bool{})
				return config
			}
		}
		if r.isTop(folder) {
			return config
		}
		return nearestConfig(r, folderOf(folder))
	})
}

// read lays one file's settings over the configuration.
func (c *scriptConfig) read(r *resolver, file string, seen map[string]bool) {
	if seen[file] {
		return
	}
	seen[file] = true
	var settings struct {
		Extends         any
		References      []struct{ Path string }
		CompilerOptions struct {
			BaseURL *string
			Paths   map[string][]string
		}
	}
	readJSON(r, file, &settings)
	folder := folderOf(file)
	for _, parent := range stringsIn(settings.Extends) {
		c.read(r, extendedConfig(r, folder, parent), seen)
	}
	if base := settings.CompilerOptions.BaseURL; base != nil {
		c.base = new(r.reach(folder, *base))
	}
	if paths := settings.CompilerOptions.Paths; paths != nil {
		c.paths, c.pathsFolder = paths, folder
	}
	// A file that only lists its siblings, such as tsconfig.app.json, leaves the settings to them.
	for _, reference := range settings.References {
		if sibling := join(folder, reference.Path); c.paths == nil && folderOf(sibling) == folder && path.Ext(sibling) == ".json" {
			c.read(r, sibling, seen)
		}
	}
}

// extendedConfig returns the path of the file that "extends" names.
func extendedConfig(r *resolver, folder, name string) string {
	file := r.reach(folder, name)
	if pkg, subpath := splitSpecifier(name); !strings.HasPrefix(name, ".") && len(workspaces(r)[pkg]) > 0 {
		if subpath == "." {
			subpath = "tsconfig"
		}
		file = join(folderOf(r.path(workspaces(r)[pkg][0])), subpath)
	}
	return strings.TrimSuffix(file, ".json") + ".json"
}

func (c scriptConfig) resolve(r *resolver, specifier string) value {
	targets, star := matchPattern(c.paths, specifier)
	for _, target := range targets {
		if v := scriptOrPackageAt(r, r.reach(*cmp.Or(c.base, &c.pathsFolder), strings.Replace(target, "*", star, 1))); v.found() {
			return v
		}
	}
	if c.base == nil {
		return none
	}
	return scriptAt(r, join(*c.base, specifier))
}

// scriptPackage is what a package.json says about imports.
type scriptPackage struct {
	folder                            string
	Name, Source, Module, Main, Types string
	Exports                           any
	Imports                           map[string]any
	Dependencies, DevDependencies     map[string]string
}

func readPackage(r *resolver, folder string) *scriptPackage {
	return shared(r, "package.json", folder, func(r *resolver) *scriptPackage {
		p := &scriptPackage{folder: folder}
		readJSON(r, join(folder, "package.json"), p)
		return p
	})
}

// workspaces maps the names of the tree's own packages to their manifests.
func workspaces(r *resolver) map[string][]FileID {
	return shared(r, "workspaces", "", func(r *resolver) map[string][]FileID {
		byName := map[string][]FileID{}
		for _, file := range r.filesNamed("package.json") {
			name := readPackage(r, folderOf(r.path(file))).Name
			byName[name] = append(byName[name], file)
		}
		return byName
	})
}

// splitSpecifier splits "@scope/kit/saw" into "@scope/kit" and "./saw".
func splitSpecifier(specifier string) (name, subpath string) {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		var unscoped string
		unscoped, rest, _ = strings.Cut(rest, "/")
		name += "/" + unscoped
	}
	return name, strings.TrimSuffix("./"+rest, "/")
}

func inPackages(r *resolver, u *unit, specifier string) value {
	if strings.HasPrefix(specifier, "#") {
		folder, _ := r.nearestAbove(u.folder, "package.json")
		p := readPackage(r, folder)
		targets, star := matchPattern(p.Imports, specifier)
		return p.firstOf(r, stringsIn(targets), star)
	}
	name, subpath := splitSpecifier(specifier)
	manifests := r.inSightOf(u.folder, workspaces(r)[name])
	if len(manifests) == 0 || name == "" {
		return none
	}
	return readPackage(r, folderOf(r.path(r.nearest(u, manifests)))).entry(r, subpath)
}

// entry returns the file for "." or for a subpath such as "./saw".
func (p *scriptPackage) entry(r *resolver, subpath string) value {
	exports, _ := p.Exports.(map[string]any)
	exported, star := matchPattern(exports, subpath)
	if subpath != "." {
		return p.firstOf(r, append(stringsIn(exported), subpath, "src/"+subpath), star)
	}
	if exported == nil {
		exported = p.Exports
	}
	return p.firstOf(r, slices.Concat([]string{p.Source}, stringsIn(exported), []string{p.Module, p.Main, "index", p.Types, "src/index"}), "")
}

// firstOf returns the first of some targets that exists, or whose source does if it is a build's output.
func (p *scriptPackage) firstOf(r *resolver, targets []string, star string) value {
	for _, target := range targets {
		if target = join(strings.ReplaceAll(target, "*", star)); target == "" {
			continue
		}
		candidates := []string{target}
		for output, rest, _ := strings.Cut(target, "/"); isBuildFolder(output); output, rest, _ = strings.Cut(rest, "/") {
			candidates = append(candidates, "src/"+rest, rest)
		}
		if strings.HasPrefix(target, "dist/") { // a bundle that was committed is not what people edit
			candidates = append(candidates[1:], target)
		}
		for _, candidate := range candidates {
			if v := scriptAt(r, join(p.folder, candidate)); v.found() {
				return v
			}
		}
	}
	return none
}

func isBuildFolder(name string) bool {
	return slices.Contains([]string{"dist", "lib", "build", "out", "esm", "es", "cjs", "types"}, name)
}

// stringsIn lists the strings in a JSON value: a target, a list of them, or one for each condition.
func stringsIn(v any) (all []string) {
	switch v := v.(type) {
	case string:
		return []string{v}
	case []any:
		for _, item := range v {
			all = append(all, stringsIn(item)...)
		}
	case map[string]any:
		likeliestLast := []string{"require", "default", "node", "import", "source"}
		conditions := slices.Sorted(maps.Keys(v))
		slices.SortStableFunc(conditions, func(a, b string) int { return slices.Index(likeliestLast, b) - slices.Index(likeliestLast, a) })
		for _, condition := range conditions {
			if !strings.HasPrefix(condition, ".") {
				all = append(all, stringsIn(v[condition])...)
			}
		}
	}
	return all
}
