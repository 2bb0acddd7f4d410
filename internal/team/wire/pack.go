package wire

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

// A pack is a tar archive, compressed with zstd, of regular files that are named by their hashes.
const (
	// MaxContentBytes bounds one content, and MaxPackBytes a whole pack, compressed or not.
	MaxContentBytes = 128 << 20
	MaxPackBytes    = 160 << 20
	// A writer should start another pack at these sizes.
	fullPackBytes, fullPackContents = 8 << 20, 4000
	maxPackContents                 = 20_000
	maxWindow                       = 32 << 20
)

// PackWriter builds a pack in memory. The zero value is empty.
type PackWriter struct {
	plain    bytes.Buffer
	archive  *tar.Writer
	Contents int
}

// Add appends a content.
func (w *PackWriter) Add(hash string, content []byte) error {
	if w.archive == nil {
		w.archive = tar.NewWriter(&w.plain)
	}
	w.Contents++
	err := w.archive.WriteHeader(&tar.Header{Name: hash, Size: int64(len(content)), Mode: 0o600, Format: tar.FormatUSTAR})
	if err == nil {
		_, err = w.archive.Write(content)
	}
	return err
}

// Full reports whether the pack is as large as is good for resuming an upload.
func (w *PackWriter) Full() bool {
	return w.plain.Len() >= fullPackBytes || w.Contents >= fullPackContents
}

// Finish returns the pack, which must not be empty, and starts another.
func (w *PackWriter) Finish() ([]byte, error) {
	defer func() { *w = PackWriter{} }()
	if err := w.archive.Close(); err != nil {
		return nil, err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll(w.plain.Bytes(), nil), nil
}

// Extent is where a content lies in an expanded pack.
type Extent struct {
	Hash        string
	Start, Size int64
}

// Expand returns the tar archive in a pack. The caller closes it.
func Expand(pack io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(pack, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// ScanPack checks a whole pack and returns its contents' places. It keeps none of them in memory.
func ScanPack(pack io.Reader) (extents []Extent, err error) {
	expanded, err := Expand(pack)
	if err != nil {
		return nil, err
	}
	defer expanded.Close()
	tooLarge := fmt.Errorf("it expands to more than %d MB or %d files", MaxPackBytes>>20, maxPackContents)
	plain, buffer := &io.LimitedReader{R: expanded, N: MaxPackBytes}, make([]byte, 32<<10)
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			if _, err = io.Copy(io.Discard, plain); plain.N == 0 {
				return nil, tooLarge
			}
			return extents, err
		case err != nil:
			return nil, err
		case header.Typeflag != tar.TypeReg || len(header.PAXRecords) > 0:
			return nil, fmt.Errorf("%.100q is not a plain file", header.Name)
		case !IsHash(header.Name):
			return nil, fmt.Errorf("%.100q is not named by its SHA-256", header.Name)
		case header.Size > min(MaxContentBytes, plain.N) || len(extents) == maxPackContents:
			return nil, tooLarge
		}
		extents = append(extents, Extent{header.Name, MaxPackBytes - plain.N, header.Size})
		sum := sha256.New()
		if _, err := io.CopyBuffer(sum, archive, buffer); err != nil {
			return nil, err
		}
		if hex.EncodeToString(sum.Sum(nil)) != header.Name {
			return nil, fmt.Errorf("%s does not have that hash", header.Name)
		}
	}
}
