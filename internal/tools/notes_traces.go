package tools

import (
	"context"
	"slices"
	"strings"
	"time"

	"goshawk/internal/notes"
)

type storedTrace struct {
	ID        string    `json:"id"`
	Format    string    `json:"format"`
	Author    string    `json:"author"`
	WrittenAt time.Time `json:"written_at"`
	Pairs     int       `json:"pairs"`
	// First is its first pair, to know it by.
	First [2]string `json:"first"`
}

type tracesResult struct {
	Traces []storedTrace `json:"traces"`
	Envelope
}

func listTraces(ctx context.Context, c *Call, _ *struct{}) (*tracesResult, error) {
	store, err := c.archive(ctx, reading)
	var contents notes.Contents
	if store != nil {
		contents, err = store.Export(ctx)
	}
	r := &tracesResult{Traces: []storedTrace{}}
	for _, t := range contents.Traces {
		first := [2]string{t.Frames[t.Calls[0].Caller].Name, t.Frames[t.Calls[0].Callee].Name}
		r.Traces = append(r.Traces, storedTrace{t.ID, t.Format, t.Author, t.WrittenAt, len(t.Calls), first})
	}
	slices.SortStableFunc(r.Traces, func(a, b storedTrace) int { return b.WrittenAt.Compare(a.WrittenAt) })
	return r, err
}

func (r *tracesResult) Render(t *Text) {
	for _, row := range r.Traces {
		t.Linef("%s %s, %d pairs, such as %s → %s %s", Name(row.ID), row.Format, row.Pairs, row.First[0], row.First[1],
			Faint(row.WrittenAt.Format(time.RFC3339)+" "+row.Author))
	}
	if len(r.Traces) == 0 {
		t.Empty("no traces")
	}
}

type forgetTracesArguments struct {
	Traces []string `arg:"traces,required" help:"the IDs of the traces"`
}

type forgottenResult struct {
	Removed []string `json:"removed"`
	Envelope
}

func forgetTraces(ctx context.Context, c *Call, a *forgetTracesArguments) (*forgottenResult, error) {
	store, err := c.archive(ctx, reading)
	if err != nil {
		return nil, err
	}
	if store == nil {
		return nil, Usagef("this project has no traces")
	}
	ids := slices.Compact(slices.Sorted(slices.Values(a.Traces)))
	return &forgottenResult{Removed: ids}, asUsage(store.ForgetTraces(ctx, ids))
}

func (r *forgottenResult) Render(t *Text) { t.Linef("removed %s", strings.Join(r.Removed, ", ")) }
