package link

import (
	"go/build/constraint"
	"go/token"
	"math/bits"
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
)

func goPolicy() *policy {
	return &policy{
		family:           "go",
		locate:           locateGoPackage,
		unbound:          importedGoPackage,
		folderPackages:   true,
		affinity:         goAffinity,
		typeMember:       goMember,
		order:            breadthFirst,
		detached:         true,
		linkImplementers: linkCombination,
		structural:       true,
		conversions:      true,
		library:          goLibrary,
		libraryResults:   onlyLibraryValues,
	}
}

const goLibrary = `
chan<E> { @element E; @key E }
error { Error() }
Stringer { String() }
Reader { Read() }; Writer { Write() }; Closer { Close() }; Seeker { Seek() }; ReaderAt { ReadAt() }
ReadCloser : Reader, Closer {}; WriteCloser : Writer, Closer {}; ReadWriter : Reader, Writer {}
ReadWriteCloser : Reader, Writer, Closer {}; ReadSeeker : Reader, Seeker {}
Pointer<T> { Load|Swap|Value() T }
Handle<T> { Value() T }
Seq<V> { @key V }
Seq2<K, V> { @key K; @element V }
Clone|Clip|Grow|Compact|CompactFunc|Concat|Delete|DeleteFunc|Insert|Replace|Or|OnceValue|OnceValues|min|max<T>(T) T
Min|Max|MinFunc|MaxFunc<E>(@sequence<E>) E
All|Backward<T>(T) T
Keys<K, V>(@map<K, V>) Seq<K>
Values<E>(@sequence<E>) Seq<E>
Collect|Sorted|SortedFunc|SortedStableFunc<E>(Seq<E>) @sequence<E>
AsType<E>() (E, bool)
`

// goMember doubts a promoted method that an embedded type of a library may hide.
func goMember(r *resolver, from *unit, t value, name word, as role) value {
	v := r.inheritedMember(from, t, name, as)
	if as == asCallee && v.isCallable() && !v.isOutside() && token.IsExported(name.text) && r.libraryIsShallower(from, t, name) {
		return r.doubted(v)
	}
	return v
}

// libraryIsShallower reports whether a library's type is embedded above every type that declares a method.
// One at the same depth cannot have the method, or the call would not compile.
func (r *resolver) libraryIsShallower(from *unit, t value, name word) bool {
	declares := func(t value) bool {
		if t.declKind() == facts.Interface { // all its methods are at one depth
			return r.inheritedMember(from, t, name, asCallee).found()
		}
		return t.form != foreign && r.ownMember(t, name, asCallee, false).found()
	}
	mayHave := func(t value) bool {
		if t.form == foreign && t.id != 0 && hasWord("Mutex RWMutex", r.words[t.id].text) {
			return hasWord("Lock Unlock TryLock RLock RUnlock TryRLock RLocker", name.text)
		}
		return t.isOutside()
	}
	if declares(t) {
		return false
	}
	for level, visits := r.bases(t), 0; len(level) > 0 && visits < maxAncestors; {
		var deeper []value
		for _, base := range level {
			if visits++; base.form != instance || base.isOutside() {
				continue
			}
			if declares(base) {
				return false
			}
			deeper = append(deeper, r.bases(base)...)
		}
		if slices.ContainsFunc(level, mayHave) {
			return true
		}
		level = deeper
	}
	return false
}

// goModule is what a go.mod says about where packages are.
type goModule struct {
	path, folder string
	// replaced are the modules that it takes from folders.
	replaced []goModule
}

func parseGoMod(r *resolver, folder string) goModule {
	return shared(r, "go.mod", folder, func(r *resolver) goModule {
		m := goModule{folder: folder}
		for line := range strings.Lines(string(r.text(join(folder, "go.mod")))) {
			line, _, _ = strings.Cut(line, "//")
			words := strings.Fields(strings.ReplaceAll(line, `"`, ""))
			if len(words) > 0 && words[0] == "replace" {
				words = words[1:]
			}
			if len(words) == 2 && words[0] == "module" {
				m.path = words[1]
			} else if i := slices.Index(words, "=>"); i > 0 && i+1 < len(words) && strings.HasPrefix(words[i+1], ".") {
				m.replaced = append(m.replaced, goModule{path: words[0], folder: r.reach(folder, words[i+1])})
			}
		}
		return m
	})
}

// folderOfPackage returns where a module would keep a package.
func (m goModule) folderOfPackage(importPath string) (string, bool) {
	if m.path == "std" {
		return join(m.folder, importPath), true
	}
	rest, ok := strings.CutPrefix(importPath, m.path)
	return join(m.folder, "."+rest), ok && m.path != "" && (rest == "" || rest[0] == '/')
}

func locateGoPackage(r *resolver, u *unit, imp facts.Import) value {
	importPath := u.Text(imp.Module)
	if strings.HasPrefix(importPath, ".") {
		return goPackageIn(r, join(u.folder, importPath))
	}
	own := shared(r, "go module", u.folder, func(r *resolver) *goModule {
		if folder, found := r.nearestAbove(u.folder, "go.mod"); found {
			m := parseGoMod(r, folder)
			return &m
		}
		return nil
	})
	key := "\x00" + importPath
	if own != nil {
		key = own.folder + "/" + key
	}
	return shared(r, "go import", key, func(r *resolver) value {
		for _, folder := range goPackageFolders(r, own, importPath) {
			if v := goPackageIn(r, folder); v.form == folderPackage {
				return v
			}
		}
		return library()
	})
}

// goPackageFolders lists where an import may be, the likeliest first. Every
// module of the tree is in sight, as it would be in a workspace.
func goPackageFolders(r *resolver, own *goModule, importPath string) (folders []string) {
	var modules []goModule
	from := ""
	if own != nil {
		modules, from = append(append(modules, own.replaced...), *own), own.folder
	}
	for _, file := range r.inSightOf(from, r.filesNamed("go.mod")) {
		modules = append(modules, parseGoMod(r, folderOf(r.path(file))))
	}
	slices.SortStableFunc(modules, func(a, b goModule) int { return len(b.path) - len(a.path) })
	for _, m := range modules {
		if folder, ok := m.folderOfPackage(importPath); ok {
			folders = append(folders, folder)
		}
	}
	if own != nil {
		return append(folders, join(own.folder, "vendor", importPath))
	}
	folders = append(folders, join("vendor", importPath), join("src", importPath))
	if prefix := goRootPath(r); prefix != "" {
		if folder, ok := (goModule{path: prefix}).folderOfPackage(importPath); ok {
			folders = append(folders, folder)
		}
	}
	return folders
}

// goRootPath infers the import path of a root that lies below its go.mod, or has
// none: the prefix under which most imports name one of its folders.
func goRootPath(r *resolver) string {
	return shared(r, "go root", "", func(r *resolver) string {
		votes := map[string]int{}
		for importPath := range r.sampledImports(policyFor("go")) {
			for prefix := path.Dir(importPath); prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
				if r.hasFolder(importPath[len(prefix)+1:]) {
					votes[prefix]++
				}
			}
		}
		best := ""
		for prefix, n := range votes {
			if n == 1 && !strings.Contains(prefix, ".") {
				continue // a folder that happens to be named like one of the standard library
			}
			if n > votes[best] || n == votes[best] && prefix < best {
				best = prefix
			}
		}
		return best
	})
}

// goPackageIn returns the package that importers of a folder get.
func goPackageIn(r *resolver, folder string) value {
	r.clues.add(pathClue(packageOfFolder, folder))
	if file, name := goPackageFile(r.tree, folder); name != "" {
		return value{form: folderPackage, origin: origin{file: file}}
	}
	return library()
}

// goPackageFile returns the file that stands for a folder's package, and the package's name.
func goPackageFile(tree Tree, folder string) (found FileID, name string) {
	for file := range filesIn(tree, folder) {
		if tree.Language(file).Name != "go" || strings.HasSuffix(tree.Path(file), "_test.go") {
			continue
		}
		if f := tree.Facts(file, facts.Outline); f.Package != 0 && !hasWord(f.Text(f.Condition), "ignore") {
			// Only its own tests import a command, so any other package comes first.
			if found, name = file, f.Text(f.Package); name != "main" {
				break
			}
		}
	}
	return found, name
}

// goPackageChanged reports whether importers of a folder get another package. Most new files leave it as it was.
func goPackageChanged(before, after Tree, folder string) bool {
	old, oldName := goPackageFile(before, folder)
	now, name := goPackageFile(after, folder)
	return oldName != name || name != "" && before.Path(old) != after.Path(now)
}

// importedGoPackage finds the import that binds a name by its package clause.
func importedGoPackage(r *resolver, u *unit, _ facts.DeclID, name word, as role) value {
	if as == asCallee {
		return none
	}
	return r.remember(question(ofPolicy, 0, u.id, name.hash), func() value {
		for _, byFolderName := range [...]bool{true, false} {
			for i := range r.filed(u, importShelf, 0, u.word(0)) {
				imp := u.Imports[i]
				if imp.Flags&facts.Star != 0 || (path.Base(u.Text(imp.Module)) == name.text) != byFolderName {
					continue
				}
				m := r.module(u, imp, asValue)
				if m.form != folderPackage && byFolderName {
					return m
				}
				if target := r.unit(m.file); m.form == folderPackage && target.Text(target.Package) == name.text {
					return m
				}
			}
		}
		return none
	})
}

// goPlatforms are the builds among which twins are chosen, the commonest first.
var goPlatforms = [...]string{
	"linux amd64 unix cgo", "linux amd64 unix", "darwin arm64 unix cgo", "windows amd64", "linux arm64 unix",
	"freebsd amd64 unix", "openbsd amd64 unix", "netbsd amd64 unix", "dragonfly amd64 unix", "solaris amd64 unix",
	"illumos solaris amd64 unix", "aix ppc64 unix", "plan9 amd64", "js wasm", "wasip1 wasm", "android linux arm64 unix",
	"ios darwin arm64 unix", "zos s390x", "hurd 386 unix", "darwin amd64 unix", "windows arm64", "windows 386",
	"linux 386 unix", "linux arm unix", "linux loong64 unix", "linux mips unix", "linux mipsle unix", "linux mips64 unix",
	"linux mips64le unix", "linux ppc64 unix", "linux ppc64le unix", "linux riscv64 unix", "linux s390x unix",
}

// goAffinity prefers the twin that builds on the first platform on which the linked file does.
func goAffinity(r *resolver, from *unit, candidate Symbol) int {
	if r.home != nil {
		from = r.home
	}
	const orders = 1 << 20
	other := r.unit(candidate.File)
	score := 2 * (64 - bits.TrailingZeros64(goBuilds(from)&goBuilds(other)))
	if other.Text(other.Condition) == from.Text(from.Condition) {
		score++
	}
	// The earlier file wins a tie, which leaves none.
	return score*orders + orders - 1 - int(candidate.File)%orders
}

// goBuilds returns a bit for each of the goPlatforms that takes a file in.
func goBuilds(u *unit) uint64 {
	u.buildsOnce.Do(func() {
		condition, _ := constraint.Parse(u.Text(u.Condition))
		stem, _, _ := strings.Cut(path.Base(u.path), ".")
		suffixes := strings.Split(strings.TrimSuffix(stem, "_test"), "_")[1:]
		isTag := func(tag string) bool {
			return tag != "unix" && tag != "cgo" && slices.ContainsFunc(goPlatforms[:], func(p string) bool { return hasWord(p, tag) })
		}
		var required []string
		for i := len(suffixes) - 1; i >= 0 && len(required) < 2 && isTag(suffixes[i]); i-- {
			required = append(required, suffixes[i])
		}
		for i, platform := range goPlatforms {
			holds := func(tag string) bool { return hasWord(platform, tag) || tag == "gc" || strings.HasPrefix(tag, "go1.") }
			if (condition == nil || condition.Eval(holds)) && !slices.ContainsFunc(required, func(tag string) bool { return !holds(tag) }) {
				u.builds |= 1 << i
			}
		}
	})
	return u.builds
}

func hasWord(words, wanted string) bool {
	for w := range strings.SplitSeq(words, " ") {
		if w == wanted {
			return true
		}
	}
	return false
}
