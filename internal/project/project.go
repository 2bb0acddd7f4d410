// Package project finds the root that a question is about, and keeps its snapshot fresh.
package project

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/settings"
	"goshawk/internal/source"
)

// Project is one root with its index. It is safe for concurrent use.
type Project struct {
	folder source.Files
	store  *index.Store
	shelf  shelf
	// neighbours is Options.Neighbours.
	neighbours bool

	// joiner and nothing, an empty snapshot, serve the workspace of which this is the first member.
	joiner  index.Joiner
	nothing func() *index.Snapshot

	// life ends with Close. Refreshes outlive the calls that ask for them.
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	mu sync.Mutex
	// base is what the next refresh starts from, and listing what it is known to match, if anything.
	base    *index.Snapshot
	listing *source.Listing
	// running is under way. Callers wait for next, which will list the files after they called.
	running, next *refresh
	compacting    bool
}

// Options shape an open project.
type Options struct {
	// Watch suits a process that will ask many questions. The settings may overrule it.
	Watch bool
	// Neighbours says that all indexes in the cache are one user's. A first index may
	// then start from that of another copy of the tree, and the cache is kept to its budget.
	Neighbours bool
}

// Open returns the project at an absolute root. It reads and locks nothing yet.
func Open(root string, config settings.Settings, options Options) (*Project, error) {
	sourceOptions := config.SourceOptions(root)
	sourceOptions.Watch = options.Watch && config.Watch
	folder, err := source.OpenFolder(root, sourceOptions)
	if err != nil {
		return nil, err
	}
	p := OpenFiles(root, folder, config)
	p.neighbours = options.Neighbours
	return p, nil
}

// OpenFiles is Open for files that need not be on disk. The project closes them.
func OpenFiles(root string, folder source.Files, config settings.Settings) *Project {
	p := &Project{folder: folder, shelf: shelfFor(root, config)}
	p.store = index.NewStore(p.shelf.dir(), root, folder, config.Detector())
	p.nothing = sync.OnceValue(p.store.Empty)
	p.life, p.end = context.WithCancel(context.Background())
	return p
}

// Folder returns the project's files.
func (p *Project) Folder() source.Files { return p.folder }

// IndexDir returns the folder that holds the index.
func (p *Project) IndexDir() string { return p.shelf.dir() }

// Unsaved returns why the index could not be stored, or nil.
func (p *Project) Unsaved() error { return p.store.Unsaved() }

// Notes name what the user should know of the latest refresh, whatever the question.
func (p *Project) Notes() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var notes []string
	if p.listing != nil {
		notes = slices.Clone(p.listing.Notes)
	}
	if err := p.Unsaved(); err != nil {
		notes = append(notes, "the index is in memory only, as it cannot be saved ("+err.Error()+"); set GOSHAWK_CACHE_DIR to a writable folder with room")
	}
	return notes
}

// Close stops a refresh that is under way and releases the project.
func (p *Project) Close() error {
	p.mu.Lock()
	p.end()
	p.mu.Unlock()
	p.workers.Wait()
	return p.folder.Close()
}

// Need says what a caller of View will accept.
type Need struct {
	// Patience is how long to wait before taking a partial snapshot. Zero waits for the whole.
	Patience time.Duration
	// Rebuild discards the index first.
	Rebuild bool
	// Progress, if set, is called now and then while waiting, on the caller's goroutine.
	Progress func(index.Progress)
}

// maxAttempts bounds how often View starts over because another file changed under it.
const maxAttempts = 8

// View calls read with a snapshot that holds every edit saved before the call.
// If read meets damage or a file that has changed since, View mends the index
// and calls it again, so read must start afresh each time.
func (p *Project) View(ctx context.Context, need Need, read func(*index.Snapshot) error) error {
	return view(ctx, []*Project{p}, need, func(snapshots []*index.Snapshot) error { return read(snapshots[0]) })
}

// view is View for several projects at once. A nil project has a nil snapshot.
func view(ctx context.Context, projects []*Project, need Need, read func([]*index.Snapshot) error) (err error) {
	var impatient <-chan struct{}
	if need.Patience > 0 {
		patience, cancel := context.WithTimeout(context.Background(), need.Patience)
		defer cancel()
		impatient = patience.Done()
	}
	rebuild, suspects := need.Rebuild, make([]map[string]bool, len(projects))
	for i := range suspects {
		suspects[i] = map[string]bool{}
	}
	asked := source.TimeAsked(ctx)
	for range maxAttempts {
		snapshots := make([]*index.Snapshot, len(projects))
		err = nil
		at := 0 // the project that an error is about
		for i := 0; i < len(projects) && err == nil; i++ {
			if at = i; projects[i] != nil {
				snapshots[i], err = projects[i].await(ctx, request{asked: asked, rebuild: rebuild, suspects: suspects[i]}, impatient, need.Progress)
			}
		}
		if err == nil {
			at, err = 0, index.Guard(func() error { return read(snapshots) })
			runtime.KeepAlive(snapshots)
		}
		rebuild, asked = errors.Is(err, index.ErrDamaged), time.Now()
		if changed, ok := errors.AsType[*index.ChangedError](err); ok {
			suspects[max(at, changed.Member)][changed.Path] = true
		} else if !rebuild {
			break
		}
	}
	return err
}

// progressInterval is long enough that a warm answer never reports progress.
const progressInterval = 100 * time.Millisecond

// await asks for a refresh and returns its snapshot, or a partial one once impatient is closed.
func (p *Project) await(ctx context.Context, wish request, impatient <-chan struct{}, report func(index.Progress)) (*index.Snapshot, error) {
	r, ticker := p.request(wish), time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-r.done:
			return r.snapshot, r.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ticker.C:
		}
		update := p.runningUpdate()
		select {
		case <-impatient:
			return update.Partial(slices.Collect(maps.Keys(wish.suspects))), nil
		default:
			if report != nil {
				report(update.Progress())
			}
		}
	}
}

// runningUpdate returns the update under way, or one that has not begun.
func (p *Project) runningUpdate() *index.Update {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running != nil && p.running.update != nil {
		return p.running.update
	}
	return &index.Update{Base: p.store.Empty()}
}

// request joins the next refresh, starting it if none is running.
func (p *Project) request(wish request) *refresh {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.next == nil {
		p.next = &refresh{request: request{suspects: map[string]bool{}}, done: make(chan struct{})}
	}
	r := p.next
	if wish.asked.After(r.asked) {
		r.asked = wish.asked
	}
	r.rebuild = r.rebuild || wish.rebuild
	r.adopted = cmp.Or(wish.adopted, r.adopted)
	maps.Copy(r.suspects, wish.suspects)
	p.startNext()
	return r
}
