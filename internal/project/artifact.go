package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// Export writes a complete snapshot of the project as an artifact. Call it inside [Project.View].
func (p *Project) Export(ctx context.Context, s *index.Snapshot, w io.Writer) error {
	return s.Export(ctx, w, p.shelf.portableEdition())
}

// ArtifactPath returns where a root's artifact is kept if the user names no place.
func ArtifactPath(dataDir, root string) string {
	return filepath.Join(dataDir, "exports", filepath.Base(root)+"-"+filepath.Base(homeOf("", root))[:8]+".goshawk")
}

// ExportFile is Export to a file, which only the user may read and which is replaced whole. It returns its size.
func (p *Project) ExportFile(ctx context.Context, s *index.Snapshot, path string) (int, error) {
	check := func(old io.Reader) error {
		if !index.IsArtifact(old) {
			return fmt.Errorf("%s exists and is not an exported index, so it was left alone", path)
		}
		return nil
	}
	if err := ReplaceFile(path, check, func(w io.Writer) error { return p.Export(ctx, s, w) }); err != nil {
		return 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return int(info.Size()), nil
}

// Import makes an artifact the base of the project's index, and indexes what
// differs in the tree. If it fails, the index is as it was.
func (p *Project) Import(ctx context.Context, artifact io.Reader, progress func(index.Progress)) (Imported, error) {
	listing, err := p.folder.List(ctx)
	if err != nil {
		return Imported{}, err
	}
	incoming := filepath.Join(p.shelf.cache, incomingFolder)
	if err := os.MkdirAll(incoming, 0o700); err != nil {
		return Imported{}, err
	}
	dir, err := os.MkdirTemp(incoming, "")
	if err != nil {
		return Imported{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }() // what cannot go now is tidied later

	edition := p.shelf.portableEdition()
	base, err := p.store.Import(ctx, artifact, dir, edition, listing)
	if _, other := errors.AsType[*index.EditionError](err); other {
		err = fmt.Errorf("%w, and this is %s", err, edition)
	}
	if err != nil {
		return Imported{}, err
	}
	fresh, err := p.await(ctx, request{asked: source.TimeAsked(ctx), adopted: base}, nil, progress)
	if err != nil {
		return Imported{}, err
	}
	var counts Imported
	err = index.Guard(func() error {
		counts.Reused = fresh.FilesFrom(base)
		counts.Read = fresh.Totals().Files - counts.Reused
		return p.Unsaved()
	})
	return counts, err
}

// Adopt makes the index in another folder, which is of the same edition, the base of the project's, and starts to index what differs.
func (p *Project) Adopt(dir string) error {
	base, err := p.store.Adopt(dir)
	if err == nil {
		p.request(request{asked: time.Now(), adopted: base})
	}
	return err
}

// Imported counts the files whose facts came from an artifact, and those that differed.
type Imported struct{ Reused, Read int }

// portableEdition is the same for every platform's build of one commit, and for no other build.
func (s shelf) portableEdition() string {
	build := fmt.Sprintf("build %016x", BuildIdentity())
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		build = info.Main.Version + " on " + info.GoVersion
	}
	return fmt.Sprintf("Goshawk %s with reading settings %016x", build, s.reading)
}
