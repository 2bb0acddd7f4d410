package analysis

import (
	"cmp"
	"context"
	"slices"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/notes/observed"
)

const (
	// Tests are looked for further off than dependents are listed.
	testDepth = 6
	// A test further off than nearTest says little about a change.
	nearTest = 3
	// maxVisited bounds the search past the first hop. A change to what everything uses reaches everything.
	maxVisited = 50_000
	// maxSpelled bounds the changed fields and variables that are searched for by name.
	maxSpelled  = 200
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

// use is a declaration that another depends on, or is guessed to.
type use struct {
	index.Symbol
	guess bool
}

// walk goes from the seeds to all that depends on them, breadth first.
type walk struct {
	g        *graph.Graph
	observed *observed.Calls
	dispatch *graph.Dispatch
	steps    []step
	at       map[index.Symbol]int
	// uses holds, for each declaration reached, the earlier ones that it depends on.
	uses map[index.Symbol][]use
	// spellers holds the unbound users of the fields and variables that were changed, and the templates that may use a change.
	spellers map[index.Symbol][]dependent
	filled   map[filler][]index.Symbol
	readers  map[index.Symbol][]dependent // by table
	// unsought names the seeds whose unbound users were too many to find.
	unsought []string
	cut      bool
}

func newWalk(g *graph.Graph, seen *observed.Calls, seeds []*seed) *walk {
	w := &walk{g: g, observed: seen, dispatch: g.Dispatch(), at: map[index.Symbol]int{}, uses: map[index.Symbol][]use{},
		spellers: map[index.Symbol][]dependent{}, filled: map[filler][]index.Symbol{}, readers: map[index.Symbol][]dependent{}}
	for _, s := range seeds {
		if s.exists {
			w.add(step{Symbol: s.symbol})
		}
		if s.exists && (s.change == modified || s.change == signature) && !s.IsTest {
			w.findSpellers(s)
		}
	}
	for _, s := range seeds {
		for _, user := range s.dangling {
			w.add(step{Symbol: user, hop: 1, via: mentionsVia, gone: s.QualifiedName})
		}
		for _, user := range s.mayDangle {
			w.add(step{Symbol: user, hop: 1, via: mentionsVia, gone: s.QualifiedName, guessed: true})
		}
	}
	for _, s := range seeds[:min(len(seeds), maxSearches)] {
		w.addStranded(s)
	}
	return w
}

func (w *walk) findSpellers(s *seed) {
	if len(w.spellers) >= maxSpelled {
		w.unsought = append(w.unsought, s.Name)
		return
	}
	if s.change == modified && w.g.IsVariable(graph.NodeOf(s.symbol)) {
		found, cut := spellersOf(w.g, s.symbol)
		if w.spellers[s.symbol] = found; cut {
			w.unsought = append(w.unsought, s.Name)
		}
	}
	for _, user := range usersAt(TemplateUses(w.g, graph.NodeOf(s.symbol))) {
		w.spellers[s.symbol] = append(w.spellers[s.symbol], dependent{Site: index.Site{Other: user}, target: s.symbol, via: mentionsVia, guess: true})
	}
}

func (w *walk) add(s step) {
	if at, seen := w.at[s.Symbol]; !seen {
		w.at[s.Symbol], w.steps = len(w.steps), append(w.steps, s)
	} else if old := &w.steps[at]; old.guessed && !s.guessed && (old.hop == s.hop || w.isTest(s.Symbol)) || old.onlyImports() && !s.onlyImports() && w.isTest(s.Symbol) {
		*old = s
	}
}

// onlyImports reports whether all that is known of a file is that it imports a changed one.
func (s step) onlyImports() bool { return s.via == link.Imports.String() }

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
		for _, site := range w.users(from.Symbol) {
			if site.guess && from.guessed {
				continue
			}
			w.follow(from, step{Symbol: site.Other, via: site.via, through: site.target, guessed: site.guess})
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
	w.uses[to.Symbol] = append(w.uses[to.Symbol], use{from.Symbol, to.guessed})
	to.hop, to.guessed = from.hop+1, to.guessed || from.guessed
	w.add(to)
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
	reached := Reached{Row: rowOf(w.g, s.Symbol), Hop: s.hop, Via: s.via, Through: s.gone, Guess: s.guessed}
	if s.hop > 0 && s.gone == "" {
		if w.g.MemberOf(s.File) != w.g.MemberOf(s.through.File) {
			reached.Via = graph.Crossed(reached.Via)
		}
		reached.Through = w.g.QualifiedName(graph.NodeOf(s.through))
	}
	return reached
}
