package index

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"goshawk/internal/source"
)

// Update makes the snapshot of a listing from an earlier snapshot, reading and
// linking only what differs. Fill in the exported fields, then Run it once.
type Update struct {
	Base    *Snapshot
	Listing *source.Listing
	// Suspects are paths to read whatever their stamps say. The snapshot keeps their text.
	Suspects []string

	phase       atomic.Int32
	done, total atomic.Int64

	mu     sync.Mutex // guards plan's rows and segments, which Partial reads
	plan   *plan
	merge  *merge // set when compacting
	onDisk bool
}

// plan is a snapshot in the making.
type plan struct {
	manifest
	base     *Snapshot
	contents []*content // those of base, then the new ones
	linked   []*links
	was      []FileID // each file's number in base, or noFile
	unread   []FileID
	bytes    int64    // in unread
	changed  []string // paths whose content is not what it was
	pinned   map[string][]byte
	revived  map[place]bool // dead rows that a file has taken
}

// Phase is what an update is doing.
type Phase int32

// The phases of an update.
const (
	Listing Phase = iota
	Waiting       // for another process that is indexing the same tree
	Reading
	Linking
)

func (p Phase) String() string {
	return [...]string{"listing files", "waiting for another indexer", "reading", "linking"}[p]
}

// Progress says how far an update has come, in files of its present phase.
type Progress struct {
	Phase       Phase
	Done, Total int
	// Status, if set, tells of a wait that is not for the index. Done then counts its steps.
	Status string
}

// Progress may be called while the update runs.
func (u *Update) Progress() Progress {
	return Progress{Phase: Phase(u.phase.Load()), Done: int(u.done.Load()), Total: int(u.total.Load())}
}

func (u *Update) begin(phase Phase, total int) {
	u.phase.Store(int32(phase))
	u.done.Store(0)
	u.total.Store(int64(total))
}

const (
	// An update of more than this is worth waiting for, if another process is making it.
	smallUpdateFiles = 64
	smallUpdateBytes = 1 << 20
	publishPatience  = 50 * time.Millisecond
)

// writerPatience is how long to wait for the lock before doing the work in memory. It
// grows with that work, as the lock is not fair and other writers may keep taking it.
func (p *plan) writerPatience() time.Duration {
	const least, perMegabyte, most = 10 * time.Second, 500 * time.Millisecond, 2 * time.Minute
	return min(least+time.Duration(p.bytes>>20)*perMegabyte, most)
}

// Run returns the new snapshot, having stored it if the store allows.
func (u *Update) Run(ctx context.Context) (result *Snapshot, err error) {
	err = Guard(func() error {
		if result, err = u.run(ctx); err == nil && result != u.Base {
			result.dropDeadOutlines()
		}
		return err
	})
	runtime.KeepAlive(u)
	return result, err
}

func (u *Update) run(ctx context.Context) (*Snapshot, error) {
	store := u.Base.store
	mustWrite := func() bool { return u.merge != nil || store.wantsManifest() }
	if len(u.Suspects) == 0 && u.Base.matches(u.Listing) && !mustWrite() {
		return u.Base, nil
	}
	u.makePlan(u.Base)
	if u.merge == nil {
		if len(u.plan.unread) > smallUpdateFiles || u.plan.bytes > smallUpdateBytes {
			u.begin(Waiting, 0)
			if lock := store.lock(ctx, u.plan.writerPatience()); lock != nil {
				u.onDisk = true
				defer func() { _ = lock.Unlock() }()
			}
		}
		if newer := store.Newer(u.Base); newer != u.Base {
			u.makePlan(newer)
		}
	}
	if err := u.read(ctx); err != nil {
		return nil, err
	}
	if u.plan.equalsBase() && !mustWrite() {
		return u.plan.base, nil
	}
	if err := u.link(ctx); err != nil {
		return nil, err
	}
	result := u.snapshot()
	if !u.onDisk {
		lock := store.lock(ctx, publishPatience)
		if lock == nil {
			return result, nil
		}
		defer func() { _ = lock.Unlock() }()
	}
	store.setUnsaved(store.publish(result))
	return result, nil
}

// makePlan carries over from base every file that the listing shows unchanged.
func (u *Update) makePlan(base *Snapshot) {
	entries := u.Listing.Entries
	p := &plan{base: base, was: make([]FileID, len(entries)), pinned: map[string][]byte{}, revived: map[place]bool{}}
	p.rows = make([]fileRow, len(entries))
	p.paths = raggedWriter[byte]{items: make([]byte, 0, len(base.paths.items)), starts: make([]uint32, 1, len(entries)+1)}
	p.contents, p.linked = base.opened()
	old, oldEnd := FileID(0), FileID(base.Len())
	for id := range entries {
		entry := &entries[id]
		p.paths.items = append(p.paths.items, entry.Path...)
		p.paths.endRow()
		for ; old < oldEnd && base.Path(old) < entry.Path; old++ {
			p.changed = append(p.changed, base.Path(old))
		}
		p.was[id] = noFile
		if old < oldEnd && base.Path(old) == entry.Path {
			p.was[id] = old
			row := &base.rows[old]
			old++
			merging := u.merge != nil && row.content.isSet() && u.merge.content[row.content.slot-1]
			if row.matches(entry) && !merging && !slices.Contains(u.Suspects, entry.Path) {
				p.rows[id] = *row
				continue
			}
		}
		p.rows[id] = fileRow{stamp: entry.Stamp, skip: entry.Skip}
		p.unread, p.bytes = append(p.unread, FileID(id)), p.bytes+entry.Stamp.Size
	}
	for ; old < oldEnd; old++ {
		p.changed = append(p.changed, base.Path(old))
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.plan = p
}

func (r *fileRow) matches(entry *source.Entry) bool {
	return r.stamp == entry.Stamp && !r.recent && (entry.Skip == r.skip || entry.Skip == source.NotSkipped)
}

// matches reports whether a listing gives no reason to read anything.
func (s *Snapshot) matches(listing *source.Listing) bool {
	if len(listing.Entries) != s.Len() || len(s.pinned) > 0 {
		return false
	}
	for id := range listing.Entries {
		if entry := &listing.Entries[id]; entry.Path != s.Path(FileID(id)) || !s.rows[id].matches(entry) {
			return false
		}
	}
	return true
}

func (p *plan) equalsBase() bool {
	return len(p.changed)+len(p.pinned)+len(p.base.pinned) == 0 && slices.Equal(p.rows, p.base.rows)
}

// snapshot returns the plan as it stands, but with some files as if they were not read yet.
func (u *Update) snapshot(pending ...string) *Snapshot {
	u.mu.Lock()
	defer u.mu.Unlock()
	p := u.plan
	if p == nil {
		return u.Base.store.Empty()
	}
	rows := slices.Clone(p.rows)
	for _, path := range pending {
		if file, found := p.Find(path); found {
			rows[file] = fileRow{stamp: rows[file].stamp}
		}
	}
	s := p.base.store.newSnapshot(manifest{paths: p.paths, rows: rows}, p.contents, p.linked)
	s.pinned = maps.Clone(p.pinned)
	return s
}

// Partial returns what has been read so far. It may be called while the update
// runs. Its files are as new as the listing, or pending, as are those that the
// caller has found changed since. Its edges are not to be trusted.
func (u *Update) Partial(changed []string) *Snapshot {
	s := u.snapshot(changed...)
	s.partial = true
	return s
}
