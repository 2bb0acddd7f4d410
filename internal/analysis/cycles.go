package analysis

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"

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
	folders, files, calls := digraph[string]{}, digraph[index.FileID]{}, digraph[index.Symbol]{}
	var scratch []index.Site
	for _, file := range s.own {
		if err := ctx.Err(); err != nil {
			return List[Cycle]{}, err
		}
		for _, t := range s.ties[file] {
			if t.imports && s.isOwn[t.to] {
				if t.uses > 0 || !importsPackages(s.g.Language(file)) {
					files[file] = append(files[file], t.to)
				}
				from := path.Dir(s.g.Path(file)) + "/"
				folders[from] = append(folders[from], path.Dir(s.g.Path(t.to))+"/")
			}
		}
		for from, sites := range s.g.SitesFrom(file, 1<<link.Calls, &scratch) {
			for _, site := range sites {
				calls[from] = append(calls[from], site.Other)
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
	return listOf(turns, func(turn [2]int) Cycle { return kinds[turn[0]].row(turn[1]) }), nil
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
