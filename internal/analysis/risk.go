package analysis

import (
	"fmt"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/source"
)

// Risk is how likely a change is to break something unnoticed.
type Risk struct {
	// Level is high, medium, low, or none if no code changed.
	Level   string   `json:"level"`
	Reasons []string `json:"reasons"`
	points  int
}

const highRisk, mediumRisk = 4, 2

func (r *Risk) add(points int, format string, a ...any) {
	r.points, r.Reasons = r.points+points, append(r.Reasons, fmt.Sprintf(format, a...))
}

// testReach is how near tests come to a seed.
type testReach struct {
	hops     int  // 0 if none is proven to reach it
	possibly bool // whether one may
	imported bool // whether one at least imports its file
}

// assess weighs a seed by its fan-in, its exposure and its distance from a test.
func (w *walk) assess(s *seed, tests testReach) Seed {
	g := w.g
	result := Seed{Row: s.Row, Change: s.change, Risk: Risk{Reasons: []string{}}}
	folders := map[string]bool{}
	if s.exists {
		for _, site := range append(w.dependents(s.symbol), w.spellers[s.symbol]...) {
			if !site.guess && !g.IsTest(graph.NodeOf(site.Other)) {
				result.FanIn++
				folders[source.Parent(g.Path(site.Other.File))] = true
			}
		}
	}
	risk := &result.Risk
	risk.weighDangling(g, s)
	switch {
	case s.IsTest, s.change == comments, s.change == topLevel, s.change == moved:
	case s.change == removed:
		if s.flags.Has(facts.Exported) || s.isRoute() {
			risk.add(2, "was public")
		}
	case s.change == added:
		if !tests.possibly && s.kind.IsCallable() {
			risk.add(1, "no test is seen to reach it")
		}
	default:
		risk.weighUse(s, result.FanIn, folders)
		risk.weighTests(s, tests)
	}
	risk.Level = levelOf(risk.points)
	return result
}

func (r *Risk) weighDangling(g *graph.Graph, s *seed) {
	used := "named"
	if s.isRoute() {
		used = "requested"
	}
	if len(s.dangling) > 0 {
		r.add(highRisk, "still %s by %s, such as %s", used, counted(len(s.dangling), "declaration"), rowOf(g, s.dangling[0]).QualifiedName)
	}
	if len(s.mayDangle) > 0 {
		r.add(1, "may still be %s by %s, such as %s", used, counted(len(s.mayDangle), "declaration"), rowOf(g, s.mayDangle[0]).QualifiedName)
	}
}

func (r *Risk) weighUse(s *seed, fanIn int, folders map[string]bool) {
	points := 0
	for _, threshold := range []int{5, 20, 100} {
		if fanIn >= threshold {
			points++
		}
	}
	if fanIn > 0 {
		r.add(points, "%s in %s", counted(fanIn, "direct user"), counted(len(folders), "folder"))
	}
	delete(folders, source.Parent(s.FilePath))
	switch public := s.flags.Has(facts.Exported); {
	case public && s.change == signature:
		r.add(2, "public signature changed")
	case s.flags.Has(facts.EntryPoint):
		r.add(1, "entry point")
	case public && len(folders) > 0:
		r.add(1, "public")
	}
}

func (r *Risk) weighTests(s *seed, tests testReach) {
	switch hops := tests.hops; {
	case hops == 0 && tests.possibly:
		r.add(1, "tests may reach it, but none is proven to")
	case hops == 0 && tests.imported:
		r.add(1, "tests import its file, but none is seen to reach it")
	case hops == 0 && (s.kind.IsCallable() || r.points > 0):
		r.add(2, "no test is seen to reach it")
	case hops > nearTest:
		r.add(1, "the nearest test is %d hops away", hops)
	case hops > 0:
		r.add(0, "tested within %s", counted(hops, "hop"))
	}
}

func levelOf(points int) string {
	switch {
	case points >= highRisk:
		return "high"
	case points >= mediumRisk:
		return "medium"
	}
	return "low"
}

// overall is the risk of the riskiest seeds, which come first.
func overall(seeds []Seed) Risk {
	if len(seeds) == 0 {
		return Risk{Level: "none", Reasons: []string{"no declaration changed"}}
	}
	risk := Risk{Level: seeds[0].Risk.Level}
	for _, s := range first(seeds, 3) {
		if s.Risk.Level == risk.Level && len(s.Risk.Reasons) > 0 {
			risk.Reasons = append(risk.Reasons, fmt.Sprintf("%s (%s): %s", s.LocalName(), s.Change, strings.Join(s.Risk.Reasons, "; ")))
		}
	}
	if risk.Reasons == nil {
		risk.Reasons = []string{"no changed declaration is widely used, exposed or untested"}
	}
	return risk
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
