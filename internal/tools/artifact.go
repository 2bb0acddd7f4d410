package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"goshawk/internal/index"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

func exportTool() *Tool {
	return define(Tool{
		Name:    "export",
		Summary: "Write the index as one file, for another machine to import.",
		Details: "The file is as sensitive as the source. It goes to the data folder unless you name one.",
		Effect:  Additive,
		Verb:    Verb{Usage: "export [FILE]", Operands: []string{"file"}, Example: "goshawk export /media/usb/shop.goshawk"},
	}, export)
}

func importTool() *Tool {
	return define(Tool{
		Name:    "import",
		Summary: "Start the index from an exported one, reading only the files that differ.",
		Effect:  Additive,
		Verb:    Verb{Usage: "import [FILE]", Operands: []string{"file"}, Example: "goshawk import /media/usb/shop.goshawk"},
	}, importArtifact)
}

type artifactArguments struct {
	File string `arg:"file" help:"the artifact"`
}

// artifactPath returns the file that the user named, or the project's own in the data folder.
func (c *Call) artifactPath(named string) (string, error) {
	root, err := c.Root()
	if err != nil || named == "" {
		return project.ArtifactPath(c.host.Settings.DataDir, root), err
	}
	if named == "-" {
		return "", Usagef("an artifact is a file, not a stream; name it")
	}
	path, err := filepath.Abs(settings.ExpandHome(named))
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		return "", Usagef("%s is not a regular file; name the artifact itself", named)
	}
	return path, err
}

type exportResult struct {
	Artifact string `json:"artifact"`
	Bytes    int    `json:"bytes"`
	Files    int    `json:"files_indexed"`
	Envelope
}

func export(ctx context.Context, c *Call, a *artifactArguments) (*exportResult, error) {
	path, err := c.artifactPath(a.File)
	if err != nil {
		return nil, err
	}
	r := &exportResult{Artifact: path}
	return r, c.view(ctx, project.Need{Patience: c.host.patience}, whole(func(s *index.Snapshot) (err error) {
		r.Files = s.Totals().Files
		r.Bytes, err = c.lease.ExportFile(ctx, s, path)
		return err
	}))
}

func (r *exportResult) Render(t *Text) {
	t.Linef("%s %s", Place(r.Artifact), Faint(fmt.Sprintf("(%d files, %s; as sensitive as the source)", r.Files, byteSize(r.Bytes))))
}

type importResult struct {
	Reused  int     `json:"files_reused"`
	Read    int     `json:"files_read"`
	Elapsed float64 `json:"elapsed_ms"`
	Envelope
}

func importArtifact(ctx context.Context, c *Call, a *artifactArguments) (*importResult, error) {
	path, err := c.artifactPath(a.File)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s; name one that `goshawk export` wrote", path)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	open, err := c.Project()
	if err != nil {
		return nil, err
	}
	imported, err := open.Import(ctx, file, c.request.Progress)
	if err != nil {
		return nil, fmt.Errorf("%s was not imported: %w; `goshawk index` builds the index without it", path, err)
	}
	return &importResult{Reused: imported.Reused, Read: imported.Read, Elapsed: c.elapsedMilliseconds()}, nil
}

func (r *importResult) Render(t *Text) {
	t.Linef("imported %d files and read %d that differ, in %.2f s", r.Reused, r.Read, r.Elapsed/1000)
}
