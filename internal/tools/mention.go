package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes"
	"goshawk/internal/notes/anchor"
	"goshawk/internal/project"
	"goshawk/internal/terms"
)

// recordFollower follows the anchors of records, and remembers how their symbols have changed.
// Many small changes then never add up to one that is too large to follow.
type recordFollower struct {
	*anchor.Follower
	g         *graph.Graph
	sightings map[string]*anchor.Anchor
}

func newRecordFollower(s *index.Snapshot) *recordFollower {
	return &recordFollower{anchor.NewFollower(graph.Of(s)), graph.Of(s), map[string]*anchor.Anchor{}}
}

func (f *recordFollower) follow(ctx context.Context, r notes.Record) (anchor.Sighting, error) {
	seen, err := f.Follow(ctx, r.Anchor, r.LastSeen)
	if err != nil || seen.Status == anchor.Orphaned || !f.g.Complete() || !f.Changed(seen.Node, r.Anchor, r.LastSeen) {
		return seen, err
	}
	pinned, err := f.Pin(ctx, seen.Node)
	if err == nil {
		f.sightings[r.ID] = pinned
	}
	return seen, err
}

func (f *recordFollower) save(ctx context.Context, book *notebook) {
	if !book.seesMore {
		_ = book.Saw(ctx, f.sightings) // the anchors as they were still lead there
	}
}

// stretch is some lines that an answer shows, or, by its qualified name alone, a symbol that is gone.
type stretch struct {
	path       string
	start, end int
	gone       string
}

// showsCode is a result that mentions the notes on what it shows.
type showsCode interface{ stretches() []stretch }

func (r *locateResult) stretches() (all []stretch) {
	for _, cited := range r.Citations {
		all = append(all, stretch{path: cited.Path, start: cited.StartLine, end: cited.EndLine})
	}
	return all
}

func (r *readResult) stretches() []stretch {
	return []stretch{{path: r.Path, start: r.Start, end: r.End}}
}

func (r *detectChangesResult) stretches() (all []stretch) {
	add := func(row graph.Row) {
		all = append(all, stretch{path: row.FilePath, start: row.StartLine, end: row.EndLine})
	}
	for _, seed := range r.Seeds {
		if seed.Change == "removed" {
			all = append(all, stretch{gone: seed.QualifiedName})
		} else {
			add(seed.Row)
		}
	}
	for _, reached := range slices.Concat(r.Impacted, r.Tests) {
		add(reached.Row)
	}
	return all
}

// mentionPatience is how long a read, which needs no index of its own, waits for one to place notes with.
const mentionPatience = time.Second

// mentionNotes adds one line about the notes on the code that a result shows. For a user who has none, it is one stat.
func (c *Call) mentionNotes(ctx context.Context, result showsCode) {
	book, err := c.notebook(ctx, glancing)
	var records []notes.Record
	if book != nil {
		records, err = book.Anchored(ctx)
	}
	var mentions []string
	mention := func(s *index.Snapshot) (err error) {
		follower := newRecordFollower(s)
		defer follower.save(ctx, book)
		mentions, err = follower.mentions(ctx, records, result.stretches())
		return err
	}
	switch {
	case err != nil || len(records) == 0:
	case c.snapshot != nil:
		err = index.Guard(func() error { return mention(c.snapshot) })
	case c.workspace != nil && c.mayHoldAnchors(result.stretches(), records):
		err = c.workspace.View(ctx, project.Need{Patience: mentionPatience}, mention)
	}
	if err != nil {
		c.Notef("the recorded notes are unavailable: %v", err)
	} else if len(mentions) > 0 {
		const shown = 3
		c.Notef("recorded notes on this code (search_memory has them in full): %s", joinFirst(mentions, shown))
	}
}

// mayHoldAnchors spares most reads the opening of the index.
func (c *Call) mayHoldAnchors(stretches []stretch, records []notes.Record) bool {
	return slices.ContainsFunc(stretches, func(s stretch) bool {
		member, own := c.workspace.Holder(s.path)
		text, _ := member.Folder().Read(own, nil) // if it has gone, the path alone decides
		mayLieHere := anchor.MayLieIn(s.path, terms.View(text.Bytes))
		return slices.ContainsFunc(records, func(r notes.Record) bool { return mayLieHere(r.Anchor) || mayLieHere(r.Latest()) })
	})
}

// mentions describes the records whose symbols overlap some stretches: in the order of those, and the latest first.
func (f *recordFollower) mentions(ctx context.Context, records []notes.Record, stretches []stretch) ([]string, error) {
	var shown []graph.Node
	ranks := map[graph.Node]int{}
	for i, s := range stretches {
		file, found := f.g.Find(s.path)
		if !found {
			continue
		}
		for n := range f.g.NodesIn(file, "") {
			if start, end := f.g.Span(n); start <= s.end && s.start <= end && ranks[n] == 0 {
				shown, ranks[n] = append(shown, n), i+1
			}
		}
	}
	byRank, mayBeShown := make([][]string, len(stretches)+1), f.MayLeadTo(shown)
	for _, r := range slices.Backward(records) {
		gone := slices.IndexFunc(stretches, func(s stretch) bool { return s.gone == r.Anchor.Symbol || s.gone == r.Latest().Symbol })
		if gone < 0 && !mayBeShown(r.Anchor, r.LastSeen) {
			continue
		}
		seen, err := f.follow(ctx, r)
		if err != nil {
			return nil, err
		}
		name, rank := r.Latest().Name, gone+1
		if seen.Status != anchor.Orphaned {
			name, rank = f.g.Name(seen.Node), max(rank, ranks[seen.Node])
		}
		if seen.Status != anchor.Attached {
			name += " (" + string(seen.Status) + ")"
		}
		byRank[rank] = append(byRank[rank], fmt.Sprintf("%s %q on %s", r.Kind, terms.Clip(strings.Join(strings.Fields(r.Title), " "), 60), name))
	}
	return slices.Concat(byRank[1:]...), nil
}
