package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// Workspace is a project with the others that are asked together with it; most often none.
// Its paths are relative to that project's root, so those of a sibling start with "../".
type Workspace struct {
	// Members starts with the project itself.
	Members []Member
	// hollow is set if that project is a mere folder around the others, so that its own files do not count.
	hollow bool
}

// Member is an open project of a workspace.
type Member struct {
	*Lease
	Name string
	// Prefix is empty, or the way from the workspace's root to the member's, ending in "/".
	Prefix string
}

// Gather opens the other members of a project's workspace. The caller keeps its own hold on the project.
func (p *Pool) Gather(home *Lease, others []string) (*Workspace, error) {
	w := &Workspace{Members: []Member{{Lease: home, Name: Name(home.root)}}}
	p.makeRoom(len(others))
	for _, root := range others {
		way, err := filepath.Rel(home.root, root)
		var lease *Lease
		if err == nil {
			lease, err = p.Acquire(root)
		}
		if err != nil {
			w.Release()
			return nil, fmt.Errorf("the workspace's member %s: %w", root, err)
		}
		w.Members = append(w.Members, Member{lease, Name(root), filepath.ToSlash(way) + "/"})
		w.hollow = w.hollow || within(home.root, root) && !isRepository(home.root)
	}
	return w, nil
}

// Release ends the holds that Gather took.
func (w *Workspace) Release() {
	for _, m := range w.Members[1:] {
		m.Release()
	}
}

// Counted returns the members whose files are the workspace's.
func (w *Workspace) Counted() []Member {
	if w.hollow {
		return w.Members[1:]
	}
	return w.Members
}

// View is Project.View for a snapshot that joins those of the members.
func (w *Workspace) View(ctx context.Context, need Need, read func(*index.Snapshot) error) error {
	home := w.Members[0]
	if len(w.Members) == 1 && home.Prefix == "" {
		return home.View(ctx, need, read)
	}
	projects := make([]*Project, len(w.Members))
	for i, m := range w.Members {
		if i > 0 || !w.hollow {
			projects[i] = m.Project
		}
	}
	return view(ctx, projects, need, func(snapshots []*index.Snapshot) error {
		if w.hollow {
			snapshots[0] = home.nothing()
		}
		members := make([]index.Member, len(snapshots))
		for i, m := range w.Members {
			members[i] = index.Member{Name: m.Name, Prefix: m.Prefix, Snapshot: snapshots[i]}
		}
		return read(home.joiner.Join(members))
	})
}

// Foresee starts the updates that a View is about to need, so that they run beside other work. It starts no first index.
func (w *Workspace) Foresee(ctx context.Context) {
	for _, m := range w.Counted() {
		if exists(m.IndexDir()) {
			m.request(request{asked: source.TimeAsked(ctx)})
		}
	}
}

// Notes are those of the members.
func (w *Workspace) Notes() (notes []string) {
	for _, m := range w.Counted() {
		for _, note := range m.Notes() {
			notes = append(notes, m.about(note))
		}
	}
	return notes
}

func (m Member) about(note string) string {
	if m.Prefix == "" {
		return note
	}
	return "in " + m.Prefix + ": " + note
}

// Holder returns the member that has a path of the workspace, and the path within that member.
func (w *Workspace) Holder(path string) (Member, string) {
	best := w.Members[0]
	for _, m := range w.Members[1:] {
		if len(m.Prefix) > len(best.Prefix) && strings.HasPrefix(path+"/", m.Prefix) {
			best = m
		}
	}
	return best, path[min(len(best.Prefix), len(path)):]
}

// Path returns the workspace's path for one within the member.
func (m Member) Path(own string) string { return strings.TrimSuffix(m.Prefix+own, "/") }

// ProjectOf returns the name of the member that has a path; "" if there is only one.
func (w *Workspace) ProjectOf(path string) string {
	if len(w.Members) == 1 {
		return ""
	}
	m, _ := w.Holder(path)
	return m.Name
}

// CleanPath is source.CleanPath for a path that may lie in any member.
func (w *Workspace) CleanPath(given string) (string, error) {
	root := w.Members[0].folder.Root()
	path, err := source.CleanPath(root, given)
	if len(w.Members) == 1 || !errors.Is(err, source.ErrOutside) {
		return path, err
	}
	if !filepath.IsAbs(given) && !strings.HasPrefix(given, "file:") {
		given = filepath.Join(root, strings.ReplaceAll(given, `\`, "/"))
	}
	for _, m := range w.Members {
		if own, outside := source.CleanPath(m.folder.Root(), given); outside == nil {
			return m.Path(own), nil
		}
	}
	return "", err
}

// List brings each member's list of files up to date.
func (w *Workspace) List(ctx context.Context) error {
	for _, m := range w.Members {
		if _, err := m.folder.List(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Explain is Folder.Explain in the member that has a path.
func (w *Workspace) Explain(path string) source.Explanation {
	m, own := w.Holder(path)
	why := m.folder.Explain(own)
	if why.Reason != "" {
		why.Reason = m.about(why.Reason)
	}
	return why
}

// Changes gathers those of the members. One that cannot be compared gets a note, unless none can.
func (w *Workspace) Changes(ctx context.Context, base source.Base) (*source.ChangeSet, error) {
	all := &source.ChangeSet{}
	var bases []string
	var failures []error
	for _, m := range w.Counted() {
		set, err := m.folder.Changes(ctx, base)
		if err != nil {
			failures = append(failures, err)
			all.Notes = append(all.Notes, m.about("the changes are not known: "+err.Error()))
			continue
		}
		bases = append(bases, m.about(set.Base))
		for _, note := range set.Notes {
			all.Notes = append(all.Notes, m.about(note))
		}
		for _, change := range set.Files {
			if change.Path = m.Path(change.Path); change.OldPath != "" {
				change.OldPath = m.Path(change.OldPath)
			}
			if holder, _ := w.Holder(change.Path); holder == m {
				all.Files = append(all.Files, change)
			}
		}
	}
	if len(bases) == 0 {
		return nil, failures[0]
	}
	all.Base = strings.Join(bases, "; ")
	slices.SortFunc(all.Files, func(a, b source.Change) int { return strings.Compare(a.Path, b.Path) })
	return all, nil
}
