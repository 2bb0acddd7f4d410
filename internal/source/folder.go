package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// DefaultMaxFileSize admits the largest generated headers of real projects.
const DefaultMaxFileSize = 32 << 20

// Options shape a Folder. The zero value is usable.
type Options struct {
	// Ignore holds further patterns, in the syntax of .gitignore. They apply to tracked files too.
	Ignore []string
	// Encoding is that of files which have no byte order mark and are not UTF-8.
	Encoding string
	// MaxFileSize is in bytes; 0 means DefaultMaxFileSize.
	MaxFileSize int64
	// Watch makes the first List a little slower and later ones nearly free, where the system allows.
	Watch bool
}

// Folder is a Tree on disk. Its files are those that git would show, less those
// that .goshawkignore files and Options.Ignore name. No link is ever followed.
type Folder struct {
	root    string
	maxSize int64
	decoder decoder
	set     *rules

	mu      sync.Mutex
	top     *node // nil until the first List
	listing *Listing
	// listed is when the List began that made or confirmed listing.
	listed time.Time
	// trusted is set while top and the watcher's queue together describe the disk.
	trusted   bool
	watcher   *watcher // nil when every List is a sweep
	unwatched error    // why there is no watcher
	identity  uint64   // the root's inode
	outer     *repository
	linked    []hardLink

	reposMu sync.Mutex
	repos   map[string]*repository // by base
}

// OpenFolder checks the root and the options. It reads no file and places no watch yet.
func OpenFolder(root string, opts Options) (*Folder, error) {
	resolved, err := filepath.Abs(root)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the folder %s: %w", root, cause(err))
	}
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", root)
	}
	f := &Folder{root: resolved, maxSize: cmp.Or(opts.MaxFileSize, DefaultMaxFileSize), repos: map[string]*repository{}}
	if f.decoder, err = newDecoder(opts.Encoding); err != nil {
		return nil, err
	}
	f.set = f.set.with(strings.Join(opts.Ignore, "\n"), "", "the ignore setting", false)
	if f.unwatched = errors.New("watching is off"); opts.Watch {
		f.watcher, f.unwatched = newWatcher()
	}
	return f, nil
}

// Root returns the folder's absolute path, free of links.
func (f *Folder) Root() string { return f.root }

// Unwatched returns why each List checks every file, or nil if the folder is watched.
func (f *Folder) Unwatched() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.unwatched
}

// Close gives up the watches.
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopWatching(fs.ErrClosed)
	return nil
}

func (f *Folder) stopWatching(reason error) {
	if f.watcher != nil {
		f.watcher.close()
		f.watcher, f.unwatched, f.trusted = nil, reason, false
	}
}

// List implements Tree.
func (f *Folder) List(ctx context.Context) (*Listing, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.list(ctx)
}

func (f *Folder) list(ctx context.Context) (*Listing, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if f.listed.After(TimeAsked(ctx)) {
		return f.listing, nil
	}
	began, wasTrusted, linked := time.Now(), f.trusted, f.linked
	changed, err := f.refresh(ctx)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		f.trusted, f.top, f.listed = false, nil, time.Time{}
		clear(f.repos) // their answers may have been cut short
		return nil, err
	}
	f.trusted = f.watcher != nil
	if f.watcher != nil && f.watcher.failure != nil {
		f.stopWatching(f.watcher.failure)
	}
	if changed {
		f.listing = f.flatten()
	}
	// No event tells a file's folder that it has gained another name, under which it may be written.
	if changed && wasTrusted && gainedLink(linked, f.linked) {
		f.trusted = false
		return f.list(ctx)
	}
	f.listed = began
	return f.listing, nil
}

// ensureListed sets f.top if no List has yet, or the latest failed. It needs f.mu.
func (f *Folder) ensureListed(ctx context.Context) (err error) {
	if f.top == nil {
		_, err = f.list(ctx)
	}
	return err
}

// Read implements Tree. A file that has vanished gives an error that is fs.ErrNotExist.
func (f *Folder) Read(file string, buf []byte) (Text, error) {
	if !isInside(file) {
		return Text{}, fmt.Errorf("path %q is %w", file, ErrOutside)
	}
	data, stamp, skip, err := f.readBytes(file, buf, f.maxSize)
	if err != nil {
		return Text{}, &fs.PathError{Op: "read", Path: file, Err: err}
	}
	text := Text{Skip: skip}
	if skip == NotSkipped {
		text = f.decoder.text(file, data)
	}
	text.Stamp = stamp
	return text, nil
}

// readBytes takes four system calls for an ordinary file. It reads as much as
// the stamp says: a file that grows meanwhile has a new stamp, and is read again.
func (f *Folder) readBytes(file string, buf []byte, maxSize int64) ([]byte, Stamp, Skip, error) {
	h, err := open(f.root, file, false)
	if err != nil {
		return f.unopened(file, err)
	}
	defer h.close()
	info, err := h.stat()
	if err != nil {
		return nil, Stamp{}, Unreadable, nil //nolint:nilerr // The skip reports it.
	}
	if skip := info.skip(file, maxSize); skip != NotSkipped {
		return nil, info.stamp, skip, nil
	}
	const firstRead = 256 << 10 // of a large binary file, no more is read
	size := int(info.stamp.Size)
	data := buf[:0]
	for want := min(size, firstRead); len(data) < size; want = size {
		if f.decoder.isBinary(data) {
			return nil, info.stamp, Binary, nil
		}
		data = slices.Grow(data, want-len(data))
		n, err := h.read(data[len(data):want])
		if err != nil {
			return nil, info.stamp, Unreadable, nil //nolint:nilerr // The skip reports it.
		}
		if data = data[:len(data)+n]; n == 0 {
			break
		}
	}
	return data, info.stamp, NotSkipped, nil
}

// unopened finds out why a file could not be opened.
func (f *Folder) unopened(file string, failure error) ([]byte, Stamp, Skip, error) {
	if isExhaustion(failure) {
		return nil, Stamp{}, NotSkipped, cause(failure)
	}
	info, err := f.lstat(file)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return nil, Stamp{}, NotSkipped, fs.ErrNotExist
	}
	return nil, info.stamp, cmp.Or(info.skip(file, f.maxSize), Unreadable), nil
}

// lstat describes a file without following a link to it, or on the way to it.
func (f *Folder) lstat(file string) (fileInfo, error) {
	folder, name := path.Split(file)
	h, err := open(f.root, folder, true)
	if err != nil {
		return fileInfo{}, err
	}
	defer h.close()
	return h.statEntry(name)
}

func (f *Folder) absolute(file string) string { return filepath.Join(f.root, filepath.FromSlash(file)) }

// repository returns the open repository that governs base, or opens it.
func (f *Folder) repository(ctx context.Context, folders gitFolders, base string) *repository {
	f.reposMu.Lock()
	r := f.repos[base]
	f.reposMu.Unlock()
	if r == nil || r.gitFolders != folders {
		r = openRepository(ctx, folders, f.root, base)
		f.reposMu.Lock()
		defer f.reposMu.Unlock()
		f.repos[base] = r
	}
	return r
}

// cause strips the operation and absolute path from an error of the file system.
func cause(err error) error {
	if wrapped, ok := errors.AsType[*fs.PathError](err); ok {
		return wrapped.Err
	}
	return err
}
