package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes"
	"goshawk/internal/notes/anchor"
	"goshawk/internal/terms"
)

func searchMemoryTool() *Tool {
	return define(Tool{
		Name:    "search_memory",
		Summary: "Find what earlier sessions recorded, by words, id or symbol. With no query, the latest notes.",
		Details: "A query also searches the decision document and the decision records among the project's files.",
		Verb: Verb{Group: "notes", Usage: "list [QUERY...]", Operands: []string{"query"},
			Example: "goshawk notes\ngoshawk notes list retry --kind decision\ngoshawk notes list --status orphaned"},
	}, searchMemory)
}

type searchMemoryArguments struct {
	Query             string `arg:"query" help:"words, or a note's id"`
	Kind              string `arg:"kind" enum:"decision,verdict,summary,signal,adr" short:"k" help:"keep one kind"`
	Anchor            string `arg:"anchor" short:"a" help:"keep the notes on a symbol, by its present or first name, or in a file"`
	Status            string `arg:"status" enum:"attached,edited,orphaned,any" default:"any" help:"keep by what became of the anchor; attached includes edited"`
	Since             string `arg:"since" help:"keep those written from a date (UTC) or an RFC 3339 time"`
	Until             string `arg:"until" help:"keep those written up to and including a date or time"`
	IncludeSuperseded bool   `arg:"include_superseded" help:"also give the notes that later ones replace"`
	Limit             int    `arg:"limit,more" default:"20" min:"1" max:"1000000" short:"n" help:"most notes to give"`
	Offset            int    `arg:"offset" help:"notes to pass over"`
}

type memoryRow struct {
	ID        string    `json:"id"`
	Kind      string    `json:"kind"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	Tags      []string  `json:"tags"`
	Author    string    `json:"author"`
	WrittenAt time.Time `json:"written_at"`
	// Anchor is the symbol's qualified name now, or when last seen; AnchoredAs the one it had at first, if that differs.
	Anchor       string        `json:"anchor"`
	AnchoredAs   string        `json:"anchored_as,omitempty"`
	AnchorStatus anchor.Status `json:"anchor_status"`
	Path         string        `json:"path,omitempty"`
	StartLine    int           `json:"start_line,omitempty"`
	EndLine      int           `json:"end_line,omitempty"`
	Supersedes   string        `json:"supersedes,omitempty"`
	SupersededBy string        `json:"superseded_by,omitempty"`
}

type searchMemoryResult struct {
	Records []memoryRow `json:"records"`
	RepoID  string      `json:"repoId,omitempty"`
	DecisionFiles
	Page
	Envelope
}

// allRecords returns the project's notebook, which may be nil, and what is in it.
func (c *Call) allRecords(ctx context.Context) (*notebook, []notes.Record, error) {
	book, err := c.notebook(ctx, reading)
	if book == nil {
		return nil, nil, err
	}
	records, err := book.Records(ctx)
	return book, records, err
}

func searchMemory(ctx context.Context, c *Call, a *searchMemoryArguments) (*searchMemoryResult, error) {
	if _, err := c.Root(); err != nil {
		return nil, err
	}
	book, records, err := c.allRecords(ctx)
	if err != nil {
		return nil, err
	}
	successors := notes.Successors(records)
	if records, err = a.choose(records, successors); err != nil {
		return nil, err
	}
	r, following := &searchMemoryResult{}, a.Anchor != "" || a.Status != "any"
	if !following { // anchors then need following for one page only
		records, r.Page = paged(records, a.Offset, a.Limit)
	}
	if r.Records, err = c.memoryRows(ctx, book, records, a, following); err != nil {
		return nil, err
	}
	if following {
		r.Records, r.Page = paged(r.Records, a.Offset, a.Limit)
	}
	for i := range r.Records {
		r.Records[i].SupersededBy = successors[r.Records[i].ID]
	}
	if book != nil {
		r.RepoID = book.repoID
	}
	if !following && a.Since+a.Until == "" && (a.Kind == notes.ADR || a.Query != "" && (a.Kind == "" || a.Kind == "decision")) {
		r.DecisionFiles, err = c.decisionFiles(ctx, a.Query, 0, 5)
	}
	return r, err
}

// choose applies all that needs no index. It gives the best first, or else the latest.
func (a *searchMemoryArguments) choose(records []notes.Record, successors map[string]string) ([]notes.Record, error) {
	since, _, err := parsePeriod("since", a.Since)
	if err != nil {
		return nil, err
	}
	_, until, err := parsePeriod("until", a.Until)
	if err != nil {
		return nil, err
	}
	query := strings.TrimSpace(a.Query)
	records = slices.DeleteFunc(records, func(r notes.Record) bool {
		return a.Kind != "" && r.Kind != a.Kind || r.Kind == notes.ADR && a.Kind == "" && query == "" ||
			successors[r.ID] != "" && !a.IncludeSuperseded && r.ID != query ||
			r.WrittenAt.Before(since) || a.Until != "" && r.WrittenAt.After(until)
	})
	if slices.Reverse(records); query != "" {
		records = notes.Matching(records, query)
	}
	return records, nil
}

// parsePeriod returns the first and last moments of a date, or a time twice.
func parsePeriod(argument, text string) (first, last time.Time, err error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return day, day.Add(24*time.Hour - 1), nil
	}
	if first, err = time.Parse(time.RFC3339, text); err != nil && text != "" {
		return first, first, Usagef("%s must be a date such as 2026-01-31 or a time such as 2026-01-31T09:00:00Z, not %q", argument, terms.Clip(text, 80))
	}
	return first, first, nil
}

// memoryRows follows the records' anchors, and keeps the rows that the arguments admit.
func (c *Call) memoryRows(ctx context.Context, book *notebook, records []notes.Record, a *searchMemoryArguments, needsWhole bool) (rows []memoryRow, err error) {
	fill := func(follower *recordFollower, named []graph.Node) error {
		rows = []memoryRow{}
		for _, record := range records {
			row := memoryRow{ID: record.ID, Kind: record.Kind, Title: record.Title, Body: record.Body, Tags: append([]string{}, record.Tags...),
				Author: record.Author, WrittenAt: record.WrittenAt, Supersedes: record.Supersedes, AnchorStatus: unanchored}
			isNamed := false
			if record.Anchor != nil {
				seen, err := follower.follow(ctx, record)
				if err != nil {
					return err
				}
				row.place(follower.g, record, seen)
				isNamed = row.Path != "" && (slices.Contains(named, seen.Node) || slices.Contains(named, graph.NodeOf(index.Symbol{File: seen.Node.Symbol().File}))) ||
					record.Anchor.AnswersTo(a.Anchor) || record.Latest().AnswersTo(a.Anchor)
			}
			if (a.Anchor == "" || isNamed) && (a.Status == "any" || a.Status == string(row.AnchorStatus) || a.Status == "attached" && row.Path != "") {
				rows = append(rows, row)
			}
		}
		return nil
	}
	if !slices.ContainsFunc(records, func(r notes.Record) bool { return r.Anchor != nil }) {
		err = fill(nil, nil)
		return rows, err
	}
	view := c.View
	if needsWhole {
		view = c.ViewWhole
	}
	err = view(ctx, func(s *index.Snapshot) error {
		follower := newRecordFollower(s)
		defer follower.save(ctx, book)
		var named []graph.Node
		if a.Anchor != "" {
			named = follower.g.Resolve(a.Anchor)
		}
		return fill(follower, named)
	})
	return rows, err
}

func (row *memoryRow) place(g *graph.Graph, record notes.Record, seen anchor.Sighting) {
	row.Anchor, row.AnchorStatus = record.Latest().Symbol, seen.Status
	if seen.Status != anchor.Orphaned {
		row.Anchor, row.Path = g.QualifiedName(seen.Node), g.FilePath(seen.Node)
		row.StartLine, row.EndLine = g.Span(seen.Node)
	} else if !g.Complete() {
		row.AnchorStatus = unfollowed
	}
	if row.Anchor != record.Anchor.Symbol {
		row.AnchoredAs = record.Anchor.Symbol
	}
}

func (r *searchMemoryResult) Render(t *Text) {
	if r.Total+r.FilesTotal == 0 {
		t.Empty("no notes")
	}
	r.render(t) // a few lines at most
	t.List(r.Page, len(r.Records), func(i int) { r.Records[i].render(t, t.capped && len(r.Records) > 1) })
}

// briefBody keeps one long note from crowding the others out.
const briefBody = 600

func (row *memoryRow) render(t *Text, brief bool) {
	t.Linef("%s %s %s %s", Faint(row.ID), row.Kind, Name(row.Title), Faint("("+row.Author+", "+row.WrittenAt.Format(time.DateOnly)+")"))
	status := string(row.AnchorStatus)
	if row.AnchoredAs != "" {
		status += ", was " + row.AnchoredAs
	}
	if _, local, _ := strings.Cut(row.Anchor, "::"); row.Path != "" {
		t.Linef("  on %s %s", Span(row.Path, row.StartLine, row.EndLine), strings.TrimSpace(local+" ("+status+")"))
	} else if row.Anchor != "" {
		t.Linef("  on %s (%s)", row.Anchor, status)
	}
	for _, detail := range [][2]string{{"tags", strings.Join(row.Tags, ", ")}, {"supersedes", row.Supersedes}, {"superseded by", row.SupersededBy}} {
		if detail[1] != "" {
			t.Linef("  %s", Faint(detail[0]+": "+detail[1]))
		}
	}
	body := row.Body
	if brief && len(body) > briefBody {
		body = terms.Clip(body, briefBody) + " (its id as the query gives the rest)"
	}
	for line := range strings.Lines(body) {
		t.Linef("  | %s", strings.TrimRight(line, "\r\n"))
	}
}
