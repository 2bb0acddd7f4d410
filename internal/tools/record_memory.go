package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes"
	"goshawk/internal/notes/anchor"
	"goshawk/internal/terms"
)

func recordMemoryTool() *Tool {
	return define(Tool{
		Name:    "record_memory",
		Summary: "Keep a decision or finding for later sessions. anchor ties it to a symbol, through edits, moves and renames.",
		Details: "A note is never changed: to correct one, write another that supersedes it.",
		Effect:  Additive,
		Verb: Verb{Group: "notes", Usage: "add TITLE BODY", Operands: []string{"title", "body"}, Piped: "body",
			Example: `goshawk notes add --kind decision --anchor Client.Upload "No retry on 409" "The server has the file already."` + "\n" +
				`goshawk notes add --kind summary "How uploads work" - < uploads.md`},
	}, recordMemory)
}

type recordMemoryArguments struct {
	Kind       string   `arg:"kind,required" enum:"decision,verdict,summary,signal" short:"k" help:"what sort of note it is"`
	Title      string   `arg:"title,required" help:"one line"`
	Body       string   `arg:"body,required" help:"the note, up to 1 MB"`
	Anchor     string   `arg:"anchor" short:"a" help:"name, qualified name or path:line of the symbol that it is about, or a file's path"`
	Supersedes string   `arg:"supersedes" help:"id of the note that it replaces, whose anchor it takes unless given one"`
	Tags       []string `arg:"tags" help:"words to find it by"`
}

// The values of anchor_status besides those of an anchor that was followed.
const (
	unanchored anchor.Status = "unanchored"
	// unfollowed is given while the first index is being built.
	unfollowed anchor.Status = "unknown"
)

type recordMemoryResult struct {
	ID           string        `json:"id"`
	Author       string        `json:"author"`
	WrittenAt    time.Time     `json:"written_at"`
	Anchor       string        `json:"anchor,omitempty"`
	AnchorStatus anchor.Status `json:"anchor_status"`
	RepoID       string        `json:"repoId,omitempty"`
	Envelope
}

func recordMemory(ctx context.Context, c *Call, a *recordMemoryArguments) (*recordMemoryResult, error) {
	record := notes.Record{ID: c.request.ID, Kind: a.Kind, Title: strings.TrimSpace(a.Title), Body: a.Body, Supersedes: strings.TrimSpace(a.Supersedes),
		Tags: slices.DeleteFunc(a.Tags, func(tag string) bool { return strings.TrimSpace(tag) == "" })}
	r := &recordMemoryResult{AnchorStatus: unanchored}
	err := record.Check()
	switch {
	case err != nil:
	case a.Anchor != "":
		r.AnchorStatus = anchor.Attached
		record.Anchor, err = c.pin(ctx, a.Anchor)
	case record.Supersedes != "":
		record.Anchor, r.AnchorStatus, err = c.inheritAnchor(ctx, record.Supersedes)
	}
	if err != nil {
		return nil, asUsage(err)
	}
	book, err := c.notebook(ctx, writing)
	if err != nil {
		return nil, err
	}
	record.Author = book.author
	if record, err = book.Add(ctx, record); err != nil {
		return nil, asUsage(err)
	}
	r.ID, r.Author, r.WrittenAt, r.RepoID = record.ID, record.Author, record.WrittenAt, book.repoID
	if record.Anchor != nil {
		r.Anchor = record.Anchor.Symbol
	}
	return r, nil
}

// asUsage blames the request for what the store would not take.
func asUsage(err error) error {
	if _, invalid := errors.AsType[notes.InvalidError](err); invalid {
		return UsageError{err}
	}
	return err
}

// pin returns the anchor of the one symbol that a name means.
func (c *Call) pin(ctx context.Context, name string) (pinned *anchor.Anchor, err error) {
	err = c.ViewWhole(ctx, func(s *index.Snapshot) error {
		g := graph.Of(s)
		var choice Choice
		n, err := c.resolve(ctx, g, name, &choice)
		if err != nil {
			return err
		}
		if choice.isOpen() {
			var names []string
			for _, row := range choice.Suggestions[:min(len(choice.Suggestions), 10)] {
				names = append(names, row.QualifiedName)
			}
			return Usagef("the anchor %q names several symbols, so nothing was recorded; choose from %s", terms.Clip(name, 80), joinSome(names, choice.Candidates))
		}
		if !n.InFile() {
			return Usagef("an anchor is a declaration or a file, and %q is a %s", terms.Clip(name, 80), g.Label(n))
		}
		pinned, err = anchor.NewFollower(g).Pin(ctx, n)
		return err
	})
	return pinned, err
}

// inheritAnchor pins the symbol of an earlier note as it is now. An orphaned anchor is handed on as it is.
func (c *Call) inheritAnchor(ctx context.Context, id string) (pinned *anchor.Anchor, status anchor.Status, err error) {
	_, records, err := c.allRecords(ctx)
	at := slices.IndexFunc(records, func(r notes.Record) bool { return r.ID == id })
	if at < 0 || records[at].Anchor == nil {
		return nil, unanchored, err
	}
	err = c.ViewWhole(ctx, func(s *index.Snapshot) error {
		follower := anchor.NewFollower(graph.Of(s))
		seen, err := follower.Follow(ctx, records[at].Anchor, records[at].LastSeen)
		if pinned, status = records[at].Latest(), seen.Status; err == nil && status != anchor.Orphaned {
			status = anchor.Attached
			pinned, err = follower.Pin(ctx, seen.Node)
		}
		return err
	})
	return pinned, status, err
}

func (r *recordMemoryResult) Render(t *Text) {
	if r.Anchor == "" {
		t.Linef("recorded %s", Name(r.ID))
		return
	}
	t.Linef("recorded %s on %s %s", Name(r.ID), Place(r.Anchor), Faint("("+r.AnchorStatus+")"))
}
