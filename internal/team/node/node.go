// Package node opens uploaded trees as projects. All that it keeps is a cache
// of the database and the bucket, held to a budget, so any node answers for any workspace.
package node

import (
	"context"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"goshawk/internal/project"
	"goshawk/internal/team/bucket"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
)

// The folders of a node's cache. Each entry of the first two is evicted as a whole.
const viewsFolder, packsFolder, spoolFolder = "views", "packs", "spool"

// Node is safe for concurrent use.
type Node struct {
	Store  *store.Store
	Bucket bucket.Bucket

	dir    string
	budget Budget
	log    *slog.Logger

	// life ends with Close. Loading outlives the calls that ask for it.
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup
	// loading bounds the first indexes that are built at once, and so their memory.
	loading   chan struct{}
	downloads singleflight.Group
	grown     chan struct{}

	mu    sync.Mutex
	views map[string]*view // by entry
	used  map[string]time.Time
}

// Budget bounds what a node keeps beyond what calls are using.
type Budget struct {
	// Bytes is for its folder. Open counts projects, each of which holds mappings and caches in memory.
	Bytes int64
	Open  int
}

// New returns a node whose cache is in a folder.
func New(database *store.Store, objects bucket.Bucket, dir string, budget Budget, log *slog.Logger) (*Node, error) {
	for _, folder := range []string{viewsFolder, packsFolder, spoolFolder} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return nil, err
		}
	}
	n := &Node{
		Store: database, Bucket: objects, dir: dir, budget: budget, log: log,
		loading: make(chan struct{}, max(4, runtime.GOMAXPROCS(0))), grown: make(chan struct{}, 1),
		views: map[string]*view{}, used: map[string]time.Time{},
	}
	n.life, n.end = context.WithCancel(context.Background())
	n.workers.Go(n.keepBudget)
	n.noteGrowth()
	return n, nil
}

// Close stops all work. No call may be under way.
func (n *Node) Close() {
	n.end()
	n.workers.Wait()
	for _, v := range n.views {
		v.close()
	}
}

// Spool returns a file for passing data, and what removes it.
func (n *Node) Spool() (*os.File, func(), error) {
	file, err := os.CreateTemp(filepath.Join(n.dir, spoolFolder), "")
	return file, func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}, err
}

// Open returns the project of a checkout, at its tree or a later one, until release is called.
func (n *Node) Open(ctx context.Context, checkout store.Checkout) (_ *project.Lease, release func(), err error) {
	// Trees without edits never change, so everyone who has the same one shares its index.
	name := checkout.Workspace + cleanMark + checkout.TreeID[:32]
	if checkout.Edited {
		name = checkout.Workspace + "-edited-" + wire.Hash([]byte(checkout.Person + "\x00" + checkout.ID))[:32]
	}
	v := n.hold(filepath.Join(viewsFolder, name))
	lease, err := v.show(ctx, checkout)
	if err != nil {
		v.release()
		return nil, nil, err
	}
	return lease, v.release, nil
}

const cleanMark = "-clean-"

func (n *Node) hold(entry string) *view {
	n.mu.Lock()
	defer n.mu.Unlock()
	v := n.views[entry]
	if v == nil {
		v = &view{node: n, entry: entry, turn: make(chan struct{}, 1)}
		n.views[entry] = v
	}
	v.holders++
	n.used[entry] = time.Now()
	return v
}

// Content returns one that a workspace holds.
func (n *Node) Content(ctx context.Context, workspace, hash string) ([]byte, error) {
	return (&contents{node: n, workspace: workspace}).read(ctx, hash, nil)
}

// Manifest returns one that a workspace holds.
func (n *Node) Manifest(ctx context.Context, workspace, hash string) (wire.Manifest, error) {
	content, err := n.Content(ctx, workspace, hash)
	if err != nil {
		return nil, err
	}
	return wire.ParseManifest(content)
}

// Put stores an object, which is swept unless the database comes to refer to it.
func (n *Node) Put(ctx context.Context, object string, content io.ReadSeeker) error {
	if err := n.Store.AddObject(ctx, object); err != nil {
		return err
	}
	return n.Bucket.Put(ctx, object, content)
}
