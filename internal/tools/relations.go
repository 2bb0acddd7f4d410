package tools

import (
	"context"
	"math"

	"goshawk/internal/cypher"
	"goshawk/internal/cypher/codegraph"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/similar"
)

// relation is a type of edge that is built on first use, for a query that names it.
type relation struct {
	name       string
	properties []string
	build      func(context.Context, *Call, *graph.Graph) (partnersOf, error)
}

type partnersOf = func(graph.Node) []codegraph.Partner

var relations = []relation{
	{graph.FileChangesWith, []string{"co_changes", "coupling_score"}, coChangingFiles},
	{similar.ClonesType, []string{"jaccard"}, alikeBy(similar.Clones)},
	{similar.RelatedType, []string{"score"}, alikeBy(similar.Related)},
}

func hundredths(x float64) float64 { return math.Round(100*x) / 100 }

func coChangingFiles(ctx context.Context, c *Call, g *graph.Graph) (partnersOf, error) {
	changes, err := g.CoChanges(ctx)
	if err != nil { // history is optional
		c.Notef("%s is unavailable: %v", graph.FileChangesWith, err)
		changes = &graph.CoChanges{}
	}
	return func(n graph.Node) (partners []codegraph.Partner) {
		if n.IsDecl() {
			return nil
		}
		for _, p := range changes.Partners[n.Symbol().File] {
			partners = append(partners, codegraph.Partner{Node: graph.NodeOf(index.Symbol{File: p.File}),
				Values: []cypher.Value{int64(p.Count), hundredths(p.Coupling)}})
		}
		return partners
	}, nil
}

func alikeBy(find func(context.Context, *graph.Graph) (similar.Pairs, error)) func(context.Context, *Call, *graph.Graph) (partnersOf, error) {
	return func(ctx context.Context, _ *Call, g *graph.Graph) (partnersOf, error) {
		pairs, err := find(ctx, g)
		return func(n graph.Node) (partners []codegraph.Partner) {
			for _, p := range pairs[n] {
				partners = append(partners, codegraph.Partner{Node: p.Node, Values: []cypher.Value{hundredths(float64(p.Score))}})
			}
			return partners
		}, err
	}
}
