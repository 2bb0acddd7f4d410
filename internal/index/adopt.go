package index

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"goshawk/internal/source"
)

// Facts name no path and links name only relative ones, so the index of one
// copy of a tree is a sound base for another's, once every file's hash is checked.

// ErrUnrelated reports an index that has too few files in common with a tree to be of use to it.
var ErrUnrelated = errors.New("it is the index of another project")

// Adopt opens the index that is stored in another folder as a base for this
// store. An update from it trusts no stamp, and shares its segments' files where it can.
func (st *Store) Adopt(dir string) (adopted *Snapshot, err error) {
	err = Guard(func() error {
		donor := &Store{dir: dir}
		header, m, err := donor.readManifest()
		if err != nil {
			return err
		}
		m.forgetStamps()
		if adopted, err = st.Empty().assemble(donor, header, m); err != nil {
			return err
		}
		for _, segment := range adopted.segments() {
			segment.path = st.segmentPath(segment.identity)
		}
		return nil
	})
	return adopted, err
}

func (m *manifest) forgetStamps() {
	for i := range m.rows {
		if m.rows[i].stamp.Changed != source.FromContent {
			m.rows[i].stamp, m.rows[i].recent = source.Stamp{}, true
		}
	}
}

// Resembles reports whether the index stored in a folder has most of a listing's paths, and not many more.
func Resembles(dir string, listing *source.Listing) (resembles bool) {
	// The manifest's size rules out most indexes without reading it.
	expected := int64(0)
	for i := range listing.Entries {
		expected += int64(len(listing.Entries[i].Path)) + int64(unsafe.Sizeof(fileRow{}))
	}
	if info, err := os.Stat(filepath.Join(dir, manifestName)); err != nil || info.Size() < expected/2 || info.Size() > 3*expected {
		return false
	}
	_ = Guard(func() error {
		_, m, err := (&Store{dir: dir}).readManifest()
		resembles = err == nil && 2*m.shared(listing) > len(listing.Entries)
		return err
	})
	return resembles
}

// shared counts the paths that a listing has too.
func (m *manifest) shared(listing *source.Listing) (count int) {
	file := 0
	for i := range listing.Entries {
		path := listing.Entries[i].Path
		for file < m.Len() && m.Path(FileID(file)) < path {
			file++
		}
		if file < m.Len() && m.Path(FileID(file)) == path {
			count++
		}
	}
	return count
}

// FilesFrom counts the files whose facts are in the segments of another snapshot.
func (s *Snapshot) FilesFrom(base *Snapshot) (count int) {
	for i := range s.content {
		c := &s.content[i]
		if slices.ContainsFunc(base.content, func(b liveContent) bool { return b.identity == c.identity }) {
			for _, file := range c.files {
				if file != noFile {
					count++
				}
			}
		}
	}
	return count
}
