package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes"
	"goshawk/internal/notes/observed"
	"goshawk/internal/source"
)

func ingestTracesTool() *Tool {
	return define(Tool{
		Name:    "ingest_traces",
		Summary: "Add calls that were seen at run time, as OBSERVED_CALLS edges with counts. They outlive the index.",
		Details: "Give pairs, or the path of a pprof profile or of OTLP JSON. Pairs add up each time; a file counts once.",
		Effect:  Additive,
	}, ingestTraces)
}

type ingestTracesArguments struct {
	Traces []observed.Pair `arg:"traces" help:"objects with caller and callee, each a symbol's name, and count"`
	Path   string          `arg:"path" help:"a pprof or OTLP JSON file in the project, ignored or not"`
}

type ingestResult struct {
	ID     string `json:"id"`
	Format string `json:"format"`
	observed.Tally
	// AlreadyStored is set if the same file was ingested before, so that no count changed.
	AlreadyStored bool `json:"already_stored"`
	Envelope
}

func ingestTraces(ctx context.Context, c *Call, a *ingestTracesArguments) (*ingestResult, error) {
	if (a.Path == "") == (len(a.Traces) == 0) {
		return nil, Usagef("ingest_traces needs either traces or a path")
	}
	if a.Path == "" {
		trace, err := observed.FromPairs(a.Traces)
		if err != nil {
			return nil, Usagef("traces: %w", err)
		}
		return c.ingest(ctx, trace)
	}
	file, err := c.openInRoot(a.Path)
	if err != nil {
		return nil, fmt.Errorf("%w; `goshawk notes ingest FILE` takes a file from anywhere", err)
	}
	return c.ingestFile(ctx, a.Path, file)
}

// openInRoot opens a file whether or not it is ignored or binary, as profiles are. No link leads out of the root.
func (c *Call) openInRoot(given string) (io.ReadCloser, error) {
	open, err := c.Project()
	if err != nil {
		return nil, err
	}
	path, err := source.CleanPath(open.Folder().Root(), given)
	if err != nil {
		return nil, err
	}
	if c.request.Hosted != nil {
		text, err := open.Folder().Read(path, nil)
		if err != nil || text.Skip != source.NotSkipped {
			return nil, fmt.Errorf("the team server has no text of %s", path)
		}
		return io.NopCloser(bytes.NewReader(text.Bytes)), nil
	}
	root, err := os.OpenRoot(c.root.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file in the project", given)
	}
	return root.Open(path)
}

func (c *Call) ingestFile(ctx context.Context, name string, file io.ReadCloser) (*ingestResult, error) {
	defer file.Close()
	trace, err := observed.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s was not ingested: %w", name, err)
	}
	return c.ingest(ctx, trace)
}

func (c *Call) ingest(ctx context.Context, given notes.Trace) (*ingestResult, error) {
	r := &ingestResult{Format: given.Format}
	var trace notes.Trace
	err := c.ViewWhole(ctx, func(s *index.Snapshot) (err error) {
		trace, r.Tally, err = observed.Pin(ctx, graph.Of(s), given)
		return err
	})
	if err != nil {
		return nil, err
	}
	book, err := c.archive(ctx, writing)
	if err != nil {
		return nil, err
	}
	isFile := trace.ID != ""
	trace.ID = cmp.Or(trace.ID, c.request.ID)
	added, err := book.AddTrace(ctx, &trace)
	r.ID, r.AlreadyStored = trace.ID, isFile && !added
	return r, asUsage(err)
}

func (r *ingestResult) Render(t *Text) {
	t.Linef("%s trace %s: %d pairs matched, %d unmatched; %d MAY_CALL edges confirmed", r.Format, r.ID, r.Matched, r.Unmatched, r.Confirmed)
	if len(r.Unknown) > 0 {
		t.Linef("%s %s", Faint("not in the project, among others:"), strings.Join(r.Unknown, ", "))
	}
	if len(r.Ambiguous) > 0 {
		t.Linef("%s %s", Faint("several symbols fit, so qualify:"), strings.Join(r.Ambiguous, ", "))
	}
	if r.AlreadyStored {
		t.Linef("this file was ingested before, so no count has changed")
	}
}
