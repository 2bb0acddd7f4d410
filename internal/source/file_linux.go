package source

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// handle is an open file or folder. It is a bare descriptor, as an os.File costs
// more system calls than the reading itself.
type handle int

// hasOpenat2 is false before Linux 5.6, and under some sandboxes.
var hasOpenat2 = sync.OnceValue(func() bool {
	fd, err := unix.Openat2(unix.AT_FDCWD, "/", &unix.OpenHow{Flags: unix.O_PATH | unix.O_CLOEXEC})
	if err == nil {
		handle(fd).close()
	}
	return err == nil
})

// open never follows a link and never blocks. The root is free of links and file has no "..".
func open(root, file string, isFolder bool) (handle, error) {
	if !hasOpenat2() {
		opened, err := openConfined(root, file)
		if err != nil {
			return 0, err
		}
		defer opened.Close()
		fd, err := unix.FcntlInt(opened.Fd(), unix.F_DUPFD_CLOEXEC, 0)
		return handle(fd), err
	}
	how := unix.OpenHow{Flags: unix.O_RDONLY | unix.O_NONBLOCK | unix.O_NOCTTY | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	if isFolder {
		how.Flags |= unix.O_DIRECTORY
	}
	var space [512]byte // keeps the name off the heap, which unix.Openat2 would not
	name := append(append(append(append(space[:0], root...), '/'), file...), 0)
	anywhere := unix.AT_FDCWD
	for {
		fd, _, errno := syscall.Syscall6(unix.SYS_OPENAT2, uintptr(anywhere),
			uintptr(unsafe.Pointer(&name[0])), uintptr(unsafe.Pointer(&how)), unsafe.Sizeof(how), 0, 0)
		if errno == 0 {
			return handle(fd), nil
		}
		if errno != unix.EINTR {
			return 0, errno
		}
	}
}

// uninterrupted repeats a call that a signal cut short, as happens on network file systems.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err != unix.EINTR { //nolint:errorlint // System calls return a bare Errno.
			return n, err
		}
	}
}

func (h handle) close() { _ = unix.Close(int(h)) }

func (h handle) read(into []byte) (int, error) {
	return uninterrupted(func() (int, error) { return unix.Read(int(h), into) })
}

func (h handle) stat() (fileInfo, error) {
	var st unix.Stat_t
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstat(int(h), &st) })
	return describeStat(&st), err
}

func (h handle) statEntry(name string) (fileInfo, error) {
	var st unix.Stat_t
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstatat(int(h), name, &st, unix.AT_SYMLINK_NOFOLLOW) })
	return describeStat(&st), err
}

func describeStat(st *unix.Stat_t) fileInfo {
	const typeShift = 12 // from the type bits of a mode to those of a folder's entry
	return fileInfo{
		stamp:      Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino},
		kind:       kindOf(byte(st.Mode & unix.S_IFMT >> typeShift)),
		hardLinked: st.Nlink > 1,
	}
}

func kindOf(entryType byte) kind {
	switch entryType {
	case unix.DT_UNKNOWN:
		return unknownKind
	case unix.DT_REG:
		return regularKind
	case unix.DT_DIR:
		return folderKind
	case unix.DT_LNK:
		return linkKind
	}
	return specialKind
}

// entries lists a folder. The slice is valid until scratch is used again.
func (h handle) entries(scratch *scanBuffer) ([]dirent, error) {
	const (
		lengthAt = unsafe.Offsetof(unix.Dirent{}.Reclen)
		typeAt   = unsafe.Offsetof(unix.Dirent{}.Type)
		nameAt   = unsafe.Offsetof(unix.Dirent{}.Name)
	)
	if scratch.raw == nil {
		scratch.raw = make([]byte, 32<<10)
	}
	scratch.entries = scratch.entries[:0]
	for {
		n, err := uninterrupted(func() (int, error) { return unix.Getdents(int(h), scratch.raw) })
		if n <= 0 {
			return scratch.entries, err
		}
		for records := scratch.raw[:n]; len(records) > 0; records = records[binary.NativeEndian.Uint16(records[lengthAt:]):] {
			name := records[nameAt:]
			if name = name[:bytes.IndexByte(name, 0)]; string(name) != "." && string(name) != ".." {
				scratch.entries = append(scratch.entries, dirent{string(name), kindOf(records[typeAt])})
			}
		}
	}
}

func identify(info fs.FileInfo) (changed int64, inode uint64) {
	if st, ok := info.Sys().(*syscall.Stat_t); ok {
		return st.Ctim.Nano(), st.Ino
	}
	return 0, 0
}
