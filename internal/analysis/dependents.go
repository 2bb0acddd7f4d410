package analysis

import (
	"cmp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/services"
)

// dependent is a use of target, which is the symbol asked about or one that stands for it.
type dependent struct {
	index.Site
	target index.Symbol
	// via is the type of the edge. The site has none if that is not stored.
	via string
	// guess is set for a MAY_CALL, and for a use that says little of the symbol itself.
	guess    bool
	observed bool
}

// dependents returns, once each, what uses a symbol, what it decorates, and the callers of the methods that it overrides.
func (w *walk) dependents(symbol index.Symbol) (found []dependent) {
	g := w.g
	types := dependsOn | 1<<link.MayCall | 1<<link.Implements | 1<<link.Override
	if symbol.Decl == 0 {
		types = 1 << link.Imports
	}
	for _, site := range g.Sites(g.Sites(nil, symbol, index.In, types), symbol, index.Out, 1<<link.Decorates) {
		found = append(found, dependent{Site: site, target: symbol, via: site.Type.String(), guess: site.Type == link.MayCall})
	}
	found = append(found, w.dispatchers(symbol)...)
	for _, call := range w.observed.Edges(graph.NodeOf(symbol), graph.In) {
		found = append(found, dependent{Site: index.Site{Other: call.From.Symbol()}, target: symbol, via: call.Type.String(), observed: true})
	}
	found = slices.DeleteFunc(found, func(d dependent) bool { return d.Other == symbol })
	slices.SortStableFunc(found, func(a, b dependent) int {
		return cmp.Or(index.CompareSymbols(a.Other, b.Other), trueFirst(!a.guess, !b.guess), trueFirst(!a.observed, !b.observed),
			index.CompareSites(a.Site, b.Site))
	})
	return slices.CompactFunc(found, func(a, b dependent) bool { return a.Other == b.Other })
}

// dispatchers returns the callers of the methods that one overrides, but for those that cannot reach it. Where very many override it, they are guesses.
func (w *walk) dispatchers(method index.Symbol) (found []dependent) {
	const maxOverridden, manyOverriders = 16, 8
	g := w.g
	overridden := g.Sites(nil, method, index.Out, 1<<link.Override)
	for i := 0; i < len(overridden) && i < maxOverridden; i++ {
		slices.SortFunc(overridden[i:], index.CompareSites)
		base := overridden[i].Other
		siblings := g.Sites(nil, base, index.In, 1<<link.Override)
		_, flags := g.Traits(base)
		for _, call := range g.Sites(nil, base, index.In, 1<<link.Calls|1<<link.CallReference) {
			// A call through super reaches no other overrider, and neither does a construction.
			viaSuper := !flags.Has(facts.Abstract) && slices.ContainsFunc(siblings, func(s index.Site) bool { return s.Other == call.Other })
			edge := graph.Edge{From: graph.NodeOf(call.Other), To: graph.NodeOf(base), Type: graph.EdgeType(call.Type)}
			if !viaSuper && !flags.Has(facts.Constructor) && w.dispatch.MayReach(edge, graph.NodeOf(method)) {
				found = append(found, dependent{Site: call, target: base, via: call.Type.String(), guess: len(siblings) > manyOverriders})
			}
		}
		overridden = g.Sites(overridden, base, index.Out, 1<<link.Override)
	}
	return found
}

// users adds to a symbol's dependents those that no stored edge shows. A member that
// nothing uses is guessed to be its framework's way into a class that handles a route.
func (w *walk) users(symbol index.Symbol) []dependent {
	found := slices.Concat(w.dependents(symbol), w.spellers[symbol], w.requestingTests(symbol, false), w.registryReaders(symbol))
	if kind, _ := w.g.Traits(symbol); len(found) == 0 && (kind == facts.Method || kind == facts.Field) {
		if owner := w.g.Outline(symbol.File).Decls[symbol.Decl].Parent; owner != 0 {
			return w.requestingTests(index.Symbol{File: symbol.File, Decl: owner}, true)
		}
	}
	return found
}

// spellersOf returns the code that names a field or variable and is bound to nothing, as is all that reads a
// framework's settings. Unless the name has several words and no other owner, they are guesses.
func spellersOf(g *graph.Graph, variable index.Symbol) (found []dependent, cut bool) {
	n := graph.NodeOf(variable)
	name := g.Name(n)
	canMean := func(file index.FileID) bool { return link.CanCall(g.Language(file), g.Language(variable.File)) }
	isRival := func(other graph.Node) bool { return other != n && canMean(other.Symbol().File) && !g.IsTest(other) }
	seen := map[index.Symbol]bool{variable: true}
	add := func(user index.Symbol, guess bool) {
		if !seen[user] {
			seen[user] = true
			found = append(found, dependent{Site: index.Site{Other: user}, target: variable, via: mentionsVia, guess: guess})
		}
	}
	if isCompound(name) && (strings.Contains(name, "_") || name != strings.ToUpper(name)) && !slices.ContainsFunc(g.Named(name), isRival) {
		for user := range mentions(g, name, canMean) {
			add(g.NodeAround(user).Symbol(), false)
		}
		return found, false
	}
	sites, cut := UnboundUses(g, n)
	for _, site := range sites {
		add(site.Other, true)
	}
	return found, cut
}

func (w *walk) requestingTests(handler index.Symbol, guess bool) (found []dependent) {
	for _, flow := range w.g.Edges(nil, graph.NodeOf(handler), graph.In, graph.Types(graph.DataFlows)) {
		if w.g.IsTest(flow.From) {
			found = append(found, dependent{Site: index.Site{Other: flow.From.Symbol()}, target: handler, via: flow.Type.String(),
				guess: guess || w.g.Confidence(flow) == string(services.Low)})
		}
	}
	return found
}
