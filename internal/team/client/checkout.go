package client

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"goshawk/internal/settings"
	"goshawk/internal/source"
	"goshawk/internal/team/wire"
)

// memory spares a new process the reading of every file. It is a cache.
type memory struct {
	Setups  int    `json:"setups"`
	Reading string `json:"reading"`
	Files   []seen `json:"files"`
	Base    *base  `json:"base"`
}

// checkout is a folder that may be linked to a workspace.
type checkout struct {
	client *Client
	// file holds the link.
	root, file string

	// turn has room for one, and guards the rest.
	turn    chan struct{}
	link    link
	options source.Options
	folder  *source.Folder
	memory  memory
	// listing and leftOut are what tree was made from, and pushed is the ID of the last tree that the server took.
	listing *source.Listing
	leftOut []string
	tree    wire.Tree
	pushed  string
	// forkChecked is when git was last asked what has been pushed.
	forkChecked time.Time
}

var errNotSetUp = errors.New("it is not set up on the team server, and nothing is uploaded until it is; call setup_workspace")

// synced is how a checkout stands on the server.
type synced struct {
	link
	pushed  wire.Checkout
	folder  *source.Folder
	listing *source.Listing
	leftOut []string
	// files and bytes count what was uploaded.
	files, bytes int
}

// sync makes the server's copy hold every edit saved before the call. Unless forced, it trusts that
// the last push, by this process or an earlier one, still stands: a call names its tree, and is refused if not.
func (k *checkout) sync(ctx context.Context, force bool) (synced, error) {
	select {
	case k.turn <- struct{}{}:
		defer func() { <-k.turn }()
	case <-ctx.Done():
		return synced{}, ctx.Err()
	}
	// Processes take turns from listing to pushing, so that the server's tree never goes back in time.
	unlock, err := lock(ctx, k.file)
	if err != nil {
		return synced{}, err
	}
	defer unlock()
	if err := k.open(); err != nil {
		return synced{}, err
	}
	result := synced{link: k.link, folder: k.folder}
	// A push takes a round for the manifest, one for the files and one to finish, and more while files keep changing.
	const maxRounds = 12
	for range maxRounds {
		if err := k.look(ctx); err != nil {
			return result, err
		}
		result.pushed, result.listing, result.leftOut = wire.Checkout{ID: k.link.Checkout, Tree: k.tree.ID()}, k.listing, k.leftOut
		if !force && (k.pushed == result.pushed.Tree || k.pushed == "") {
			k.pushed = result.pushed.Tree
			return result, nil
		}
		if done, err := k.push(ctx, &result); done || err != nil {
			return result, err
		}
	}
	return result, errors.New("the files kept changing while they were uploaded; ask again")
}

// open reads the link and the settings, either of which another process may have changed.
func (k *checkout) open() error {
	var now link
	if err := load(k.file, &now); err != nil {
		return err
	}
	if now.Workspace == "" {
		return fmt.Errorf("%s: %w", k.root, errNotSetUp)
	}
	config, err := settings.Load(k.root)
	if err != nil {
		return err
	}
	options := config.SourceOptions(k.root)
	options.Watch = options.Watch && k.client.watch
	if k.folder == nil || !reflect.DeepEqual(options, k.options) {
		folder, err := source.OpenFolder(k.root, options)
		if err != nil {
			return err
		}
		k.close()
		k.folder, k.options, k.link = folder, options, link{}
	}
	if now != k.link {
		k.link, k.listing, k.pushed, k.memory = now, nil, "", memory{}
		reading := fmt.Sprintln(options.Encoding, options.MaxFileSize, options.Ignore, k.client.version)
		if load(k.memoryFile(), &k.memory) != nil || k.memory.Reading != reading {
			k.memory = memory{Reading: reading}
		}
	}
	return nil
}

func (k *checkout) memoryFile() string { return strings.TrimSuffix(k.file, ".json") + ".cache" }

func (k *checkout) close() {
	if k.folder != nil {
		_ = k.folder.Close() // it was only read
	}
}

// look brings the tree up to date with the folder.
func (k *checkout) look(ctx context.Context) error {
	listing, err := k.folder.List(ctx)
	if err != nil {
		return err
	}
	var leftOut []string
	if !k.link.Untracked {
		if leftOut, err = k.folder.Untracked(ctx, listing); err != nil {
			return fmt.Errorf("cannot tell which files are tracked, so none is uploaded: %w", err)
		}
	}
	head, err := k.folder.Head(ctx)
	if err != nil && !errors.Is(err, source.ErrNoHistory) {
		return err
	}
	m := &k.memory
	rebase := m.Base == nil || m.Base.Head != head || m.Setups != k.link.Setups || k.forkHasMoved(ctx)
	if err := k.recognise(ctx, rebase); err != nil {
		return err
	}
	if !rebase && listing == k.listing && slices.Equal(leftOut, k.leftOut) {
		return nil
	}
	scanned, err := scan(ctx, k.folder, listing, leftOut, m.Files)
	if err != nil {
		return err
	}
	m.Files = scanned
	files := manifestOf(scanned)
	if rebase {
		if m.Base, err = findBase(ctx, k.folder, files); err != nil {
			return err
		}
		m.Setups = k.link.Setups
		if err := save(k.memoryFile(), m); err != nil {
			return err
		}
	}
	k.listing, k.leftOut = listing, leftOut
	k.tree = wire.Tree{Name: nameOf(k.root), Base: m.Base.Hash, History: m.Base.History, Edits: m.Base.Files.EditsTo(files)}
	return nil
}

// forkHasMoved notices a git push, which leaves HEAD as it is. The checkout's
// own answers do not depend on that, so a run of questions asks only now and then.
func (k *checkout) forkHasMoved(ctx context.Context) bool {
	const pause = 2 * time.Second
	if k.memory.Base.isHead() || time.Since(k.forkChecked) < pause {
		return false
	}
	k.forkChecked = time.Now()
	fork, err := k.folder.Fork(ctx)
	return err == nil && fork != k.memory.Base.Fork
}

func nameOf(root string) string {
	if name := filepath.Base(root); wire.IsFolderName(name) {
		return name
	}
	return "project"
}

// push offers the tree and uploads what the server lacks, until the server takes it or the tree is out of date.
func (k *checkout) push(ctx context.Context, result *synced) (done bool, err error) {
	b := k.memory.Base
	for range 3 {
		var answer wire.Pushed
		err := k.client.do(ctx, exchange{operation: "push", method: http.MethodPut, repeatable: true,
			path: "/workspaces/" + k.link.Workspace + "/checkouts/" + k.link.Checkout,
			body: wire.Push{Tree: k.tree, BaseTime: b.Fork.Time, BaseIsHead: b.isHead()}, answer: &answer})
		if err != nil {
			return false, err
		}
		if len(answer.Missing) == 0 {
			k.pushed, b.contents = result.pushed.Tree, nil
			return true, nil
		}
		if whole, err := k.upload(ctx, answer.Missing, result); !whole {
			return false, err
		}
	}
	return false, nil
}

// upload sends contents as deltas, or else in packs. If it cannot send them all, the next look starts afresh.
func (k *checkout) upload(ctx context.Context, hashes []string, result *synced) (whole bool, err error) {
	if hashes, err = k.sendDeltas(ctx, hashes, result); err != nil {
		return false, err
	}
	paths := make(map[string]wire.Path, len(k.memory.Files))
	for _, file := range k.memory.Files {
		paths[file.Hash] = file.Path
	}
	var pack wire.PackWriter
	whole = true
	for i, hash := range hashes {
		content, found := k.memory.Base.contents[hash]
		if path, onDisk := paths[hash]; !found && onDisk {
			text, err := k.folder.Read(string(path), nil)
			content, found = text.Bytes, err == nil && wire.Hash(text.Bytes) == hash
			if found {
				result.files++
			}
		}
		if !found {
			whole = false
		} else if err := pack.Add(hash, content); err != nil {
			return false, err
		}
		if pack.Full() || i == len(hashes)-1 && pack.Contents > 0 {
			packed, err := pack.Finish()
			if err == nil {
				err = k.client.do(ctx, exchange{operation: "upload", method: http.MethodPost, repeatable: true,
					path: "/workspaces/" + k.link.Workspace + "/packs", body: packed})
			}
			if result.bytes += len(packed); err != nil {
				return false, err
			}
		}
	}
	if !whole {
		k.memory.Base = nil
	}
	return whole, nil
}
