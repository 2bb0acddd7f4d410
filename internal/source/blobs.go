package source

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// blob is a file in a commit. Its id is "" if the commit has no such file.
type blob struct {
	id      string
	size    int64
	read    bool
	content string
}

// findBlobs looks up the old path of each change, under the folder above, in a commit.
func (g *git) findBlobs(ctx context.Context, commit, above string, changes []Change) ([]blob, error) {
	blobs := make([]blob, len(changes))
	if len(changes) == 0 || commit == "" {
		return blobs, nil
	}
	var names strings.Builder
	for _, c := range changes {
		// Git takes one name a line, so a file with a line break in its name counts as added.
		names.WriteString(strings.ReplaceAll(commit+":"+above+c.OldPath, "\n", "\x01") + "\n")
	}
	out, err := g.run(ctx, names.String(), "cat-file", "--buffer", "--batch-check=%(objecttype) %(objectsize) %(objectname)")
	for i, line := range strings.SplitN(out, "\n", len(changes)) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == "blob" {
			blobs[i].id = fields[2]
			blobs[i].size, _ = strconv.ParseInt(fields[1], 10, 64)
		}
	}
	return blobs, err
}

// readBlobs fills in as many contents as the limits allow.
func (g *git) readBlobs(ctx context.Context, blobs []blob, maxSize int64) error {
	var ids strings.Builder
	budget := int64(maxComparedBytes)
	for i, b := range blobs {
		if b.id != "" && b.size <= min(maxSize, budget) {
			blobs[i].read, budget = true, budget-b.size
			ids.WriteString(b.id + "\n")
		}
	}
	if ids.Len() == 0 {
		return nil
	}
	out, err := g.run(ctx, ids.String(), "cat-file", "--buffer", "--batch=%(objectsize)")
	if err != nil {
		return err
	}
	for i, b := range blobs {
		if !b.read {
			continue
		}
		if _, out, _ = strings.Cut(out, "\n"); int64(len(out)) <= b.size {
			return fmt.Errorf("git cat-file: cannot read the object %s", b.id)
		}
		blobs[i].content, out = out[:b.size], out[b.size+1:]
	}
	return nil
}

// holds reports whether a file has exactly a blob's bytes. That settles binary files too, and spares reading the blob.
func (f *Folder) holds(file string, b blob) bool {
	if b.id == "" || b.size > f.maxSize {
		return false
	}
	h, err := open(f.root, file, false)
	if err != nil {
		return false
	}
	defer h.close()
	if info, err := h.stat(); err != nil || info.kind != regularKind || info.stamp.Size != b.size {
		return false
	}
	sum := sha1.New()
	if len(b.id) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", b.size)
	for buf := make([]byte, min(b.size+1, 64<<10)); ; {
		n, _ := h.read(buf)
		if n <= 0 {
			return hex.EncodeToString(sum.Sum(nil)) == b.id
		}
		sum.Write(buf[:n])
	}
}
