package atlas

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"goshawk/internal/analysis"
	"goshawk/internal/facts"
	"goshawk/internal/index"
	"goshawk/internal/source"
	"goshawk/internal/terms"
)

const (
	maxCells = 2500
	// maxShares is the number of equal shares of a map, of which a folder needs one to be opened.
	maxShares = 900
	// maxClusters bounds the work of naming them.
	maxClusters = 48
)

// Map is a folder's code, sized by lines.
type Map struct {
	Root *Cell `json:"root"`
	// Clusters names the values of a map by cluster, from 1.
	Clusters []string `json:"clusters"`
	Notes    []string `json:"notes"`
}

// Cell is a file or folder. An open folder has children.
type Cell struct {
	Name   string `json:"name"`
	Folder bool   `json:"folder,omitempty"`
	Lines  int    `json:"lines"`
	Files  int    `json:"files"`
	// Value is a cluster's number, a count of commits or a complexity.
	Value    float64 `json:"value"`
	Children []*Cell `json:"children,omitempty"`

	of *entry
}

// MapOf maps a folder, coloured by "cluster", "churn" or "complexity".
func MapOf(ctx context.Context, s *index.Snapshot, folder, colour string) (*Map, error) {
	root := treeOf(s).find(folder)
	m := &Map{Root: &Cell{}, Clusters: []string{}, Notes: []string{}}
	if root == nil || root.isFile() {
		if first, end := s.Under(folder); first < end {
			return m, nil
		}
		return nil, fmt.Errorf("the project has no folder named %s", terms.Clip(folder, 300))
	}
	var values []int32 // by file
	var err error
	combine := meanOf
	switch colour {
	case "cluster":
		values, err = m.clusters(ctx, s, folder)
		combine = commonestOf
	case "churn":
		values, err = m.churn(ctx, s)
	case "complexity":
		values, err = complexity(ctx, s)
	default:
		err = errors.New("a map is coloured by cluster, churn or complexity")
	}
	if err != nil {
		return nil, err
	}
	var closed frontier[*Cell]
	cellOf := func(name string, e *entry) *Cell {
		cell := &Cell{Name: name, Folder: !e.isFile(), Lines: e.lines, Files: len(e.files), Value: combine(e, values), of: e}
		if cell.Folder && e.lines*maxShares >= root.lines {
			closed.add(cell, float64(e.lines))
		}
		return cell
	}
	if left := len(root.children) - maxEntries; left > 0 {
		m.Notes = append(m.Notes, fmt.Sprintf("the %d smallest entries of this folder are left out", left))
	}
	m.Root = cellOf(root.name, root)
	for cells := 0; closed.Len() > 0; {
		cell := closed.take()
		if cell != m.Root && cells+len(cell.of.children) > maxCells {
			continue
		}
		for _, child := range cell.of.children[:min(len(cell.of.children), maxEntries)] {
			// Folders that hold only another folder share its cell.
			for len(child.children) == 1 && !child.children[0].isFile() {
				child = child.children[0]
			}
			cell.Children = append(cell.Children, cellOf(strings.TrimPrefix(child.path[len(cell.of.path):], "/"), child))
		}
		cells += len(cell.Children)
	}
	return m, nil
}

// eachFile visits the files at or below an entry.
func (e *entry) eachFile(visit func(file index.FileID, lines int)) {
	if e.isFile() {
		visit(e.files[0], e.lines)
	}
	for _, child := range e.children {
		child.eachFile(visit)
	}
}

// meanOf weighs each file by its lines.
func meanOf(e *entry, values []int32) float64 {
	sum := 0
	e.eachFile(func(file index.FileID, lines int) { sum += int(values[file]) * lines })
	return float64(10*sum/max(e.lines, 1)) / 10
}

func commonestOf(e *entry, clusters []int32) float64 {
	var tally [maxClusters + 1]int
	e.eachFile(func(file index.FileID, lines int) { tally[clusters[file]] += lines })
	best := 0
	for cluster, lines := range tally {
		if lines > tally[best] {
			best = cluster
		}
	}
	return float64(best)
}

type clustersKey string

// clusters numbers the largest of those that "arch clusters" gives for the folder.
func (m *Map) clusters(ctx context.Context, s *index.Snapshot, folder string) ([]int32, error) {
	largest, err := index.MemoOrError(s, clustersKey(folder), func() ([]analysis.Cluster, error) {
		survey, err := analysis.SurveyOf(ctx, s, folder)
		if err != nil {
			return nil, err
		}
		return survey.Clusters().Page(0, maxClusters), nil
	})
	values := make([]int32, s.Len())
	for _, cluster := range largest {
		m.Clusters = append(m.Clusters, cluster.Name)
		for _, file := range cluster.Members {
			values[file] = int32(len(m.Clusters))
		}
	}
	return values, err
}

// churn counts the latest commits that changed each file.
func (m *Map) churn(ctx context.Context, s *index.Snapshot) ([]int32, error) {
	values := make([]int32, s.Len())
	commits, err := s.Log(ctx)
	switch {
	case errors.Is(err, source.ErrNoHistory):
		m.Notes = append(m.Notes, "churn is unavailable: the project has no git history")
		return values, nil
	case err == nil && len(commits) == 0:
		m.Notes = append(m.Notes, "the history is too short to show churn; if this clone is shallow, run git fetch --unshallow")
	}
	for _, commit := range commits {
		for _, path := range commit.Files {
			if file, found := s.Find(path); found {
				values[file]++
			}
		}
	}
	return values, err
}

type complexityKey struct{}

// complexity is that of each file's most complex function.
func complexity(ctx context.Context, s *index.Snapshot) ([]int32, error) {
	return index.MemoOrError(s, complexityKey{}, func() ([]int32, error) {
		files, values := treeOf(s).files, make([]int32, s.Len())
		return values, index.Parallel(ctx, index.Workers(len(files), filesPerWorker), len(files), func(jobs func(func(int) bool)) error {
			for i := range jobs {
				file := files[i]
				if s.CountKind(file, facts.Function)+s.CountKind(file, facts.Method) == 0 {
					continue
				}
				for _, d := range s.Facts(file, facts.Outline).Decls {
					if d.Kind.IsCallable() {
						values[file] = max(values[file], int32(d.Branches)+1)
					}
				}
			}
			return nil
		})
	})
}
