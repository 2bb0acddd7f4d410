package locate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/grep"
	"goshawk/internal/index"
	"goshawk/internal/rank"
)

// arguments are those of a model's call, in whatever types it chose.
type arguments map[string]any

func (a arguments) text(name string) string {
	if text, ok := a[name].(string); ok {
		return strings.TrimSpace(text)
	}
	if refs := references(a[name]); len(refs) > 0 {
		return string(refs[0])
	}
	return ""
}

func (a arguments) number(name string) int {
	n, _ := strconv.ParseInt(a.text(name), 10, 32) // a bad number is as good as none
	return int(n)
}

// finding is what a search gives: spans, paths, or one span and its text.
type finding struct {
	spans []*span
	paths []string
	text  string
	// more counts what the bound on rows left out.
	more int
}

// search is a read-only question to the library. The first parameter is required.
type search struct {
	name, help string
	params     []string
	run        func(l *library, ctx context.Context, a arguments, rows int) (finding, error)
}

func searches() []search {
	return []search{
		{"search", "Find code by a description in words", []string{"query"}, (*library).search},
		{"grep", "Find lines that match a regular expression", []string{"pattern", "path"}, (*library).grep},
		{"glob", "List files", []string{"pattern"}, (*library).glob},
		{"read_span", "Read lines of a file", []string{"path", "start", "end"}, (*library).read},
		{"symbols", "Find declarations by name, or list those of a file", []string{"name"}, (*library).symbols},
		{"callers", "Find what calls a function", []string{"name"}, (*library).callers},
		{"callees", "Find what a function calls", []string{"name"}, (*library).callees},
	}
}

// look runs a search for a model, out of the tier's budget.
func (w *work) look(ctx context.Context, s search, a arguments, rows int) (finding, error) {
	if err := take(&w.left.ToolCalls, "tool calls"); err != nil {
		return finding{}, err
	}
	if a.text(s.params[0]) == "" {
		return finding{}, fmt.Errorf("%s needs %q", s.name, s.params[0])
	}
	found, err := s.run(w.library, ctx, a, rows)
	index.Raise(err) // that is no mistake of the model's, and the question is asked again
	if err == nil {
		w.library.remember(found)
	}
	return found, err
}

// showSome shows the first rows of a list.
func showSome[T any](all []T, rows int, show func(T) *span) finding {
	found := finding{more: max(len(all)-rows, 0)}
	for _, item := range all[:len(all)-found.more] {
		found.spans = append(found.spans, show(item))
	}
	return found
}

func (l *library) search(ctx context.Context, a arguments, rows int) (finding, error) {
	query := l.query
	query.Text, query.Limit = a.text("query"), min(rows, l.config.Rows)
	ranked, err := rank.Locate(ctx, l.Snapshot, query)
	return showSome(ranked.Citations, rows, l.show), err
}

func (l *library) grep(ctx context.Context, a arguments, rows int) (finding, error) {
	files, err := l.filesAt(a.text("path"))
	if err != nil {
		return finding{}, err
	}
	query := grep.Query{Pattern: a.text("pattern"), Regexp: true, Limit: rows, Admit: func(path string) bool {
		file, _ := l.Find(path)
		_, within := slices.BinarySearch(files, file)
		return within
	}}
	query.IgnoreCase = query.Pattern == strings.ToLower(query.Pattern)
	query.Regexp = query.Check() == nil // "retry(" is meant as text
	matches, err := grep.Search(ctx, l.Snapshot, query)
	found := showSome(matches.Matches, rows, func(m grep.Match) *span { return l.showLine(m.Symbol.File, m.Line) })
	found.more = matches.Total - len(found.spans)
	return found, err
}

func (l *library) glob(_ context.Context, a arguments, rows int) (finding, error) {
	files, err := l.filesAt(a.text("pattern"))
	found := finding{more: max(len(files)-rows, 0)}
	for _, file := range files[:len(files)-found.more] {
		found.paths = append(found.paths, l.Path(file))
	}
	return found, err
}

// read takes a file and its lines, or any reference to a span.
func (l *library) read(_ context.Context, a arguments, _ int) (finding, error) {
	start, end := a.number("start"), a.number("end")
	file, err := l.fileAt(a.text("path"))
	if whole, unknown := l.resolve(reference(a.text("path"))); err != nil && unknown == nil {
		file, start, end, err = whole.Of.File, cmp.Or(start, whole.StartLine), cmp.Or(end, whole.EndLine), nil
	}
	if err != nil {
		return finding{}, err
	}
	if start = max(start, 1); end < start {
		end = math.MaxInt32
	}
	end = min(end, l.File(file).Lines)
	last := min(end, start+l.config.Lines-1)
	shown, err := l.showRange(file, start, last)
	return finding{spans: []*span{shown}, text: l.lines(file, start, last), more: end - last}, err
}

// named returns the declarations with some name, or that of a span with some number.
func (l *library) named(name string) ([]graph.Node, error) {
	if nodes := l.declarations(name); len(nodes) > 0 {
		return nodes, nil
	}
	s, err := l.resolve(reference(name))
	if err != nil {
		return nil, errors.New("no declaration is named " + name)
	}
	return []graph.Node{graph.NodeOf(s.Of)}, nil
}

func (l *library) symbols(_ context.Context, a arguments, rows int) (finding, error) {
	nodes, err := l.named(a.text("name"))
	if err != nil {
		if file, unknown := l.fileAt(a.text("name")); unknown == nil {
			nodes, err = slices.DeleteFunc(slices.Collect(l.NodesIn(file, "")), func(n graph.Node) bool { return !n.IsDecl() }), nil
		}
	}
	return showSome(nodes, rows, l.showNode), err
}

func (l *library) callers(_ context.Context, a arguments, rows int) (finding, error) {
	nodes, err := l.named(a.text("name"))
	return l.calls(nodes, graph.In, rows), err
}

func (l *library) callees(_ context.Context, a arguments, rows int) (finding, error) {
	nodes, err := l.named(a.text("name"))
	return l.calls(nodes, graph.Out, rows), err
}

// calls shows each caller at the line of its call, or each callee.
func (l *library) calls(nodes []graph.Node, direction index.Direction, rows int) finding {
	var edges []graph.Edge
	for _, n := range nodes {
		edges = l.Edges(edges, n, direction, graph.Types(graph.Calls))
	}
	edges = slices.DeleteFunc(edges, func(e graph.Edge) bool { return !l.admits(e.Other(direction).Symbol().File) })
	return showSome(edges, rows, func(e graph.Edge) *span {
		if direction == graph.In {
			return l.showLine(e.From.Symbol().File, int(e.Line))
		}
		return l.showNode(e.To)
	})
}

func (f finding) String() string {
	lines := slices.Clone(f.paths)
	for _, s := range f.spans {
		lines = append(lines, s.String())
	}
	if f.text != "" {
		lines = append(lines, strings.TrimSuffix(f.text, "\n"))
	}
	if f.more > 0 {
		lines = append(lines, fmt.Sprintf("(%d more)", f.more))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no matches")
}
