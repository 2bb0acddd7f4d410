package index

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"goshawk/internal/source"
)

// Member is one project's part in a joined snapshot.
type Member struct {
	Name string
	// Prefix stands before each of its paths. It is empty or ends in "/", and no two members share one.
	Prefix   string
	Snapshot *Snapshot
}

// Joiner shows the snapshots of several projects as one, which answers every question
// that a project's own does. It copies the lists of files, and shares the segments.
// The zero value is ready, and is safe for concurrent use.
type Joiner struct {
	carried sync.Map // see Carried

	mu   sync.Mutex
	last *Snapshot
	// linked is what the next search for uses between members starts from.
	linked *crossing
}

// joint is what a joined snapshot knows of its members.
type joint struct {
	joiner  *Joiner
	members []Member
	origins []origin // by file
}

// origin is a file's place in the member that it came from.
type origin struct {
	member int32
	file   FileID
}

// Join returns the members as one snapshot: the same as last time if they are.
// Its root is that of the first. Where one lies inside another, the inner one has the files.
func (j *Joiner) Join(members []Member) *Snapshot {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.last == nil || !slices.Equal(j.last.joint.members, members) {
		j.last = (&joint{joiner: j, members: slices.Clone(members)}).snapshot()
	}
	return j.last
}

func (j *joint) snapshot() *Snapshot {
	s := &Snapshot{store: j.members[0].Snapshot.store, joint: j}
	paths := j.listFiles()
	// numbers gives, by member, the joined number of each of its files.
	numbers, firstSlots := make([][]FileID, len(j.members)), make([]fileRow, len(j.members))
	var slots fileRow
	for i, m := range j.members {
		numbers[i], firstSlots[i] = slices.Repeat([]FileID{noFile}, m.Snapshot.Len()), slots
		slots.content.slot += uint32(len(m.Snapshot.content))
		slots.links.slot += uint32(len(m.Snapshot.links))
	}
	s.paths.starts = make([]uint32, 1, len(paths)+1)
	s.rows = make([]fileRow, len(paths))
	for id, from := range j.origins {
		numbers[from.member][from.file] = FileID(id)
		s.paths.items = append(s.paths.items, paths[id]...)
		s.paths.endRow()
		row, first := j.members[from.member].Snapshot.rows[from.file], &firstSlots[from.member]
		row.content, row.links = row.content.after(first.content.slot), row.links.after(first.links.slot)
		s.rows[id] = row
	}
	var units uint32
	for i, m := range j.members {
		s.partial = s.partial || m.Snapshot.partial
		for _, c := range m.Snapshot.content {
			s.content = append(s.content, liveContent{c.content, renumbered(c.files, numbers[i]), units})
			units += c.units.len()
		}
		for _, l := range m.Snapshot.links {
			live := newLiveLinks(l.links, len(paths))
			live.files, live.prefix = renumbered(l.files, numbers[i]), m.Prefix
			s.links = append(s.links, live)
		}
	}
	return s
}

// listFiles fills in the origins, and returns the joined paths.
func (j *joint) listFiles() []string {
	type entry struct {
		path string
		origin
	}
	var entries []entry
	for i, m := range j.members {
		for file := range FileID(m.Snapshot.Len()) {
			if path := m.Prefix + m.Snapshot.Path(file); j.holderOf(path) == i {
				entries = append(entries, entry{path, origin{int32(i), file}})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	paths := make([]string, len(entries))
	j.origins = make([]origin, len(entries))
	for i, e := range entries {
		paths[i], j.origins[i] = e.path, e.origin
	}
	return paths
}

// holderOf returns the member with the longest prefix of a path, or else the first.
func (j *joint) holderOf(path string) (best int) {
	longest := -1
	for i, m := range j.members {
		if len(m.Prefix) > longest && strings.HasPrefix(path, m.Prefix) {
			best, longest = i, len(m.Prefix)
		}
	}
	return best
}

func (p place) after(slots uint32) place {
	if p.isSet() {
		p.slot += slots
	}
	return p
}

func renumbered(files, numbers []FileID) []FileID {
	now := slices.Clone(files)
	for i, file := range files {
		if file != noFile {
			now[i] = numbers[file]
		}
	}
	return now
}

// Members returns the projects that were joined, which must not be changed; none for a project's own snapshot.
func (s *Snapshot) Members() []Member {
	if s.joint == nil {
		return nil
	}
	return s.joint.members
}

// MemberOf returns the number of the member that a file came from; zero in a project's own snapshot.
func (s *Snapshot) MemberOf(file FileID) int {
	if s.joint == nil {
		return 0
	}
	return int(s.joint.origins[file].member)
}

// ProjectOf returns the name of the member that holds a file or folder; "" in a project's own snapshot.
func (s *Snapshot) ProjectOf(path string) string {
	if s.joint == nil {
		return ""
	}
	return s.joint.members[s.joint.holderOf(path+"/")].Name
}

// Shortest returns a joined snapshot's own spelling of a clean path. One that a sibling
// gives may leave the root and come back, as "../app/main.go" does if the root is app.
func (s *Snapshot) Shortest(path string) string {
	if s.joint == nil || !strings.HasPrefix(path, "../") {
		return path
	}
	switch way, err := filepath.Rel(s.store.root, filepath.Join(s.store.root, path)); {
	case err != nil:
		return path
	case way == ".":
		return ""
	default:
		return filepath.ToSlash(way)
	}
}

func (j *joint) source(file FileID, buf []byte) ([]byte, error) {
	m := j.members[j.origins[file].member]
	text, err := m.Snapshot.Source(j.origins[file].file, buf)
	if changed, ok := errors.AsType[*ChangedError](err); ok {
		changed.Member = int(j.origins[file].member)
	}
	return text, err
}

// log merges the logs of the members that have one.
func (j *joint) log(ctx context.Context, length int) (merged []source.Commit, err error) {
	err = source.ErrNoHistory
	for _, m := range j.members {
		commits, failure := m.Snapshot.LogOf(ctx, length)
		if errors.Is(failure, source.ErrNoHistory) {
			continue
		} else if err = failure; err != nil {
			return nil, err
		}
		for _, commit := range commits {
			commit.Files = slices.Clone(commit.Files)
			for i, path := range commit.Files {
				commit.Files[i] = m.Prefix + path
			}
			merged = append(merged, commit)
		}
	}
	slices.SortStableFunc(merged, func(a, b source.Commit) int { return b.Time.Compare(a.Time) })
	return merged, err
}
