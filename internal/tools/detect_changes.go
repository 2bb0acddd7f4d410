package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/analysis"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/source"
)

func detectChangesTool() *Tool {
	return define(Tool{
		Name:    "detect_changes",
		Summary: "See what your git changes touch: the changed symbols, what depends on them, the tests to run, and the risk.",
		Details: "It compares the files as they are now, committed or not, with the point where HEAD left base_branch, " +
			"or with since. On the default branch, with neither, that is the uncommitted work. limit and offset apply to each list.",
		Verb: Verb{Usage: "changes [SINCE]", Operands: []string{"since"},
			Example: "goshawk changes\ngoshawk changes HEAD~3\ngoshawk changes --base-branch release --scope files"},
	}, detectChanges)
}

type detectChangesArguments struct {
	BaseBranch string `arg:"base_branch" help:"compare with where HEAD left this branch; the default branch if left out"`
	Since      string `arg:"since" help:"compare with a revision, or a date such as 2026-01-31 or '2 weeks ago'; wins over base_branch"`
	Scope      string `arg:"scope" enum:"impact,files" default:"impact" help:"the whole impact, or only the changed files"`
	Direction  string `arg:"direction" enum:"inbound,outbound,both" default:"inbound" help:"what depends on the changes, or what they depend on"`
	Depth      int    `arg:"depth" default:"2" min:"1" max:"10" help:"hops to follow for impacted symbols"`
	Limit      int    `arg:"limit,more" default:"50" min:"1" max:"1000000" short:"n" help:"most rows to give of each list"`
	Offset     int    `arg:"offset" help:"rows to pass over in each list"`
}

func (a *detectChangesArguments) base() source.Base {
	return source.Base{Branch: a.BaseBranch, Since: a.Since}
}

type detectChangesResult struct {
	Base         string   `json:"base"`
	ChangedFiles []string `json:"changed_files"`
	// Changes says more of each of ChangedFiles.
	Changes   []analysis.FileChange `json:"changes"`
	Seeds     []analysis.Seed       `json:"seed_symbols,omitzero"`
	Impacted  []analysis.Reached    `json:"impacted,omitzero"`
	Tests     []analysis.Reached    `json:"tests,omitzero"`
	TestFiles []string              `json:"test_files,omitzero"`
	// Possible are the last of TestFiles: those that may reach a change, and hold none of Tests.
	Possible   []string             `json:"possible_test_files,omitzero"`
	Routes     []routeRow           `json:"routes,omitzero"`
	Companions []analysis.Companion `json:"usually_changed_too,omitzero"`
	Risk       *analysis.Risk       `json:"risk,omitzero"`
	// Pages says, by key, which part of each list is given.
	Pages map[string]Page `json:"pages"`
	Envelope
}

func detectChanges(ctx context.Context, c *Call, a *detectChangesArguments) (*detectChangesResult, error) {
	open, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	if a.Scope != "files" {
		open.Foresee(ctx)
	}
	c.status("asking git what has changed")
	set, err := c.changes(ctx, open, a.base())
	if err != nil {
		return nil, err
	}
	for _, note := range set.Notes {
		c.Notef("%s", note)
	}
	files, page := paged(set.Files, a.Offset, a.Limit)
	r := &detectChangesResult{Base: set.Base, ChangedFiles: []string{}, Changes: []analysis.FileChange{}, Pages: map[string]Page{"changed_files": page}}
	for _, file := range files {
		described := analysis.DescribeChange(file)
		described.Project = open.ProjectOf(file.Path)
		r.ChangedFiles, r.Changes = append(r.ChangedFiles, file.Path), append(r.Changes, described)
	}
	if a.Scope == "files" {
		return r, nil
	}
	return r, c.ViewWhole(ctx, func(s *index.Snapshot) error {
		reach := analysis.Reach{Inbound: a.Direction != "outbound", Outbound: a.Direction != "inbound", Depth: a.Depth, Observed: c.observedCalls(ctx, s)}
		impact, err := analysis.ImpactOf(ctx, s, set.Files, reach)
		if err != nil {
			return err
		}
		r.fill(impact, a.Offset, a.Limit)
		if err := r.addRoutes(ctx, graph.Of(s), impact, a); err != nil {
			return err
		}
		c.noteImpactGaps(s, set.Files, impact)
		if r.Companions = nil; len(set.Files) == 0 {
			return nil
		}
		history, err := graph.Of(s).CoChanges(ctx)
		if err == nil {
			r.Companions = analysis.Companions(s, history, set.Files)
		} else if !errors.Is(err, source.ErrNoHistory) {
			c.Notef("the files that usually change with these are not known: %v", err)
		}
		return nil
	})
}

func (r *detectChangesResult) fill(impact *analysis.Impact, offset, limit int) {
	r.Risk = &impact.Risk
	r.Seeds, r.Pages["seed_symbols"] = paged(impact.Seeds, offset, limit)
	r.TestFiles, r.Pages["test_files"] = paged(slices.Concat(impact.TestFiles, impact.PossibleTestFiles), offset, limit)
	r.Possible, r.Pages["possible_test_files"] = paged(impact.PossibleTestFiles, offset, limit)
	r.Impacted, r.Tests = impact.Impacted.Page(offset, limit), impact.Tests.Page(offset, limit)
	r.Pages["impacted"] = pageAt(offset, len(r.Impacted), impact.Impacted.Total)
	r.Pages["tests"] = pageAt(offset, len(r.Tests), impact.Tests.Total)
}

// addRoutes lists the routes that the changed code serves, with who requests them.
func (r *detectChangesResult) addRoutes(ctx context.Context, g *graph.Graph, impact *analysis.Impact, a *detectChangesArguments) error {
	routes, err := routesReaching(ctx, g, impact.Changed)
	routes, r.Pages["routes"] = paged(routes, a.Offset, a.Limit)
	r.Routes = routeRowsOf(g, routes)
	return err
}

func (c *Call) noteImpactGaps(s *index.Snapshot, files []source.Change, impact *analysis.Impact) {
	if impact.Cut {
		c.Notef("the changes reach so much of the project that the search stopped early; run all the tests")
	}
	if len(impact.Unsought) > 0 {
		c.Notef("only the bound users are listed for %s, as the rest were too many to look for", joinFirst(impact.Unsought, fewCallers))
	}
	if impact.RoutesUncompared {
		c.Notef("too many files changed to look for the routes that were removed")
	}
	if impact.Untested {
		c.Notef("tests are found along calls and requests, so one that gets to a change through a callback, reflection or another process is not seen%s",
			after("; the trail ends at ", impact.TrailEnds))
	}
	if impact.Unbound > 0 {
		c.Notef("%d calls with the name of a changed symbol could not be bound, so more may depend on it; trace_path lists them", impact.Unbound)
	}
	c.noteFlaws(s, func(info index.FileInfo) bool {
		_, changed := slices.BinarySearchFunc(files, info.Path, func(c source.Change, path string) int { return strings.Compare(c.Path, path) })
		return changed && isSourceName(info.Path)
	})
}

func (r *detectChangesResult) Render(t *Text) {
	if r.Pages["changed_files"].Total == 0 {
		t.Empty("no changes against " + r.Base)
		return
	}
	list := func(heading, key string, count int, row func(i int)) func() {
		return func() {
			t.Linef("%s (%d)", Name(heading), r.Pages[key].Total)
			t.List(r.Pages[key], count, row)
		}
	}
	files := list("changed files", "changed_files", len(r.Changes), func(i int) { writeFileChange(t, r.Changes[i]) })
	if t.Linef("against %s", r.Base); r.Risk == nil {
		files()
		return
	}
	t.Linef("%s %s", Name("risk:"), Name(r.Risk.Level))
	for _, reason := range r.Risk.Reasons {
		t.Linef("  %s", reason)
	}
	for _, c := range r.Companions {
		t.Linef("not changed: %s, which changed with %s in %d of its %d recent commits", Place(c.Path), c.With, c.Together, c.Of)
	}
	t.Share(files,
		list("changed symbols", "seed_symbols", len(r.Seeds), func(i int) { writeSeed(t, r.Seeds[i]) }),
		list("impacted", "impacted", len(r.Impacted), func(i int) { writeReached(t, r.Impacted[i]) }),
		func() {
			if r.Pages["routes"].Total > 0 {
				list("routes affected (→ handlers ← callers)", "routes", len(r.Routes), func(i int) { writeRoute(t, r.Routes[i]) })()
			}
		},
		func() {
			sure := r.Pages["test_files"].Total - r.Pages["possible_test_files"].Total - r.Pages["test_files"].Offset
			if sure > 0 && r.Pages["tests"].Total > fewTests {
				t.Linef("%s %s", Name("test files, nearest first:"), joinSome(r.TestFiles[:min(len(r.TestFiles), sure, fewTests)], sure))
			}
			list("tests to run", "tests", len(r.Tests), func(i int) { writeReached(t, r.Tests[i]) })()
		},
		func() {
			if page := r.Pages["possible_test_files"]; len(r.Possible) > 0 {
				t.Linef("%s %s", Name("other test files that may reach a change:"), joinSome(r.Possible[:min(len(r.Possible), fewTests)], page.Total-page.Offset))
			}
		})
}

// fewTests is as many tests as are easily run by name.
const fewTests = 10

func writeFileChange(t *Text, c analysis.FileChange) {
	detail := fmt.Sprintf("+%d -%d", c.Added, c.Removed)
	if c.Opaque {
		detail = "not compared"
	}
	if c.OldPath != "" {
		detail = "from " + c.OldPath + ", " + detail
	}
	t.Linef("  %s %s %s", Place(c.Path), c.Status, Faint("("+c.Stage+", "+detail+")"))
}

func writeSeed(t *Text, s analysis.Seed) {
	detail := s.Change
	if s.Risk.Level != "low" {
		detail += ", " + s.Risk.Level + " risk: " + strings.Join(s.Risk.Reasons, "; ")
	}
	writeRowWith(t, s.Row, detail)
}

func writeReached(t *Text, r analysis.Reached) {
	if r.Hop == 0 {
		writeRowWith(t, r.Row, "changed")
		return
	}
	_, through, inFile := strings.Cut(r.Through, "::")
	if !inFile {
		through = r.Through
	}
	if r.Guess && r.Via != graph.MayCall.String() {
		through += ", a guess"
	}
	writeRowWith(t, r.Row, fmt.Sprintf("hop %d, %s %s", r.Hop, r.Via, through))
}
