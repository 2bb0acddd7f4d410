package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/link"
)

// Cycle is a group whose members all reach each other.
type Cycle struct {
	// Kind is "packages" or "files", tied by imports, or "calls".
	Kind string `json:"kind"`
	Size int    `json:"size"`
	// Members are the first few; Loop is a shortest way from the first back to itself.
	Members []string `json:"members"`
	Loop    []string `json:"loop"`
}

// digraph has an entry for each vertex with edges, which lists where they lead.
type digraph[V comparable] map[V][]V

// Cycles lists the import cycles between folders and between files, and mutual recursion.
// The kinds take turns, each with its largest first.
func (s *Survey) Cycles(ctx context.Context) (List[Cycle], error) {
	if known := s.cycles.Load(); known != nil {
		return *known, nil
	}
	calls, err := s.recursiveCalls(ctx)
	if err != nil {
		return List[Cycle]{}, err
	}
	folders, files := digraph[string]{}, digraph[index.FileID]{}
	for _, file := range s.own {
		from := folderName(s.g.Path(file))
		for _, t := range s.ties[file] {
			if t.imports && s.isOwn[t.to] {
				if t.uses > 0 || !s.g.Language(file).ImportsPackages {
					files[file] = append(files[file], t.to)
				}
				if to := folderName(s.g.Path(t.to)); !slices.Contains(folders[from], to) {
					folders[from] = append(folders[from], to)
				}
			}
		}
	}
	kinds := []List[Cycle]{
		cyclesOf(folders, "packages", cmp.Compare[string], func(folder string) string { return folder }),
		cyclesOf(files, "files", cmp.Compare[index.FileID], s.g.Path),
		cyclesOf(calls, "calls", index.CompareSymbols, func(symbol index.Symbol) string { return rowOf(s.g, symbol).QualifiedName }),
	}
	var turns [][2]int
	for i := range max(kinds[0].Total, kinds[1].Total, kinds[2].Total) {
		for kind := range kinds {
			if i < kinds[kind].Total {
				turns = append(turns, [2]int{kind, i})
			}
		}
	}
	all := listOf(turns, func(turn [2]int) Cycle { return kinds[turn[0]].row(turn[1]) })
	s.cycles.Store(&all)
	return all, nil
}

// folderName is "folder/" for a file's path, and "./" at the root.
func folderName(file string) string { return cmp.Or(file[:strings.LastIndexByte(file, '/')+1], "./") }

// recursiveCalls returns the calls that can be reached from a cycle, which are few. It finds
// them by peeling off each function that nothing calls, until there is no such function.
func (s *Survey) recursiveCalls(ctx context.Context) (digraph[index.Symbol], error) {
	var (
		callees []index.UnitID
		// Caller i has the callees from starts[i] to starts[i+1].
		callers []index.UnitID
		starts  = []int{0}
		scratch []index.Site
	)
	// By unit: its place among the callers, plus one, and how many calls lead to it.
	place, calledBy := make([]int32, s.g.UnitLimit()), make([]int32, s.g.UnitLimit())
	for _, file := range s.own {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for from, sites := range s.g.SitesFrom(file, 1<<link.Calls, &scratch) {
			for _, site := range sites {
				if site.Other != from {
					callee := s.g.UnitOf(site.Other)
					callees = append(callees, callee)
					calledBy[callee]++
				}
			}
			callers, starts = append(callers, s.g.UnitOf(from)), append(starts, len(callees))
			place[s.g.UnitOf(from)] = int32(len(callers))
		}
	}
	calleesOf := func(unit index.UnitID) []index.UnitID { return callees[starts[place[unit]-1]:starts[place[unit]]] }
	uncalled := slices.DeleteFunc(slices.Clone(callers), func(unit index.UnitID) bool { return calledBy[unit] > 0 })
	for i := 0; i < len(uncalled); i++ {
		for _, callee := range calleesOf(uncalled[i]) {
			if calledBy[callee]--; calledBy[callee] == 0 && place[callee] > 0 {
				uncalled = append(uncalled, callee)
			}
		}
	}
	calls := digraph[index.Symbol]{}
	for _, caller := range callers {
		if calledBy[caller] > 0 {
			from := s.g.SymbolOf(caller)
			for _, callee := range calleesOf(caller) {
				calls[from] = append(calls[from], s.g.SymbolOf(callee))
			}
		}
	}
	return calls, nil
}

func cyclesOf[V comparable](g digraph[V], kind string, order func(a, b V) int, name func(V) string) List[Cycle] {
	const shownMembers = 20
	groups := g.components()
	for _, group := range groups {
		slices.SortFunc(group, order)
	}
	slices.SortFunc(groups, func(a, b []V) int { return cmp.Or(len(b)-len(a), order(a[0], b[0])) })
	names := func(vertices []V) []string { return listOf(vertices, name).Page(0, len(vertices)) }
	return listOf(groups, func(group []V) Cycle {
		return Cycle{kind, len(group), names(first(group, shownMembers)), names(g.shortestLoop(group[0], order))}
	})
}

// components returns the strongly connected groups of more than one vertex, by Tarjan's method.
func (g digraph[V]) components() (groups [][]V) {
	const done = math.MaxInt
	depth := make(map[V]int, len(g)) // a vertex's place on the stack, from 1
	var stack []V
	var visit func(V) int
	visit = func(v V) (lowest int) {
		if at := depth[v]; at != 0 {
			return at
		}
		stack = append(stack, v)
		at := len(stack)
		depth[v], lowest = at, at
		for _, next := range g[v] {
			lowest = min(lowest, visit(next))
		}
		if lowest < at {
			return lowest
		}
		for _, member := range stack[at-1:] {
			depth[member] = done
		}
		if len(stack) > at {
			groups = append(groups, slices.Clone(stack[at-1:]))
		}
		stack = stack[:at-1]
		return done
	}
	for v := range g {
		visit(v)
	}
	return groups
}

// shortestLoop starts and ends with a vertex that lies on a cycle with others.
func (g digraph[V]) shortestLoop(start V, order func(a, b V) int) []V {
	cameFrom := map[V]V{start: start}
	for queue := []V{start}; ; queue = queue[1:] {
		v := queue[0]
		if v != start && slices.Contains(g[v], start) {
			loop := []V{start}
			for ; v != start; v = cameFrom[v] {
				loop = append(loop, v)
			}
			loop = append(loop, start)
			slices.Reverse(loop)
			return loop
		}
		for _, next := range slices.SortedFunc(slices.Values(g[v]), order) {
			if _, seen := cameFrom[next]; !seen {
				cameFrom[next], queue = v, append(queue, next)
			}
		}
	}
}
