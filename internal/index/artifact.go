package index

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/klauspost/compress/zstd"

	"goshawk/internal/facts"
	"goshawk/internal/lang"
	"goshawk/internal/source"
	"goshawk/internal/wholefile"
)

// An artifact is an index made portable: a tar archive in one zstd frame, with its checksum.
//
//	goshawk-index   the edition: what read the files, and how
//	manifest        with no root, time or stamps
//	*.seg           each segment that the manifest names, in its order

const editionName = "goshawk-index"

// Export writes the snapshot as an artifact. Files that it no longer has leave no trace in it.
func (s *Snapshot) Export(ctx context.Context, w io.Writer, edition string) error {
	s, err := s.withoutDeadRows(ctx)
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(s)
	header, portable := s.header(), manifest{paths: s.paths, rows: slices.Clone(s.rows)}
	header.Summary = Summary{}
	portable.forgetStamps()
	manifest, err := portable.draft(header)
	if err != nil {
		return err
	}
	compressor, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		return err
	}
	defer compressor.Close()
	archive := tar.NewWriter(compressor)
	add := func(name string, data []byte) error {
		if err := errors.Join(ctx.Err(), archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(data)), Mode: 0o600})); err != nil {
			return err
		}
		_, err := archive.Write(data)
		return err
	}
	if err := errors.Join(add(editionName, []byte(edition)), add(manifestName, manifest.bytes())); err != nil {
		return err
	}
	for _, segment := range s.segments() {
		segment.checkAll()
		if err := add(segmentName(segment.identity), segment.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressor.Close())
}

// EditionError reports an artifact whose facts this program would not have made itself.
type EditionError struct{ Edition string }

func (e *EditionError) Error() string { return "it was made by " + e.Edition }

var (
	errNoArtifact = errors.New("it is not an index that `goshawk export` wrote")
	errAltered    = errors.New("it is cut short or altered")
)

const (
	maxEditionBytes = 1 << 10
	maxWindowBytes  = 64 << 20
	// An artifact may unpack to this many times the size of the tree, and to minExpansion in any case.
	maxExpansion, minExpansion = 16, 64 << 20
)

// Import unpacks an artifact into an empty folder, checks every byte of it, and adopts it.
func (st *Store) Import(ctx context.Context, artifact io.Reader, dir, edition string, listing *source.Listing) (*Snapshot, error) {
	if err := Guard(func() error { return unpack(ctx, artifact, &Store{dir: dir}, edition, listing) }); err != nil {
		return nil, err
	}
	adopted, err := st.Adopt(dir)
	if err != nil {
		return nil, err
	}
	return adopted, Guard(func() error {
		for _, segment := range adopted.segments() {
			segment.checkAll()
		}
		return adopted.audit()
	})
}

// artifactReader reads an artifact's parts in order.
type artifactReader struct {
	*tar.Reader
	frame   *zstd.Decoder
	edition string
}

func openArtifact(artifact io.Reader) (*artifactReader, error) {
	frame, err := zstd.NewReader(artifact, zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	r := &artifactReader{Reader: tar.NewReader(frame), frame: frame}
	entry, err := r.Next()
	if errors.Is(err, zstd.ErrMagicMismatch) || errors.Is(err, io.EOF) || errors.Is(err, tar.ErrHeader) ||
		err == nil && (entry.Name != editionName || entry.Size > maxEditionBytes) {
		return nil, errNoArtifact
	}
	edition, err := io.ReadAll(r)
	r.edition = string(edition)
	return r, unreadable(err)
}

// IsArtifact reports whether some data begins as an artifact does.
func IsArtifact(data io.Reader) bool {
	_, err := openArtifact(data)
	return err == nil
}

func unpack(ctx context.Context, artifact io.Reader, into *Store, edition string, listing *source.Listing) error {
	archive, err := openArtifact(artifact)
	if err != nil {
		return err
	}
	if archive.edition != edition {
		return &EditionError{archive.edition}
	}
	room := int64(minExpansion)
	for i := range listing.Entries {
		room += maxExpansion * listing.Entries[i].Stamp.Size
	}
	// Only the names that are expected are ever written to.
	extract := func(name string) error {
		entry, err := archive.Next()
		if err != nil {
			return unreadable(err)
		}
		if entry.Name != name {
			return errAltered
		}
		if room -= entry.Size; room < 0 {
			return ErrUnrelated
		}
		return wholefile.Write(filepath.Join(into.dir, name), func(w io.Writer) error {
			_, err := io.Copy(w, archive)
			return errors.Join(unreadable(err), ctx.Err())
		})
	}
	if err := extract(manifestName); err != nil {
		return err
	}
	header, m, err := into.readManifest()
	if err != nil {
		return err
	}
	if 4*m.shared(listing) < m.Len() {
		return ErrUnrelated
	}
	for _, identity := range slices.Concat(header.Content, header.Links) {
		if err := extract(segmentName(identity)); err != nil {
			return err
		}
	}
	// The frame's checksum comes last.
	_, err = io.Copy(io.Discard, io.LimitReader(archive.frame, room))
	return unreadable(err)
}

// unreadable tells an artifact that is cut short or altered from a disk that fails.
func unreadable(err error) error {
	if _, disk := errors.AsType[*os.PathError](err); disk || err == nil {
		return err
	}
	return errAltered
}

// An audit reads this many files again, none larger than auditedBytes.
const auditedFiles, auditedBytes = 32, 256 << 10

// audit compares the stored facts of some files, chosen at random, with those that reading them gives.
func (s *Snapshot) audit() error {
	var reader lang.Reader
	defer reader.Close()
	left := auditedFiles
	for _, i := range rand.Perm(s.Len()) {
		file := FileID(i)
		c, row := s.contentOf(file)
		if c == nil || c.rows.at(row).size > auditedBytes {
			continue
		}
		text, err := s.Source(file, nil)
		if err != nil {
			continue // the update reads it afresh
		}
		if !bytes.Equal(reader.Read(s.Language(file), text).Append(nil, facts.Linkable), c.facts.at(row)) {
			return fmt.Errorf("it is altered: what it says of %s is not what the file holds", s.Path(file))
		}
		if left--; left == 0 {
			break
		}
	}
	return nil
}
