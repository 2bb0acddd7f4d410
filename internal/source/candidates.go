package source

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"weak"

	"golang.org/x/sync/errgroup"

	"goshawk/internal/terms"
)

// workState is all that decides which files of a repository differ from a commit.
type workState struct {
	listing      weak.Pointer[Listing]
	index        input
	head, commit string
}

// knownCandidates is git's answer in one state.
type knownCandidates struct {
	workState
	files []Change
}

// candidates is [git.candidates], which is asked only if something was touched since the last time. The
// listing must have been made before the call. It leaves out the folders of other repositories.
func (r *repository) candidates(ctx context.Context, g *git, listing *Listing, commit string, others []string) ([]Change, error) {
	head, err := g.head(ctx)
	if err != nil {
		return nil, err
	}
	now, known := workState{weak.Make(listing), noteInput(filepath.Join(r.private, "index")), head, commit}, r.lastCandidates.Load()
	if known == nil || known.workState != now {
		var suspects []string
		var indexed []Change
		var both errgroup.Group
		both.Go(func() (err error) { suspects, err = r.suspects(ctx, g, listing, now.index.stamp); return err })
		both.Go(func() (err error) { indexed, err = g.differingInIndex(ctx, commit); return err })
		if err := both.Wait(); err != nil {
			return nil, err
		}
		suspects = slices.DeleteFunc(suspects, func(file string) bool { return terms.HasAnyPrefix(r.base+file, others...) })
		known = &knownCandidates{workState: now}
		if known.files, err = g.candidates(ctx, indexed, r.above, suspects); err != nil {
			return nil, err
		}
		r.lastCandidates.Store(known)
	}
	return slices.Clone(known.files), nil
}

// differingInIndex lists the files that git's index does not have as a commit does.
func (g *git) differingInIndex(ctx context.Context, commit string) (found []Change, err error) {
	if commit == "" {
		emptyTree, err := g.run(ctx, "", "hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		commit = strings.TrimSpace(emptyTree)
	}
	out, err := g.run(ctx, "", "diff-index", "--cached", "--name-status", "-z", "--find-renames", "--relative", commit, "--")
	if err != nil {
		return nil, err
	}
	for fields := strings.Split(out, "\x00"); len(fields) > 2; fields = fields[2:] {
		c := Change{Path: fields[1], OldPath: fields[1], Stage: "committed"}
		if strings.HasPrefix(fields[0], "R") {
			c.Path, fields = fields[2], fields[1:]
		}
		found = append(found, c)
	}
	return found, nil
}

// candidates lists the files that may differ from a commit: those that do in git's index, and
// the edited ones among some suspects. All paths are relative to git's folder.
func (g *git) candidates(ctx context.Context, indexed []Change, above string, suspects []string) ([]Change, error) {
	found := map[string]Change{}
	for _, c := range indexed {
		found[c.Path], suspects = c, append(suspects, c.Path, c.OldPath)
	}
	out, err := g.status(ctx, suspects)
	if err != nil {
		return nil, err
	}
	renamedFrom := map[string]bool{}
	for _, c := range found {
		renamedFrom[c.OldPath] = c.OldPath != c.Path
	}
	for entry := range strings.SplitSeq(out, "\x00") {
		if len(entry) < len("XY p") || strings.HasSuffix(entry, "/") {
			continue
		}
		file := strings.TrimPrefix(entry[len("XY "):], above)
		c, ok := found[file]
		if !ok {
			c = Change{Path: file, OldPath: file}
		}
		c.Stage = stageOf(entry[1])
		if !renamedFrom[file] || entry[0] != 'D' {
			found[file] = c
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Change) int { return strings.Compare(a.Path, b.Path) }), nil
}

// status returns what "git status" says of at least some paths.
func (g *git) status(ctx context.Context, paths []string) (string, error) {
	// Git matches every file against each path, so with more of them checking all files is quicker.
	const mostPaths = 48
	if paths = slices.Compact(slices.Sorted(slices.Values(paths))); len(paths) == 0 {
		return "", nil
	} else if len(paths) > mostPaths {
		paths = []string{"."}
	}
	options := []string{"--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all", "--"}
	return g.run(ctx, "", "status", append(options, paths...)...)
}

// stageOf reads the column of "git status" that describes the work tree.
func stageOf(column byte) string {
	switch column {
	case '?':
		return "untracked"
	case ' ':
		return "staged"
	}
	return "unstaged"
}
