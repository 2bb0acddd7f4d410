package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"goshawk/internal/source"
)

// MaxFiles bounds the files of a tree.
const MaxFiles = 500_000

const maxPathBytes = 4096

// Hash names a content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// IsHash reports whether text has the form that Hash gives.
func IsHash(text string) bool {
	return len(text) == 2*sha256.Size && strings.Trim(text, "0123456789abcdef") == ""
}

// Path is a file's path. One that is not UTF-8 crosses JSON as a NUL and its base64.
type Path string

// MarshalText implements [encoding.TextMarshaler].
func (p Path) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(p)) {
		return []byte(p), nil
	}
	return base64.StdEncoding.AppendEncode([]byte{0}, []byte(p)), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (p *Path) UnmarshalText(text []byte) (err error) {
	if encoded, ok := bytes.CutPrefix(text, []byte{0}); ok {
		text, err = base64.StdEncoding.AppendDecode(nil, encoded)
	}
	*p = Path(text)
	return err
}

// Entry is a file. Its content is the text that local indexing reads: decoded, and with secrets hidden.
type Entry struct {
	Path Path `json:"path"`
	// Hash is empty if the file is skipped, or deleted by an edit.
	Hash        string      `json:"hash,omitempty"`
	Size        int64       `json:"size,omitzero"`
	Skip        source.Skip `json:"skip,omitzero"`
	Undecodable bool        `json:"undecodable,omitzero"`
}

// Deleted reports whether an edit removes its file.
func (e Entry) Deleted() bool { return e.Hash == "" && e.Skip == source.NotSkipped }

// Manifest lists files in the byte order of their paths.
type Manifest []Entry

// Compare orders an entry against a path.
func (e Entry) Compare(path Path) int { return strings.Compare(string(e.Path), string(path)) }

// Find returns a file's entry.
func (m Manifest) Find(path string) (Entry, bool) {
	if at, found := slices.BinarySearchFunc(m, Path(path), Entry.Compare); found {
		return m[at], true
	}
	return Entry{}, false
}

// Check refuses what no folder could have given.
func (m Manifest) Check() error {
	if len(m) > MaxFiles {
		return fmt.Errorf("a tree may have at most %d files", MaxFiles)
	}
	for i, e := range m {
		switch {
		case !isRelative(string(e.Path)):
			return fmt.Errorf("the path %.100q does not lie inside the repository", e.Path)
		case i > 0 && m[i-1].Path >= e.Path:
			return fmt.Errorf("the path %.100q is out of order or given twice", e.Path)
		case e.Size < 0 || e.Skip > source.Unreadable || e.Hash != "" && (!IsHash(e.Hash) || e.Skip != source.NotSkipped):
			return fmt.Errorf("the entry of %.100q is malformed", e.Path)
		}
	}
	return nil
}

func isRelative(path string) bool {
	return path != "." && len(path) <= maxPathBytes && !strings.Contains(path, "\x00") && fs.ValidPath(strings.ToValidUTF8(path, "?"))
}

// ParseManifest reads and checks a manifest's content.
func ParseManifest(content []byte) (m Manifest, err error) {
	if err := Decode(content, &m); err != nil {
		return nil, fmt.Errorf("the manifest is malformed: %w", err)
	}
	return m, m.Check()
}

// With returns the files after some edits.
func (m Manifest) With(edits Manifest) Manifest {
	files := make(Manifest, 0, len(m)+len(edits))
	for before, edit := range pairs(m, edits) {
		if edit == nil {
			files = append(files, *before)
		} else if !edit.Deleted() {
			files = append(files, *edit)
		}
	}
	return files
}

// EditsTo returns the edits that turn m into other files.
func (m Manifest) EditsTo(files Manifest) (edits Manifest) {
	for before, after := range pairs(m, files) {
		if after == nil {
			edits = append(edits, Entry{Path: before.Path})
		} else if before == nil || *before != *after {
			edits = append(edits, *after)
		}
	}
	return edits
}

// pairs yields, for each path in either manifest, its entry in both, or nil.
func pairs(left, right Manifest) func(func(l, r *Entry) bool) {
	return func(yield func(l, r *Entry) bool) {
		for len(left)+len(right) > 0 {
			var l, r *Entry
			if len(left) > 0 && (len(right) == 0 || left[0].Path <= right[0].Path) {
				l, left = &left[0], left[1:]
			}
			if len(right) > 0 && (l == nil || l.Path == right[0].Path) {
				r, right = &right[0], right[1:]
			}
			if !yield(l, r) {
				return
			}
		}
	}
}

// Commit is a [source.Commit] as it is stored. A history is the content of a list of them.
type Commit struct {
	ID      string `json:"id"`
	Time    int64  `json:"time"`
	Subject string `json:"subject"`
	Files   []Path `json:"files"`
}

// Tree is a checkout at one moment: committed files, which people share, and one person's edits to them.
type Tree struct {
	// Name is that of the root folder.
	Name string `json:"name"`
	// Base is the hash of a manifest, and History that of a history, or empty outside git.
	Base    string   `json:"base"`
	History string   `json:"history,omitempty"`
	Edits   Manifest `json:"edits,omitempty"`
}

// Encode returns the tree's JSON, whose hash is its ID.
func (t Tree) Encode() []byte {
	encoded, _ := json.Marshal(t) // it holds only strings and numbers
	return encoded
}

// ID names the tree.
func (t Tree) ID() string { return Hash(t.Encode()) }

// Check refuses a tree that is malformed.
func (t Tree) Check() error {
	if !IsFolderName(t.Name) || !IsHash(t.Base) || t.History != "" && !IsHash(t.History) {
		return errors.New("a tree needs a folder's name and the hash of a manifest")
	}
	return t.Edits.Check()
}

// Contents returns the hashes that a tree with this base needs, each once.
func (t Tree) Contents(base Manifest) []string {
	seen := map[string]bool{"": true}
	var hashes []string
	for _, list := range []Manifest{{{Hash: t.Base}, {Hash: t.History}}, base, t.Edits} {
		for _, e := range list {
			if !seen[e.Hash] {
				seen[e.Hash], hashes = true, append(hashes, e.Hash)
			}
		}
	}
	return hashes
}
