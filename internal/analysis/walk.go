package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/notes/observed"
)

const (
	// Tests are looked for further off than dependents are listed.
	testDepth = 6
	// maxVisited bounds the search past the first hop. A change to what everything uses reaches everything.
	maxVisited  = 50_000
	mentionsVia = "MENTIONS"
)

// step is how the walk came to a declaration.
type step struct {
	index.Symbol
	hop     int
	via     string
	through index.Symbol
	// gone is the name of the removed declaration that it came from, if it did.
	gone string
	// guessed is set if the way holds a guess. It may hold only one.
	guessed bool
}

// walk goes from the seeds to all that depends on them, breadth first.
type walk struct {
	g        *graph.Graph
	observed *observed.Calls
	steps    []step
	at       map[index.Symbol]int
	// uses holds, for each declaration reached, the earlier ones that it depends on.
	uses map[index.Symbol][]index.Symbol
	cut  bool
}

func newWalk(g *graph.Graph, seen *observed.Calls, seeds []*seed) *walk {
	w := &walk{g: g, observed: seen, at: map[index.Symbol]int{}, uses: map[index.Symbol][]index.Symbol{}}
	for _, s := range seeds {
		if s.exists {
			w.add(step{Symbol: s.symbol})
		}
	}
	for _, s := range seeds {
		for _, user := range s.dangling {
			w.add(step{Symbol: user, hop: 1, via: mentionsVia, gone: s.QualifiedName})
		}
	}
	for _, s := range seeds[:min(len(seeds), maxSearches)] {
		w.addStranded(s)
	}
	return w
}

func (w *walk) add(s step) {
	if at, seen := w.at[s.Symbol]; !seen {
		w.at[s.Symbol], w.steps = len(w.steps), append(w.steps, s)
	} else if old := &w.steps[at]; old.guessed && !s.guessed && old.hop == s.hop {
		*old = s
	}
}

func (w *walk) spread(ctx context.Context, depth int) error {
	for i := 0; i < len(w.steps); i++ { //nolint:intrange // The list grows as it is walked.
		if err := ctx.Err(); err != nil {
			return err
		}
		from := w.steps[i]
		if from.hop > 0 && len(w.steps) > maxVisited {
			w.cut = true
			break
		}
		// Top-level code that merely uses a change does not pass it on to all who import the file.
		if from.hop >= depth || from.Decl == 0 && from.hop > 0 {
			continue
		}
		for _, site := range w.dependents(from.Symbol) {
			if site.guess && from.guessed {
				continue
			}
			w.follow(from, step{Symbol: site.Other, via: site.via(), through: site.target, guessed: site.guess})
		}
		// A function inside another is part of it, however it comes to be called.
		if decls := w.g.Outline(from.File).Decls; from.Decl != 0 {
			if parent := decls[from.Decl].Parent; decls[parent].IsNode() && decls[parent].Kind.IsCallable() {
				w.follow(from, step{Symbol: index.Symbol{File: from.File, Decl: parent}, via: graph.Defines.String(), through: from.Symbol})
			}
		}
	}
	return nil
}

func (w *walk) follow(from, to step) {
	to.hop, to.guessed = from.hop+1, to.guessed || from.guessed
	w.uses[to.Symbol] = append(w.uses[to.Symbol], from.Symbol)
	w.add(to)
}

// addImporters stands in where no test is seen to reach a seed: a test that imports its
// file may still run it, through a framework. It returns the files that have such tests.
func (w *walk) addImporters(seeds []*seed, tested map[index.Symbol]int) map[index.FileID]bool {
	imported := map[index.FileID]bool{}
	for _, s := range seeds {
		if _, asked := imported[s.symbol.File]; asked || !s.exists || s.IsTest || tested[s.symbol] > 0 || w.g.Language(s.symbol.File).ImportsPackages {
			continue
		}
		file := index.Symbol{File: s.symbol.File}
		imported[file.File] = false
		for _, importer := range w.dependents(file) {
			if w.isTest(importer.Other) {
				imported[file.File] = true
				w.add(step{Symbol: importer.Other, hop: 1, via: importer.via(), through: file, guessed: true})
			}
		}
	}
	return imported
}

// dependent is a use of target, which is the symbol asked about or a method that it overrides.
type dependent struct {
	index.Site
	target index.Symbol
	// guess is set for a MAY_CALL, and for a call of a method that so many override that it says little of any one.
	guess bool
	// observed is set for a call that was seen at run time, whose site has no type.
	observed bool
}

func (d dependent) via() string {
	if d.observed {
		return graph.ObservedCalls.String()
	}
	return d.Type.String()
}

// dependents returns, once each, what uses a symbol, what it decorates, and the callers of the methods that it overrides.
func (w *walk) dependents(symbol index.Symbol) (found []dependent) {
	g := w.g
	types := dependsOn | 1<<link.MayCall | 1<<link.Implements | 1<<link.Override
	if symbol.Decl == 0 {
		types = 1 << link.Imports
	}
	for _, site := range g.Sites(g.Sites(nil, symbol, index.In, types), symbol, index.Out, 1<<link.Decorates) {
		found = append(found, dependent{Site: site, target: symbol, guess: site.Type == link.MayCall})
	}
	const maxOverridden, manyOverriders = 16, 8
	overridden := g.Sites(nil, symbol, index.Out, 1<<link.Override)
	for i := 0; i < len(overridden) && i < maxOverridden; i++ {
		slices.SortFunc(overridden[i:], index.CompareSites)
		base := overridden[i].Other
		siblings := g.Sites(nil, base, index.In, 1<<link.Override)
		_, flags := g.Traits(base)
		for _, call := range g.Sites(nil, base, index.In, 1<<link.Calls|1<<link.CallReference) {
			// A call through super reaches no other overrider, and neither does a construction.
			viaSuper := !flags.Has(facts.Abstract) && slices.ContainsFunc(siblings, func(s index.Site) bool { return s.Other == call.Other })
			if !viaSuper && !flags.Has(facts.Constructor) {
				found = append(found, dependent{Site: call, target: base, guess: len(siblings) > manyOverriders})
			}
		}
		overridden = g.Sites(overridden, base, index.Out, 1<<link.Override)
	}
	for _, call := range w.observed.Edges(graph.NodeOf(symbol), graph.In) {
		found = append(found, dependent{Site: index.Site{Other: call.From.Symbol()}, target: symbol, observed: true})
	}
	found = slices.DeleteFunc(found, func(d dependent) bool { return d.Other == symbol })
	slices.SortStableFunc(found, func(a, b dependent) int {
		return cmp.Or(index.CompareSymbols(a.Other, b.Other), trueFirst(!a.guess, !b.guess), trueFirst(!a.observed, !b.observed),
			index.CompareSites(a.Site, b.Site))
	})
	return slices.CompactFunc(found, func(a, b dependent) bool { return a.Other == b.Other })
}

func (w *walk) isTest(symbol index.Symbol) bool { return w.g.IsTest(graph.NodeOf(symbol)) }

// impacted returns what is within reach and is neither a seed nor test code. A guess is listed only as a direct user.
func (w *walk) impacted(reach Reach) (found []step) {
	listed := map[index.Symbol]bool{}
	var frontier []index.Symbol
	for _, s := range w.steps {
		if s.hop == 0 {
			listed[s.Symbol], frontier = true, append(frontier, s.Symbol)
		} else if reach.Inbound && s.hop <= reach.Depth && (!s.guessed || s.hop == 1) && !w.isTest(s.Symbol) {
			listed[s.Symbol], found = true, append(found, s)
		}
	}
	for hop := 1; reach.Outbound && hop <= reach.Depth && len(frontier) > 0; hop++ {
		var next []index.Symbol
		for _, from := range frontier {
			sites := w.g.Sites(nil, from, index.Out, dependsOn)
			slices.SortFunc(sites, index.CompareSites)
			add := func(to index.Symbol, via string) {
				if !listed[to] {
					listed[to], next = true, append(next, to)
					found = append(found, step{Symbol: to, hop: hop, via: via + outboundMark, through: from})
				}
			}
			for _, site := range sites {
				add(site.Other, site.Type.String())
			}
			for _, call := range w.observed.Edges(graph.NodeOf(from), graph.Out) {
				add(call.To.Symbol(), call.Type.String())
			}
		}
		frontier = next
	}
	slices.SortStableFunc(found, nearestFirst)
	return found
}

// outboundMark tells an edge that was followed from a change to what it uses.
const outboundMark = " (outbound)"

func nearestFirst(a, b step) int {
	return cmp.Or(trueFirst(!a.guessed, !b.guessed), a.hop-b.hop, trueFirst(a.gone != "", b.gone != ""))
}

// tests returns the test code that was reached and can be run: test cases, files of anonymous
// tests, and from any other file what no test is seen to use, such as a fixture.
func (w *walk) tests() (found []step) {
	var others []step
	used, covered := map[index.Symbol]bool{}, map[index.FileID]bool{}
	for _, earlier := range w.uses {
		for _, symbol := range earlier {
			used[symbol] = true
		}
	}
	for _, s := range w.steps {
		if !w.isTest(s.Symbol) {
			continue
		}
		kind, flags := w.g.Traits(s.Symbol)
		isCase := flags.Has(facts.Test) || kind.IsCallable() && strings.HasPrefix(strings.ToLower(w.g.Name(graph.NodeOf(s.Symbol))), "test")
		if isCase || s.Decl == 0 {
			found, covered[s.File] = append(found, s), true
		} else if !used[s.Symbol] && s.hop < testDepth {
			others = append(others, s)
		}
	}
	found = append(found, slices.DeleteFunc(others, func(s step) bool { return covered[s.File] })...)
	slices.SortStableFunc(found, nearestFirst)
	return found
}

// tested returns, for each declaration that some test reaches, the number of hops.
func (w *walk) tested() map[index.Symbol]int {
	hops := map[index.Symbol]int{}
	var queue []index.Symbol
	for _, s := range w.steps {
		if w.isTest(s.Symbol) {
			hops[s.Symbol], queue = 0, append(queue, s.Symbol)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, used := range w.uses[queue[0]] {
			if _, seen := hops[used]; !seen {
				hops[used], queue = hops[queue[0]]+1, append(queue, used)
			}
		}
	}
	return hops
}

// unbound counts the calls that might be of a changed function, in declarations that the walk did not reach.
func (w *walk) unbound(seeds []*seed) (count int) {
	asked := map[string]bool{}
	for _, s := range seeds {
		if asked[s.Name] || !s.kind.IsCallable() || s.IsTest || s.change != modified && s.change != signature {
			continue
		}
		asked[s.Name] = true
		for _, site := range w.g.Unresolved(s.Name) {
			if _, reached := w.at[site.Other]; !reached && link.CanCall(w.g.Language(site.Other.File), w.g.Language(s.symbol.File)) {
				count++
			}
		}
	}
	return count
}

func (w *walk) describe(s step) Reached {
	reached := Reached{Row: rowOf(w.g, s.Symbol), Hop: s.hop, Via: s.via, Through: s.gone}
	if s.hop > 0 && s.gone == "" {
		if w.g.MemberOf(s.File) != w.g.MemberOf(s.through.File) {
			reached.Via = graph.Crossed(reached.Via)
		}
		reached.Through = w.g.QualifiedName(graph.NodeOf(s.through))
	}
	return reached
}
