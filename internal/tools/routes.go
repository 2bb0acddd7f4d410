package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/analysis"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/services"
	"goshawk/internal/source"
	"goshawk/internal/trace"
)

// routeRow is how every tool gives a route.
type routeRow struct {
	Method    string   `json:"method"`
	Path      string   `json:"path"`
	Protocol  string   `json:"protocol"`
	Framework string   `json:"framework"`
	FilePath  string   `json:"file_path"`
	Line      int      `json:"line"`
	Project   string   `json:"project,omitempty"`
	Handlers  []string `json:"handlers"`
	// Callers counts the declarations that request it, of which CalledBy names the first few.
	Callers  int      `json:"callers"`
	CalledBy []string `json:"called_by,omitempty"`
}

type channelRow struct {
	Name          string   `json:"name"`
	QualifiedName string   `json:"qualified_name"`
	Transport     string   `json:"transport"`
	Emitters      []string `json:"emitters"`
	Listeners     []string `json:"listeners"`
}

// unevaluated counts the calls of known libraries whose path or name the source does not fix.
type unevaluated struct {
	Routes   int `json:"routes"`
	Requests int `json:"requests"`
	Channels int `json:"channels"`
	// Unmatched counts the requests whose URL is known and is no route's.
	Unmatched int `json:"unmatched_requests"`
}

const fewCallers = 5

// sourcesOf names where some edges to a node start, test code last.
func sourcesOf(g *graph.Graph, n graph.Node, types graph.TypeSet) []string {
	names, tests := []string{}, []string{}
	for _, edge := range g.Edges(nil, n, graph.In, types.WithCrossing()) {
		if g.IsTest(edge.From) {
			tests = append(tests, g.QualifiedName(edge.From))
		} else {
			names = append(names, g.QualifiedName(edge.From))
		}
	}
	return append(names, tests...)
}

func routeRowOf(g *graph.Graph, n graph.Node) routeRow {
	route, callers := services.Of(g.Snapshot).Routes[n.Symbol().Decl], sourcesOf(g, n, graph.Requests)
	return routeRow{route.Method, route.Path, string(route.Protocol), route.Framework, g.FilePath(n), int(route.Line),
		g.ProjectOf(g.FilePath(n)), sourcesOf(g, n, graph.Answers), len(callers), callers[:min(len(callers), fewCallers)]}
}

// isDescribed reports whether a file lies under a folder, and is no test unless the folder is one of tests.
func isDescribed(file, folder string) bool {
	return (folder == "" || file == folder || strings.HasPrefix(file, folder+"/")) &&
		(!source.RoleOf(file).Has(source.Test) || source.RoleOf(folder+"/_").Has(source.Test))
}

// routes lists those that are declared or handled under a folder.
func (c *Call) routes(s *index.Snapshot, folder string, gaps **unevaluated) analysis.List[routeRow] {
	g, rows := graph.Of(s), []routeRow{}
	for i, route := range services.Of(s).Routes {
		if isDescribed(s.Path(route.In.File), folder) ||
			slices.ContainsFunc(route.Handlers, func(h services.Handler) bool { return folder != "" && isDescribed(s.Path(h.In.File), folder) }) {
			rows = append(rows, routeRowOf(g, graph.RouteNode(i)))
		}
	}
	*gaps = c.noteUnevaluated(s, folder)
	return analysis.WholeList(rows)
}

func channels(s *index.Snapshot, folder string) analysis.List[channelRow] {
	g, rows := graph.Of(s), []channelRow{}
	for n := range g.Nodes(services.ChannelLabel) {
		if slices.ContainsFunc(g.Edges(nil, n, graph.In, graph.Services.WithCrossing()), func(e graph.Edge) bool { return isDescribed(g.FilePath(e.From), folder) }) {
			transport, _ := g.LayerNode(n).Properties["transport"].(string)
			rows = append(rows, channelRow{g.Name(n), g.QualifiedName(n), transport, sourcesOf(g, n, graph.Requests), sourcesOf(g, n, graph.Answers)})
		}
	}
	return analysis.WholeList(rows)
}

// noteUnevaluated keeps a route without callers from being read as unused.
func (c *Call) noteUnevaluated(s *index.Snapshot, folder string) *unevaluated {
	m, counts := services.Of(s), &unevaluated{}
	note := func(what string, sites []services.Site) int {
		var places []string
		for _, site := range sites {
			if isDescribed(s.Path(site.In.File), folder) {
				places = append(places, fmt.Sprintf("%s:%d", s.Path(site.In.File), site.Line))
			}
		}
		if places = slices.Compact(places); len(places) > 0 {
			c.Notef("%s could not be evaluated (%d): %s", what, len(places), joinFirst(places, fewCallers))
		}
		return len(places)
	}
	var unknown []services.Site
	for _, r := range m.Requests {
		if r.Path == "" {
			unknown = append(unknown, r.Site)
		} else if r.Routes == nil && isDescribed(s.Path(r.In.File), folder) {
			counts.Unmatched++
		}
	}
	counts.Routes, counts.Requests = note("paths of routes that", m.UnknownRoutes), note("URLs of requests that", unknown)
	counts.Channels = note("names of channels that", m.UnknownChannels)
	return counts
}

// noteLostRequests names the requests that traced code makes and that lead to no route.
func (c *Call) noteLostRequests(g *graph.Graph, starts []graph.Node, steps []trace.Step) {
	traced := map[graph.Node]bool{}
	for _, start := range starts {
		traced[start] = true
	}
	for _, step := range steps {
		traced[step.Node] = true
	}
	var lost []string
	for _, r := range services.Of(g.Snapshot).Requests {
		if r.Routes == nil && traced[graph.NodeOf(r.In)] {
			lost = append(lost, fmt.Sprintf("%s:%d (%s %s)", g.Path(r.In.File), r.Line, r.Method, cmp.Or(r.Path, "to a URL that could not be evaluated")))
		}
	}
	if len(lost) > 0 {
		c.Notef("the traced code makes requests that lead to no known route: %s", joinFirst(lost, fewCallers))
	}
}

// routesReaching returns, nearest first, the routes whose handlers are some nodes or call or read them within a few hops.
func routesReaching(ctx context.Context, g *graph.Graph, nodes []graph.Node) (routes []graph.Node, err error) {
	const hops = 5
	if len(nodes) == 0 || len(services.Of(g.Snapshot).Routes) == 0 {
		return nil, nil
	}
	found, err := trace.Walk(ctx, g, trace.Query{Starts: nodes, Direction: graph.In, Depth: hops, Answers: true,
		Types: graph.Types(graph.Calls), Uses: graph.Types(graph.Reads)})
	for _, step := range found.Steps {
		if g.Label(step.Node) == services.RouteLabel {
			routes = append(routes, step.Node)
		}
	}
	return routes, err
}

func routeRowsOf(g *graph.Graph, routes []graph.Node) []routeRow {
	rows := make([]routeRow, len(routes))
	for i, n := range routes {
		rows[i] = routeRowOf(g, n)
	}
	return rows
}

func writeRoute(t *Text, r routeRow) {
	handlers := make([]string, len(r.Handlers))
	for i, name := range r.Handlers {
		handlers[i] = strings.TrimPrefix(name, r.FilePath+"::")
	}
	handlers = slices.DeleteFunc(handlers, func(name string) bool { return name == r.FilePath })
	line := after(" → ", handlers)
	if r.Callers > 0 {
		line += " ← " + joinSome(r.CalledBy[:min(len(r.CalledBy), 2)], r.Callers)
	}
	t.Linef("  %s %s%s", Name(r.Method+" "+r.Path), Place(fmt.Sprintf("%s:%d", r.FilePath, r.Line)), line)
}

func writeChannel(t *Text, c channelRow) {
	t.Linef("  %s %s%s%s", Name(c.Name), Faint(c.Transport), after(" → ", c.Listeners), after(" ← ", c.Emitters))
}
