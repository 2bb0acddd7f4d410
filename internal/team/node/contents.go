package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"goshawk/internal/database"
	"goshawk/internal/team/store"
	"goshawk/internal/team/wire"
	"goshawk/internal/wholefile"
)

// contents reads one workspace's contents from packs, which are fetched when first needed and cached expanded.
type contents struct {
	node      *Node
	workspace string
	// many has the first look-up bring the places of all contents.
	many bool

	mu     sync.Mutex
	places map[string]store.Place
}

// read checks what it returns against the hash, so damage to the cache costs only a download.
func (c *contents) read(ctx context.Context, hash string, buf []byte) (content []byte, err error) {
	const attempts = 3
	for attempt := range attempts {
		var place store.Place
		if place, err = c.place(ctx, hash, attempt > 0); err != nil {
			break
		}
		if content, err = c.node.readPlace(place, buf); err == nil {
			return content, nil
		}
	}
	return nil, c.node.unavailable(fmt.Errorf("content %s of %s: %w", hash, c.workspace, err))
}

func (c *contents) place(ctx context.Context, hash string, afresh bool) (store.Place, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if place, known := c.places[hash]; known && !afresh {
		return place, nil
	}
	wanted := hash
	if c.many && c.places == nil {
		wanted = ""
	}
	found, err := c.node.Store.Places(ctx, c.workspace, wanted)
	if err != nil {
		return store.Place{}, err
	}
	if c.places == nil {
		c.places = make(map[string]store.Place, len(found))
	}
	for _, place := range found {
		c.places[place.Hash] = place
	}
	if place, known := c.places[hash]; known {
		return place, nil
	}
	return store.Place{}, errors.New("the database does not list it")
}

func (n *Node) readPlace(place store.Place, buf []byte) ([]byte, error) {
	entry := filepath.Join(packsFolder, path.Base(place.Pack))
	n.mu.Lock()
	n.used[entry] = time.Now()
	n.mu.Unlock()
	file := filepath.Join(n.dir, entry)
	pack, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err, _ = n.downloads.Do(entry, func() (any, error) { return nil, n.download(place.Pack, file) }); err != nil {
			return nil, fmt.Errorf("the bucket's %s cannot be fetched (%w); if it is lost or damaged, restore it from a backup", place.Pack, err)
		}
		pack, err = os.Open(file)
	}
	if err != nil {
		return nil, err
	}
	defer pack.Close()
	if place.Size < 0 || place.Size > wire.MaxContentBytes {
		return nil, fmt.Errorf("%w: a content's size is %d", database.ErrDamaged, place.Size)
	}
	content := slices.Grow(buf[:0], int(place.Size))[:place.Size]
	if _, err := pack.ReadAt(content, place.Start); err != nil || wire.Hash(content) != place.Hash {
		return nil, errors.Join(fmt.Errorf("%s lacks it where the database says; restore both from a backup", place.Pack), os.Remove(file))
	}
	return content, nil
}

func (n *Node) download(object, file string) error {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(n.life, patience)
	defer cancel()
	pack, err := n.Bucket.Get(ctx, object)
	if err != nil {
		return err
	}
	defer pack.Close()
	expanded, err := wire.Expand(pack)
	if err != nil {
		return err
	}
	defer expanded.Close()
	defer n.noteGrowth()
	return wholefile.Write(file, wholefile.From(expanded))
}
