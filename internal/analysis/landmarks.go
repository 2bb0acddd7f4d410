package analysis

import (
	"context"
	"path"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/terms"
)

// EntryPoint is a place where use of the code begins.
type EntryPoint struct {
	graph.Row
	// Kind is "main" for a program, or "api" for what tests and examples call most.
	Kind string `json:"kind"`
	// Clients counts the files of tests and examples that call it.
	Clients int `json:"clients,omitempty"`
}

// EntryPoints lists the programs, those that draw on most other files first, and a library's front doors.
func (s *Survey) EntryPoints() List[EntryPoint] {
	const frontDoors, leadingPrograms = 8, 3
	var programs []ranked
	for _, file := range s.own {
		var found []ranked
		for id, unit := range s.g.Units(file) {
			// Go's init functions run on their own, but nobody starts a program by one.
			if symbol := (index.Symbol{File: file, Decl: facts.DeclID(id)}); unit.Flags().Has(facts.EntryPoint) && titleOf(s.g, symbol) != "init" {
				found = append(found, ranked{symbol, s.reach(file)})
			}
		}
		if len(found) == 0 && s.isScript(file) {
			weight := s.reach(file)
			if path.Base(path.Dir(s.g.Path(file))) == "script" {
				weight /= 2 // more often a developer's chore than the product
			}
			found = append(found, ranked{index.Symbol{File: file}, weight})
		} else if len(found) > 1 && found[0].Decl == 0 {
			found = found[1:] // the file only starts its main function
		}
		programs = append(programs, found...)
	}
	slices.SortFunc(programs, byCount)
	api := s.rank(s.own, s.clients, func(u *index.Unit) bool {
		return isTypeOrCallable(u) && u.Flags().Has(facts.Exported|facts.Constructor)
	})
	api = slices.DeleteFunc(first(api, 20*frontDoors), func(r ranked) bool {
		_, flags := s.g.Traits(r.Symbol)
		return r.count < 2 || flags.Has(facts.EntryPoint) || namesTesting(s.g.Path(r.File))
	})
	leading := len(first(programs, leadingPrograms))
	return listOf(slices.Concat(programs[:leading], first(api, frontDoors), programs[leading:]), func(r ranked) EntryPoint {
		if _, flags := s.g.Traits(r.Symbol); flags.Has(facts.EntryPoint) || r.Decl == 0 {
			return EntryPoint{Row: rowOf(s.g, r.Symbol), Kind: "main"}
		}
		return EntryPoint{rowOf(s.g, r.Symbol), "api", r.count}
	})
}

// isScript reports whether a file with no main function is there to be run.
func (s *Survey) isScript(file index.FileID) bool {
	folder, name := path.Split(s.g.Path(file))
	switch {
	case name == "__main__.py" || slices.Contains([]string{"bin", "exe", "script"}, path.Base(folder)) && len(s.g.Language(file).Interpreters) > 0:
		return true
	case len(s.g.Language(file).ScriptGuards) > 0 && len(s.g.Sites(nil, index.Symbol{File: file}, index.Out, 1<<link.Calls|1<<link.CallReference)) > 0:
		return hasAny(terms.View(s.g.Text(file)), s.g.Language(file).ScriptGuards...)
	}
	return false
}

// reach counts the files within two steps of one.
func (s *Survey) reach(file index.FileID) int {
	seen := map[index.FileID]bool{}
	for _, near := range s.ties[file] {
		seen[near.to] = true
		for _, far := range s.ties[near.to] {
			seen[far.to] = true
		}
	}
	return len(seen)
}

// Hotspot is a function with the measures of how much hangs on it.
type Hotspot struct {
	graph.Row
	// FanIn counts the declarations of the surveyed code that use it.
	FanIn      int `json:"fan_in"`
	Complexity int `json:"complexity"`
}

func (s *Survey) hotspot(r ranked) Hotspot {
	return Hotspot{rowOf(s.g, r.Symbol), int(s.users[s.g.UnitOf(r.Symbol)].Load()), int(s.g.Outline(r.File).Decls[r.Decl].Branches) + 1}
}

// Hotspots lists the functions that are used most.
func (s *Survey) Hotspots() List[Hotspot] {
	return listOf(s.rank(s.own, s.users, isCallable), s.hotspot)
}

// HotspotsByFile lists only each file's most used function, as one busy type would otherwise fill a short list.
func (s *Survey) HotspotsByFile() List[Hotspot] {
	var best []ranked
	for file := range slices.Chunk(s.own, 1) {
		if used := s.counted(file, s.users, isCallable); used != nil {
			best = append(best, slices.MinFunc(used, byCount))
		}
	}
	slices.SortFunc(best, byCount)
	return listOf(best, s.hotspot)
}

func isCallable(u *index.Unit) bool { return u.Kind().IsCallable() }

// Complexity lists the functions that branch, by cyclomatic complexity.
func (s *Survey) Complexity(ctx context.Context) (List[Hotspot], error) {
	all, err := s.gather(ctx, "measuring complexity", func(file index.FileID) (found []ranked) {
		for symbol, unit := range s.declarations(file) {
			if !unit.Kind().IsCallable() {
				continue
			}
			if branches := s.g.Outline(file).Decls[symbol.Decl].Branches; branches > 0 {
				found = append(found, ranked{symbol, int(branches)})
			}
		}
		return found
	})
	return listOf(all, s.hotspot), err
}

// gather sorts what a search finds in each own file.
func (s *Survey) gather(ctx context.Context, doing string, search func(index.FileID) []ranked) ([]ranked, error) {
	found := make([][]ranked, s.g.Len())
	err := s.eachFile(ctx, doing, func() func(index.FileID) {
		return func(file index.FileID) {
			if s.isOwn[file] {
				found[file] = search(file)
			}
		}
	})
	all := slices.Concat(found...)
	slices.SortFunc(all, byCount)
	return all, err
}

// namesTesting reports whether a word of a path starts with "test", as those of a project's testing aids do.
func namesTesting(path string) bool {
	return slices.ContainsFunc(terms.Of(path), func(term string) bool { return strings.HasPrefix(term, "test") })
}
