package analysis

import (
	"bytes"
	"slices"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/source"
)

// FileChange is a file that differs from the base.
type FileChange struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	Project string `json:"project,omitempty"`
	// Status is added, modified, deleted or renamed; Stage is untracked, unstaged, staged or committed.
	Status string `json:"status"`
	Stage  string `json:"stage"`
	// Added and Removed count the lines that only one version has; a line that moved is neither.
	Added   int `json:"lines_added"`
	Removed int `json:"lines_removed"`
	// Opaque is set if its text could not be compared.
	Opaque bool `json:"opaque,omitempty"`
}

// DescribeChange sums up one file's change.
func DescribeChange(c source.Change) FileChange {
	described := FileChange{Path: c.Path, Status: string(c.Kind), Stage: c.Stage, Opaque: c.Opaque}
	if c.Kind == source.Renamed {
		described.OldPath = c.OldPath
	}
	surplus := map[string]int{}
	tally := func(text []byte, sign int) {
		for line := range bytes.Lines(text) {
			surplus[string(bytes.TrimSuffix(line, []byte("\n")))] += sign
		}
	}
	tally(c.Old, -1)
	tally(c.New, 1)
	for _, count := range surplus {
		described.Added, described.Removed = described.Added+max(count, 0), described.Removed+max(-count, 0)
	}
	return described
}

// Companion is a file that history expects among the changes, and that is not.
type Companion struct {
	Path string `json:"path"`
	// With is the changed file, which changed with it in Together of its Of recent commits.
	With     string `json:"with"`
	Together int    `json:"together"`
	Of       int    `json:"of"`
}

// Companions returns the few unchanged files that most surely accompany a changed one.
func Companions(snapshot *index.Snapshot, history *graph.CoChanges, changes []source.Change) []Companion {
	const most = 3
	changed := map[string]bool{}
	for _, c := range changes {
		changed[c.Path] = true
	}
	companions := []Companion{}
	for _, c := range changes {
		file, ok := snapshot.Find(c.Path)
		for _, partner := range history.Partners[file] {
			if name := snapshot.Path(partner.File); ok && !changed[name] && partner.Count*5 >= history.Commits[file]*3 {
				changed[name], companions = true, append(companions, Companion{name, c.Path, partner.Count, history.Commits[file]})
			}
		}
	}
	slices.SortStableFunc(companions, func(a, b Companion) int { return b.Together - a.Together })
	return first(companions, most)
}
