//go:build !linux

package source

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// handle is an open file or folder.
type handle struct{ file *os.File }

// open never follows a link and never blocks.
func open(root, file string, _ bool) (handle, error) {
	opened, err := openConfined(root, file)
	return handle{opened}, err
}

func (h handle) close() { _ = h.file.Close() }

func (h handle) read(into []byte) (int, error) {
	n, err := h.file.Read(into)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return n, err
}

func (h handle) stat() (fileInfo, error) { return describeResult(h.file.Stat()) }

func (h handle) statEntry(name string) (fileInfo, error) {
	return describeResult(os.Lstat(filepath.Join(h.file.Name(), name)))
}

func describeResult(info os.FileInfo, err error) (fileInfo, error) {
	if err != nil {
		return fileInfo{}, err
	}
	return describe(info), nil
}

// entries lists a folder. The slice is valid until scratch is used again.
func (h handle) entries(scratch *scanBuffer) ([]dirent, error) {
	names, err := h.file.Readdirnames(0)
	scratch.entries = scratch.entries[:0]
	for _, name := range names {
		scratch.entries = append(scratch.entries, dirent{name: name})
	}
	return scratch.entries, err
}

// watcher does not exist on this system, where every List is a sweep.
type watcher struct{ failure error }

func newWatcher() (*watcher, error) { return nil, errors.New("only Linux has a watcher") }

func (*watcher) add(*node, string)  {}
func (*watcher) remove(*node)       {}
func (*watcher) drain(touched) bool { return false }
func (*watcher) close()             {}
