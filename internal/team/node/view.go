package node

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/wholefile"
)

// view is one tree's index on this node. That of a checkout with edits follows the checkout.
type view struct {
	node  *Node
	entry string
	// holders and changed are guarded by node.mu.
	holders int
	changed bool

	// turn has room for one, and guards the rest.
	turn   chan struct{}
	treeID string
	files  *files
	lease  *project.Lease
	// based is closed once the project has the best index to start from.
	based chan struct{}
}

func (v *view) release() {
	v.node.mu.Lock()
	defer v.node.mu.Unlock()
	if v.holders--; v.changed && v.holders == 0 {
		v.changed = false
		v.node.noteGrowth()
	}
}

func (v *view) close() {
	if v.lease != nil {
		_ = v.lease.Close() // it was only read
	}
}

var errLoading = wire.Errorf(http.StatusServiceUnavailable, "not ready: the workspace's index is still being loaded; ask again later")

// show brings the view up to a checkout.
func (v *view) show(ctx context.Context, checkout store.Checkout) (*project.Lease, error) {
	select {
	case v.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, errLoading
	}
	var err error
	if v.treeID != checkout.TreeID {
		err = v.advance(ctx, checkout)
	}
	lease, based := v.lease, v.based
	<-v.turn
	if err != nil {
		return nil, err
	}
	select {
	case <-based:
		return lease, nil
	case <-ctx.Done():
		return nil, errLoading
	}
}

// advance reads the checkout again in its turn, so that a slow call cannot take the view back to an earlier tree.
func (v *view) advance(ctx context.Context, checkout store.Checkout) (err error) {
	tree := checkout.Tree
	if checkout.Edited {
		if tree, err = v.node.Store.Latest(ctx, checkout); err != nil {
			return v.node.unavailable(err)
		}
	}
	var before *state
	if v.files != nil {
		before = v.files.now.Load()
	}
	next := &state{Tree: tree}
	if before != nil && before.Base == tree.Base {
		next.base = before.base
	} else if next.base, err = v.node.Manifest(ctx, checkout.Workspace, tree.Base); err != nil {
		return err
	}
	next.list()
	if before != nil && before.Name == next.Name && before.settings() == next.settings() {
		v.files.now.Store(next)
	} else if err := v.reopen(checkout.Workspace, next); err != nil {
		return err
	}
	v.treeID = tree.ID()
	v.node.mu.Lock()
	defer v.node.mu.Unlock()
	v.changed = true
	return nil
}

// reopen makes a project with the settings that the tree's own file asks for.
func (v *view) reopen(workspace string, now *state) error {
	tree := &files{root: filepath.Join(rootsFolder, now.Name), contents: &contents{node: v.node, workspace: workspace, many: true}}
	tree.now.Store(now)
	dir := filepath.Join(v.node.dir, v.entry)
	own, err := tree.Read(settings.FileName, nil)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := wholefile.Write(filepath.Join(dir, settings.FileName), wholefile.From(bytes.NewReader(own.Bytes))); err != nil {
		return v.node.unavailable(err)
	}
	config, err := settings.Load(dir)
	if err != nil {
		return wire.Errorf(http.StatusUnprocessableEntity, "%s", strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), ""))
	}
	config.CacheDir = dir
	v.close()
	v.files, v.based = tree, make(chan struct{})
	v.lease = &project.Lease{Project: project.OpenFiles(tree.root, tree, config), Settings: config}
	held, opened, based := v.node.hold(v.entry), v.lease.Project, v.based
	v.node.workers.Go(func() {
		defer held.release()
		v.node.load(workspace, opened, based)
	})
	return nil
}

// load gives a project its first index. Whatever fails here only makes the first call slower.
func (n *Node) load(workspace string, opened *project.Project, based chan struct{}) {
	if _, err := index.Summarize(opened.IndexDir()); err == nil {
		close(based)
		return
	}
	select {
	case n.loading <- struct{}{}:
		defer func() { <-n.loading }()
	case <-n.life.Done():
	}
	if !n.adopt(workspace, opened) {
		if err := n.importArtifact(workspace, opened); err != nil && n.life.Err() == nil {
			n.log.Warn("the stored index cannot be used, so the workspace is indexed here", "workspace", workspace, "error", err)
		}
	}
	close(based)
	_ = opened.View(n.life, project.Need{}, func(*index.Snapshot) error { return nil })
}

// adopt starts from the latest index of the workspace on this node. None with edits
// is taken, so that no trace of one person's work lies in another's index.
func (n *Node) adopt(workspace string, opened *project.Project) bool {
	edition := filepath.Base(opened.IndexDir())
	donors, _ := fs.Glob(os.DirFS(n.dir), viewsFolder+"/"+workspace+cleanMark+"*/*/*/"+edition)
	written := map[string]time.Time{}
	for _, dir := range donors {
		summary, _ := index.Summarize(filepath.Join(n.dir, dir))
		written[dir] = summary.Updated
	}
	slices.SortFunc(donors, func(a, b string) int { return written[b].Compare(written[a]) })
	return slices.ContainsFunc(donors, func(dir string) bool { return opened.Adopt(filepath.Join(n.dir, dir)) == nil })
}

func (n *Node) importArtifact(workspace string, opened *project.Project) error {
	object, err := n.Store.ArtifactObject(n.life, workspace)
	if err != nil || object == "" {
		return err
	}
	artifact, err := n.Bucket.Get(n.life, object)
	if err != nil {
		return err
	}
	defer artifact.Close()
	counts, err := opened.Import(n.life, artifact, nil)
	if err == nil {
		n.log.Info("loaded a stored index", "workspace", workspace, "files_reused", counts.Reused, "files_read", counts.Read)
	}
	return err
}

// unavailable logs a fault of the database, the bucket or the disk. The caller is told
// no more than that, and never that a file does not exist.
func (n *Node) unavailable(err error) error {
	n.log.Error("cannot load a workspace", "error", n.Store.Explain(err))
	return wire.ErrUnavailable
}
