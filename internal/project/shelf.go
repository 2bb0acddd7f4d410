package project

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"goshawk/internal/index"
	"goshawk/internal/settings"
)

// shelf is a project's place in the cache:
//
//	indexes/HASH-OF-ROOT/root      the root's path
//	indexes/HASH-OF-ROOT/EDITION/  an index
//
// An edition stands for one build of the program with one way of reading
// files, so that neither ever meets facts that it would not have made itself.
type shelf struct {
	cache, root, home, edition string
	// reading is the hash of the settings that shape facts.
	reading uint64
	// budget is the room for all indexes, in bytes.
	budget int64
}

const (
	indexesFolder = "indexes"
	rootFile      = "root"
	// keptEditions lets two versions work side by side without undoing each other's work.
	keptEditions = 2
)

func homeOf(cacheDir, root string) string {
	return filepath.Join(cacheDir, indexesFolder, fmt.Sprintf("%016x", xxh3.HashString(root)))
}

func shelfFor(root string, config settings.Settings) shelf {
	reading := xxh3.HashString(fmt.Sprintln(config.Encoding, config.MaxFileSize, config.Extensions, config.DisabledLanguages))
	return shelf{cache: config.CacheDir, root: root, home: homeOf(config.CacheDir, root), reading: reading,
		edition: fmt.Sprintf("%016x", BuildIdentity()^reading), budget: config.CacheSize}
}

// BuildIdentity hashes the start of the executable, where linkers put its build ID.
// An upgrade replaces that file under a running process, so NewPool asks at once.
var BuildIdentity = sync.OnceValue(func() uint64 {
	head := make([]byte, 64<<10)
	if path, err := os.Executable(); err == nil {
		if file, err := os.Open(path); err == nil {
			_, _ = io.ReadFull(file, head)
			_ = file.Close()
		}
	}
	return xxh3.Hash(head)
})

func (s shelf) dir() string { return filepath.Join(s.home, s.edition) }

// prepare labels the shelf, and makes room if the edition is new. Errors are
// left for the store to meet and report.
func (s shelf) prepare() {
	if _, err := os.Stat(s.dir()); err != nil {
		old := editions(s.home)
		for _, dir := range old[min(len(old), keptEditions-1):] {
			_ = os.RemoveAll(dir)
		}
		_ = os.MkdirAll(s.dir(), 0o700)
	}
	if label, _ := os.ReadFile(filepath.Join(s.home, rootFile)); string(label) != s.root {
		_ = os.WriteFile(filepath.Join(s.home, rootFile), []byte(s.root), 0o600)
	}
}

// editions returns the index folders in a project's home, the last written first.
func editions(home string) []string {
	var dirs []string
	written := map[string]time.Time{}
	entries, _ := os.ReadDir(home)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() {
			dir := filepath.Join(home, entry.Name())
			dirs, written[dir] = append(dirs, dir), info.ModTime()
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return written[b].Compare(written[a]) })
	return dirs
}

// Known returns, sorted, the roots that have an index in a cache.
func Known(cacheDir string) []string {
	var roots []string
	for _, h := range homes(cacheDir) {
		if h.root != "" {
			roots = append(roots, h.root)
		}
	}
	slices.Sort(roots)
	return roots
}

// Stored describes a root's index as it was last saved. It is not ok while the
// first one is being built, or if it is damaged.
func Stored(cacheDir, root string) (summary index.Summary, ok bool) {
	for _, dir := range editions(homeOf(cacheDir, root)) {
		if summary, err := index.Summarize(dir); err == nil {
			return summary, true
		}
	}
	return summary, false
}

// Delete removes a root's index from a cache.
func Delete(cacheDir, root string) error {
	home := homeOf(cacheDir, root)
	if os.RemoveAll(home) == nil {
		return nil
	}
	// Windows removes no file that is mapped, but lets it move to where tidying will find it.
	aside := filepath.Join(cacheDir, incomingFolder)
	_ = os.MkdirAll(aside, 0o700)
	for _, dir := range editions(home) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			_ = os.Rename(filepath.Join(dir, entry.Name()), filepath.Join(aside, rand.Text()))
		}
	}
	return os.RemoveAll(home)
}
