package locate

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/rank"
	"goshawk/internal/settings"
	"goshawk/internal/terms"
)

// span is a range of lines, with the number by which a model knows it.
type span struct {
	Citation
	number int
}

// library is the part of a snapshot that a question may see, and the spans that have been shown of it.
type library struct {
	*graph.Graph
	config settings.Models
	query  rank.Query
	// spans start with the seeds, the first citations of Tier 0.
	spans  []*span
	seeded int
}

func newLibrary(snapshot *index.Snapshot, config settings.Models, query rank.Query, first []Citation) *library {
	l := &library{Graph: graph.Of(snapshot), config: config, query: query, seeded: min(config.Seeds, len(first))}
	for i, cited := range first[:l.seeded] {
		l.spans = append(l.spans, &span{cited, i + 1})
	}
	return l
}

func (l *library) seeds() []*span { return l.spans[:l.seeded] }
func (l *library) found() []*span { return l.spans[l.seeded:] }

func (l *library) admits(file index.FileID) bool {
	return l.Indexed(file) && l.query.KeepsFile(l.Snapshot, file)
}

// covers reports whether citing another range as well would add nothing.
func covers(cited, other *rank.Citation) bool {
	return cited.Of == other.Of && cited.StartLine <= other.StartLine && other.EndLine <= cited.EndLine
}

// show numbers a citation, unless it has a number already. The result has the citation's own best line.
func (l *library) show(cited rank.Citation) *span {
	at := slices.IndexFunc(l.spans, func(s *span) bool { return covers(&s.Citation.Citation, &cited) })
	if at < 0 {
		l.spans = append(l.spans, &span{Citation{Citation: cited}, len(l.spans) + 1})
		return l.spans[len(l.spans)-1]
	}
	again := *l.spans[at]
	again.Line, again.LineText = cited.Line, cited.LineText
	return &again
}

// showLine shows the declaration around a line or, if that is too long, the lines nearby.
func (l *library) showLine(file index.FileID, line int) *span {
	of := index.Symbol{File: file, Decl: l.Outline(file).Enclosing(line)}
	start, end := l.Span(graph.NodeOf(of))
	if of.Decl == 0 || end-start >= rank.MaxSpan {
		start, end = max(start, line-l.config.Lines/2), min(end, line+l.config.Lines/2-1)
	}
	return l.show(rank.CiteLines(l.Snapshot, of, start, end, line))
}

// showRange shows some lines of a file, which must have the first of them.
func (l *library) showRange(file index.FileID, start, end int) (*span, error) {
	lines := l.File(file).Lines
	if start > lines {
		return nil, fmt.Errorf("%s has only %d lines", l.Path(file), lines)
	}
	start = max(start, 1)
	end = min(max(start, end), lines, start+rank.MaxSpan-1)
	of := index.Symbol{File: file, Decl: l.Outline(file).Enclosing(start)}
	return l.show(rank.CiteLines(l.Snapshot, of, start, end, start)), nil
}

// reference is a model's word for a span: its number, "path:start-end", "path:line" or a symbol.
type reference string

// references takes one choice or a list, in any of the forms that models use.
func references(value any) (all []reference) {
	switch value := value.(type) {
	case float64:
		return []reference{reference(strconv.Itoa(int(value)))}
	case string:
		for part := range strings.SplitSeq(value, ",") {
			if part = strings.Trim(part, "[]#\"' "); part != "" {
				all = append(all, reference(part))
			}
		}
	case []any:
		for _, item := range value {
			all = append(all, references(item)...)
		}
	case map[string]any:
		if a := arguments(value); value["n"] == nil {
			start := cmp.Or(a.number("start"), a.number("start_line"), a.number("line"))
			return []reference{reference(fmt.Sprintf("%s:%d-%d", a.text("path"), start, cmp.Or(a.number("end"), a.number("end_line"))))}
		}
		return references(value["n"])
	}
	return all
}

// resolve finds the lines that a reference means.
func (l *library) resolve(ref reference) (*span, error) {
	if number, err := strconv.Atoi(string(ref)); err == nil {
		if number < 1 || number > len(l.spans) {
			return nil, fmt.Errorf("there is no candidate %d", number)
		}
		return l.spans[number-1], nil
	}
	var start, end int
	colon := strings.LastIndexByte(string(ref), ':')
	if read, _ := fmt.Sscanf(string(ref[colon+1:]), "%d-%d", &start, &end); colon > 0 && read > 0 {
		file, err := l.fileAt(string(ref[:colon]))
		if err != nil {
			return nil, err
		}
		if end == 0 && start > 0 && start <= l.File(file).Lines {
			return l.showLine(file, start), nil
		}
		return l.showRange(file, start, end)
	}
	nodes := l.declarations(string(ref))
	if len(nodes) != 1 {
		return nil, fmt.Errorf("%d declarations are named %q", len(nodes), ref)
	}
	return l.showNode(nodes[0]), nil
}

func (l *library) declarations(name string) []graph.Node {
	return slices.DeleteFunc(slices.Clone(l.Resolve(name)), func(n graph.Node) bool { return !n.IsDecl() || !l.admits(n.Symbol().File) })
}

func (l *library) showNode(n graph.Node) *span {
	start, end := l.Span(n)
	return l.show(rank.CiteLines(l.Snapshot, n.Symbol(), start, min(end, start+rank.MaxSpan-1), start))
}

// filesAt returns the files that a file's path, a folder or a glob means, at any depth.
// Models invent the start of a path, so that is dropped until the rest exists.
func (l *library) filesAt(given string) ([]index.FileID, error) {
	rest := strings.Trim(path.Clean("/"+strings.TrimPrefix(strings.ReplaceAll(given, `\`, "/"), l.Root())), "/")
	for {
		if file, ok := l.Find(rest); ok && l.admits(file) {
			return []index.FileID{file}, nil
		}
		var files []index.FileID
		isGlob := strings.ContainsAny(rest, "*?{")
		for file := range index.FileID(l.Len()) {
			name := l.Path(file)
			matches := rest == "" || strings.Contains("/"+name+"/", "/"+rest+"/") || isGlob && doublestar.MatchUnvalidated("**/"+rest, name)
			if matches && l.admits(file) {
				files = append(files, file)
			}
		}
		if files != nil {
			return files, nil
		}
		if _, rest, _ = strings.Cut(rest, "/"); rest == "" || rest[0] == '*' {
			return nil, fmt.Errorf("no such path: %s", given)
		}
	}
}

func (l *library) fileAt(given string) (index.FileID, error) {
	files, err := l.filesAt(given)
	if err != nil {
		return 0, err
	}
	if len(files) > 1 {
		return 0, fmt.Errorf("%q means %d files, such as %s; name one", given, len(files), l.Path(files[0]))
	}
	return files[0], nil
}

const maxLineBytes = 160

// lines returns some lines of a file, each after its number.
func (l *library) lines(file index.FileID, start, end int) string {
	var text strings.Builder
	number := 0
	for line := range bytes.Lines(l.Text(file)) {
		if number++; number > end {
			break
		}
		if line = bytes.TrimSpace(line); number >= start && len(line) > 0 {
			fmt.Fprintf(&text, "%d %s\n", number, terms.Clip(string(line), maxLineBytes))
		}
	}
	return text.String()
}

// excerpt reads a citation back: its summary, and its start or else the lines around its best one.
func (l *library) excerpt(cited *Citation) string {
	head := cited.Path + " " + cited.Symbol + "\n"
	if cited.IsDefinition {
		if summary := l.Reader().Summary(graph.NodeOf(cited.Of)); summary != "" {
			head += terms.Clip(summary, maxLineBytes) + "\n"
		}
	}
	start := cited.StartLine
	if cited.Line >= start+l.config.Lines {
		start = min(cited.Line-l.config.Lines/2, cited.EndLine-l.config.Lines+1)
	}
	return head + l.lines(cited.Of.File, start, min(cited.EndLine, start+l.config.Lines-1))
}

func (s *span) String() string {
	return fmt.Sprintf("[%d] %s:%d-%d %s | %s", s.number, s.Path, s.StartLine, s.EndLine, s.Symbol, terms.Clip(strings.TrimSpace(s.LineText), 100))
}

// listed gives a line to each span, as far as some bytes go.
func listed(spans []*span, room int) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.String() + "\n")
	}
	return clipLines(text.String(), room)
}
