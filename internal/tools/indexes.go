package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/source"
)

func indexRepositoryTool() *Tool {
	return define(Tool{
		Name:    "index_repository",
		Summary: "Build or update a project's index now. No other tool needs this first.",
		Details: "It lists the files that were skipped or only partly understood.",
		Effect:  Additive,
		Verb:    Verb{Usage: "index [DIR]", Operands: []string{"project"}},
	}, indexRepository)
}

type indexArguments struct {
	Refresh        bool     `arg:"refresh" help:"discard the index and build it anew"`
	Mode           string   `arg:"mode" enum:"fast,full" default:"fast" help:"full also has a server build the edges that otherwise wait for their first use"`
	TargetProjects []string `arg:"target_projects" help:"names or folders of the projects to ask together with this one from now on; * is all that are indexed, and an empty list none"`
	Persistence    bool     `arg:"persistence" help:"also export the index to the data folder, for another machine to import"`
}

// indexCounts are the sizes of a snapshot.
type indexCounts struct {
	Files      int            `json:"files_indexed"`
	Symbols    int            `json:"symbols_indexed"`
	Nodes      int            `json:"nodes"`
	Edges      int            `json:"edges"`
	Languages  map[string]int `json:"languages"`
	IndexBytes int            `json:"index_bytes"`
}

func countsOf(s *index.Snapshot) indexCounts {
	totals, g := s.Totals(), graph.Of(s)
	counts := indexCounts{totals.Files, totals.Symbols, g.CountNodes(""), 0, map[string]int{}, totals.IndexBytes}
	maps.Copy(counts.Languages, totals.Languages)
	for edgeType := range graph.EdgeTypes {
		counts.Edges += g.CountEdges(edgeType)
	}
	return counts
}

func (n indexCounts) render(t *Text) {
	t.Linef("%d files, %d symbols, %d edges, %s of index", n.Files, n.Symbols, n.Edges, byteSize(n.IndexBytes))
	names := slices.SortedFunc(maps.Keys(n.Languages), func(a, b string) int { return cmp.Or(n.Languages[b]-n.Languages[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = fmt.Sprintf("%s %d", name, n.Languages[name])
	}
	if len(names) > 0 {
		t.Linef("%s", Faint(strings.Join(names, ", ")))
	}
}

func byteSize(bytes int) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

type indexResult struct {
	indexCounts
	Members       []memberRow `json:"members,omitempty"`
	Degraded      []coverage  `json:"degraded"`
	DegradedTotal int         `json:"degraded_total"`
	Skipped       []coverage  `json:"skipped"`
	SkippedTotal  int         `json:"skipped_total"`
	Artifact      string      `json:"artifact,omitempty"`
	Elapsed       float64     `json:"elapsed_ms"`
	Envelope
}

func indexRepository(ctx context.Context, c *Call, a *indexArguments) (*indexResult, error) {
	const listed = 100
	if a.Persistence && c.request.Hosted != nil {
		return nil, Usagef("persistence writes a file, so a team server does not take it")
	}
	if err := c.linkProjects(a.TargetProjects); err != nil {
		return nil, err
	}
	var r indexResult
	err := c.viewWorkspace(ctx, project.Need{Patience: c.host.patience, Rebuild: a.Refresh}, func(s *index.Snapshot) error {
		if a.Mode == "full" && s.Complete() {
			if _, err := graph.Of(s).CoChanges(ctx); err != nil {
				c.Notef("FILE_CHANGES_WITH is unavailable: %v", err)
			}
		}
		var degraded, unread, expected []coverage
		for _, info := range flawedFiles(s) {
			switch {
			case info.Skip == source.NotSkipped:
				degraded = append(degraded, coverageOf(info))
			case isUnreadText(info):
				unread = append(unread, coverageOf(info))
			default:
				expected = append(expected, coverageOf(info))
			}
		}
		r = indexResult{indexCounts: countsOf(s), DegradedTotal: len(degraded), SkippedTotal: len(unread) + len(expected)}
		r.Degraded, _ = paged(degraded, 0, listed)
		r.Skipped, _ = paged(append(unread, expected...), 0, listed)
		if max(r.DegradedTotal, r.SkippedTotal) > listed {
			c.Notef("skipped and degraded files are listed up to %d each; check_index_coverage lists them all", listed)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, member := range c.workspace.Counted() {
		if err := member.Unsaved(); err != nil {
			return nil, fmt.Errorf("the index cannot be saved (%w); set GOSHAWK_CACHE_DIR to a writable folder with room", err)
		}
	}
	r.Members = membersOf(c.snapshot)
	if a.Persistence {
		if err := r.persist(ctx, c); err != nil {
			return nil, err
		}
	}
	r.Elapsed = c.elapsedMilliseconds()
	return &r, nil
}

func (r *indexResult) persist(ctx context.Context, c *Call) error {
	if !c.snapshot.Complete() {
		c.Notef("nothing was exported yet; ask again once the index is ready")
		return nil
	}
	exported, err := export(ctx, c, &artifactArguments{})
	if err == nil {
		r.Artifact = exported.Artifact
	}
	return err
}

func (r *indexResult) Render(t *Text) {
	const shown = 5
	t.Linef("indexed %s in %.2f s", Name(r.Project), r.Elapsed/1000)
	r.render(t)
	renderMembers(t, r.Members)
	if r.Artifact != "" {
		t.Linef("exported to %s", Place(r.Artifact))
	}
	files := slices.Concat(r.Skipped[:min(shown, len(r.Skipped))], r.Degraded[:min(shown, len(r.Degraded))])
	for _, file := range files {
		file.render(t)
	}
	if len(files) < r.SkippedTotal+r.DegradedTotal {
		t.Linef("… %d skipped and %d partial in all: %s lists them", r.SkippedTotal, r.DegradedTotal, t.Hint("check_index_coverage"))
	}
}

func indexStatusTool() *Tool {
	return define(Tool{
		Name:    "index_status",
		Summary: "Show whether a project's index is ready, and its sizes.",
		Details: "The state is ready, building or not_indexed. It brings an index up to date, but starts no first one.",
		Verb:    Verb{Usage: "status"},
	}, indexStatus)
}

// The states of an index.
const ready, building, notIndexed = "ready", "building", "not_indexed"

type statusResult struct {
	State string `json:"state"`
	Root  string `json:"root"`
	indexCounts
	IndexDir string `json:"index_dir,omitempty"`
	Watched  bool   `json:"watched"`
	Envelope
}

func indexStatus(ctx context.Context, c *Call, _ *struct{}) (*statusResult, error) {
	const glance = time.Second
	open, err := c.Project()
	if err != nil {
		return nil, err
	}
	r := &statusResult{State: notIndexed, Root: c.root.Dir, indexCounts: indexCounts{Languages: map[string]int{}}}
	if c.request.Hosted == nil && !slices.Contains(c.host.Scope.Indexed(), r.Root) && open.Unsaved() == nil {
		return r, nil
	}
	return r, c.view(ctx, project.Need{Patience: min(c.host.patience, glance)}, func(s *index.Snapshot) error {
		r.State, r.indexCounts, r.IndexDir = ready, countsOf(s), open.IndexDir()
		if c.request.Hosted != nil {
			r.IndexDir = "" // the server's folders are its own affair
		}
		if !s.Complete() {
			r.State = building
		} else if c.host.pool.Options.Watch {
			unwatched := open.Folder().Unwatched()
			if r.Watched = unwatched == nil; !r.Watched {
				c.Notef("every question checks each file for changes: %v", unwatched)
			}
		}
		return nil
	})
}

func (r *statusResult) Render(t *Text) {
	if r.State == notIndexed {
		t.Linef("%s is not indexed yet; the first question indexes it", Place(r.Root))
		return
	}
	t.Linef("%s is %s", Place(r.Root), Name(r.State))
	r.render(t)
}
