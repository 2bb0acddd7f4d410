package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

const (
	// incomingFolder holds artifacts while they are checked. As tidying empties it, its name is no one else's.
	incomingFolder = "goshawk-incoming"
	// tidiedFile's time says when the cache was last tidied.
	tidiedFile = "tidied"
	// Use is recorded, and the cache tidied, at most this often.
	tidyInterval = time.Hour
	// Work that has been left this long was that of a killed process.
	abandonedAfter = 24 * time.Hour
	// A tree of fewer files is read sooner than a neighbour is found.
	minFilesToBorrow = 64
)

// home is one root's place in the cache.
type home struct {
	dir  string
	root string // empty if it has no label
	used time.Time
}

// homes returns every root's place in a cache, the last used first.
func homes(cacheDir string) []home {
	var found []home
	entries, _ := os.ReadDir(filepath.Join(cacheDir, indexesFolder))
	for _, entry := range entries {
		// The cache may be in a folder that holds other things, and what counts as a home may be dropped.
		if _, err := strconv.ParseUint(entry.Name(), 16, 64); err != nil || len(entry.Name()) != 16 {
			continue
		}
		h := home{dir: filepath.Join(cacheDir, indexesFolder, entry.Name())}
		if root, err := os.ReadFile(filepath.Join(h.dir, rootFile)); err == nil && homeOf(cacheDir, string(root)) == h.dir {
			h.root = string(root)
		}
		h.used = modified(h.dir)
		found = append(found, h)
	}
	slices.SortFunc(found, func(a, b home) int { return b.used.Compare(a.used) })
	return found
}

func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// borrow returns the index of another copy of the tree, such as a work tree or a clone, or nil.
func (s shelf) borrow(store *index.Store, listing *source.Listing) *index.Snapshot {
	if len(listing.Entries) < minFilesToBorrow {
		return nil
	}
	for _, h := range homes(s.cache) {
		if dir := filepath.Join(h.dir, s.edition); h.dir != s.home && index.Resembles(dir, listing) {
			if adopted, err := store.Adopt(dir); err == nil {
				return adopted
			}
		}
	}
	return nil
}

// markUsed keeps an index that is only read from looking idle.
func (s shelf) markUsed() {
	if now := time.Now(); now.Sub(modified(s.home)) > tidyInterval {
		_ = os.Chtimes(s.home, now, now)
	}
}

func (s shelf) isUntidy() bool {
	return time.Since(modified(filepath.Join(s.cache, tidiedFile))) > tidyInterval
}

// tidy drops the indexes of roots that are gone, and then the least lately used ones
// until the rest fit the budget. The shelf's own stays. A process that is using a
// dropped index keeps its mappings, and stores it again when it next changes.
func (s shelf) tidy() {
	_ = os.WriteFile(filepath.Join(s.cache, tidiedFile), []byte(time.Now().Format(time.RFC3339)), 0o600)
	incoming, _ := os.ReadDir(filepath.Join(s.cache, incomingFolder))
	for _, entry := range incoming {
		if dir := filepath.Join(s.cache, incomingFolder, entry.Name()); time.Since(modified(dir)) > abandonedAfter {
			_ = os.RemoveAll(dir)
		}
	}
	kept := usage{}
	room := s.budget - kept.add(s.home)
	for _, h := range homes(s.cache) {
		if h.dir == s.home {
			continue
		}
		if !h.isOrphan() {
			if room -= kept.add(h.dir); room >= 0 {
				continue
			}
		}
		if !slices.ContainsFunc(editions(h.dir), index.IsBeingWritten) {
			_ = os.RemoveAll(h.dir)
		}
	}
}

func (h home) isOrphan() bool {
	if h.root == "" {
		return time.Since(h.used) > abandonedAfter
	}
	_, err := os.Stat(h.root)
	return errors.Is(err, fs.ErrNotExist)
}

// usage holds the files counted so far, by name, so that a segment which several indexes share counts once.
type usage map[string][]fs.FileInfo

// add returns the bytes under a folder that were not counted before.
func (u usage) add(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // What has vanished takes no room.
		}
		info, err := entry.Info()
		if err == nil && !slices.ContainsFunc(u[entry.Name()], func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			u[entry.Name()], size = append(u[entry.Name()], info), size+info.Size()
		}
		return nil
	})
	return size
}
