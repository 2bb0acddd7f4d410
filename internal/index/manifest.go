package index

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"goshawk/internal/source"
	"goshawk/internal/terms"
)

// manifest lists a snapshot's files. Stored, it is a container of a JSON
// header, the paths and the rows. It is read whole, never mapped, so that it
// can be replaced on any system and its strings outlive any mapping.
type manifest struct {
	paths raggedWriter[byte] // sorted
	rows  []fileRow
}

type fileRow struct {
	stamp          source.Stamp
	content, links place
	skip           source.Skip
	undecodable    bool
	// recent is set if the file could have changed again without changing its stamp.
	recent bool
	_      [5]byte
}

// place is a row of a segment.
type place struct {
	slot uint32 // the segment's number plus one
	row  uint32
}

func (p place) isSet() bool { return p.slot != 0 }

// Len returns the number of files, skipped ones included.
func (m *manifest) Len() int { return len(m.rows) }

// Path returns a file's path, relative to the root and with "/".
func (m *manifest) Path(file FileID) string { return terms.View(m.paths.at(uint32(file))) }

// Find returns the file at a path.
func (m *manifest) Find(path string) (FileID, bool) {
	i, found := sort.Find(m.Len(), func(i int) int { return strings.Compare(path, m.Path(FileID(i))) })
	return FileID(i), found
}

// Under returns the range of files below a folder, at any depth; "" is the root.
func (m *manifest) Under(folder string) (first, end FileID) {
	if folder == "" {
		return 0, FileID(m.Len())
	}
	return m.WithPrefix(folder + "/")
}

// WithPrefix returns the range of files whose paths start with some text.
func (m *manifest) WithPrefix(prefix string) (first, end FileID) {
	first, _ = m.Find(prefix)
	n := sort.Search(m.Len()-int(first), func(i int) bool { return !strings.HasPrefix(m.Path(first+FileID(i)), prefix) })
	return first, first + FileID(n)
}

// Summary is what can be said of a stored index without opening it.
type Summary struct {
	Root    string    `json:"root"`
	Updated time.Time `json:"updated"`
	Files   int       `json:"files"`
	Symbols int       `json:"symbols"`
	Bytes   int       `json:"bytes"`
}

type manifestHeader struct {
	Summary
	Content []uint64 `json:"content"`
	Links   []uint64 `json:"links"`
}

func (s *Snapshot) header() manifestHeader {
	totals := s.Totals()
	header := manifestHeader{Summary: Summary{Root: s.store.root, Updated: time.Now(),
		Files: totals.Files, Symbols: totals.Symbols, Bytes: totals.IndexBytes}}
	for i := range s.content {
		header.Content = append(header.Content, s.content[i].identity)
	}
	for i := range s.links {
		header.Links = append(header.Links, s.links[i].identity)
	}
	return header
}

func (m *manifest) draft(header manifestHeader) (*draft, error) {
	encoded, err := json.Marshal(header)
	return newDraft(slices.Concat([][]byte{encoded}, m.paths.sections(), [][]byte{bytesOf(m.rows)})...), err
}

// readManifest needs a Guard.
func (st *Store) readManifest() (header manifestHeader, m manifest, err error) {
	data, err := os.ReadFile(filepath.Join(st.dir, manifestName))
	if err != nil {
		return header, m, err
	}
	from := openContainer(data)
	var paths ragged[byte]
	var rows column[fileRow]
	err = header.take(&from)
	paths.take(&from)
	rows.take(&from)
	m = manifest{paths: raggedWriter[byte]{starts: paths.starts.all(), items: paths.items.all()}, rows: rows.all()}
	return header, m, err
}

// take reads the header from a manifest's first section.
func (h *manifestHeader) take(from *container) error {
	var encoded column[byte]
	encoded.take(from)
	return json.Unmarshal(encoded.all(), h)
}
