package tools

import (
	"context"
	"errors"
	"slices"

	"goshawk/internal/analysis"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/infra"
	"goshawk/internal/source"
)

func getArchitectureTool() *Tool {
	return define(Tool{
		Name:    "get_architecture",
		Summary: "Get your bearings in a project or folder: parts, entry points, hotspots. Aspects add layers, cycles, dead code and more.",
		Details: "Without aspects the answer is a short orientation. Tests, examples, vendored and generated code are counted " +
			"but not described, unless path names them. limit and offset apply to each aspect.",
		Verb: Verb{Usage: "arch [ASPECT...]", Operands: []string{"aspects"},
			Example: "goshawk arch\ngoshawk arch layers cycles --path src/server"},
	}, getArchitecture)
}

type architectureArguments struct {
	Path    string   `arg:"path" help:"folder to describe; the whole project if left out"`
	Aspects []string `arg:"aspects" enum:"overview,languages,packages,dependencies,entry_points,routes,services,hotspots,complexity,boundaries,layers,clusters,cycles,dead_code,clones,file_tree,all" help:"what to describe"`
	Limit   int      `arg:"limit,more" max:"100000" short:"n" help:"most rows to give of each aspect"`
	Offset  int      `arg:"offset" help:"rows to pass over in each aspect"`
}

type architectureResult struct {
	Overview     *analysis.Overview    `json:"overview,omitzero"`
	Members      []memberRow           `json:"members,omitempty"`
	Languages    []analysis.Language   `json:"languages,omitzero"`
	Packages     []analysis.Package    `json:"packages,omitzero"`
	Dependencies []analysis.Dependency `json:"dependencies,omitzero"`
	EntryPoints  []analysis.EntryPoint `json:"entry_points,omitzero"`
	Routes       []routeRow            `json:"routes,omitzero"`
	Channels     []channelRow          `json:"channels,omitzero"`
	Unresolved   *unevaluated          `json:"unresolved,omitzero"`
	Services     []*infra.Service      `json:"services,omitzero"`
	Hotspots     []analysis.Hotspot    `json:"hotspots,omitzero"`
	Complexity   []analysis.Hotspot    `json:"complexity,omitzero"`
	Boundaries   []analysis.Boundary   `json:"boundaries,omitzero"`
	Layers       []analysis.Layer      `json:"layers,omitzero"`
	Clusters     []analysis.Cluster    `json:"clusters,omitzero"`
	Cycles       []analysis.Cycle      `json:"cycles,omitzero"`
	DeadCode     []graph.Row           `json:"dead_code,omitzero"`
	UnusedPublic []graph.Row           `json:"unused_public,omitzero"`
	Clones       []analysis.Clone      `json:"clones,omitzero"`
	FileTree     []analysis.TreeEntry  `json:"file_tree,omitzero"`
	// Pages says, by aspect, which part of its list is given.
	Pages map[string]Page `json:"pages"`
	Envelope

	sections []section
	// brief is set for the default answer, which must stay short.
	brief bool
}

// section is how one aspect's rows are written.
type section struct {
	aspect, heading string
	page            Page
	count           int
	row             func(t *Text, i int)
}

// architectureQuery gathers the aspects that were asked for.
type architectureQuery struct {
	*architectureArguments
	result *architectureResult
	err    error
}

// briefRows is how many rows the overview gives of each aspect that it includes.
func briefRows(aspect string) int {
	return map[string]int{"languages": 4, "packages": analysis.OrientationRows, "entry_points": 5, "hotspots": 5}[aspect]
}

func (q *architectureQuery) wantsOverview() bool {
	return len(q.Aspects) == 0 || slices.Contains(q.Aspects, "overview") || slices.Contains(q.Aspects, "all")
}

// rows returns how many rows of an aspect are wanted, which may be none.
func (q *architectureQuery) rows(aspect string) int {
	const asked, amongAll = 30, 10
	rows := 0
	switch {
	case aspect == "channels":
		return q.rows("routes")
	case aspect == "unused_public":
		return q.rows("dead_code")
	case slices.Contains(q.Aspects, aspect):
		rows = asked
	case slices.Contains(q.Aspects, "all"):
		rows = amongAll
	case q.wantsOverview():
		rows = briefRows(aspect)
	}
	if rows > 0 && q.Limit > 0 {
		return q.Limit
	}
	return rows
}

// addAspect fills in one aspect, if it is wanted.
func addAspect[T any](q *architectureQuery, aspect, heading string, into *[]T, find func() (analysis.List[T], error), write func(*Text, T)) {
	limit := q.rows(aspect)
	if limit == 0 || q.err != nil {
		return
	}
	var list analysis.List[T]
	list, q.err = find()
	*into = list.Page(q.Offset, limit)
	page := pageAt(q.Offset, len(*into), list.Total)
	q.result.Pages[aspect] = page
	q.result.sections = append(q.result.sections, section{aspect, heading, page, len(*into), func(t *Text, i int) { write(t, (*into)[i]) }})
}

func sure[T any](find func() T) func() (T, error) { return func() (T, error) { return find(), nil } }

func within[T any](ctx context.Context, find func(context.Context) (T, error)) func() (T, error) {
	return func() (T, error) { return find(ctx) }
}

func getArchitecture(ctx context.Context, c *Call, a *architectureArguments) (*architectureResult, error) {
	if c.diagramFormat() != "" {
		if slices.ContainsFunc(a.Aspects, func(aspect string) bool { return aspect != "dependencies" && !slices.Contains(drawnAspects(), aspect) }) {
			return nil, Usagef("a diagram shows the packages and their dependencies; name no other aspect")
		}
		a.Aspects = drawnAspects()
	}
	var r architectureResult
	return &r, c.ViewWhole(ctx, func(s *index.Snapshot) error {
		folder, err := c.indexedPath(s, a.Path)
		if err != nil {
			return err
		}
		r = architectureResult{Pages: map[string]Page{}}
		r.brief = a.Limit == 0 && a.Offset == 0 && !slices.ContainsFunc(a.Aspects, func(aspect string) bool { return aspect != "overview" })
		q := &architectureQuery{architectureArguments: a, result: &r}
		if r.brief {
			return q.orient(ctx, s, folder)
		}
		survey, err := analysis.SurveyOf(ctx, s, folder)
		if err != nil {
			return err
		}
		if q.wantsOverview() {
			r.Overview, r.Members = new(survey.Overview()), membersOf(s)
		}
		unused := func(public bool) func() (analysis.List[graph.Row], error) {
			return func() (analysis.List[graph.Row], error) {
				c.noteFlaws(s, isUnreadText)
				return survey.DeadCode(ctx, c.observedCalls(ctx, s), public)
			}
		}
		addAspect(q, "languages", "languages", &r.Languages, sure(survey.Languages), writeLanguage)
		addAspect(q, "packages", packagesHeading, &r.Packages, sure(survey.Packages), writePackage)
		addAspect(q, "dependencies", "dependencies", &r.Dependencies, sure(survey.Dependencies), writeDependency)
		addAspect(q, "entry_points", "entry points", &r.EntryPoints, sure(survey.EntryPoints), writeEntryPoint)
		served := func() analysis.List[routeRow] { return c.routes(s, folder, &r.Unresolved) }
		addAspect(q, "routes", "routes (→ handlers ← callers)", &r.Routes, sure(served), writeRoute)
		named := func() analysis.List[channelRow] { return channels(s, folder) }
		addAspect(q, "channels", "channels (→ listeners ← emitters)", &r.Channels, sure(named), writeChannel)
		deployed := func() analysis.List[*infra.Service] { return c.services(s, folder) }
		addAspect(q, "services", "services (→ what each calls)", &r.Services, sure(deployed), writeService)
		addAspect(q, "hotspots", hotspotsHeading, &r.Hotspots, sure(survey.Hotspots), writeHotspot)
		addAspect(q, "complexity", "most complex functions", &r.Complexity, within(ctx, survey.Complexity), writeHotspot)
		addAspect(q, "boundaries", "boundaries (uses between packages)", &r.Boundaries, sure(survey.Boundaries), writeBoundary)
		addAspect(q, "layers", "layers (each mainly uses those below)", &r.Layers, sure(survey.Layers), writeLayer)
		addAspect(q, "clusters", "clusters (files that work together)", &r.Clusters, sure(survey.Clusters), writeCluster)
		addAspect(q, "cycles", "cycles", &r.Cycles, within(ctx, survey.Cycles), writeCycle)
		addAspect(q, "dead_code", "dead code (private functions with no sign of use)", &r.DeadCode, unused(false), writeRow)
		addAspect(q, "unused_public", "public or protected functions with no sign of use (a library or another project may call them)", &r.UnusedPublic, unused(true), writeRow)
		addAspect(q, "clones", "clones (near copies, whatever their names)", &r.Clones, within(ctx, survey.Clones), writeClone)
		addAspect(q, "file_tree", "file tree (shallowest first)", &r.FileTree, sure(survey.FileTree), writeTreeEntry)
		return q.err
	})
}

const (
	packagesHeading = "packages (files, lines: most used names → what it uses)"
	hotspotsHeading = "hotspots (most used functions)"
)

// orient gives the default answer.
func (q *architectureQuery) orient(ctx context.Context, s *index.Snapshot, folder string) error {
	o, err := analysis.Orient(ctx, s, folder)
	if err != nil {
		return err
	}
	r := q.result
	r.Overview, r.Members = &o.Overview, membersOf(s)
	addAspect(q, "languages", "languages", &r.Languages, sure(o.Languages.List), writeLanguage)
	addAspect(q, "packages", packagesHeading, &r.Packages, sure(o.Packages.List), writePackage)
	addAspect(q, "entry_points", "entry points", &r.EntryPoints, sure(o.EntryPoints.List), writeEntryPoint)
	addAspect(q, "hotspots", hotspotsHeading, &r.Hotspots, sure(o.Hotspots.List), writeHotspot)
	return nil
}

// indexedPath cleans a path that must name a file or folder of the project.
func (c *Call) indexedPath(s *index.Snapshot, given string) (string, error) {
	path, why, err := c.place(given)
	if err != nil {
		return "", UsageError{err}
	}
	if _, isFile := s.Find(path); !isFile && why.Standing != source.Included {
		return "", errors.New(why.Reason)
	}
	return path, nil
}
