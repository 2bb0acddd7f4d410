package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/grep"
	"goshawk/internal/index"
	"goshawk/internal/notes/observed"
	"goshawk/internal/rank"
	"goshawk/internal/terms"
)

func searchGraphTool() *Tool {
	return define(Tool{
		Name:    "search_graph",
		Summary: "List declarations by words (query), name regex, label, file glob or degree, with their qualified names and fan-in and fan-out.",
		Details: "Degrees count proven edges of code, or those of relationship if it is given. " +
			"With query, total counts only as far as one past this page.",
		Verb: Verb{Usage: "symbols [QUERY]", Operands: []string{"query"},
			Example: "goshawk symbols 'parse header'\ngoshawk symbols --label Function --name-pattern 'Handler$'"},
	}, searchGraph)
}

type searchGraphArguments struct {
	Query              string   `arg:"query" help:"words or a name, to rank by"`
	SemanticQuery      []string `arg:"semantic_query" help:"words to rank by meaning alone, or to add to query"`
	Label              string   `arg:"label" help:"kind of node, such as Function, Method or Class; join several with commas"`
	NamePattern        string   `arg:"name_pattern" help:"regular expression found in the bare name"`
	QualifiedPattern   string   `arg:"qn_pattern" help:"regular expression found in the qualified name"`
	FilePattern        string   `arg:"file_pattern" short:"g" help:"glob that paths must match"`
	Relationship       string   `arg:"relationship" help:"edge type that degrees count; without bounds on degree, nodes must have such an edge"`
	MinDegree          *int     `arg:"min_degree" help:"fewest edges, in and out together"`
	MaxDegree          *int     `arg:"max_degree" help:"most edges, in and out together"`
	ExcludeEntryPoints bool     `arg:"exclude_entry_points" help:"leave out main and its like"`
	IncludeConnected   bool     `arg:"include_connected" help:"also name each node's neighbours"`
	Fields             []string `arg:"fields" help:"more properties to give, such as signature, docstring or complexity"`
	Limit              int      `arg:"limit,more" default:"30" min:"1" max:"1000000" short:"n" help:"most rows to give"`
	Offset             int      `arg:"offset" help:"rows to pass over"`
}

type foundNode struct {
	nodeRow
	InDegree  int `json:"in_degree"`
	OutDegree int `json:"out_degree"`
	// SeenRunning is given with max_degree, which is asked to find unused code.
	SeenRunning bool `json:"seen_running,omitempty"`
	optionalProperties
	Connected []neighbour `json:"connected,omitzero"`
}

// optionalProperties holds those of graph.Properties that a nodeRow lacks.
type optionalProperties struct {
	Lines        any `json:"lines,omitempty"`
	Signature    any `json:"signature,omitempty"`
	Docstring    any `json:"docstring,omitempty"`
	IsExported   any `json:"is_exported,omitempty"`
	IsEntryPoint any `json:"is_entry_point,omitempty"`
	Complexity   any `json:"complexity,omitempty"`
}

func (p *optionalProperties) byName() map[string]*any {
	return map[string]*any{"lines": &p.Lines, "signature": &p.Signature, "docstring": &p.Docstring,
		"is_exported": &p.IsExported, "is_entry_point": &p.IsEntryPoint, "complexity": &p.Complexity}
}

type neighbour struct {
	QualifiedName string `json:"qualified_name"`
	Via           string `json:"via"`
	Direction     string `json:"direction"`
}

type searchGraphResult struct {
	Results []foundNode `json:"results"`
	Page
	Envelope

	ranked bool
}

func searchGraph(ctx context.Context, c *Call, a *searchGraphArguments) (*searchGraphResult, error) {
	root, err := c.Root()
	if err != nil {
		return nil, err
	}
	selection, err := a.selection(root)
	if err != nil {
		return nil, err
	}
	properties, err := propertiesNamed(a.Fields)
	if err != nil {
		return nil, err
	}
	view := c.View
	if selection.BoundsDegree() {
		view = c.ViewWhole
	}
	var r searchGraphResult
	return &r, view(ctx, func(s *index.Snapshot) error {
		g := graph.Of(s)
		nodes, total, err := a.find(ctx, g, selection)
		if err != nil {
			return err
		}
		nodes, _ = paged(nodes, a.Offset, a.Limit)
		r = searchGraphResult{Results: make([]foundNode, len(nodes)), Page: pageAt(a.Offset, len(nodes), total), ranked: a.isRanked()}
		reader := g.Reader()
		var seen *observed.Calls
		if a.MaxDegree != nil {
			seen = c.observedCalls(ctx, s)
		}
		for i, n := range nodes {
			row := &r.Results[i]
			*row = foundNode{nodeRow: rowOf(g, n), InDegree: g.Degree(n, graph.In, selection.CountedAt(n)), OutDegree: g.Degree(n, graph.Out, selection.CountedAt(n))}
			row.SeenRunning = seen.Ran(n)
			for _, property := range properties {
				if field := row.byName()[property.Name]; field != nil {
					*field = property.Get(reader, n)
				}
			}
			if a.IncludeConnected {
				row.Connected = neighbours(g, n, selection.CountedAt(n))
				if max(row.InDegree, row.OutDegree) > maxNeighbours {
					c.Notef("at most %d neighbours are named on each side; trace_path gives the rest", maxNeighbours)
				}
			}
		}
		if total == 0 {
			c.noteIfNoFile(s, selection.Admit)
			c.noteFlaws(s, func(info index.FileInfo) bool { return isUnreadText(info) && selection.Admit(info.Path) })
		}
		return nil
	})
}

func (a *searchGraphArguments) words() string {
	return strings.TrimSpace(a.Query + " " + strings.Join(a.SemanticQuery, " "))
}

func (a *searchGraphArguments) isRanked() bool { return a.words() != "" }

// find returns the selected nodes up to the end of the page, and how many there are.
// A ranking has no end, so it is counted only as far as one past the page.
func (a *searchGraphArguments) find(ctx context.Context, g *graph.Graph, selection graph.Selection) ([]graph.Node, int, error) {
	if !a.isRanked() {
		return g.Select(ctx, selection, a.Offset+a.Limit)
	}
	byMeaning := strings.TrimSpace(a.Query) == ""
	// Headings and translated messages are closer to plain words than any code is.
	skipSections := byMeaning && len(selection.Labels) == 0
	ranked, err := rank.Locate(ctx, g.Snapshot, rank.Query{Text: a.words(), ByMeaning: byMeaning, Limit: a.Offset + a.Limit + 1, Nested: true,
		Keep: func(symbol index.Symbol) bool {
			if kind, _ := g.Traits(symbol); skipSections && kind == facts.Section {
				return false
			}
			return (symbol.Decl == 0 || g.IsNode(symbol)) && g.Selects(selection, graph.NodeOf(symbol))
		}})
	nodes := make([]graph.Node, len(ranked.Citations))
	for i, found := range ranked.Citations {
		nodes[i] = graph.NodeOf(found.Of)
	}
	return nodes, len(nodes), err
}

func (a *searchGraphArguments) selection(root string) (s graph.Selection, err error) {
	s = graph.Selection{MinDegree: a.MinDegree, MaxDegree: a.MaxDegree, NoEntryPoints: a.ExcludeEntryPoints}
	if s.Admit, err = pathFilter(root, a.FilePattern, ""); err != nil {
		return s, err
	}
	labels, err := someOf("label", []string{a.Label}, graph.Labels())
	if err != nil {
		return s, err
	}
	for _, i := range labels {
		s.Labels = append(s.Labels, graph.Labels()[i])
	}
	if _, isObserved := cutObserved([]string{a.Relationship}); isObserved {
		return s, Usagef("%s counts in no degree; query_graph and trace_path follow it", graph.ObservedCalls)
	}
	if s.Counted, err = edgeTypesNamed(a.Relationship); err != nil {
		return s, err
	}
	if s.Counted != 0 && !s.BoundsDegree() {
		s.MinDegree = new(1)
	}
	s.Counted = cmp.Or(s.Counted, graph.Uses)
	if s.QualifiedName, err = optionalRegexp("qn_pattern", a.QualifiedPattern); err != nil {
		return s, err
	}
	if s.Name, err = optionalRegexp("name_pattern", a.NamePattern); s.Name != nil {
		s.Holding = grep.Filter(s.Name)
	}
	return s, err
}

func optionalRegexp(argument, pattern string) (re *regexp.Regexp, err error) {
	if pattern != "" {
		if re, err = regexp.Compile(pattern); err != nil {
			return nil, Usagef("argument %q is a regular expression, not a glob: %w", argument, err)
		}
	}
	return re, nil
}

func propertiesNamed(given []string) (properties []graph.Property, err error) {
	names := make([]string, len(graph.Properties))
	for i, property := range graph.Properties {
		names[i] = property.Name
	}
	for _, name := range given {
		i, err := oneOf("field", name, names)
		if err != nil {
			return nil, err
		}
		properties = append(properties, graph.Properties[i])
	}
	return properties, nil
}

func neighbours(g *graph.Graph, n graph.Node, types graph.TypeSet) []neighbour {
	found := []neighbour{}
	for direction, word := range [...]string{graph.Out: "out", graph.In: "in"} {
		edges := g.Edges(nil, n, graph.Direction(direction), types)
		for _, edge := range edges[:min(len(edges), maxNeighbours)] {
			found = append(found, neighbour{g.QualifiedName(edge.Other(graph.Direction(direction))), edge.Type.String(), word})
		}
	}
	return found
}

func (r *searchGraphResult) Render(t *Text) {
	if r.Total == 0 {
		t.Empty("no symbols match")
	}
	page := r.Page
	if r.ranked && r.HasMore {
		page.Total--
	}
	shown := t.List(page, len(r.Results), func(i int) {
		row := &r.Results[i]
		detail := fmt.Sprintf("%s, in %d, out %d", row.Label, row.InDegree, row.OutDegree)
		if row.SeenRunning {
			detail += ", seen running"
		}
		t.Linef("%s %s %s", row.place(), row.symbol(), Faint(detail))
		fields := row.byName()
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if value := *fields[name]; value != nil {
				t.Linef("  %s %s", Faint(name+":"), terms.Clip(fmt.Sprint(value), 400))
			}
		}
		for _, other := range row.Connected {
			t.Linef("  %s %s", Faint(other.Via+" "+other.Direction), other.QualifiedName)
		}
	})
	if r.ranked && r.HasMore && shown == len(r.Results) {
		t.Footer("for weaker matches pass " + t.Argument("offset", page.Total))
	}
}
