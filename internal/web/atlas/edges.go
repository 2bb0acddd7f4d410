package atlas

import (
	"cmp"
	"context"
	"math"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/services"
)

const (
	// maxEdges is the budget of one view.
	maxEdges = 5000
	// tiesPerFile is how many of the files that a file uses most stand for all that it uses.
	tiesPerFile = 6
	// drawn are the proven edges. Imports would only repeat them.
	drawn = index.AllTypes &^ (1<<link.MayCall | 1<<link.DefinesMethod | 1<<link.Imports)
)

// tie counts the sites at which a file uses another.
type tie struct {
	to   index.FileID
	uses int32
}

type tiesKey struct{}

// tiesOf returns each file's strongest ties, and all that leave its project.
func tiesOf(ctx context.Context, s *index.Snapshot) ([][]tie, error) {
	return index.MemoOrError(s, tiesKey{}, func() ([][]tie, error) {
		files, ties := treeOf(s).files, make([][]tie, s.Len())
		return ties, index.Parallel(ctx, index.Workers(len(files), filesPerWorker), len(files), func(jobs func(func(int) bool)) error {
			var scratch []index.Site
			var found []tie
			uses := make([]int32, s.Len())
			for i := range jobs {
				found = found[:0]
				for _, sites := range s.SitesFrom(files[i], drawn, &scratch) {
					for _, site := range sites {
						if to := site.Other.File; to != files[i] {
							if uses[to]++; uses[to] == 1 {
								found = append(found, tie{to: to})
							}
						}
					}
				}
				for j, t := range found {
					found[j].uses, uses[t.to] = uses[t.to], 0
				}
				slices.SortFunc(found, func(a, b tie) int { return cmp.Or(cmp.Compare(b.uses, a.uses), cmp.Compare(a.to, b.to)) })
				for j, t := range found {
					if j < tiesPerFile || s.MemberOf(t.to) != s.MemberOf(files[i]) {
						ties[files[i]] = append(ties[files[i]], t)
					}
				}
			}
			return nil
		})
	})
}

// tally counts the uses between bodies.
type tally map[[2]int32]int32

// starOf returns the innermost body in view that holds a declaration or file, or -1.
func (a *astronomer) starOf(symbol index.Symbol) int {
	if symbol.Decl != 0 {
		if star, shown := a.stars[symbol]; shown {
			return star
		}
	}
	return int(a.bodyOf[symbol.File]) - 1
}

// join sums the edges between the bodies in view: by declaration for open files, and by file for the rest.
func (a *astronomer) join(ctx context.Context) error {
	within, across := tally{}, tally{}
	add := func(from, to index.Symbol, uses int32) {
		switch ends := [2]int32{int32(a.starOf(from)), int32(a.starOf(to))}; {
		case ends[0] == ends[1] || min(ends[0], ends[1]) < 0:
		case a.g.MemberOf(from.File) == a.g.MemberOf(to.File):
			within[ends] += uses
		default:
			across[ends] += uses
		}
	}
	ties, err := tiesOf(ctx, a.g.Snapshot)
	if err != nil {
		return err
	}
	ties = slices.Clone(ties)
	var scratch []index.Site
	for _, file := range a.open {
		ties[file] = nil
		for from, sites := range a.g.SitesFrom(file, drawn, &scratch) {
			for _, site := range sites {
				add(from, site.Other, 1)
			}
		}
	}
	for file, fileTies := range ties {
		for _, t := range fileTies {
			add(index.Symbol{File: index.FileID(file)}, index.Symbol{File: t.to}, t.uses)
		}
	}
	eachMessage(a.g.Snapshot, func(from, to services.Site) { add(from.In, to.In, 1) })
	a.Edges, a.Crossings = a.strongest(within), a.strongest(across)
	return nil
}

// eachMessage visits the way from each request to its handlers, and from each emitter to its listeners.
func eachMessage(s *index.Snapshot, visit func(from, to services.Site)) {
	found := services.Of(s)
	for _, request := range found.Requests {
		for _, route := range request.Routes {
			if len(found.Routes[route].Handlers) == 0 {
				visit(request.Site, found.Routes[route].Site)
			}
			for _, handler := range found.Routes[route].Handlers {
				visit(request.Site, handler.Site)
			}
		}
	}
	// A few listeners stand for a crowd, whose pairs would be too many.
	const fewListeners = 8
	for _, channel := range found.Channels {
		for _, emitter := range channel.Emitters {
			for _, listener := range channel.Listeners[:min(len(channel.Listeners), fewListeners)] {
				visit(emitter, listener.Site)
			}
		}
	}
}

// strongest keeps the edges that are heavy, near the eye and long enough to see. Leading to what everything uses says little.
func (a *astronomer) strongest(t tally) []int {
	type edge struct {
		ends  [2]int32
		score float64
	}
	users := make([]float64, len(a.Names))
	for ends := range t {
		users[ends[1]]++
	}
	placeOf := func(body int32) ball {
		place := a.Places[4*body:]
		return ball{x: float64(place[0]), y: float64(place[1]), z: float64(place[2])}
	}
	edges := make([]edge, 0, len(t))
	for ends, uses := range t {
		from, to, reach := placeOf(ends[0]), placeOf(ends[1]), a.eye.Distance/2
		length, away := min(from.distanceTo(to), reach), from.distanceTo(a.eye.point())+to.distanceTo(a.eye.point())+reach
		edges = append(edges, edge{ends, math.Sqrt(length*float64(uses)/users[ends[1]]) / (away * away)})
	}
	slices.SortFunc(edges, func(x, y edge) int {
		if x.score != y.score {
			return cmp.Compare(y.score, x.score)
		}
		return slices.Compare(x.ends[:], y.ends[:])
	})
	flat := []int{}
	for _, e := range edges[:min(len(edges), maxEdges)] {
		flat = append(flat, int(e.ends[0]), int(e.ends[1]), int(t[e.ends]))
	}
	return flat
}
