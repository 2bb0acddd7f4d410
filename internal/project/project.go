// Package project finds the root that a question is about, and keeps its snapshot fresh.
package project

import (
	"context"
	"slices"
	"sync"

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
