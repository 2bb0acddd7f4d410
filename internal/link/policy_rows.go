package link

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
)

// rowPolicies holds, by language, the policies that have been made from rows.
var rowPolicies sync.Map

// policyOfLanguage returns a language's own policy, or the one that its row asks for.
func policyOfLanguage(language *lang.Language) *policy {
	if language.ServedBy != "" && language.Category == lang.Code { // a page has scripts of its own
		return policyFor(language.ServedBy)
	}
	profile, described := language.Profile()
	if !described {
		return policyFor(language.Name)
	}
	p, made := rowPolicies.Load(language)
	if !made {
		p, _ = rowPolicies.LoadOrStore(language, rowPolicy(language, profile.Link, profile.Caseless))
	}
	return p.(*policy)
}

// rowPolicy serves every language that a row describes, switched by the words of its "link" setting.
func rowPolicy(language *lang.Language, words []string, caseless bool) *policy {
	unlinked := policyFor("")
	if len(words) == 0 {
		return unlinked
	}
	has := func(word string) bool { return slices.Contains(words, word) }
	p := &policy{
		family:            language.Name,
		foldsCase:         caseless,
		namespaces:        has("global"),
		outerNamespaces:   has("global"),
		openTypes:         has("global"),
		explicitExports:   has("tables"),
		modulesAreTypes:   has("tables"),
		importsAreMembers: has("transitive"),
		implicitThis:      has("this"),
		overloads:         has("overloads"),
		openCalls:         has("open"),
		dynamic:           !has("overloads") && !has("static"),
		conversions:       has("static"),
		routineValues:     has("values"),
		flat:              has("flat"),
		detached:          true,
		libraryFile:       unlinked.libraryFile,
	}
	for _, word := range words {
		if family, found := strings.CutPrefix(word, "family="); found {
			p.family = family
		}
	}
	p.familyHash = xxh3.HashString(p.family)
	finder := fileFinder{language.Extensions}
	switch {
	case has("files"):
		p.locate = finder.locate
	case has("global"):
		p.locate = locateFileOrNamespace
	case has("stems"):
		p.locate = finder.locateStem
	}
	if has("stems") {
		p.unbound = finder.byStem
	}
	p.hiddenFromStar = isLocalToFile
	if has("copies") {
		p.locate, p.hiddenFromStar = finder.locateCopied, nil
	}
	if has("modules") {
		p.unbound = inAnyModule
	}
	return p
}

func isLocalToFile(r *resolver, module *unit, name word) bool {
	for id := range r.filed(module, declShelf, 0, name) {
		return module.Decls[id].Flags.Has(facts.FileLocal)
	}
	return false
}

// locateFileOrNamespace serves languages in which an import may also be an include.
func locateFileOrNamespace(r *resolver, u *unit, imp facts.Import) value {
	module := u.Text(imp.Module)
	if found := r.fileEndingWith(u, knownPath(module), ""); found.found() {
		return found
	}
	return r.walk(u, r.rootNamespace(), module, asType)
}

// knownPath returns what follows the last variable in an import's path, as in "$DIR/lib/a.sh".
func knownPath(module string) string {
	module = strings.ReplaceAll(strings.Trim(module, "<>"), `\`, "/")
	if at := strings.LastIndexAny(module, "$})"); at >= 0 {
		_, module, _ = strings.Cut(module[at:], "/")
	}
	return module
}

// fileFinder finds the files that imports name by a path or by a dotted name.
type fileFinder struct{ extensions []string }

func (f fileFinder) locate(r *resolver, u *unit, imp facts.Import) value {
	module := knownPath(u.Text(imp.Module))
	if inPackage, found := strings.CutPrefix(module, "package:"); found {
		return r.inDartPackage(u, inPackage)
	}
	if found := r.fileEndingWith(u, module, ""); found.found() {
		return found
	}
	stem := module
	if !strings.Contains(module, "/") {
		stem = strings.NewReplacer(".", "/", "::", "/").Replace(module)
	}
	for _, suffix := range [...]string{"", "/init", "/package"} {
		for _, extension := range f.extensions {
			for _, spelt := range slices.Compact([]string{stem, strings.ReplaceAll(stem, "-", "_")}) {
				if found := r.fileEndingWith(u, spelt+suffix+extension, module); found.found() {
					return found
				}
			}
		}
	}
	return library()
}

// byStem takes an unbound qualifier for the name of a file, as in OCaml and Erlang.
func (f fileFinder) byStem(r *resolver, u *unit, _ facts.DeclID, name word, as role) value {
	if as == asCallee {
		return none
	}
	return f.withStem(r, u, name.text)
}

// locateStem finds the file that "open Name" means.
func (f fileFinder) locateStem(r *resolver, u *unit, imp facts.Import) value {
	if found := f.withStem(r, u, u.Text(imp.Module)); found.found() {
		return found
	}
	return library()
}

func (f fileFinder) withStem(r *resolver, u *unit, stem string) value {
	if stem == "" || len(f.extensions) == 0 {
		return none
	}
	if found := r.fileEndingWith(u, stem+f.extensions[0], ""); found.found() {
		return found
	}
	return r.fileEndingWith(u, strings.ToLower(stem[:1])+stem[1:]+f.extensions[0], "")
}

// fileEndingWith finds a path beside a file, or else the one nearest file of the family whose path ends so.
// If a module's name is given, a file that says it is another module does not count.
func (r *resolver) fileEndingWith(u *unit, tail, module string) value {
	suits := func(file FileID) bool {
		if file == u.id || r.policyOf(file).family != u.policy.family {
			return false
		}
		other := r.header(file)
		return module == "" || other.Package == 0 || other.Text(other.Package) == module
	}
	if file, exists := r.find(join(u.folder, tail)); exists && suits(file) {
		return fileModule(file)
	}
	tail = path.Clean("/" + tail)
	best, bestScore := none, -1
	for _, file := range r.filesNamed(path.Base(tail)) {
		at := "/" + r.path(file)
		if !strings.HasSuffix(at, tail) || !suits(file) {
			continue
		}
		// The folder that the path starts from counts for most if it also holds the importer.
		score := r.nearness(u, file)
		if root := at[:len(at)-len(tail)+1]; strings.HasPrefix("/"+u.path, root) {
			score += 1 << 10
		} else if module != "" && !strings.Contains(tail[1:], "/") && r.header(file).Package == 0 && !isSourceRoot(root) {
			continue // a bare name, such as "string", in some other folder is no evidence
		}
		if score > bestScore {
			best, bestScore = fileModule(file), score
		} else if score == bestScore {
			best = value{}
		}
	}
	return best
}

func isSourceRoot(folder string) bool {
	return slices.Contains([]string{"src", "lib", "lua", "source", "include"}, path.Base(folder))
}

// inDartPackage finds "name/path.dart" under the lib folder of the nearest package that has the name.
func (r *resolver) inDartPackage(u *unit, uri string) value {
	name, rest, _ := strings.Cut(uri, "/")
	manifests := shared(r, "dart packages", "", func(r *resolver) map[string][]FileID {
		byName := map[string][]FileID{}
		for _, manifest := range r.filesNamed("pubspec.yaml") {
			for line := range strings.Lines(string(r.text(r.path(manifest)))) {
				if name, found := strings.CutPrefix(line, "name:"); found {
					name, _, _ = strings.Cut(name, "#")
					name = strings.Trim(name, " \t\"'\n")
					byName[name] = append(byName[name], manifest)
				}
			}
		}
		return byName
	})[name]
	if manifests = r.inSightOf(u.folder, manifests); len(manifests) == 0 {
		return library()
	}
	return r.firstFile(join(folderOf(r.path(r.nearest(u, manifests))), "lib", rest))
}
