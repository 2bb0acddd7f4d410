package source

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

const watchedEvents = unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_CREATE | unix.IN_DELETE |
	unix.IN_MOVED_FROM | unix.IN_MOVED_TO | unix.IN_DELETE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK

// watcher learns of changes from inotify. The kernel queues an event before the
// call that caused it returns, so a drained queue holds every change saved so far.
// Nothing reads the queue in between: an overflow only costs a sweep.
type watcher struct {
	queue  handle
	buffer []byte

	mu      sync.Mutex
	folders map[int32]*node
	// failure is why some folder is not covered.
	failure error
}

func newWatcher() (*watcher, error) {
	fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("inotify is not available (raise fs.inotify.max_user_instances): %w", err)
	}
	return &watcher{queue: handle(fd), buffer: make([]byte, 64<<10), folders: map[int32]*node{}}, nil
}

// addWatch is a variable so that tests can run out of watches.
var addWatch = unix.InotifyAddWatch

func (w *watcher) add(n *node, folder string) {
	var mount unix.Statfs_t
	id, err := addWatch(int(w.queue), folder, watchedEvents)
	local := unix.Statfs(folder, &mount) != nil || isLocal(uint32(mount.Type))
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case !local:
		w.failure = fmt.Errorf("%s is on a network or FUSE file system, which does not report all changes", folder)
	case err == nil:
		n.watch = int32(id)
		w.folders[n.watch] = n
	case errors.Is(err, unix.ENOSPC):
		w.failure = errors.New("out of inotify watches (raise fs.inotify.max_user_watches)")
	case !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ENOTDIR) && !errors.Is(err, unix.EACCES):
		// The parent's watch reports the end of those three states.
		w.failure = fmt.Errorf("cannot watch %s: %w", folder, err)
	}
}

// isLocal names the file systems on which every change passes through this kernel.
func isLocal(magic uint32) bool {
	const zfs = 0x2fc12fc1
	switch magic {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.BCACHEFS_SUPER_MAGIC, zfs,
		unix.TMPFS_MAGIC, unix.RAMFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, unix.SQUASHFS_MAGIC, unix.EROFS_SUPER_MAGIC_V1:
		return true
	}
	return false
}

// remove leaves the watch alone if a newer node of the same folder has taken it over.
func (w *watcher) remove(n *node) {
	if w.folders[n.watch] == n {
		delete(w.folders, n.watch)
		_, _ = unix.InotifyRmWatch(int(w.queue), uint32(n.watch)) // fails if the folder is gone
	}
}

// drain adds the queued events to changes, and reports whether none was lost.
// An event on a folder itself has the name "".
func (w *watcher) drain(changes touched) (complete bool) {
	// What is queued now is enough; reading until the queue is empty might never end.
	queued, err := unix.IoctlGetUint32(int(w.queue), unix.TIOCINQ)
	complete = err == nil
	for left := int(queued); left > 0; {
		size, err := w.queue.read(w.buffer)
		if err != nil {
			return false
		}
		left -= size
		for events := w.buffer[:size]; len(events) > 0; {
			event := (*unix.InotifyEvent)(unsafe.Pointer(&events[0]))
			name := events[unix.SizeofInotifyEvent:][:event.Len]
			events = events[unix.SizeofInotifyEvent+len(name):]
			if event.Mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0 {
				complete = false
			} else if n := w.folders[event.Wd]; n != nil {
				changes.add(n, string(bytes.TrimRight(name, "\x00")))
			}
		}
	}
	return complete
}

func (w *watcher) close() { w.queue.close() }
