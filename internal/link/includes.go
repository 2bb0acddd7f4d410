package link

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
)

// isHeader reports whether a file of the C family is meant to be included.
func isHeader(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm", ".cu":
		return false
	}
	return true
}

// locateInclude gives the file that an include names, if only one can be meant.
func locateInclude(r *resolver, u *unit, imp facts.Import) value {
	switch files := r.included(u, imp); len(files) {
	case 0:
		return library()
	case 1:
		return fileModule(files[0])
	}
	return value{}
}

// included returns the files that an include may name. No build's search path
// is known, so a file counts if its path ends as written, and the likeliest folders win.
func (r *resolver) included(u *unit, imp facts.Import) []FileID {
	written, mark := u.Text(imp.Module), `"`
	if imp.Flags&facts.System != 0 {
		mark = "<"
	}
	return shared(r, "include", u.folder+mark+written, func(r *resolver) (best []FileID) {
		tail := path.Clean("/" + strings.ReplaceAll(written, `\`, "/"))
		beside, bestCost := join(u.folder, strings.ReplaceAll(written, `\`, "/")), unlikelyFolder
		standard := mark == "<" && standardHeaders()[written]
		if standard {
			bestCost = 1 // only a folder named include, above the file, stands in for the system's
		}
		for _, file := range r.filesNamed(path.Base(tail)) {
			at := r.path(file)
			if r.policyOf(file).family != CFamily && path.Ext(at) == "" && at != beside {
				continue // a script or note that is named like a C++ header
			}
			if at == beside && mark == `"` {
				return []FileID{file}
			}
			if searched, ends := strings.CutSuffix("/"+at, tail); ends {
				cost := searchCost(u.folder, strings.TrimPrefix(searched, "/"), standard)
				if cost < bestCost {
					best, bestCost = nil, cost
				}
				if cost == bestCost {
					best = append(best, file)
				}
			}
		}
		return best
	})
}

const (
	stepAway       = 1 << 8
	unlikelyFolder = 1 << 30
)

// searchCost says how unlikely it is that a folder is on the search path of a file in another.
func searchCost(from, searched string, standard bool) (cost int) {
	if standard && path.Base(searched) != "include" {
		return unlikelyFolder
	}
	common := true
	for name := range strings.SplitSeq(searched, "/") {
		var own string
		own, from, _ = strings.Cut(from, "/")
		switch common = common && own == name; {
		case common:
			cost--
		case isAside(name):
			cost += 8 * stepAway
		case name != "include" && name != "":
			cost += stepAway
		}
	}
	return cost
}

// isAside reports whether a folder's name says that its code is not for the rest of the project to use.
func isAside(folder string) bool {
	switch folder {
	case "test", "tests", "testing", "tools", "scripts", "examples", "samples", "docs", "mocks", "fuzzers", "contrib":
		return true
	}
	return false
}

type fileSet = bitSet[FileID]

// includeGraph caches what each header includes. A file notes one clue for each
// header that it names, which stands for all that the header leads to: see staleHeaders.
type includeGraph struct {
	once    sync.Once
	headers []includeNode // by FileID
	kept    atomic.Int64  // bytes of reach
}

type includeNode struct {
	direct atomic.Pointer[[]FileID]
	// reach is kept for the headers that lead to many others.
	reach atomic.Pointer[fileSet]
}

// stepsToCache is the work from which the reach of a header is worth keeping.
const stepsToCache = 128

// sees reports whether a file is the one being linked, or is included by it at any depth.
func (r *resolver) sees(file FileID) bool {
	if r.home == nil {
		return false
	}
	if len(r.view) == 0 {
		r.inclusions.once.Do(func() { r.inclusions.headers = make([]includeNode, r.tree.Len()) })
		r.seeSource(r.home)
	}
	return r.view.has(file)
}

func (r *resolver) seeSource(u *unit) {
	r.view.add(u.id)
	for _, file := range r.includedBy(u) {
		if !isHeader(r.path(file)) {
			if !r.view.has(file) {
				r.seeSource(r.unit(file))
			}
			continue
		}
		r.clues.add(pathClue(headerReach, r.path(file)))
		r.reached = r.reached[:0]
		if r.addReach(file, &r.reached) > stepsToCache && r.inclusions.kept.Add(int64(8*len(r.reached))) < reachBudget {
			r.inclusions.headers[file].reach.Store(new(slices.Clone(r.reached)))
		}
		r.view.addAll(r.reached)
	}
}

// includedBy returns the files of the family that a file includes itself.
func (r *resolver) includedBy(u *unit) (files []FileID) {
	if r.isAway(u) {
		r.clues.add(fileClue(u, importShelf, u.word(0)))
	}
	for _, imp := range u.Imports {
		if imp.Flags&facts.Reexport != 0 && imp.Flags&facts.Star != 0 && imp.In == 0 {
			files = append(files, r.included(u, imp)...)
		}
	}
	return slices.DeleteFunc(files, func(file FileID) bool { return r.policyOf(file).family != CFamily })
}

// headersIn returns the headers that a header includes, and the clues on which that depends.
func (l *Linker) headersIn(header FileID) ([]FileID, []Clue) {
	r := l.resolver(nil)
	defer r.release()
	r.clues.add(pathClue(pathExists, r.path(header)))
	files := slices.DeleteFunc(r.includedBy(r.unit(header)), func(file FileID) bool { return !isHeader(r.path(file)) })
	return files, slices.Clone(r.clues.all)
}

// addReach adds a header and all that it leads to, and returns the steps that it took.
func (l *Linker) addReach(header FileID, to *fileSet) (steps int) {
	for pending := []FileID{header}; len(pending) > 0; steps++ {
		header, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if to.has(header) {
			continue
		}
		node := &l.inclusions.headers[header]
		if reach := node.reach.Load(); reach != nil {
			to.addAll(*reach)
			continue
		}
		if node.direct.Load() == nil {
			direct, _ := l.headersIn(header)
			node.direct.Store(&direct)
		}
		to.add(header)
		pending = append(pending, *node.direct.Load()...)
	}
	return steps
}

// staleHeaders returns the clue of each header whose reach may be altered by
// some changed paths and their sorted clues. Most edits alter none, and cost nothing here.
func staleHeaders(before, after Tree, paths []string, changed []Clue) (stale []Clue) {
	isChanged := func(c Clue) bool {
		_, found := slices.BinarySearch(changed, c)
		return found
	}
	altersIncludes := func(tree Tree) bool {
		return slices.ContainsFunc(paths, func(at string) bool {
			file, exists := tree.Find(at)
			if !exists || !isHeader(at) {
				return false
			}
			u := newUnit(file, at, policyOfLanguage(tree.Language(file)), &facts.File{})
			return u.policy.family == CFamily && (isChanged(pathClue(pathExists, at)) || isChanged(fileClue(u, importShelf, u.word(0))))
		})
	}
	if !altersIncludes(before) && !altersIncludes(after) {
		return nil
	}
	l, includers := New(before), map[FileID][]FileID{}
	var pending []FileID
	for file := range FileID(before.Len()) {
		if l.policyOf(file).family == CFamily && isHeader(before.Path(file)) {
			direct, clues := l.headersIn(file)
			for _, header := range direct {
				includers[header] = append(includers[header], file)
			}
			if slices.ContainsFunc(clues, isChanged) {
				pending = append(pending, file)
			}
		}
	}
	for done := new(fileSet); len(pending) > 0; pending = pending[1:] {
		if file := pending[0]; !done.has(file) {
			done.add(file)
			stale, pending = append(stale, pathClue(headerReach, before.Path(file))), append(pending, includers[file]...)
		}
	}
	return stale
}

// includeAffinity prefers what a file sees through its includes, and hides the rest of what is FileLocal.
func includeAffinity(r *resolver, from *unit, candidate Symbol) int {
	const seen = 1 << 11
	near := r.nearness(from, candidate.File)
	if candidate.File == from.id || r.sees(candidate.File) {
		return seen + near
	}
	if _, flags := r.tree.Traits(candidate); flags.Has(facts.FileLocal) {
		return -1
	}
	return near
}
