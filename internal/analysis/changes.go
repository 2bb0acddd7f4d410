package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes/observed"
	"goshawk/internal/services"
	"goshawk/internal/source"
)

// Seed is a declaration or a file's top level that was changed, or a route that was removed. A removed one has the lines that it had.
type Seed struct {
	graph.Row
	// Change is added, removed, moved, signature, modified, comments, or "imports or comments".
	Change string `json:"change"`
	// FanIn counts the declarations outside tests that use it directly.
	FanIn int  `json:"fan_in"`
	Risk  Risk `json:"risk"`
}

// Reached is a declaration that a change bears on.
type Reached struct {
	graph.Row
	// Hop is its distance from the nearest seed; 0 for a test that was itself changed.
	Hop int `json:"hop"`
	// Via is the type of the last edge, MENTIONS for a use of the name that is bound to nothing, or REGISTRY.
	Via string `json:"via,omitempty"`
	// Through is the declaration at the other end of that edge.
	Through string `json:"through,omitempty"`
	// Guess is set if some step of the way is not proven.
	Guess bool `json:"guess,omitempty"`
}

// Impact is what a set of changes touches and endangers.
type Impact struct {
	// Seeds has the riskiest first; Impacted and Tests the nearest.
	Seeds           []Seed
	Impacted, Tests List[Reached]
	// Changed holds the seeds that still exist and whose code is not what it was.
	Changed []graph.Node
	// TestFiles are the files of Tests, in the same order. PossibleTestFiles are those of other tests,
	// which import a changed file, lie behind a guess, or are far off where nearer ones exist.
	TestFiles, PossibleTestFiles []string
	// Untested is set if no test is seen to reach some changed function. TrailEnds are where the search for one then stopped.
	Untested  bool
	TrailEnds []string
	Risk      Risk
	// Unbound counts the calls that have the name of a changed function and no edge at all.
	Unbound int
	// Cut is set if a search stopped at its limit.
	Cut bool
	// Unsought names the changed symbols whose unbound users were too many to look for.
	Unsought []string
	// RoutesUncompared is set if too many files changed to look for the routes that are gone.
	RoutesUncompared bool
}

// Reach says how far to follow the graph from the changes.
type Reach struct {
	// Inbound finds what depends on them, and Outbound what they depend on.
	Inbound, Outbound bool
	Depth             int
	// Observed, which may be nil, adds the calls that were seen at run time.
	Observed *observed.Calls
}

// seed is an edit, placed in the graph unless it was removed.
type seed struct {
	edit
	symbol index.Symbol
	exists bool
	// dangling are the declarations that still name what was removed, and mayDangle those that may mean something else.
	dangling, mayDangle []index.Symbol
}

// maxSearches bounds the removed and moved declarations whose users are looked for.
const maxSearches = 5000

// ImpactOf finds the declarations that some changes touch, what depends on those, and the tests to run.
func ImpactOf(ctx context.Context, snapshot *index.Snapshot, changes []source.Change, reach Reach) (*Impact, error) {
	g := graph.Of(snapshot)
	edits, err := editsOf(ctx, g, changes)
	if err != nil {
		return nil, err
	}
	seeds, cut, err := seedsOf(ctx, g, edits)
	if err != nil {
		return nil, err
	}
	routes, tooMany, err := lostRoutes(ctx, g, changes)
	if err != nil {
		return nil, err
	}
	seeds = append(seeds, routes...)
	w := newWalk(g, reach.Observed, seeds)
	if err := w.spread(ctx, max(reach.Depth, testDepth)); err != nil {
		return nil, err
	}
	impact := &Impact{Seeds: []Seed{}, Cut: w.cut || cut, Unsought: w.unsought, RoutesUncompared: tooMany, Unbound: w.unbound(seeds)}
	tested, proven := w.tested(true), w.tested(false)
	imported := w.addImporters(seeds, tested)
	needed := nearTest
	for _, s := range seeds {
		needed = max(needed, proven[s.symbol])
	}
	tests, possible := w.tests(needed)
	impact.Impacted, impact.Tests = listOf(w.impacted(reach), w.describe), listOf(tests, w.describe)
	impact.TestFiles, impact.PossibleTestFiles = w.testFiles(tests, possible)
	for _, s := range seeds {
		impact.Seeds = append(impact.Seeds, w.assess(s, testReach{proven[s.symbol], tested[s.symbol] > 0, imported[s.symbol.File]}))
		if s.exists && !strings.HasSuffix(s.change, "comments") {
			impact.Changed = append(impact.Changed, graph.NodeOf(s.symbol))
			impact.Untested = impact.Untested || !s.IsTest && s.kind.IsCallable() && s.change != moved && tested[s.symbol] == 0
		}
	}
	if impact.Untested {
		impact.TrailEnds = w.trailEnds(tested)
	}
	slices.SortStableFunc(impact.Seeds, func(a, b Seed) int {
		return cmp.Or(b.Risk.points-a.Risk.points, trueFirst(!a.IsTest, !b.IsTest), b.FanIn-a.FanIn)
	})
	impact.Risk = overall(impact.Seeds)
	return impact, nil
}

// seedsOf places edits in the graph. It reports whether the search for dangling users stopped at a limit.
func seedsOf(ctx context.Context, g *graph.Graph, edits []edit) (seeds []*seed, cut bool, err error) {
	search, searches := danglingSearch{g: g, linker: g.Linker()}, 0
	for _, e := range edits {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		s := place(g, e)
		if old := s.vacated(g); old != nil {
			if searches++; searches <= maxSearches {
				sure, possible := search.usersOf(old)
				isAtHome := func(user index.Symbol) bool { return s.exists && user.File == s.symbol.File }
				if s.dangling = slices.DeleteFunc(sure, isAtHome); !s.exists {
					s.mayDangle = possible
				}
			}
		}
		if _, exists := g.Find(s.FilePath); !exists && s.decl == 0 && s.Language == "vue" {
			s.mayDangle = nodesAround(g, usersAt(tagsOf(g, s.FilePath)))
		}
		seeds = append(seeds, s)
	}
	return seeds, searches > maxSearches || search.farFiles > maxFarFiles, nil
}

func place(g *graph.Graph, e edit) *seed {
	s := &seed{edit: e}
	s.Project = g.ProjectOf(e.FilePath)
	s.IsTest = e.flags.Has(facts.Test) || source.RoleOf(e.FilePath).Has(source.Test)
	if file, ok := g.Find(e.FilePath); ok && e.change != removed && int(e.decl) < len(g.Units(file)) {
		s.symbol, s.exists = index.Symbol{File: file, Decl: e.decl}, true
		s.IsTest = g.IsTest(graph.NodeOf(s.symbol))
	}
	return s
}

func (s *seed) isRoute() bool { return s.Label == services.RouteLabel }

// vacated returns the version of a seed that its users can no longer reach as they did, if there is one.
func (s *seed) vacated(g *graph.Graph) *version {
	switch {
	case s.decl == 0:
	case s.change == removed:
		return &s.version
	case s.change == moved && (source.Parent(s.was.FilePath) != source.Parent(s.FilePath) || importsByFile(g, s)):
		return s.was
	}
	return nil
}
