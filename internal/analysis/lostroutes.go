package analysis

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/services"
	"goshawk/internal/source"
)

// maxFilesToUndo bounds the changes for which the routes of the base are worked out.
const maxFilesToUndo = 1000

// lostRoute is a route of the base, with the code that still requests it and the code that may.
type lostRoute struct {
	Row            graph.Row
	Sure, Possible []index.Symbol
}

// lostRoutes returns a seed for each route that the base served and the tree does not, with those who still request it.
// A path can come from any file, so the base's routes are found as the tree's are, in a snapshot with the changes undone.
func lostRoutes(ctx context.Context, g *graph.Graph, changes []source.Change) (seeds []*seed, cut bool, err error) {
	if len(changes) == 0 {
		return nil, false, nil
	}
	now := services.Of(g.Snapshot)
	if len(now.Routes)+len(now.Requests) == 0 || !mayMoveRoutes(g, now, changes) {
		return nil, false, nil
	} else if len(changes) > maxFilesToUndo {
		return nil, true, nil
	}
	texts, hash := undone(changes)
	lost, err := index.Kept(g.Snapshot, fmt.Sprintf("lost-routes-%016x", hash), func() ([]*lostRoute, error) {
		base, err := g.Supposing(ctx, texts)
		if err != nil {
			return nil, err
		}
		return compareRoutes(routeMap{base, services.Of(base)}, routeMap{g.Snapshot, now}), nil
	})
	for _, route := range lost {
		seeds = append(seeds, &seed{edit: edit{version: version{Row: route.Row}, change: removed}, dangling: route.Sure, mayDangle: route.Possible})
	}
	return seeds, false, err
}

// undone returns the texts that the changed paths had, and a hash of them.
func undone(changes []source.Change) (texts map[string][]byte, hash uint64) {
	texts = map[string][]byte{}
	for _, c := range changes {
		if !c.Opaque {
			texts[c.Path] = nil
		}
	}
	for _, c := range changes {
		if hash = xxh3.HashStringSeed(c.Path+"\x00"+c.OldPath, xxh3.HashSeed(c.Old, hash)); !c.Opaque && c.OldPath != "" {
			texts[c.OldPath] = c.Old
		}
	}
	return texts, hash
}

// mayMoveRoutes spares most edits the second survey: those that neither lie among the declarations of routes nor change a path.
func mayMoveRoutes(g *graph.Graph, now *services.Map, changes []source.Change) bool {
	sites := map[string][]services.Site{}
	for _, route := range now.Routes {
		sites[g.Path(route.In.File)] = append(sites[g.Path(route.In.File)], route.Site)
	}
	return slices.ContainsFunc(changes, func(c source.Change) bool {
		if c.Opaque || c.Kind == source.Added || source.RoleOf(c.Path).Has(source.Test) {
			return false
		}
		return sites[c.Path] != nil && !liesInOneBody(g, c, sites[c.Path]) || lang.Detector{}.Detect(c.Path, c.Old).Category != lang.Docs &&
			(c.Kind != source.Modified || !slices.EqualFunc(pathLines(c.Old), pathLines(c.New), bytes.Equal))
	})
}

// liesInOneBody reports whether all of a file's change is in the body of one function, which declares none of its routes.
func liesInOneBody(g *graph.Graph, c source.Change, routes []services.Site) bool {
	start, end, oldEnd := 0, len(c.New), len(c.Old)
	for start < min(end, oldEnd) && c.New[start] == c.Old[start] {
		start++
	}
	for start < min(end, oldEnd) && c.New[end-1] == c.Old[oldEnd-1] {
		end, oldEnd = end-1, oldEnd-1
	}
	lineAt := func(offset uint32) uint32 {
		return uint32(1 + bytes.Count(c.New[:min(int(offset), len(c.New))], []byte("\n")))
	}
	outline := g.Outline(routes[0].In.File)
	d := &outline.Decls[outline.Enclosing(int(lineAt(uint32(start))))]
	head := lineAt(d.SigEnd)
	return c.Kind == source.Modified && d.Kind.IsCallable() && int(d.SigEnd) < start && end < int(d.End) &&
		!slices.ContainsFunc(routes, func(route services.Site) bool { return head < route.Line && route.Line <= d.EndLine })
}

// pathLines returns the lines that may hold a string with a slash, or speak of a route or prefix.
func pathLines(text []byte) (lines [][]byte) {
	for line := range bytes.Lines(text) {
		quote := bytes.IndexAny(line, "\"'`")
		if quote >= 0 && bytes.IndexByte(line[quote:], '/') >= 0 || hasAny(string(bytes.ToLower(line)), "route", "prefix") {
			lines = append(lines, bytes.TrimSpace(line))
		}
	}
	return lines
}

// routeMap is what one snapshot serves and asks for.
type routeMap struct {
	*index.Snapshot
	*services.Map
}

// routeKey is the same for a route before and after a change, if file is set only while it stays in one file.
type routeKey struct {
	protocol            services.Protocol
	method, shape, file string
	// isSpecified keeps an OpenAPI file from standing in for the code that served the route.
	isSpecified bool
}

// unpaired returns the routes outside tests that only the base has, and all that only the tree has.
func unpaired(base, now routeMap) (lost []int, gained map[int]bool) {
	gained = map[int]bool{}
	for i := range now.Routes {
		gained[i] = true
	}
	for i, route := range base.Routes {
		if !source.RoleOf(base.Path(route.In.File)).Has(source.Test) {
			lost = append(lost, i)
		}
	}
	for _, inOneFile := range []bool{true, false} {
		keyOf := func(m routeMap, i int) routeKey {
			r := &m.Routes[i]
			key := routeKey{protocol: r.Protocol, method: r.Method, shape: services.Shape(r.Path), isSpecified: r.Framework == "openapi"}
			if inOneFile {
				key.file = m.Path(r.In.File)
			}
			return key
		}
		waiting := map[routeKey][]int{}
		for i := range now.Routes {
			if key := keyOf(now, i); gained[i] {
				waiting[key] = append(waiting[key], i)
			}
		}
		lost = slices.DeleteFunc(lost, func(i int) bool {
			key := keyOf(base, i)
			wider, implemented := key, key
			wider.method, implemented.isSpecified = services.AnyMethod, false
			partners := slices.Concat(waiting[key], waiting[wider], waiting[implemented])
			for _, partner := range partners {
				delete(gained, partner)
			}
			return len(partners) > 0
		})
	}
	return lost, gained
}

func compareRoutes(base, now routeMap) (routes []*lostRoute) {
	unevaluated := map[string]int{}
	for _, site := range now.UnknownRoutes {
		unevaluated[now.Path(site.In.File)]++
	}
	for _, site := range base.UnknownRoutes {
		unevaluated[base.Path(site.In.File)]--
	}
	lost, gained := unpaired(base, now)
	byNumber := map[int]*lostRoute{}
	for _, i := range lost {
		route := &base.Routes[i]
		// A route whose path can no longer be evaluated may well be there still.
		if file := base.Path(route.In.File); unevaluated[file] <= 0 {
			row := graph.Row{Name: route.Name(), QualifiedName: file + "::" + route.Name(), Label: services.RouteLabel, FilePath: file,
				StartLine: int(route.Line), EndLine: int(route.Line), Language: base.Language(route.In.File).Name, Project: now.ProjectOf(file)}
			byNumber[i] = &lostRoute{Row: row}
			routes = append(routes, byNumber[i])
		}
	}
	addRequesters(base, now, byNumber, gained)
	return routes
}

// addRequesters gives each lost route the code that still makes a request which led to it, unless a new route takes that.
func addRequesters(base, now routeMap, byNumber map[int]*lostRoute, gained map[int]bool) {
	type key struct{ method, host, path, file string }
	led := map[key]services.Request{}
	for _, r := range base.Requests {
		if r.Routes != nil {
			led[key{r.Method, r.Host, r.Path, base.Path(r.In.File)}], led[key{r.Method, r.Host, r.Path, ""}] = r, r
		}
	}
	for _, r := range now.Requests {
		former, known := led[key{r.Method, r.Host, r.Path, now.Path(r.In.File)}]
		if !known && r.Routes == nil {
			former = led[key{r.Method, r.Host, r.Path, ""}]
		}
		if slices.ContainsFunc(r.Routes, func(i int) bool {
			return gained[i] && len(now.Routes[i].Handlers) > 0 && now.Routes[i].Framework != "openapi"
		}) {
			continue
		}
		for _, i := range former.Routes {
			switch route := byNumber[i]; {
			case route == nil:
			case former.Confidence == services.Low || len(former.Routes) > 1 && r.Routes != nil:
				route.Possible = append(route.Possible, r.In)
			default:
				route.Sure = append(route.Sure, r.In)
			}
		}
	}
	g := graph.Of(now.Snapshot)
	for _, route := range byNumber {
		route.Sure, route.Possible = nodesAround(g, route.Sure), nodesAround(g, route.Possible)
	}
}
