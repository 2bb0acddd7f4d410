package link

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"goshawk/internal/facts"
)

// The methods in this file, and filed in unit.go, note a clue for what they consult, so whatever is
// built on them is linked again when it must be. Code that goes to r.tree itself must have a clue that covers what it reads.

// isAway reports whether a unit is a file of the tree other than the one being linked.
func (r *resolver) isAway(u *unit) bool { return u != r.home && !u.isLibrary() }

func (r *resolver) unit(file FileID) *unit {
	if r.home != nil && file == r.home.id {
		return r.home
	}
	return r.Linker.unit(file)
}

// decl returns a declaration. With it, its expressions may be read.
func (r *resolver) decl(s Symbol) (*unit, *facts.Decl) {
	u := r.unit(s.File)
	return u, r.declIn(u, s.Decl)
}

func (r *resolver) declIn(u *unit, id facts.DeclID) *facts.Decl {
	d := &u.Decls[id]
	if r.isAway(u) && id != 0 {
		r.clues.add(fileClue(u, declShelf, word{hash: u.hashes[d.FiledName()]}))
	}
	return d
}

// header returns a file whose Package and Condition, and the names of whose Exports, may be read.
func (r *resolver) header(file FileID) *unit {
	u := r.unit(file)
	if r.isAway(u) {
		r.clues.add(pathClue(fileHeader, u.path))
	}
	return u
}

// path returns the path of a file that was found.
func (r *resolver) path(file FileID) string { return r.tree.Path(file) }

// join returns a clean path from the root, which is "". One that leaves the root starts with "..".
func join(elements ...string) string {
	if joined := path.Join(elements...); joined != "." {
		return joined
	}
	return ""
}

// find looks for a file.
func (r *resolver) find(path string) (FileID, bool) {
	r.clues.add(pathClue(pathExists, path))
	return r.tree.Find(path)
}

// text returns the text of a manifest, or nil. Parse it within shared.
func (r *resolver) text(path string) []byte {
	r.clues.add(pathClue(fileText, path))
	if file, exists := r.tree.Find(path); exists {
		return r.tree.Text(file)
	}
	return nil
}

// hasFolder reports whether any file lies below a folder.
func (r *resolver) hasFolder(folder string) bool {
	r.clues.add(pathClue(folderExists, folder))
	return holdsFiles(r.tree, folder)
}

// filesIn yields the files directly in a folder.
func (r *resolver) filesIn(folder string) iter.Seq[FileID] {
	r.clues.add(pathClue(folderFiles, folder))
	return filesIn(r.tree, folder)
}

func filesIn(tree Tree, folder string) iter.Seq[FileID] {
	return func(yield func(FileID) bool) {
		for file, end := tree.Under(folder); file < end; {
			if holder := folderOf(tree.Path(file)); holder != folder {
				_, file = tree.Under(holder)
			} else if file++; !yield(file - 1) {
				return
			}
		}
	}
}

// filesNamed returns the files of one base name, in order.
func (r *resolver) filesNamed(base string) []FileID {
	r.clues.add(pathClue(basename, base))
	return r.byBasename()[base]
}

// nearestAbove returns the closest folder, from the given one upwards, that has a file of some name.
func (r *resolver) nearestAbove(folder, base string) (string, bool) {
	for ; ; folder = folderOf(folder) {
		if _, exists := r.find(join(folder, base)); exists || r.isTop(folder) {
			return folder, exists
		}
	}
}

// globalImports returns the files below a folder that have imports flagged Global, which may then be read.
func (r *resolver) globalImports(p *policy, folder string) []FileID {
	return shared(r, "global imports "+p.family, folder, func(r *resolver) (files []FileID) {
		r.clues.add(nameClue(globalImport, p, word{}))
		for file, end := r.tree.Under(folder); file < end; file++ {
			if r.policyOf(file).family == p.family &&
				slices.ContainsFunc(r.unit(file).Imports, func(imp facts.Import) bool { return imp.Flags&facts.Global != 0 }) {
				files = append(files, file)
			}
		}
		return files
	})
}

// sampledImports returns the modules that some files, spread evenly over the family's, import.
// Being few, they are quick to decode and seldom edited.
func (r *resolver) sampledImports(p *policy) map[string]bool {
	const sampleSize = 64
	r.clues.add(nameClue(familyFiles, p, word{}))
	var files []FileID
	for file := range FileID(r.tree.Len()) {
		if r.policyOf(file).family == p.family {
			files = append(files, file)
		}
	}
	modules := map[string]bool{}
	for i := 0; i < len(files); i += len(files)/sampleSize + 1 {
		u := r.unit(files[i])
		r.clues.add(pathClue(fileImports, u.path))
		for _, imp := range u.Imports {
			modules[u.Text(imp.Module)] = true
		}
	}
	return modules
}

// buildSymbols returns the macros that a C build may define unasked.
func (r *resolver) buildSymbols() map[string]bool {
	return shared(r, "build symbols", "", func(r *resolver) map[string]bool {
		r.clues.add(pathClue(buildScripts, ""))
		symbols := map[string]bool{}
		for file := range FileID(r.tree.Len()) {
			if configuresBuild(r.path(file)) {
				for _, match := range buildDefinition().FindAllSubmatch(withoutOptions(r.tree.Text(file)), -1) {
					symbols[string(match[1])] = true
				}
			}
		}
		return symbols
	})
}

// namesake is a declaration that the tree offers for a name.
type namesake struct {
	Symbol
	kind  facts.Kind
	flags facts.Flags
	// where is its place once its file has been decoded, or misnamed.
	where atomic.Uint64
}

const (
	unchecked = 0
	misnamed  = 1
)

func (l *Linker) namesakes(p *policy, name word, buffer *[]Symbol) []namesake {
	return l.names.get(mix(p.familyHash, name.hash), func() []namesake {
		*buffer = slices.DeleteFunc(l.tree.Declared((*buffer)[:0], name.text), func(s Symbol) bool {
			kind, flags := l.tree.Traits(s)
			// Most declarations of a common name are fields, which are found through their types.
			// The whole family shares the list, so it must not depend on which of its languages asks.
			own := l.policyOf(s.File)
			return own.familyHash != p.familyHash ||
				kind == facts.Field && !flags.Has(facts.Const|facts.Static|facts.Extends) && !own.modulesAreTypes
		})
		all := make([]namesake, len(*buffer))
		for i, s := range *buffer {
			all[i].Symbol = s
			all[i].kind, all[i].flags = l.tree.Traits(s)
		}
		return all
	}, sizeOfNamesakes)
}

// place returns where a namesake stands, unless its name is only like the one sought. It may decode the file.
func (r *resolver) place(n *namesake, name word) (place, bool) {
	where := n.where.Load()
	if where == unchecked {
		where = misnamed
		if u := r.unit(n.File); u.word(u.Decls[n.Decl].FiledName()).hash == name.hash {
			where = u.placeOf(n.Decl).pack()
		}
		n.where.Store(where)
	}
	return unpackPlace(where), where != misnamed
}

// namesakesIn returns the declarations in the family that may have a name. The
// caller may heed only those whose place ends like the given one.
func (r *resolver) namesakesIn(p *policy, in place, name word) []namesake {
	r.clues.add(placeClue(p, in, name))
	all := r.namesakes(p, name, &r.declared)
	if len(all) <= fewNamesakes || in == rootPlace || p.folderPackages {
		return all
	}
	return r.names.get(mix(p.familyHash+uint64(in.last)<<8, name.hash), func() (within []namesake) {
		for i := range all {
			if at, named := r.place(&all[i], name); named && at.last == in.last {
				within = append(within, namesake{Symbol: all[i].Symbol, kind: all[i].kind, flags: all[i].flags})
			}
		}
		return within
	}, sizeOfNamesakes)
}

// fewNamesakes are quicker to go through than to look up by their container.
const fewNamesakes = 24

func sizeOfNamesakes(all []namesake) int { return cap(all) * int(unsafe.Sizeof(namesake{})) }

// placesOf returns the sorted paths of the places that have a name, in a family whose modulesAreTypes.
func (r *resolver) placesOf(p *policy, name word) []uint32 {
	r.clues.add(nameClue(holders, p, name))
	return r.places.get(mix(p.familyHash, name.hash), func() (paths []uint32) {
		all := r.namesakes(p, name, &r.declared)
		for i := range all {
			if at, named := r.place(&all[i], name); named {
				paths = append(paths, at.path)
			}
		}
		slices.Sort(paths)
		return slices.Compact(paths)
	}, func(paths []uint32) int { return 4 * cap(paths) })
}

// covers reports whether a kind of nameClue stands for declarations of some traits.
func (k clueKind) covers(kind facts.Kind, flags facts.Flags) bool {
	switch k {
	case requirement:
		return flags.Has(facts.Abstract)
	case extension:
		return flags.Has(facts.Extends)
	}
	return kind.IsCallable() || kind == facts.Extension
}

// everywhere yields, in order, the family's declarations of a name that a kind of clue covers.
// Their facts may be read.
func (r *resolver) everywhere(k clueKind, p *policy, name word, wanted func(*namesake) bool) iter.Seq[*namesake] {
	return func(yield func(*namesake) bool) {
		r.clues.add(nameClue(k, p, name))
		all := r.namesakes(p, name, &r.declared)
		for i := range all {
			if n := &all[i]; k.covers(n.kind, n.flags) && (wanted == nil || wanted(n)) {
				if _, named := r.place(n, name); named && !yield(n) {
					return
				}
			}
		}
	}
}

func anyNamesake(all []namesake, test func(*namesake) bool) bool {
	for i := range all {
		if test(&all[i]) {
			return true
		}
	}
	return false
}

// firstFrom returns the index of the first namesake in or after a file.
func firstFrom(all []namesake, file FileID) int {
	low, high := 0, len(all)
	for low < high {
		if middle := (low + high) / 2; all[middle].File < file {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// nearness is the default affinity: the number of folders that two files share, and most for the file itself.
func (r *resolver) nearness(from *unit, file FileID) int {
	const sameFile = 1 << 10
	if file == from.id {
		return sameFile
	}
	other := r.path(file)
	n := 0
	for n < len(other) && n < len(from.path) && other[n] == from.path[n] {
		n++
	}
	near := 2 * strings.Count(other[:n], "/")
	if !strings.Contains(other[n:], "/") {
		near++ // in the shared folder itself
	}
	return min(near, sameFile-1)
}

// nearest returns the first of some files that is as near as any.
func (r *resolver) nearest(from *unit, files []FileID) FileID {
	return slices.MaxFunc(files, func(a, b FileID) int { return r.nearness(from, a) - r.nearness(from, b) })
}
