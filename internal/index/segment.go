package index

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/edsrzf/mmap-go"

	"goshawk/internal/wholefile"
)

// segment is the bytes of a container, mapped or in memory. A mapping and its
// file are released once the segment is garbage, so snapshots need no closing.
type segment struct {
	container
	path string
	// file is nil for a segment in memory. It stays open so that a write to it
	// shows even after another process has removed or replaced it.
	file   *os.File
	mapped fs.FileInfo // the file as it was when mapped
	// unwritten is set until a segment in memory is stored.
	unwritten atomic.Bool
}

const segmentSuffix = ".seg"

func segmentName(identity uint64) string { return fmt.Sprintf("%016x%s", identity, segmentSuffix) }

func (st *Store) segmentPath(identity uint64) string {
	return filepath.Join(st.dir, segmentName(identity))
}

func (st *Store) mapSegment(identity uint64) (*segment, error) {
	// On Windows, only this way of opening a file lets others rename it meanwhile.
	file, err := os.OpenInRoot(st.dir, segmentName(identity))
	if err != nil {
		return nil, err
	}
	s := &segment{path: file.Name(), file: file}
	if s.mapped, err = file.Stat(); err != nil {
		return nil, err
	}
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	runtime.AddCleanup(s, func(data mmap.MMap) { _ = data.Unmap() }, data)
	if s.container = openContainer(data); s.identity != identity {
		return nil, damage("a segment is not the one that the manifest names").err
	}
	return s, nil
}

// keep turns a draft into a segment: on disk if that is asked for and works, else in memory.
func (st *Store) keep(d *draft, onDisk bool) *segment {
	path := st.segmentPath(d.identity())
	if onDisk && writeFile(path, d.reader()) == nil {
		if s, err := st.mapSegment(d.identity()); err == nil {
			return s
		}
	}
	s := &segment{container: openContainer(d.bytes()), path: path}
	s.unwritten.Store(true)
	return s
}

// write stores the segment at its path: if it was adopted, as one more name of the same file.
func (s *segment) write() error {
	if s.file != nil && os.Link(s.file.Name(), s.path) == nil {
		return nil
	}
	return writeFile(s.path, bytes.NewReader(s.data))
}

// maps reports whether the segment is a mapping of the one with some identity.
func (s *segment) maps(identity uint64) bool { return s.file != nil && s.identity == identity }

// altered reports whether the mapped file was written to, which voids the checks made so far.
func (s *segment) altered() bool {
	if s.file == nil {
		return false
	}
	now, err := s.file.Stat()
	return err == nil && (now.Size() != s.mapped.Size() || !now.ModTime().Equal(s.mapped.ModTime()))
}

// writeFile replaces a container whole or not at all. It does not wait for the disk: what
// a loss of power cuts short fails its checksums, which costs only time.
func writeFile(path string, content io.Reader) error {
	temp, err := wholefile.UnsyncedDraft(path, wholefile.From(content))
	if err != nil {
		return err
	}
	// Backdated, so that even a write in this tick of the clock shows in its stamp.
	_ = os.Chtimes(temp, time.Time{}, time.Now().Add(-time.Second))
	// Windows replaces no file that is mapped, but lets it move aside, for a later sweep to remove.
	if runtime.GOOS == "windows" && filepath.Ext(path) == segmentSuffix {
		_ = os.Rename(path, temp+".old")
	}
	return wholefile.Place(temp, path)
}
