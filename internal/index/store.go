package index

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"

	"goshawk/internal/lang"
	"goshawk/internal/source"
)

// Store is the folder that holds one tree's index. The folder need not exist or
// be writable: snapshots then live in memory.
type Store struct {
	dir, root string
	tree      source.Tree
	detector  lang.Detector
	log       logCache
	carried   sync.Map // see Carried
	// compacted waits for the next update.
	compacted atomic.Pointer[Snapshot]

	mu sync.Mutex
	// seen is the stored manifest as it was last read or written.
	seen fs.FileInfo
	// unsaved is why the latest snapshot could not be stored.
	unsaved error
}

const (
	manifestName = "manifest"
	lockName     = "lock"
)

// NewStore returns the store in dir for the tree at root. It touches nothing
// yet. All users of one dir must read files in the same way.
func NewStore(dir, root string, tree source.Tree, detector lang.Detector) *Store {
	return &Store{dir: dir, root: root, tree: tree, detector: detector, log: logCache{turn: make(chan struct{}, 1)}}
}

// Empty returns the snapshot of no files, from which a first index is an update.
func (st *Store) Empty() *Snapshot { return st.newSnapshot(manifest{}, nil, nil) }

// Unsaved returns why the index could not be stored when that was last tried, or nil.
func (st *Store) Unsaved() error {
	st.mu.Lock()
	defer st.mu.Unlock()
	return st.unsaved
}

// Newer returns a better snapshot to start from than base, if there is one: what
// another process has stored since this one last looked, or what compacting made.
func (st *Store) Newer(base *Snapshot) *Snapshot {
	if compacted := st.compacted.Swap(nil); compacted != nil {
		return compacted
	}
	// A segment vanishes only once a later manifest is in place, so try that one.
	for range 5 {
		if !st.noticeManifest() {
			break
		}
		var stored *Snapshot
		if err := Guard(func() (err error) { stored, err = st.load(base); return err }); err == nil {
			return stored
		}
	}
	return base
}

// wantsManifest reports whether no index is stored although one could be.
func (st *Store) wantsManifest() bool {
	_, err := os.Stat(filepath.Join(st.dir, manifestName))
	return err != nil && st.Unsaved() == nil
}

// noticeManifest reports whether the stored manifest is one that was not seen before.
func (st *Store) noticeManifest() bool {
	now, err := os.Stat(filepath.Join(st.dir, manifestName))
	st.mu.Lock()
	defer st.mu.Unlock()
	if err != nil || st.seen != nil && os.SameFile(now, st.seen) && now.ModTime().Equal(st.seen.ModTime()) {
		return false
	}
	st.seen = now
	return true
}

// load opens the stored snapshot.
func (st *Store) load(base *Snapshot) (*Snapshot, error) {
	header, m, err := st.readManifest()
	if err != nil {
		return nil, err
	}
	return base.assemble(st, header, m)
}

// assemble makes the snapshot of a manifest whose segments are in some store's folder.
// It shares those that s has mapped, with all that is cached of them.
func (s *Snapshot) assemble(from *Store, header manifestHeader, m manifest) (*Snapshot, error) {
	ownContents, ownLinked := s.opened()
	contents, contentErr := openSegments(from, header.Content, ownContents, openContent)
	linked, linksErr := openSegments(from, header.Links, ownLinked, openLinks)
	if err := errors.Join(contentErr, linksErr); err != nil {
		return nil, err
	}
	return s.store.newSnapshot(m, contents, linked), nil
}

func openSegments[T interface{ maps(uint64) bool }](st *Store, identities []uint64, known []T, open func(*segment) T) (opened []T, err error) {
	for _, identity := range identities {
		if i := slices.IndexFunc(known, func(s T) bool { return s.maps(identity) }); i >= 0 {
			opened = append(opened, known[i])
			continue
		}
		s, err := st.mapSegment(identity)
		if err != nil {
			return nil, err
		}
		opened = append(opened, open(s))
	}
	return opened, nil
}

// opened returns the snapshot's segments of each kind, by slot.
func (s *Snapshot) opened() (contents []*content, linked []*links) {
	for i := range s.content {
		contents = append(contents, s.content[i].content)
	}
	for i := range s.links {
		linked = append(linked, s.links[i].links)
	}
	return contents, linked
}

func (s *Snapshot) segments() []*segment {
	all := make([]*segment, 0, len(s.content)+len(s.links))
	for i := range s.content {
		all = append(all, s.content[i].segment)
	}
	for i := range s.links {
		all = append(all, s.links[i].segment)
	}
	return all
}

// Altered reports whether a file that the snapshot maps has been written to since.
func (s *Snapshot) Altered() bool {
	return slices.ContainsFunc(s.segments(), (*segment).altered)
}

// Discard removes the stored index, which was found damaged or is not wanted.
func (st *Store) Discard() {
	st.compacted.Store(nil)
	st.noticeManifest() // in case it cannot be removed
	entries, _ := os.ReadDir(st.dir)
	for _, entry := range entries {
		if entry.Name() != lockName {
			_ = os.Remove(filepath.Join(st.dir, entry.Name()))
		}
	}
}

// lock waits up to some time to become the one writer. It returns nil if it does not.
func (st *Store) lock(ctx context.Context, patience time.Duration) *flock.Flock {
	lock := flock.New(filepath.Join(st.dir, lockName))
	locked, err := false, os.MkdirAll(st.dir, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err == nil && !locked {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		locked, _ = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	if !locked {
		st.setUnsaved(err)
		return nil
	}
	return lock
}

func (st *Store) setUnsaved(err error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.unsaved = err
}

// publish stores a snapshot and removes all that it does not use. It needs the lock.
func (st *Store) publish(s *Snapshot) error {
	entries, err := os.ReadDir(st.dir)
	if err != nil {
		return err
	}
	used := map[string]bool{}
	for _, entry := range entries {
		used[filepath.Join(st.dir, entry.Name())] = entry.Name() == manifestName || entry.Name() == lockName || strings.HasPrefix(entry.Name(), logPrefix)
	}
	for _, segment := range s.segments() {
		// Another writer may have had no use for it. A file that has the name of a new segment may be a damaged one.
		if _, present := used[segment.path]; !present || segment.unwritten.Load() {
			if err := segment.write(); err != nil && !present {
				return err
			}
			segment.unwritten.Store(false)
		}
		used[segment.path] = true
	}
	manifest, err := s.draft(s.header())
	if err != nil {
		return err
	}
	if err := writeFile(filepath.Join(st.dir, manifestName), manifest.reader()); err != nil {
		return err
	}
	st.noticeManifest()
	for path, isUsed := range used {
		if !isUsed {
			_ = os.Remove(path) // where a mapped file cannot go, a later sweep gets it
		}
	}
	return nil
}

// Summarize describes the index stored in dir.
func Summarize(dir string) (summary Summary, err error) {
	err = Guard(func() error {
		file, err := os.OpenInRoot(dir, manifestName)
		if err != nil {
			return err
		}
		defer file.Close()
		// Mapped, as the header is a small part of it.
		data, err := mmap.Map(file, mmap.RDONLY, 0)
		if err != nil {
			return err
		}
		defer func() { _ = data.Unmap() }()
		var header manifestHeader
		from := openContainer(data)
		err = header.take(&from)
		summary = header.Summary
		return err
	})
	return summary, err
}

// IsBeingWritten reports whether some process holds the lock of the index in dir.
func IsBeingWritten(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}
