package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/nearest"
	"goshawk/internal/rank"
	"goshawk/internal/terms"
)

// nodeRow is how every tool gives a node of the graph.
type nodeRow graph.Row

func rowOf(g *graph.Graph, n graph.Node) nodeRow { return nodeRow(g.Row(n)) }

func rowsOf(g *graph.Graph, nodes []graph.Node) []nodeRow {
	rows := make([]nodeRow, len(nodes))
	for i, n := range nodes {
		rows[i] = rowOf(g, n)
	}
	return rows
}

func (n nodeRow) place() Place {
	if n.StartLine == 0 {
		return Place(n.FilePath + "/")
	}
	return Span(n.FilePath, n.StartLine, n.EndLine)
}

// symbol is the qualified name without the path, which place gives.
func (n nodeRow) symbol() Name { return Name(graph.Row(n).LocalName()) }

// Choice stands in for an answer when a name fits several nodes.
type Choice struct {
	Suggestions []nodeRow `json:"suggestions,omitempty"`
	// Candidates is their number, of which Suggestions may be only the first.
	Candidates int `json:"candidates,omitempty"`
}

const maxSuggestions = 30

// resolve returns the one node that a name means. If there are several it fills
// the choice instead, and if there is none the error names the nearest.
func (c *Call) resolve(ctx context.Context, g *graph.Graph, name string, choice *Choice) (graph.Node, error) {
	return c.choose(ctx, g, name, g.Resolve(name), choice)
}

// resolveTwins is resolve, but takes the twins of one file for one symbol. The most called comes first.
func (c *Call) resolveTwins(ctx context.Context, g *graph.Graph, name string, choice *Choice) ([]graph.Node, error) {
	if variable, isVariable := strings.CutPrefix(name, "env:"); isVariable && !strings.HasPrefix(variable, ":") {
		if nodes := variablesNamed(g, name); nodes != nil {
			return nodes, nil
		} else if g.Complete() {
			return nil, fmt.Errorf("nothing is seen to read or set an environment variable %q; search_code finds where it is spelled", terms.Clip(variable, 80))
		}
	}
	nodes := g.Resolve(name)
	// A heading, or a symbol in another spelling, yields to a channel or environment variable that matches exactly.
	isSpelled := func(n graph.Node) bool {
		return strings.Contains(name, g.Name(n)) && g.Label(n) != facts.Section.Label() || strings.Contains(name, ":")
	}
	if isURL(name) || !slices.ContainsFunc(nodes, isSpelled) {
		if endpoints := endpointsNamed(g, name); endpoints != nil {
			nodes = endpoints
		} else if variables := variablesNamed(g, name); variables != nil {
			nodes = variables
		} else if len(nodes) == 0 && isURL(name) && g.Complete() {
			return nil, fmt.Errorf("no known route serves %q; get_architecture (goshawk arch routes) lists them", terms.Clip(name, 200))
		}
	} else if name == strings.ToUpper(name) && slices.ContainsFunc(nodes, g.IsVariable) && variablesNamed(g, name) != nil {
		c.Notef("%s is also an environment variable: trace env:%[1]s", name)
	}
	if !g.AreTwins(nodes) {
		n, err := c.choose(ctx, g, name, nodes, choice)
		return []graph.Node{n}, err
	}
	callers := map[graph.Node]int{}
	for _, n := range nodes {
		callers[n] = len(g.Edges(nil, n, graph.In, graph.Types(graph.Calls)))
	}
	slices.SortStableFunc(nodes, func(a, b graph.Node) int { return callers[b] - callers[a] })
	c.Notef("%s defines %q %d times; name one as path:line to leave out the others", g.FilePath(nodes[0]), terms.Clip(name, 80), len(nodes))
	return nodes, nil
}

func (c *Call) choose(ctx context.Context, g *graph.Graph, name string, nodes []graph.Node, choice *Choice) (graph.Node, error) {
	switch len(nodes) {
	case 0:
		return 0, c.noSuchSymbol(ctx, g, name)
	case 1:
		return nodes[0], nil
	}
	isTest := func(n graph.Node) bool { return g.IsTest(n) }
	nodes = slices.Concat(slices.DeleteFunc(slices.Clone(nodes), isTest), slices.DeleteFunc(nodes, func(n graph.Node) bool { return !isTest(n) }))
	*choice = Choice{Suggestions: rowsOf(g, nodes[:min(len(nodes), maxSuggestions)]), Candidates: len(nodes)}
	c.Notef("%q names %d symbols; ask again with one's qualified name, or any tail of it that is unique", terms.Clip(name, 80), len(nodes))
	return 0, nil
}

func (c *Call) noSuchSymbol(ctx context.Context, g *graph.Graph, name string) error {
	if !g.Complete() {
		return fmt.Errorf("not ready: %s, and %q is not in it yet; ask again later", stillBuilding(g.Snapshot), terms.Clip(name, 80))
	}
	near, err := rank.Locate(ctx, g.Snapshot, rank.Query{Text: terms.Clip(name, 200), Limit: 3, Keep: g.IsNode})
	if err != nil {
		return err
	}
	var names []string
	for _, found := range near.Citations {
		names = append(names, g.QualifiedName(graph.NodeOf(found.Of)))
	}
	closest := ""
	if len(names) > 0 {
		closest = "; the nearest are " + strings.Join(names, ", ")
	}
	return fmt.Errorf("the project defines no symbol %q%s; search_code finds uses of names from libraries", terms.Clip(name, 80), closest)
}

// isOpen reports whether the caller has yet to choose.
func (c *Choice) isOpen() bool { return c.Candidates > 0 }

func (c *Choice) render(t *Text) {
	for _, row := range c.Suggestions {
		t.Linef("%s %s %s", Name(row.QualifiedName), Faint(row.Label), Faint(fmt.Sprintf("lines %d-%d", row.StartLine, row.EndLine)))
	}
	if more := c.Candidates - len(c.Suggestions); more > 0 {
		t.Linef("… %d more: %s lists them all", more, t.Hint("search_graph with name_pattern"))
	}
}

// oneOf returns the place of a name among some, in any letter case, or an error that names the nearest.
func oneOf(what, name string, names []string) (int, error) {
	if i := slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return i, nil
	}
	return 0, Usagef("there is no %s %q among %s%s", what, terms.Clip(name, 80), strings.Join(names, ", "), nearest.Hint(name, names))
}

// someOf is oneOf for a list, each item of which may itself be a list with "|" or ",".
func someOf(what string, given, names []string) (places []int, err error) {
	for name := range strings.FieldsFuncSeq(strings.Join(given, " "), isListSeparator) {
		i, err := oneOf(what, name, names)
		if err != nil {
			return nil, err
		}
		places = append(places, i)
	}
	slices.Sort(places)
	return slices.Compact(places), nil
}

func isListSeparator(r rune) bool { return strings.ContainsRune("|, ", r) }

func edgeTypesNamed(given ...string) (types graph.TypeSet, err error) {
	var names []string
	for t := range graph.EdgeTypes {
		names = append(names, t.String())
	}
	named, err := someOf("edge type", given, names)
	for _, t := range named {
		types |= 1 << t
	}
	return types, err
}
