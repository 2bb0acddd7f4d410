package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// kind is the type of a folder's entry.
type kind uint8

const (
	unknownKind kind = iota
	regularKind
	folderKind
	linkKind
	specialKind
)

// dirent is an entry of a folder.
type dirent struct {
	name string
	kind kind
}

// fileInfo is what the file system says of a file.
type fileInfo struct {
	stamp      Stamp
	kind       kind
	hardLinked bool
}

func (info fileInfo) skip(file string, maxSize int64) Skip {
	switch {
	case info.kind == unknownKind:
		return Unreadable
	case info.kind == linkKind:
		return Symlink
	case info.kind != regularKind:
		return NotRegular
	case isKeyFile(file):
		return Secret
	case info.stamp.Size > maxSize:
		return TooLarge
	}
	return NotSkipped
}

func describe(info fs.FileInfo) fileInfo {
	described := fileInfo{stamp: Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}, kind: specialKind}
	described.stamp.Changed, described.stamp.Inode = identify(info)
	switch mode := info.Mode(); {
	case mode.IsRegular():
		described.kind = regularKind
	case mode.IsDir():
		described.kind = folderKind
	case mode&fs.ModeSymlink != 0:
		described.kind = linkKind
	}
	return described
}

// openConfined opens a file under root on any system. os.Root keeps it inside whatever
// is swapped meanwhile; links within the root are refused too, as they could lead to an ignored file.
func openConfined(root, file string) (*os.File, error) {
	confined, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer confined.Close()
	name := "."
	for part := range strings.SplitSeq(file, "/") {
		name = filepath.Join(name, part)
		info, err := confined.Lstat(name)
		if err != nil {
			return nil, err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return nil, syscall.ELOOP
		}
	}
	return confined.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// isExhaustion tells a failure that says nothing about the file, and so must not be recorded as its state.
func isExhaustion(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM)
}
