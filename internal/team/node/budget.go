package node

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"goshawk/internal/wholefile"
)

// abandoned is the age at which a file that was being written has surely lost its writer.
const abandoned = time.Hour

func (n *Node) noteGrowth() {
	select {
	case n.grown <- struct{}{}:
	default:
	}
}

// keepBudget trims the cache after it has grown, and spends at most a twentieth of the time on that.
func (n *Node) keepBudget() {
	for {
		select {
		case <-n.life.Done():
			return
		case <-n.grown:
		}
		started := time.Now()
		n.trim()
		select {
		case <-n.life.Done():
		case <-time.After(max(time.Second, 20*time.Since(started))):
		}
	}
}

// cached is an entry of the cache.
type cached struct {
	entry string
	bytes int64
	used  time.Time
}

// trim closes and removes what was used longest ago.
func (n *Node) trim() {
	var total int64
	entries := slices.Concat(n.survey(viewsFolder), n.survey(packsFolder))
	for _, c := range entries {
		total += c.bytes
	}
	slices.SortFunc(entries, func(a, b cached) int { return a.used.Compare(b.used) })
	for _, c := range entries {
		if n.evict(c.entry, total > n.budget.Bytes) {
			total -= c.bytes
		}
	}
	for _, c := range n.survey(spoolFolder) {
		if time.Since(c.used) > abandoned {
			_ = os.RemoveAll(filepath.Join(n.dir, c.entry))
		}
	}
}

// evict closes an entry's view if too many are open or the entry is to be removed, and reports whether it was removed.
func (n *Node) evict(entry string, remove bool) bool {
	n.mu.Lock()
	v := n.views[entry]
	if v != nil && (v.holders > 0 || !remove && len(n.views) <= n.budget.Open) {
		v.changed = v.changed || v.holders > 0 && remove // so that its release asks for another trim
		n.mu.Unlock()
		return false
	}
	delete(n.views, entry)
	// Moving it away is quick, and a call that wants it again then starts cleanly.
	doomed := filepath.Join(n.dir, spoolFolder, filepath.Base(entry))
	if remove = remove && os.Rename(filepath.Join(n.dir, entry), doomed) == nil; remove {
		delete(n.used, entry)
	}
	n.mu.Unlock()
	if v != nil {
		v.close()
	}
	return remove && os.RemoveAll(doomed) == nil
}

func (n *Node) survey(folder string) (entries []cached) {
	listed, _ := os.ReadDir(filepath.Join(n.dir, folder))
	for _, item := range listed {
		info, err := item.Info()
		if err != nil || strings.HasPrefix(item.Name(), wholefile.DraftPrefix) && time.Since(info.ModTime()) < abandoned {
			continue
		}
		c := cached{entry: filepath.Join(folder, item.Name()), used: info.ModTime()}
		_ = filepath.WalkDir(filepath.Join(n.dir, c.entry), func(_ string, file fs.DirEntry, err error) error {
			if err == nil && !file.IsDir() {
				if info, err := file.Info(); err == nil {
					c.bytes += info.Size()
				}
			}
			return nil
		})
		n.mu.Lock()
		if used, known := n.used[c.entry]; known {
			c.used = used
		}
		n.mu.Unlock()
		entries = append(entries, c)
	}
	return entries
}
