package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
)

const maxNotes = 10

// node is a folder as it was last seen.
type node struct {
	// path is "" for the root, and otherwise ends in "/", so that it sorts among files as its contents do.
	path string
	// outer is the scope that the parent hands down, and scope that of the node's own entries.
	outer, scope scope
	files        []Entry // sorted
	folders      []*node // sorted
	linked       []string
	// excluded is why the folder is left out, and failure why it cannot be read.
	excluded string
	failure  error
	watch    int32
	// dropped is set once a newer node has taken this one's place.
	dropped bool
}

// scan reads the given folders and all below them, on all cores.
func (f *Folder) scan(ctx context.Context, pending []*node) {
	var (
		mu   sync.Mutex
		more = sync.NewCond(&mu)
		busy int
	)
	work := func() {
		var scratch scanBuffer
		mu.Lock()
		defer mu.Unlock()
		for len(pending) > 0 || busy > 0 {
			if len(pending) == 0 {
				more.Wait()
				continue
			}
			n := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			busy++
			mu.Unlock()
			if ctx.Err() == nil {
				n.failure = f.readFolder(ctx, n, "", &scratch)
			}
			mu.Lock()
			pending = append(pending, n.folders...)
			busy--
			more.Broadcast()
		}
	}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// scanBuffer is memory that one worker reuses from folder to folder.
type scanBuffer struct {
	raw     []byte
	entries []dirent
}

// readFolder fills in a node: with all of its entries, or with only the one that is named.
func (f *Folder) readFolder(ctx context.Context, n *node, only string, scratch *scanBuffer) error {
	if f.watcher != nil {
		// The watch comes first, so that any change which this reading misses is queued.
		f.watcher.add(n, f.absolute(n.path))
	}
	h, err := open(f.root, n.path, true)
	if err != nil {
		return err
	}
	defer h.close()
	entries, err := h.entries(scratch)
	if err != nil {
		return err
	}
	if n.scope, n.excluded, err = f.enter(ctx, n.outer, n.path, entries); err != nil || n.excluded != "" {
		return err
	}
	slices.SortFunc(entries, func(a, b dirent) int { return strings.Compare(a.name, b.name) })
	n.files = make([]Entry, 0, len(entries))
	for _, e := range entries {
		if only == "" || e.name == only {
			f.admit(ctx, n, h, e)
		}
	}
	slices.SortFunc(n.folders, byNodePath)
	return nil
}

func byNodePath(a, b *node) int { return strings.Compare(a.path, b.path) }

// admit appends an entry of the open folder h to n, if it belongs. A folder is left to be scanned.
func (f *Folder) admit(ctx context.Context, n *node, h handle, e dirent) {
	var info fileInfo
	var err error
	known := e.kind != unknownKind
	if !known {
		info, err = h.statEntry(e.name)
		e.kind = info.kind
	}
	file := n.path + e.name
	excluded, ignoredBy := n.scope.judge(ctx, file, e.name, e.kind == folderKind)
	if excluded != "" {
		return
	}
	if e.kind == folderKind {
		inner := &node{path: file + "/", outer: n.scope}
		inner.outer.ignoredBy = ignoredBy
		n.folders = append(n.folders, inner)
		return
	}
	if known {
		info, err = h.statEntry(e.name)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		n.files = append(n.files, Entry{Path: file, Skip: Unreadable})
	default:
		n.files = append(n.files, Entry{Path: file, Stamp: info.stamp, Skip: info.skip(file, f.maxSize)})
		if info.hardLinked && f.watcher != nil {
			n.linked = append(n.linked, file)
		}
	}
}

// each visits n and the folders below it.
func (n *node) each(visit func(*node)) {
	visit(n)
	for _, inner := range n.folders {
		inner.each(visit)
	}
}

// flatten makes a listing of the tree, and notes what the watcher cannot see in it.
func (f *Folder) flatten() *Listing {
	var listing Listing
	count := 0
	used := map[*repository]bool{f.outer: true}
	f.linked = nil
	f.top.each(func(n *node) {
		count += len(n.files)
		if n.scope.repo != n.outer.repo {
			used[n.scope.repo] = true
		}
		for _, file := range n.linked {
			at, _ := n.findFile(file)
			f.linked = append(f.linked, hardLink{n, n.files[at]})
		}
		if isExhaustion(n.failure) {
			f.trusted = false // no event will say when it can be read again
		}
		if n.failure != nil && !errors.Is(n.failure, fs.ErrNotExist) {
			listing.Notes = append(listing.Notes, fmt.Sprintf("the folder %s cannot be read: %v", n.path, cause(n.failure)))
		}
	})
	for base, r := range f.repos {
		if !used[r] {
			delete(f.repos, base)
		} else if r.failure != nil && r.asked {
			listing.Notes = append(listing.Notes, fmt.Sprintf("tracked files that match an ignore rule are left out: %v", r.failure))
		}
	}
	slices.Sort(listing.Notes)
	listing.Notes = slices.Compact(listing.Notes)
	if extra := len(listing.Notes) - maxNotes; extra > 0 {
		listing.Notes = append(listing.Notes[:maxNotes], fmt.Sprintf("and %d more such notes", extra))
	}
	listing.Entries = f.top.appendEntries(make([]Entry, 0, count))
	return &listing
}

func (n *node) appendEntries(entries []Entry) []Entry {
	done := 0
	for _, inner := range n.folders {
		at, _ := n.findFile(inner.path)
		entries, done = inner.appendEntries(append(entries, n.files[done:at]...)), at
	}
	return append(entries, n.files[done:]...)
}

func (n *node) findFile(file string) (int, bool) {
	return slices.BinarySearchFunc(n.files, file, compareEntry)
}

func compareEntry(e Entry, file string) int { return strings.Compare(e.Path, file) }

// descend returns the deepest folder on the way to a path, and the name in it that comes next.
func (n *node) descend(file string) (*node, string) {
	for {
		name, _, deeper := strings.Cut(file[len(n.path):], "/")
		at, found := slices.BinarySearchFunc(n.folders, &node{path: n.path + name + "/"}, byNodePath)
		if !deeper || !found {
			return n, name
		}
		n = n.folders[at]
	}
}
