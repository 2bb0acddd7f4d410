package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"goshawk/internal/link"
	"goshawk/internal/source"
)

// ChangedError reports a file whose text is no longer what the snapshot read.
type ChangedError struct {
	// Path is within one Member of a joined snapshot.
	Path   string
	Member int
	// Text is what the file holds now, if it can be read.
	Text []byte
}

func (e *ChangedError) Error() string { return e.Path + " changed while it was being read" }

// Source returns a file's text, which may use buf's memory and must not be
// changed. If that is not the text that was indexed, the error is a *ChangedError.
func (s *Snapshot) Source(file FileID, buf []byte) ([]byte, error) {
	if s.joint != nil {
		return s.joint.source(file, buf)
	}
	path, row := s.Path(file), &s.rows[file]
	c, n := s.contentOf(file)
	if c == nil {
		return nil, fmt.Errorf("%s is not indexed", path)
	}
	if text, pinned := s.pinned[path]; pinned {
		return append(buf[:0], text...), nil
	}
	text, err := s.store.tree.Read(path, buf)
	if errors.Is(err, fs.ErrNotExist) || text.Skip != source.NotSkipped {
		return nil, &ChangedError{Path: path}
	}
	if err != nil {
		return nil, err
	}
	stored := c.rows.at(n)
	trusted := text.Stamp == row.stamp && !row.recent && len(text.Bytes) == int(stored.size)
	if !trusted && sha256.Sum256(text.Bytes) != stored.hash {
		return nil, &ChangedError{Path: path, Text: text.Bytes}
	}
	return text.Bytes, nil
}

// Hash returns the SHA-256 of an indexed file's text.
func (s *Snapshot) Hash(file FileID) [sha256.Size]byte {
	c, row := s.contentOf(file)
	return c.rows.at(row).hash
}

// Text is Source for callers that cannot return an error: Guard returns it for
// them. A file that was not read has no text.
func (s *Snapshot) Text(file FileID) []byte { return s.TextInto(file, nil) }

// TextInto is Text that may use buf's memory.
func (s *Snapshot) TextInto(file FileID, buf []byte) []byte {
	if !s.Indexed(file) {
		return nil
	}
	text, err := s.Source(file, buf)
	if err != nil {
		panic(failure{err})
	}
	return text
}

var _ link.Tree = (*Snapshot)(nil)
