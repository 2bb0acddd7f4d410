// Package similar finds functions that are alike: near clones, and those that
// do the same job in other words. Both are found on first use for a snapshot,
// by comparing short sketches of only those functions that sort close together.
package similar

import (
	"cmp"
	"context"
	"slices"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
)

// The types of edge that this package finds.
const (
	ClonesType  = "SIMILAR_TO"
	RelatedType = "SEMANTICALLY_RELATED"
)

// Partner is a function that is like another, with a score from 0 to 1.
type Partner struct {
	Node  graph.Node
	Score float32
}

// Pairs holds each pair under both its functions, the most alike first.
type Pairs map[graph.Node][]Partner

// measure is one way of being alike, judged from sketches of type S.
type measure[S any] struct {
	// sketcher returns a function that sketches a file's declarations, or declines to.
	sketcher  func(outline *index.Outline, text []byte) func(d *facts.Decl) (S, bool)
	skipTests bool
	// Functions are sorted by each of several keys, and compared with the next few.
	keys, window int
	key          func(sketch *S, n int) uint64
	// score is zero unless two functions are alike enough.
	score func(a, b *S) float32
}

// maxPartners is how many partners each function chooses. Others may choose it too.
const maxPartners = 5

type sketched[S any] struct {
	node   graph.Node
	sketch S
}

type foundKey string

func (m measure[S]) pairs(ctx context.Context, g *graph.Graph, name string) (Pairs, error) {
	return index.MemoOrError(g.Snapshot, foundKey(name), func() (Pairs, error) {
		functions, err := m.sketchAll(ctx, g)
		if err != nil {
			return nil, err
		}
		chosen, err := m.choose(ctx, functions)
		if err != nil {
			return nil, err
		}
		return pairUp(g, chosen), nil
	})
}

func (m measure[S]) sketchAll(ctx context.Context, g *graph.Graph) ([]sketched[S], error) {
	const filesPerWorker = 16
	byFile := make([][]sketched[S], g.Len())
	err := index.Parallel(ctx, index.Workers(g.Len(), filesPerWorker), g.Len(), func(jobs func(func(int) bool)) (err error) {
		var text []byte
		for job := range jobs {
			file := index.FileID(job)
			if g.Language(file).Category != lang.Code || g.CountKind(file, facts.Function)+g.CountKind(file, facts.Method) == 0 {
				continue
			}
			if text, err = g.Source(file, text); err != nil {
				return err
			}
			outline := g.Outline(file)
			sketch := m.sketcher(outline, text)
			for id := range facts.DeclID(len(outline.Decls)) {
				// A function inside another is compared as part of it.
				if d := &outline.Decls[id]; d.IsNode() && d.Kind.IsCallable() && !outline.Decls[d.Parent].Kind.IsCallable() {
					node := graph.NodeOf(index.Symbol{File: file, Decl: id})
					if m.skipTests && g.IsTest(node) {
						continue
					}
					if s, ok := sketch(d); ok {
						byFile[file] = append(byFile[file], sketched[S]{node, s})
					}
				}
			}
		}
		return nil
	})
	return slices.Concat(byFile...), err
}

// choose gives each function its best partners.
func (m measure[S]) choose(ctx context.Context, functions []sketched[S]) (Pairs, error) {
	type place struct {
		key uint64
		at  int
	}
	chosen, order := Pairs{}, make([]place, len(functions))
	for n := range m.keys {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for at := range functions {
			order[at] = place{m.key(&functions[at].sketch, n), at}
		}
		slices.SortFunc(order, func(a, b place) int { return cmp.Or(cmp.Compare(a.key, b.key), a.at-b.at) })
		for i, here := range order {
			a := &functions[here.at]
			for _, next := range order[i+1 : min(i+1+m.window, len(order))] {
				b := &functions[next.at]
				if score := m.score(&a.sketch, &b.sketch); score > 0 {
					chosen.offer(a.node, Partner{b.node, score}, maxPartners)
					chosen.offer(b.node, Partner{a.node, score}, maxPartners)
				}
			}
		}
	}
	return chosen, nil
}

// offer adds a partner to a function's list, if it is among the best few.
func (p Pairs) offer(n graph.Node, partner Partner, few int) {
	at, known := slices.BinarySearchFunc(p[n], partner, func(a, b Partner) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Node, b.Node))
	})
	if !known && at < few {
		list := slices.Insert(p[n], at, partner)
		p[n] = list[:min(len(list), few)]
	}
}

// pairUp makes every choice mutual.
func pairUp(g *graph.Graph, chosen Pairs) Pairs {
	pairs, unlimited := Pairs{}, g.UnitLimit()
	for n, partners := range chosen {
		for _, partner := range partners {
			pairs.offer(n, partner, unlimited)
			pairs.offer(partner.Node, Partner{n, partner.Score}, unlimited)
		}
	}
	return pairs
}
