package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"goshawk/internal/database"
	"goshawk/internal/notes"
	"goshawk/internal/project"
	"goshawk/internal/settings"
)

// notesVerbs reach files and stores outside the project, so only the command line has them.
// As they are Local, they run in this process, and fetch or send a team server's notes whole.
func notesVerbs() []*Tool {
	verb := func(name, summary, usage, example string, operands ...string) Tool {
		return Tool{Name: name, Summary: summary, Effect: Additive, Local: true,
			Verb: Verb{Group: "notes", Usage: usage, Operands: operands, Example: example}}
	}
	return []*Tool{
		define(verb("export_notes", "Write the project's notes, decision document and traces as JSON Lines.",
			"export [FILE]", "goshawk notes export > notes.jsonl", "file"), exportNotes),
		define(verb("import_notes", "Add what an export has and the project lacks.",
			"import FILE", "goshawk notes import notes.jsonl", "file"), importNotes),
		define(verb("ingest_file", "Add the calls in a pprof profile or an OTLP JSON file as OBSERVED_CALLS.",
			"ingest FILE", "goshawk notes ingest cpu.pprof", "file"), ingestAnyFile),
		define(verb("list_traces", "List the run-time traces that were ingested, the latest first.", "traces", ""), listTraces),
		define(verb("forget_traces", "Remove run-time traces, and the calls that only they saw.",
			"forget TRACE...", "goshawk notes forget 90aa31c07d5be214", "traces"), forgetTraces),
		define(verb("list_stores", "List every store of notes, with the identities that lead to it.", "stores", ""), listStores),
	}
}

type inputArguments struct {
	File string `arg:"file,required" help:"the file, or - for standard input"`
}

func (a *inputArguments) open() (io.ReadCloser, error) {
	if a.File == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	return os.Open(settings.ExpandHome(a.File))
}

func ingestAnyFile(ctx context.Context, c *Call, a *inputArguments) (*ingestResult, error) {
	file, err := a.open()
	if err != nil {
		return nil, err
	}
	return c.ingestFile(ctx, a.File, file)
}

type exportNotesArguments struct {
	File    string `arg:"file" help:"where to write; standard output if left out"`
	Store   string `arg:"store" help:"export the store with this ID, whatever its project"`
	Salvage bool   `arg:"salvage" help:"if the database is damaged, export what is still sound"`
}

type exportNotesResult struct {
	File    string            `json:"file,omitempty"`
	Records int               `json:"records"`
	Traces  int               `json:"traces"`
	Lines   []json.RawMessage `json:"lines,omitempty"`
	Envelope
}

func exportNotes(ctx context.Context, c *Call, a *exportNotesArguments) (*exportNotesResult, error) {
	store, err := c.storeToExport(ctx, a.Store)
	var contents notes.Contents
	if store != nil {
		if contents, err = store.Export(ctx); a.Salvage && errors.Is(err, database.ErrDamaged) {
			c.Notef("the database is damaged, and this export lacks whatever could not be read as it was written")
			err = nil
		}
	}
	if err != nil {
		return nil, err
	}
	r := &exportNotesResult{Records: len(contents.Records), Traces: len(contents.Traces)}
	if a.File != "" && a.File != "-" {
		r.File = settings.ExpandHome(a.File)
		return r, replaceExport(r.File, contents)
	}
	var text bytes.Buffer
	err = contents.Write(&text)
	for line := range bytes.Lines(text.Bytes()) {
		r.Lines = append(r.Lines, bytes.TrimSpace(line))
	}
	return r, err
}

func (c *Call) storeToExport(ctx context.Context, id string) (Archive, error) {
	if id == "" {
		return c.archive(ctx, reading)
	}
	bindings, err := c.bindings(ctx)
	if err == nil && !slices.ContainsFunc(bindings, func(b notes.Binding) bool { return b.Store == id }) {
		err = Usagef("there is no store %q; `goshawk notes stores` lists them", id)
	}
	if err != nil {
		return nil, err
	}
	return c.notesDB.Store(id), nil
}

// replaceExport writes a whole file or none, and only over an export that holds nothing more.
func replaceExport(file string, contents notes.Contents) error {
	return project.ReplaceFile(file, func(old io.Reader) error {
		if earlier, err := notes.ReadContents(old); err != nil || !contents.Includes(earlier) {
			return fmt.Errorf("%s holds something that this export lacks, so it was left alone; import it first, or name another file", file)
		}
		return nil
	}, contents.Write)
}

func (r *exportNotesResult) Render(t *Text) {
	for _, line := range r.Lines {
		t.Linef("%s", string(line))
	}
	if r.File != "" {
		t.Linef("wrote %d records and %d traces to %s", r.Records, r.Traces, Place(r.File))
	} else if len(r.Lines) == 0 {
		t.Empty("no notes")
	}
}

type importNotesResult struct {
	Records int `json:"records_added"`
	Traces  int `json:"traces_added"`
	Present int `json:"already_present"`
	Envelope
}

func importNotes(ctx context.Context, c *Call, a *inputArguments) (*importNotesResult, error) {
	file, err := a.open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &importNotesResult{}
	contents, err := notes.ReadContents(file)
	var book Archive
	if err == nil {
		book, err = c.archive(ctx, writing)
	}
	if err == nil {
		r.Records, r.Traces, err = book.Import(ctx, contents)
	}
	if err != nil {
		return nil, fmt.Errorf("nothing was imported from %s: %w", a.File, err)
	}
	r.Present = len(contents.Records) + len(contents.Traces) - r.Records - r.Traces
	return r, nil
}

func (r *importNotesResult) Render(t *Text) {
	t.Linef("added %d records and %d traces; %d were there already", r.Records, r.Traces, r.Present)
}

type storesResult struct {
	Bindings []notes.Binding `json:"bindings"`
	Envelope
}

func listStores(ctx context.Context, c *Call, _ *struct{}) (*storesResult, error) {
	bindings, err := c.bindings(ctx)
	return &storesResult{Bindings: append([]notes.Binding{}, bindings...)}, err
}

func (c *Call) bindings(ctx context.Context) (_ []notes.Binding, err error) {
	if !notes.Exists(c.host.Settings.DataDir) {
		return nil, nil
	}
	if c.notesDB, err = notes.OpenFolder(ctx, c.host.Settings.DataDir); err != nil {
		return nil, err
	}
	return c.notesDB.Bindings(ctx)
}

func (r *storesResult) Render(t *Text) {
	for _, b := range r.Bindings {
		t.Linef("%s %s", Name(b.Store), b.Identity)
	}
	if len(r.Bindings) == 0 {
		t.Empty("no stores")
	}
}
