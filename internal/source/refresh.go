package source

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// touched holds the names in each folder that may have changed.
type touched map[*node]map[string]bool

func (t touched) add(n *node, name string) {
	if t[n] == nil {
		t[n] = map[string]bool{}
	}
	t[n][name] = true
}

// hardLink is a file that can be written under another name, unseen by its folder's watch.
type hardLink struct {
	folder *node
	Entry
}

// gainedLink reports whether some file is hard-linked now that was not before.
func gainedLink(before, now []hardLink) bool {
	known := make(map[uint64]bool, len(before))
	for _, link := range before {
		known[link.Stamp.Inode] = true
	}
	return slices.ContainsFunc(now, func(link hardLink) bool { return !known[link.Stamp.Inode] })
}

// refresh brings the tree up to date and reports whether any file of the project was touched.
func (f *Folder) refresh(ctx context.Context) (changed bool, err error) {
	info, err := os.Stat(f.root)
	if err != nil {
		return false, fmt.Errorf("cannot read the folder %s: %w", f.root, cause(err))
	}
	identity := describe(info).stamp.Inode
	workTree, inGit := findWorkTree(f.root)
	sweep := !f.trusted || identity != f.identity || inGit != (f.outer != nil) || inGit && workTree != f.outer.gitFolders
	f.identity = identity

	changes := touched{}
	if f.watcher != nil && !f.watcher.drain(changes) {
		sweep = true
	}
	for base, r := range f.repos {
		if r.outdated() {
			delete(f.repos, base)
			sweep = true
			continue
		}
		files := r.reloadIndex(ctx)
		// Whether the root counts as part of the repository can hang on any one file.
		sweep = sweep || len(files) > 0 && (r.failure != nil || r == f.outer && (f.top.outer.repo == nil || len(r.tracked) == 0))
		for i := 0; i < len(files) && !sweep; i++ {
			changes.add(f.top.descend(files[i]))
		}
	}
	if sweep || changes[f.top][""] {
		return true, f.sweep(ctx)
	}
	for _, link := range f.linked {
		if info, _ := f.lstat(link.Path); info.stamp != link.Stamp {
			changes.add(link.folder, link.Path[len(link.folder.path):])
		}
	}
	return f.apply(ctx, changes), f.top.failure
}

// newTop returns the root's node, yet to be read, and the repository around it if there is one.
func (f *Folder) newTop(ctx context.Context) (top *node, outer *repository) {
	top = &node{}
	if found, ok := findWorkTree(f.root); ok {
		outer = f.repository(ctx, found, "")
		top.outer = outer.rootScope(ctx)
	}
	top.outer.set = f.set
	return top, outer
}

// sweep reads the whole tree anew.
func (f *Folder) sweep(ctx context.Context) error {
	var top *node
	top, f.outer = f.newTop(ctx)
	f.scan(ctx, []*node{top})
	if f.top != nil {
		f.drop(f.top)
	}
	if f.top = top; top.failure != nil {
		return fmt.Errorf("cannot read the folder %s: %w", f.root, cause(top.failure))
	}
	return nil
}

// apply looks again at just the touched entries, and reports whether any belongs or belonged to the project.
func (f *Folder) apply(ctx context.Context, changes touched) (changed bool) {
	var fresh []*node
	// Parents come first, as reading one anew covers all below it.
	for _, n := range slices.SortedFunc(maps.Keys(changes), byNodePath) {
		names := changes[n]
		switch {
		case n.dropped:
		case n.failure != nil || slices.ContainsFunc(slices.Collect(maps.Keys(names)), shapesScope):
			f.drop(n)
			*n = node{path: n.path, outer: n.outer}
			fresh, changed = append(fresh, n), true
		case n.excluded == "":
			added, relevant := f.revisit(ctx, n, names)
			fresh, changed = append(fresh, added...), changed || relevant
		}
	}
	if len(fresh) > 0 {
		f.scan(ctx, fresh)
	}
	return changed
}

// revisit replaces the named entries of n, and returns the folders among them, which are yet to be scanned.
func (f *Folder) revisit(ctx context.Context, n *node, names map[string]bool) (added []*node, changed bool) {
	isTouched := func(file string) bool { return names[strings.TrimSuffix(file[len(n.path):], "/")] }
	before := len(n.files) + len(n.folders)
	n.files = slices.DeleteFunc(n.files, func(e Entry) bool { return isTouched(e.Path) })
	n.linked = slices.DeleteFunc(n.linked, isTouched)
	n.folders = slices.DeleteFunc(n.folders, func(inner *node) bool {
		if isTouched(inner.path) {
			f.drop(inner)
		}
		return inner.dropped
	})
	keptFiles, keptFolders := len(n.files), len(n.folders)

	h, err := open(f.root, n.path, true)
	if err != nil {
		n.failure = err
		return nil, true
	}
	defer h.close()
	for name := range names {
		if name != "" {
			f.admit(ctx, n, h, dirent{name: name})
		}
	}
	added = slices.Clone(n.folders[keptFolders:])
	changed = before > keptFiles+keptFolders || len(n.files) > keptFiles || len(added) > 0
	slices.SortFunc(n.files, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(n.folders, byNodePath)
	return added, changed
}

// drop forgets a folder and all below it.
func (f *Folder) drop(n *node) {
	n.each(func(n *node) {
		if n.dropped = true; f.watcher != nil {
			f.watcher.remove(n)
		}
	})
}
