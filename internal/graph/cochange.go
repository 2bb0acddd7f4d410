package graph

import (
	"cmp"
	"context"
	"slices"

	"goshawk/internal/index"
	"goshawk/internal/overlay"
	"goshawk/internal/source"
)

// FileChangesWith is the type of edge that CoChanges holds. It comes from history,
// not from the snapshot, so it is no EdgeType and counts in no degree.
const FileChangesWith = "FILE_CHANGES_WITH"

const (
	coChangeCommits = 2000
	// A commit of more files is a sweep, such as a reformatting, and ties none of them together.
	maxCoChangeFiles = 20
	minCoChanges     = 3
	minCoupling      = 0.3
)

// Partner is a file that is often changed in the same commit as another.
type Partner struct {
	File index.FileID
	// Count is the number of commits that changed both, and Coupling their share of
	// the commits of the file that changes less often.
	Count    int
	Coupling float64
}

// CoChanges says which files change together in recent history.
type CoChanges struct {
	// Partners holds each pair under both its files, in the order of paths.
	Partners map[index.FileID][]Partner
	// Commits counts, for each file, the commits that were considered.
	Commits map[index.FileID]int
}

// CoChanges counts them in the snapshot's log. Outside git the error is source.ErrNoHistory.
func (g *Graph) CoChanges(ctx context.Context) (*CoChanges, error) {
	defer overlay.Begin(g.Snapshot, "reading the history", 0).End()
	commits, err := g.Log(ctx)
	if err != nil {
		return nil, err
	}
	return g.countCoChanges(commits[:min(len(commits), coChangeCommits)]), nil
}

func (g *Graph) countCoChanges(commits []source.Commit) *CoChanges {
	c := &CoChanges{Partners: map[index.FileID][]Partner{}, Commits: map[index.FileID]int{}}
	together := map[[2]index.FileID]int{}
	for _, commit := range commits {
		if len(commit.Files) > maxCoChangeFiles {
			continue
		}
		var files []index.FileID
		for _, path := range commit.Files {
			if file, ok := g.Find(path); ok && g.Indexed(file) {
				for _, other := range files {
					together[[2]index.FileID{min(file, other), max(file, other)}]++
				}
				files = append(files, file)
				c.Commits[file]++
			}
		}
	}
	for pair, count := range together {
		coupling := float64(count) / float64(min(c.Commits[pair[0]], c.Commits[pair[1]]))
		for side := 0; side < 2 && count >= minCoChanges && coupling >= minCoupling; side++ {
			c.Partners[pair[side]] = append(c.Partners[pair[side]], Partner{pair[1-side], count, coupling})
		}
	}
	for _, partners := range c.Partners {
		slices.SortFunc(partners, func(a, b Partner) int { return cmp.Compare(a.File, b.File) })
	}
	return c
}
