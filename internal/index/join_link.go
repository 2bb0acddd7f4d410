package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"goshawk/internal/facts"
	"goshawk/internal/link"
)

// Each member was linked alone, and those edges stand. To find where one uses
// another as a library, its files are linked once more with all the members in
// sight, and the edges that leave it are kept in one further links segment.

// Linker returns a new resolver for a snapshot, which knows where the members of a joined one begin.
func (s *Snapshot) Linker() *link.Linker {
	var prefixes []string
	for _, m := range s.Members() {
		prefixes = append(prefixes, m.Prefix)
	}
	return link.NewAcross(s, prefixes, s.Shortest)
}

// crossing is what linking a joined snapshot gave, by file.
type crossing struct {
	tree *Snapshot
	// results have only the edges between members. That of a file which was not linked is nil.
	results []*link.Result
}

// crossLinksName is the file, beside the first member's index, that spares the next process the linking.
const crossLinksName = "cross-links"

type crossLinksKey struct{}

// crossLinks returns the edges between members, which are found on first use.
func (s *Snapshot) crossLinks() *liveLinks {
	return Memo(s, crossLinksKey{}, func() *liveLinks {
		stamp, path := s.joint.fingerprint(), filepath.Join(s.joint.firstStore().dir, crossLinksName)
		found := readCrossLinks(path, stamp)
		if found == nil {
			writer := linksWriter{snapshot: s, numbers: map[Symbol]uint32{}}
			writer.add(0, &link.Result{Edges: s.joint.joiner.cross(s).proven(), Consulted: stamp})
			d := writer.finish()
			found = openLinks(s.store.keep(d, false))
			if !s.partial {
				_ = writeFile(path, d.reader()) // it only saves time
			}
		}
		live := newLiveLinks(found, s.Len())
		live.files[0] = 0 // its one owner stands for every file
		return &live
	})
}

// firstStore passes over a mere folder around the members, which has no index.
func (j *joint) firstStore() *Store {
	first := slices.IndexFunc(j.members, func(m Member) bool { return m.Snapshot.Len() > 0 })
	return j.members[max(first, 0)].Snapshot.store
}

// fingerprint stands for the text of every member. It is stored in place of the segment's clues.
func (j *joint) fingerprint() []link.Clue {
	hash := xxh3.New()
	for _, m := range j.members {
		s := m.Snapshot
		_, _ = fmt.Fprintln(hash, m.Prefix, s.store.dir, s.Len())
		for i := range s.content {
			_, _ = fmt.Fprintln(hash, s.content[i].identity)
		}
		_, _ = hash.Write(s.paths.items)
		_, _ = hash.Write(bytesOf(s.rows))
	}
	return []link.Clue{link.Clue(hash.Sum64()), link.Clue(hash.Sum64() >> 32)}
}

// readCrossLinks returns the stored segment if it is sound and has a fingerprint, or else nil.
func readCrossLinks(path string, stamp []link.Clue) (found *links) {
	_ = Guard(func() error {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if stored := openLinks(&segment{container: openContainer(data)}); slices.Equal(stored.clues.at(0), stamp) {
			found = stored
		}
		return nil
	})
	return found
}

// cross links the files that may use another member, but for those whose last result still holds.
func (j *Joiner) cross(s *Snapshot) *crossing {
	j.mu.Lock()
	before := j.linked
	j.mu.Unlock()
	now := &crossing{tree: s, results: make([]*link.Result, s.Len())}
	if s.partial {
		return now
	}
	files := s.filesThatMayCross()
	if before != nil && slices.EqualFunc(before.tree.Members(), s.Members(), func(a, b Member) bool { return a.Prefix == b.Prefix }) {
		files = now.inherit(before, files)
	}
	linker := s.Linker()
	err := Parallel(context.Background(), Workers(len(files), 2*linkBatch), len(files), func(jobs func(func(int) bool)) error {
		var result link.Result
		for i := range jobs {
			if s.File(files[i]).Gap == facts.Unlinked {
				continue
			}
			linker.Link(files[i], &result)
			leaving := slices.DeleteFunc(result.Edges, func(e link.Edge) bool { return s.MemberOf(e.From.File) == s.MemberOf(e.To.File) })
			now.results[files[i]] = &link.Result{Edges: slices.Clone(leaving), Consulted: slices.Clone(result.Consulted)}
		}
		return nil
	})
	if err != nil {
		panic(failure{err})
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.linked = now
	return now
}

// filesThatMayCross returns those in a language with packages that another member is written in too.
func (s *Snapshot) filesThatMayCross() (files []FileID) {
	families := make([]string, s.Len())
	firstHolder, isShared := map[string]int{}, map[string]bool{}
	for file := range FileID(s.Len()) {
		family := link.PackageFamily(s.Language(file))
		if families[file] = family; family == "" {
			continue
		}
		if holder, seen := firstHolder[family]; !seen {
			firstHolder[family] = s.MemberOf(file)
		} else if holder != s.MemberOf(file) {
			isShared[family] = true
		}
	}
	for file, family := range families {
		if isShared[family] {
			files = append(files, FileID(file))
		}
	}
	return files
}

// inherit takes over the results that no change since an earlier crossing bears on, and returns the other files.
func (c *crossing) inherit(before *crossing, files []FileID) (stale []FileID) {
	changed := changedPaths(before.tree, c.tree)
	clues := link.Changes(formerTree{before.tree}, c.tree, changed)
	slices.Sort(clues)
	for _, file := range files {
		old, existed := before.tree.Find(c.tree.Path(file))
		if _, edited := slices.BinarySearch(changed, c.tree.Path(file)); existed && !edited &&
			before.results[old] != nil && !intersect(before.results[old].Consulted, clues) {
			c.results[file] = c.carried(before.tree, before.results[old])
		}
		if c.results[file] == nil {
			stale = append(stale, file)
		}
	}
	return stale
}

// carried renumbers a result of an earlier snapshot. It is nil if an end is gone.
func (c *crossing) carried(before *Snapshot, old *link.Result) *link.Result {
	edges := slices.Clone(old.Edges)
	for i := range edges {
		for _, end := range [...]*Symbol{&edges[i].From, &edges[i].To} {
			key := before.Unit(*end).key
			var found bool
			if end.File, found = c.tree.Find(before.Path(end.File)); found {
				end.Decl, found = c.tree.Outline(end.File).byKey(key)
			}
			if !found {
				return nil
			}
		}
	}
	return &link.Result{Edges: edges, Consulted: old.Consulted}
}

// changedPaths returns, sorted, the paths that two snapshots do not have the same content for.
func changedPaths(a, b *Snapshot) (changed []string) {
	for file := range FileID(a.Len()) {
		if other, found := b.Find(a.Path(file)); !found || a.keyOf(file) != b.keyOf(other) {
			changed = append(changed, a.Path(file))
		}
	}
	for file := range FileID(b.Len()) {
		if _, found := a.Find(b.Path(file)); !found {
			changed = append(changed, b.Path(file))
		}
	}
	slices.Sort(changed)
	return changed
}

// proven returns the edges that rest on an import: the member that gave them imports
// from the other one, or from one that does, and has no such thing of its own.
func (c *crossing) proven() (edges []link.Edge) {
	s := c.tree
	type use struct {
		family   string
		from, to int
	}
	var uses []use
	imported := map[use]bool{}
	for file, result := range c.results {
		if result == nil {
			continue
		}
		for _, e := range result.Edges {
			near, far, direction := e.From, e.To, Out
			if s.MemberOf(near.File) != s.MemberOf(FileID(file)) {
				near, far, direction = far, near, In
			}
			if e.Type == link.MayCall || e.Strategy == link.ByNameAlone || s.hasOwn(near, far, direction, e) {
				continue
			}
			u := use{link.PackageFamily(s.Language(FileID(file))), s.MemberOf(near.File), s.MemberOf(far.File)}
			edges, uses = append(edges, e), append(uses, u)
			// A path in Rust needs no import: the dependency in Cargo.toml stands for one.
			imported[u] = imported[u] || e.Type == link.Imports || u.family == "rust"
		}
	}
	for grew := true; grew; {
		grew = false
		for u, known := range imported {
			for via := 0; !known && via < len(s.Members()); via++ {
				if known = imported[use{u.family, u.from, via}] && imported[use{u.family, via, u.to}]; known {
					imported[u], grew = true, true
				}
			}
		}
	}
	kept := edges[:0]
	for i, e := range edges {
		if imported[uses[i]] {
			kept = append(kept, e)
		}
	}
	return kept
}

// hasOwn reports whether a member, linked alone, bound the same use to a namesake of its own.
func (s *Snapshot) hasOwn(near, far Symbol, direction Direction, e link.Edge) bool {
	name := func(of Symbol) string {
		outline := s.Outline(of.File)
		return outline.Text(outline.Decls[of.Decl].Name)
	}
	return slices.ContainsFunc(s.Sites(nil, near, direction, 1<<e.Type|WithinProjects), func(own Site) bool {
		return own.Line == e.Line && name(own.Other) == name(far)
	})
}
