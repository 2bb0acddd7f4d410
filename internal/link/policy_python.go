package link

import (
	"maps"
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
)

func pythonPolicy() *policy {
	return &policy{
		family:               "python",
		locate:               locatePythonModule,
		submodule:            pythonSubmodule,
		inFolder:             inPythonFolder,
		hiddenFromStar:       hiddenFromPythonStar,
		unbound:              pytestFixture,
		duckTyped:            true,
		lentMember:           djangoMember,
		subscriptsTypes:      true,
		linkImplementers:     linkProtocol,
		classScope:           true,
		inheritsConstructors: true,
		dynamic:              true,
		library:              pythonLibrary,
		libraryResults:       whatWentIn,
		topTypes:             []string{"Any", "object", "TypeVar"},
		protocols: map[protocol][]string{
			elementOf: {"__getitem__"}, iteratedOf: {"__next__", "__anext__"}, callOf: {"__call__"},
		},
	}
}

// A generator is read as a sequence, so a sequence also stands for what contextmanager makes of one.
const pythonLibrary = `
list|List|set|Set|frozenset|FrozenSet|deque|Deque|Sequence|MutableSequence|MutableSet|AbstractSet|Collection|Iterable|Iterator|Generator|AsyncIterable|AsyncIterator|AsyncGenerator|ContextManager|WeakSet|tuple|Tuple|reversed|@sequence<E> {
	@element E; new(list<E>); pop|popleft|__enter__|__aenter__() E; copy|union|difference|intersection() list<E>
}
dict|Dict|defaultdict|DefaultDict|OrderedDict|Mapping|MutableMapping|WeakValueDictionary|@map<K, V> {
	@element V; @iterated K; get|pop|setdefault() V; copy() dict<K, V>
	keys() list<K>; values() list<V>; items() list<(K, V)>
}
Awaitable|Future|Task<T> { @await T; result() T }
sorted|iter<E>(list<E>) list<E>
next|min|max<E>(list<E>) E
filter<E>(?, list<E>) list<E>
enumerate<E>(list<E>) list<(int, E)>
zip<A, B>(list<A>, list<B>) list<(A, B)>
copy|deepcopy|replace<T>(T) T
getattr|__import__|import_module|eval() ?
`

// pytestFixture finds the fixture that "@name" stands for: in the test's class or file, or in a conftest.py above it.
func pytestFixture(r *resolver, u *unit, scope facts.DeclID, marked word, _ role) value {
	text, isMarked := strings.CutPrefix(marked.text, "@")
	if !isMarked {
		return none
	}
	name := u.policy.word(text)
	// A fixture that asks for its own name means the next one out.
	isFixture := func(v value) bool {
		if !v.isCallable() || v.isOutside() || v.symbol() == (Symbol{u.id, scope}) {
			return false
		}
		_, d := r.decl(v.symbol())
		return d.Flags.Has(facts.Hook)
	}
	if v := r.findMember(u, r.self(u, scope, isSelf), name, asValue); isFixture(v) {
		return v.by(ByScope)
	}
	if v := r.atTopLevel(u, name, asValue); isFixture(v) {
		return v
	}
	for folder := u.folder; ; folder = folderOf(folder) {
		if file, exists := r.find(join(folder, "conftest.py")); exists {
			if v := r.fileMember(r.unit(file), name, asValue); isFixture(v) {
				return v
			}
		}
		if r.isTop(folder) {
			return value{}
		}
	}
}

// pythonModuleAt returns the package or module at a path that has no extension, or none.
func pythonModuleAt(r *resolver, stem string) value {
	for _, candidate := range [...]string{join(stem, "__init__.py"), stem + ".py", join(stem, "__init__.pyi"), stem + ".pyi"} {
		if file, exists := r.find(candidate); exists {
			return fileModule(file)
		}
	}
	return none
}

// pythonModuleOrFolder also takes a folder with no __init__.py for a package.
func pythonModuleOrFolder(r *resolver, stem string) value {
	if v := pythonModuleAt(r, stem); v.found() {
		return v
	}
	return r.folderModule(stem)
}

func inPythonFolder(r *resolver, folder string, name word) value {
	return pythonModuleOrFolder(r, join(folder, name.text))
}

func pythonSubmodule(r *resolver, module *unit, name word) value {
	if !strings.HasPrefix(path.Base(module.path), "__init__.") {
		return none
	}
	return inPythonFolder(r, module.folder, name)
}

func hiddenFromPythonStar(r *resolver, module *unit, name word) bool {
	if r.exports(module, name) {
		return false
	}
	isComputed := r.exports(module, module.word(0)) // __all__ is no plain list
	return len(r.header(module.id).Exports) > 0 && !isComputed || strings.HasPrefix(name.text, "_")
}

func locatePythonModule(r *resolver, u *unit, imp facts.Import) value {
	module := u.Text(imp.Module)
	name := strings.TrimLeft(module, ".")
	if dots := len(module) - len(name); dots > 0 {
		return pythonModuleOrFolder(r, join(u.folder, strings.Repeat("../", dots-1), strings.ReplaceAll(name, ".", "/")))
	}
	start := shared(r, "python start", u.folder, func(r *resolver) string {
		folder := u.folder
		for !r.isTop(folder) && isPythonPackage(r, folder) {
			folder = folderOf(folder)
		}
		return folder
	})
	found := pythonAbsolute(r, start, name)
	if found.form == foreign && name == djangoConf {
		return r.foreignNamed(u.policy.word(name), isPath)
	}
	return found
}

// pythonAbsolute finds a module by its whole name, for code whose outermost package lies in the folder start.
func pythonAbsolute(r *resolver, start, name string) value {
	return shared(r, "python import", start+"\x00"+name, func(r *resolver) value {
		top, rest, _ := strings.Cut(strings.ReplaceAll(name, ".", "/"), "/")
		for _, stem := range pythonTopLevel(r, start, top) {
			if v := pythonModuleOrFolder(r, join(stem, rest)); v.found() {
				return v
			}
		}
		return library()
	})
}

func isPythonPackage(r *resolver, folder string) bool {
	_, exists := r.find(join(folder, "__init__.py"))
	return exists
}

// pythonTopLevel lists where the first name of an absolute import may be.
func pythonTopLevel(r *resolver, start, top string) []string {
	var folders []string // packages with no __init__.py, which count only if nothing else does
	for folder := start; ; folder = folderOf(folder) {
		for _, root := range [...]string{folder, join(folder, "src"), join(folder, "lib")} {
			switch stem := join(root, top); {
			case !r.hasFolder(root) || isPythonPackage(r, root):
			case pythonModuleAt(r, stem).found():
				return []string{stem}
			case r.hasFolder(stem) && !isStandardPython(top):
				folders = append(folders, stem)
			}
		}
		if r.isTop(folder) {
			break
		}
	}
	if isPythonPackage(r, "") {
		if own := pythonRootName(r); own == top {
			return []string{""}
		} else if own == "" && !isStandardPython(top) {
			folders = append(folders, top) // the root's __init__.py is a stray one
		}
	}
	if isStandardPython(top) {
		return nil
	}
	return append(pythonDistributions(r)[top], folders...)
}

// pythonDistributions maps a name to the top-level packages that lie beside a
// project's manifest or one folder below it, as those of a monorepo do.
func pythonDistributions(r *resolver) map[string][]string {
	return shared(r, "python distributions", "", func(r *resolver) map[string][]string {
		projects, packages := map[string]bool{}, map[string][]string{}
		for _, manifest := range [...]string{"pyproject.toml", "setup.py", "setup.cfg"} {
			for _, file := range r.inSightOf("", r.filesNamed(manifest)) {
				projects[folderOf(r.path(file))] = true
			}
		}
		if len(projects) == 0 {
			return nil
		}
		for _, file := range r.filesNamed("__init__.py") {
			folder := folderOf(r.path(file))
			if root := folderOf(folder); (projects[root] || projects[folderOf(root)]) && !isPythonPackage(r, root) {
				packages[path.Base(folder)] = slices.Clip(append(packages[path.Base(folder)], folder))
			}
		}
		return packages
	})
}

// pythonRootName returns the name by which a root that is itself a package is imported.
func pythonRootName(r *resolver) string {
	return shared(r, "python root", "", func(r *resolver) string {
		// If __init__.py settles it, editing the imports of other files relinks nothing.
		modules := map[string]bool{}
		for line := range strings.Lines(string(r.text("__init__.py"))) {
			if words := strings.Fields(line); len(words) > 3 && words[0] == "from" && words[2] == "import" {
				modules[words[1]] = true
			}
		}
		if name := pythonNameIn(r, modules); name != "" {
			return name
		}
		return pythonNameIn(r, r.sampledImports(policyFor("python")))
	})
}

// pythonNameIn returns the first name after which imports most surely go on to name the root's own modules.
func pythonNameIn(r *resolver, modules map[string]bool) (best string) {
	votes := map[string]int{}
	for module := range modules {
		if top, rest, dotted := strings.Cut(module, "."); dotted && top != "" {
			if pythonModuleAt(r, strings.ReplaceAll(rest, ".", "/")).found() {
				votes[top]++
			} else {
				votes[top] -= 2
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(votes)) {
		if votes[name] > votes[best] && (votes[name] > 1 || !isStandardPython(name)) {
			best = name
		}
	}
	return best
}

// isStandardPython reports whether a name is that of a standard module which projects often reuse for a part of their own.
func isStandardPython(name string) bool {
	const names = " abc array ast asyncio calendar cmd code codecs collections concurrent copy csv dataclasses datetime" +
		" decimal email enum functools glob html http importlib inspect io itertools json locale logging math" +
		" multiprocessing numbers operator os pathlib pickle platform profile queue random re resource secrets select" +
		" selectors signal socket ssl stat statistics string struct subprocess sys threading time token tokenize trace" +
		" traceback types typing unittest urllib uuid warnings xml "
	return strings.Contains(names, " "+name+" ")
}
