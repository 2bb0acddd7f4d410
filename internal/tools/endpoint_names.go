package tools

import (
	"cmp"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/infra"
	"goshawk/internal/overlay"
	"goshawk/internal/services"
)

// isURL reports whether a name is a URL or its path, after any method.
func isURL(name string) bool {
	return strings.HasPrefix(name, "/") && !strings.Contains(name, "::") || strings.Contains(name, " /") || strings.Contains(name, "://")
}

// verbsNamed returns the HTTP method that leads a route's name, or all of them.
func verbsNamed(name string) overlay.Verbs {
	method, _, _ := strings.Cut(strings.TrimSpace(name), " ")
	return services.VerbsOf(strings.ToUpper(method))
}

func isEndpoint(g *graph.Graph, n graph.Node) bool {
	return n.InLayer() && (g.Label(n) == services.RouteLabel || g.Label(n) == services.ChannelLabel)
}

// variablesNamed returns the environment variable that has a name or a qualified name, if there is one.
func variablesNamed(g *graph.Graph, name string) (nodes []graph.Node) {
	for n := range g.Nodes(infra.EnvVarLabel) {
		if g.Name(n) == name || g.QualifiedName(n) == name {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// endpointsNamed returns the routes and channels that a person may mean: by a whole name, or a route by its path or a URL that it serves.
func endpointsNamed(g *graph.Graph, name string) (nodes []graph.Node) {
	method, path, hasMethod := strings.Cut(strings.TrimSpace(name), " ")
	if !hasMethod {
		method, path = "", method
	}
	for i, route := range services.Of(g.Snapshot).Routes {
		n := graph.RouteNode(i)
		if g.QualifiedName(n) == name || services.Shape(route.Path) == services.Shape(path) &&
			(method == "" || strings.EqualFold(method, route.Method) || route.Method == services.AnyMethod) {
			nodes = append(nodes, n)
		}
	}
	for n := range g.Nodes(services.ChannelLabel) {
		if g.Name(n) == name || g.QualifiedName(n) == name {
			nodes = append(nodes, n)
		}
	}
	if nodes == nil && isURL(name) {
		for _, i := range services.Serving(g.Snapshot, strings.ToUpper(cmp.Or(method, services.AnyMethod)), path) {
			nodes = append(nodes, graph.RouteNode(i))
		}
	}
	return nodes
}
