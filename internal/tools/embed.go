package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"goshawk/internal/ask"
	"goshawk/internal/index"
)

func embedTool() *Tool {
	return define(Tool{
		Name:    "embed",
		Summary: "Encode the project's declarations for ask.",
		Details: "It goes on where it was stopped, and encodes no text twice. Afterwards ask follows edits by itself.",
		Effect:  Additive, UsesModels: true,
		Verb: Verb{Usage: "embed", Example: "goshawk fetch-model && goshawk embed"},
	}, embed)
}

type embedArguments struct {
	Escalation bool `arg:"escalation" help:"in index mode, send the code to the hosted encoder; in query mode, measure whether that shares the local space"`
}

type embedResult struct {
	Encoder    string         `json:"encoder"`
	Passages   int            `json:"passages"`
	Encoded    int            `json:"encoded"`
	Agreement  *ask.Agreement `json:"agreement,omitempty"`
	KeyCustody string         `json:"key_custody"`
	Elapsed    float64        `json:"elapsed_ms"`
	Envelope
}

func embed(ctx context.Context, c *Call, a *embedArguments) (*embedResult, error) {
	way, err := c.lane(a.Escalation)
	if err != nil {
		return nil, err
	}
	if err := way.blocked(); err != nil {
		return nil, err
	}
	r := &embedResult{Encoder: way.index.Name, KeyCustody: way.custody}
	defer func() { r.Elapsed = c.elapsedMilliseconds() }()
	work := func(s *index.Snapshot) error {
		space, err := ask.Open(c.lease.IndexDir(), way.index)
		if err != nil {
			return err
		}
		defer space.Close()
		if way.hosted != nil {
			agreement, err := way.measure(ctx, space)
			r.Encoder, r.Agreement = way.hosted.Name, &agreement
			return err
		}
		started, earlier := time.Now(), r.Encoded
		done, err := space.Embed(ctx, s, func(e ask.Embedded, stored int) {
			r.Encoded = earlier + e.Encoded
			c.status(embedStatus(e, stored, time.Since(started)))
		})
		if r.Passages = done.Passages; done.Replaced {
			c.Notef("other weights had this encoder's name before, and their vectors were discarded")
		}
		return err
	}
	// A long run may meet more edits than one view allows for. It goes on for as long as it gains.
	for {
		before := r.Encoded
		err := c.View(ctx, work)
		if _, edited := errors.AsType[*index.ChangedError](err); !edited || r.Encoded == before {
			return r, way.explain(err)
		}
	}
}

func embedStatus(e ask.Embedded, stored int, spent time.Duration) string {
	status := fmt.Sprintf("encoded %d of %d passages", stored, e.Passages)
	if e.Encoded > 0 {
		left := spent / time.Duration(e.Encoded) * time.Duration(e.Passages-stored)
		status += fmt.Sprintf(", about %v left", left.Round(time.Second))
	}
	return status
}

func (r *embedResult) Render(t *Text) {
	if r.Agreement != nil {
		t.Linef("%s shares the local space %s", Name(r.Encoder), Faint("("+r.Agreement.String()+")"))
		return
	}
	t.Linef("%d passages have vectors from %s %s", r.Passages, Name(r.Encoder), Faint(fmt.Sprintf("(%d new, in %.1f s)", r.Encoded, r.Elapsed/1000)))
}
