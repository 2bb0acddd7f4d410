package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Past these limits on one repository's earlier texts, a change is still listed but is Opaque.
const (
	maxComparedFiles = 5000
	maxComparedBytes = 256 << 20
)

// ChangeSet is how the files differ from a base.
type ChangeSet struct {
	// Base describes what was compared with.
	Base string
	// Files is in the order of paths.
	Files []Change
	Notes []string
}

// ChangeKind is what happened to a file.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
	Renamed  ChangeKind = "renamed"
)

// Change is one file that differs from the base.
type Change struct {
	// Path is where the file is now, or was until deleted. OldPath is "" for an added file.
	Path, OldPath string
	Kind          ChangeKind
	// Stage is how far the file's latest edit has come: untracked, unstaged, staged or committed.
	Stage string
	// Old and New are the texts, decoded as Read does.
	Old, New []byte
	// Opaque is set if the texts are not to be had, as for a binary file.
	Opaque bool
}

// Changes implements History. It covers submodules, and the repositories in a folder that is not one itself.
func (f *Folder) Changes(ctx context.Context, base Base) (*ChangeSet, error) {
	listing, repos, err := f.repositories(ctx)
	if err != nil {
		return nil, err
	}
	set := &ChangeSet{}
	var outer *git
	var outerCommit string
	folders := slices.Sorted(maps.Keys(repos))
	for i, folder := range folders {
		g, err := newGit(ctx, f.absolute(folder))
		var commit, description string
		if err == nil && outerCommit != "" {
			commit = submoduleCommit(ctx, outer, outerCommit, g, folder)
		}
		if err == nil && commit == "" {
			commit, description, err = base.resolve(ctx, g)
		}
		var candidates []Change
		if err == nil {
			candidates, err = repos[folder].candidates(ctx, g, listing, commit, folders[i+1:])
		}
		if err == nil {
			err = f.addChanges(ctx, set, repos[folder], g, commit, candidates)
		}
		switch {
		case err != nil && folder == "":
			return nil, err
		case err != nil:
			set.Notes = append(set.Notes, fmt.Sprintf("the repository in %s was not compared: %v", folder, err))
		case folder == "":
			outer, outerCommit = g, commit
			set.Base = strings.TrimSuffix(fmt.Sprintf("%s (%.10s)", description, commit), " ()")
		case set.Base == "":
			set.Base = "each repository's own base"
		}
	}
	if set.Base == "" {
		return nil, fmt.Errorf("%w%s", ErrNoHistory, strings.Join(append([]string{""}, set.Notes...), "; "))
	}
	slices.SortFunc(set.Files, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return set, nil
}

// repositories returns the project's files and, by base, the repositories that govern them.
// Git is then run without f.mu, so that other questions need not wait for it.
func (f *Folder) repositories(ctx context.Context) (*Listing, map[string]*repository, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	listing, err := f.list(ctx)
	if err != nil {
		return nil, nil, err
	}
	repos := maps.Clone(f.repos)
	if f.top.outer.repo == nil {
		delete(repos, "")
	}
	return listing, repos, nil
}

// submoduleCommit returns the commit at which the outer repository had a submodule, or "".
func submoduleCommit(ctx context.Context, outer *git, outerCommit string, inner *git, folder string) string {
	pinned, err := outer.run(ctx, "", "rev-parse", "--verify", "--quiet", outerCommit+":./"+strings.TrimSuffix(folder, "/"))
	if err != nil {
		return ""
	}
	commit, _ := inner.commit(ctx, strings.TrimSpace(pinned))
	return commit
}

func (f *Folder) addChanges(ctx context.Context, set *ChangeSet, r *repository, g *git, commit string, candidates []Change) error {
	candidates, err := f.inProject(ctx, r.base, candidates)
	if err != nil {
		return err
	}
	// Of each candidate git says only where to look. The contents say what happened.
	found, err := g.findBlobs(ctx, commit, r.above, candidates)
	if err != nil {
		return err
	}
	var blobs []blob
	for i, c := range candidates {
		if c.Path != c.OldPath || !f.holds(r.base+c.Path, found[i]) {
			candidates[len(blobs)], blobs = c, append(blobs, found[i])
		}
	}
	candidates = candidates[:len(blobs)]
	if err := g.readBlobs(ctx, blobs[:min(len(blobs), maxComparedFiles)], f.maxSize); err != nil {
		return err
	}
	var changes []Change
	for i, c := range candidates {
		c.Path, c.OldPath = r.base+c.Path, r.base+c.OldPath
		if f.compare(&c, blobs[i], i < maxComparedFiles) {
			changes = append(changes, c)
		}
	}
	if extra := len(candidates) - maxComparedFiles; extra > 0 {
		set.Notes = append(set.Notes, fmt.Sprintf("%d changed files past the first %d were not read; choose a nearer base", extra, maxComparedFiles))
	}
	set.Files = append(set.Files, pairMoves(changes)...)
	return nil
}

// inProject keeps those of a repository's candidates that concern the project.
func (f *Folder) inProject(ctx context.Context, base string, candidates []Change) ([]Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := f.ensureListed(ctx); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(candidates, func(c Change) bool { return !f.concerns(ctx, base+c.Path) }), nil
}

// concerns reports whether a file is in the project, or would be if it still existed. It needs f.mu.
func (f *Folder) concerns(ctx context.Context, file string) bool {
	if !isInside(file) {
		return false
	}
	n, _ := f.top.descend(file)
	if _, listed := n.findFile(file); listed {
		return true
	}
	if _, err := f.lstat(file); err == nil || n.excluded != "" {
		return false
	}
	own := scope{repo: n.scope.repo, ownRules: n.scope.ownRules, set: n.scope.set}
	step := n.path
	for name := range strings.SplitSeq(file[len(n.path):], "/") {
		step += name
		if excluded, _ := own.judge(ctx, step, name, step != file); excluded != "" {
			return false
		}
		step += "/"
	}
	return true
}

// compare fills in a candidate's texts and kind, and reports whether it has changed at all.
func (f *Folder) compare(c *Change, old blob, read bool) bool {
	_, err := f.lstat(c.Path)
	exists := err == nil
	switch {
	case !exists && old.id == "":
		return false
	case !exists:
		c.Kind, c.Path = Deleted, c.OldPath
	case old.id == "":
		c.Kind, c.OldPath = Added, ""
	case c.Path != c.OldPath:
		c.Kind = Renamed
	default:
		c.Kind = Modified
	}
	c.Opaque = !read || old.id != "" && (!old.read || isKeyFile(c.OldPath))
	if exists && !c.Opaque {
		text, err := f.Read(c.Path, nil)
		c.New, c.Opaque = text.Bytes, err != nil || text.Skip != NotSkipped
	}
	if old.id != "" && !c.Opaque {
		text := f.decoder.text(c.OldPath, []byte(old.content))
		c.Old, c.Opaque = text.Bytes, text.Skip != NotSkipped
	}
	if c.Opaque {
		c.Old, c.New = nil, nil
	}
	return c.Kind != Modified || c.Opaque || !bytes.Equal(c.Old, c.New) || mayHideSecrets(c.Path, c.New)
}

// pairMoves joins a deleted file and an added one with the same text, which git does only once both are staged.
func pairMoves(changes []Change) []Change {
	deleted := map[string]*Change{}
	for i, c := range changes {
		if c.Kind == Deleted && len(c.Old) > 0 {
			deleted[string(c.Old)] = &changes[i]
		}
	}
	for i, c := range changes {
		if from := deleted[string(c.New)]; c.Kind == Added && from != nil && from.Kind == Deleted {
			changes[i].Kind, changes[i].OldPath, changes[i].Old = Renamed, from.OldPath, from.Old
			from.Kind = ""
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Kind == "" })
}
