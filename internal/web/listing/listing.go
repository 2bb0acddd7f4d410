// Package listing prepares a file for reading: its lines in coloured pieces,
// its outline, and the names that lead somewhere.
//
// Comments and strings are those that the language's own reader found, and a
// name is a link only where the graph has an edge, so a listing shows what the
// index believes. Functions that read a snapshot must run under index.Guard.
package listing

import (
	"bytes"
	"fmt"
	"slices"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/lang"
	"goshawk/internal/terms"
)

// The most that one listing gives.
const (
	maxLines     = 2000
	maxLineBytes = 2000
	maxOutline   = 1500
)

// Listing is some lines of a file.
type Listing struct {
	Path       string `json:"path"`
	Language   string `json:"language"`
	TotalLines int    `json:"total_lines"`
	// From is the number of the first of Lines.
	From  int       `json:"from"`
	Lines [][]Piece `json:"lines"`
	// Targets are the symbols that pieces name.
	Targets []graph.Row `json:"targets"`
	Outline []Heading   `json:"outline"`
	Notes   []string    `json:"notes"`
}

// Piece is a stretch of a line in one style.
type Piece struct {
	Text  string `json:"t"`
	Style Style  `json:"s,omitempty"`
	// Target counts from 1 in Listing.Targets.
	Target int `json:"to,omitempty"`
}

// Style is what a piece is.
type Style string

// The styles.
const (
	Plain      Style = ""
	Comment    Style = "comment"
	Quoted     Style = "string"
	Keyword    Style = "keyword"
	Number     Style = "number"
	Definition Style = "definition"
	Reference  Style = "reference"
	// Possible is a call whose one plausible target is not proven.
	Possible Style = "possible"
)

// Heading is a declaration in the outline.
type Heading struct {
	Name      string `json:"name"`
	Label     string `json:"label"`
	Depth     int    `json:"depth"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
}

// Lister makes listings. It is safe for concurrent use, and must be closed. The zero value is ready.
type Lister struct {
	mu     sync.Mutex
	reader lang.Reader
}

// Close ends the parser's process, if there is one.
func (l *Lister) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reader.Close()
}

// spans reads a text again, as the index keeps no comments or strings.
func (l *Lister) spans(language *lang.Language, text []byte) []facts.Span {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.reader.Read(language, text).Spans)
}

// List gives the lines of a file in a range, as far as they exist.
func (l *Lister) List(s *index.Snapshot, path string, from, to int) (*Listing, error) {
	file, found := s.Find(path)
	if !found || !s.Indexed(file) {
		return nil, fmt.Errorf("%s is not among the indexed files: it is missing, ignored or skipped", terms.Clip(path, 300))
	}
	text, language := s.Text(file), s.Language(file)
	from = max(from, 1)
	to = from + min(max(to-from, 0), maxLines-1)
	r := &Listing{Path: path, Language: language.Name, From: from, Lines: [][]Piece{}, Notes: []string{}}
	names := namesIn(graph.Of(s), file, text)
	p := painter{text: text, spans: l.spans(language, text), keywords: keywordsOf(language), names: names}
	start, clipped := 0, 0
	for line := range bytes.Lines(text) {
		if r.TotalLines++; r.TotalLines >= from && r.TotalLines <= to {
			length := len(bytes.TrimRight(line, "\r\n"))
			pieces := p.paint(r.TotalLines, start, start+min(length, maxLineBytes))
			if length > maxLineBytes {
				pieces, clipped = append(pieces, Piece{Text: " …", Style: Comment}), clipped+1
			}
			r.Lines = append(r.Lines, pieces)
		}
		start += len(line)
	}
	r.Targets = names.targets
	if clipped > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%d long lines are cut at %d bytes", clipped, maxLineBytes))
	}
	if info := s.File(file); info.Gap != facts.Whole {
		r.Notes = append(r.Notes, fmt.Sprintf("links and the outline may be incomplete from line %d: %s", max(info.GapLine, 1), info.Gap))
	}
	r.addOutline(s.Outline(file))
	return r, nil
}

// addOutline leaves out fields, and in a crowded file all but types and functions.
func (r *Listing) addOutline(outline *index.Outline) {
	crowded, left := len(outline.Decls) > maxOutline, 0
	depths := make([]int, len(outline.Decls))
	r.Outline = []Heading{}
	for id := 1; id < len(outline.Decls); id++ {
		d := &outline.Decls[id]
		if depths[id] = depths[d.Parent]; !d.IsNode() || d.Kind == facts.Field {
			continue
		}
		if len(r.Outline) == maxOutline || crowded && !d.Kind.IsType() && !d.Kind.IsCallable() {
			left++
			continue
		}
		r.Outline = append(r.Outline, Heading{terms.Clip(outline.Text(d.Name), 200), d.Kind.Label(), depths[id], int(d.StartLine), int(d.EndLine)})
		depths[id]++
	}
	if left > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("the outline leaves out %d declarations", left))
	}
}
