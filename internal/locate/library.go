package locate

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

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
	// findings holds the rows of each search.
	findings [][]*span
}

func newLibrary(snapshot *index.Snapshot, config settings.Models, query rank.Query, first []Citation) *library {
	l := &library{Graph: graph.Of(snapshot), config: config, query: query, seeded: min(config.Seeds, len(first))}
	for i, cited := range first[:l.seeded] {
		l.spans = append(l.spans, &span{cited, i + 1})
	}
	return l
}

func (l *library) seeds() []*span { return l.spans[:l.seeded] }

func (l *library) remember(found finding) { l.findings = append(l.findings, found.spans) }

// found returns what the searches added to the seeds. A prompt holds only its start, so the
// first row of each search comes first, the latest search leading, then each second row.
func (l *library) found() (spans []*span) {
	given := map[int]bool{}
	for row, more := 0, true; more; row++ {
		more = false
		for _, rows := range slices.Backward(l.findings) {
			if row >= len(rows) {
				continue
			}
			more = true
			if s := rows[row]; s.number > l.seeded && !given[s.number] {
				given[s.number], spans = true, append(spans, s)
			}
		}
	}
	return spans
}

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

func (l *library) declarations(name string) []graph.Node {
	return slices.DeleteFunc(slices.Clone(l.Resolve(name)), func(n graph.Node) bool { return !n.IsDecl() || !l.admits(n.Symbol().File) })
}

func (l *library) showNode(n graph.Node) *span {
	start, end := l.Span(n)
	return l.show(rank.CiteLines(l.Snapshot, n.Symbol(), start, min(end, start+rank.MaxSpan-1), start))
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
