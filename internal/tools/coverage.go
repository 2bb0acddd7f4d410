package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

func checkIndexCoverageTool() *Tool {
	return define(Tool{
		Name:    "check_index_coverage",
		Summary: "Check whether files or folders are indexed, and why not, before trusting an empty answer.",
		Details: "A status is indexed, partial, skipped, excluded or missing. A folder is followed by its files that are " +
			"not wholly indexed. It also says what is found in each language. With no arguments it checks the whole project.",
		Verb: Verb{Usage: "coverage [PATH...]", Operands: []string{"paths"}, Example: "goshawk coverage src/generated"},
	}, checkIndexCoverage)
}

type coverageArguments struct {
	Paths  []string `arg:"paths" help:"files to check"`
	Scopes []string `arg:"scopes" help:"folders to check"`
	Limit  int      `arg:"limit,more" default:"100" min:"1" max:"100000" short:"n" help:"most rows to give"`
	Offset int      `arg:"offset" help:"rows to pass over"`
}

type coverageResult struct {
	Paths []coverage `json:"paths"`
	Page
	Envelope
}

func checkIndexCoverage(ctx context.Context, c *Call, a *coverageArguments) (*coverageResult, error) {
	asked := slices.Concat(a.Paths, a.Scopes)
	if len(asked) == 0 {
		asked = []string{""}
	}
	var r coverageResult
	return &r, c.View(ctx, func(s *index.Snapshot) error {
		var rows []coverage
		for _, given := range asked {
			rows = append(rows, c.coverageAt(s, given)...)
		}
		r.Paths, r.Page = paged(rows, a.Offset, a.Limit)
		return nil
	})
}

func (c *Call) coverageAt(s *index.Snapshot, given string) []coverage {
	path, why, err := c.place(given)
	if err != nil {
		return []coverage{{Path: given, Status: excluded, Reason: err.Error(), Freshness: "fresh"}}
	}
	if file, found := s.Find(path); found {
		row := coverageOf(s.File(file))
		row.Depths = depthsOf(s, file, file+1)
		return []coverage{row}
	}
	switch {
	case why.Standing == source.Excluded:
		return []coverage{{Path: path, Status: excluded, Reason: why.Reason, Freshness: "fresh"}}
	case why.Standing == source.Missing:
		return []coverage{{Path: path, Status: missing, Reason: why.Reason, Freshness: "fresh"}}
	case why.IsFolder:
		return folderCoverage(s, path)
	}
	return []coverage{coverageOf(index.FileInfo{Path: path, Pending: true})}
}

func folderCoverage(s *index.Snapshot, path string) []coverage {
	rows := []coverage{{Path: cmp.Or(path, "."), Status: indexed, Freshness: "fresh"}}
	first, end := s.Under(path)
	for file := first; file < end; file++ {
		if row := coverageOf(s.File(file)); row.Status != indexed {
			rows = append(rows, row)
		}
	}
	rows[0].Depths = depthsOf(s, first, end)
	total := int(end - first)
	rows[0].Reason = fmt.Sprintf("%d of %d files are wholly indexed; ignored files are not counted", total-len(rows)+1, total)
	if len(rows) > 1 || !s.Complete() {
		rows[0].Status = partial
	}
	if !s.Complete() {
		rows[0].Freshness = "pending"
	}
	return rows
}

// depthsOf says what is found in each language of a range of files.
func depthsOf(s *index.Snapshot, first, end index.FileID) map[string]string {
	depths := map[string]string{}
	for file := first; file < end; file++ {
		if language := s.Language(file); s.Indexed(file) && depths[language.Name] == "" {
			depths[language.Name] = language.Depth()
		}
	}
	return depths
}

func (r *coverageResult) Render(t *Text) {
	t.List(r.Page, len(r.Paths), func(i int) { r.Paths[i].render(t) })
}
