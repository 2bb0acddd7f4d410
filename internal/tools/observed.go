package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/notes/observed"
)

// observedCalls returns the edges that the project's traces give in a snapshot, or nil if it has none.
func (c *Call) observedCalls(ctx context.Context, s *index.Snapshot) *observed.Calls {
	book, err := c.notebook(ctx, glancing)
	var ids []string
	if book != nil {
		ids, err = book.TraceIDs(ctx)
	}
	var calls *observed.Calls
	if len(ids) > 0 && err == nil {
		type key struct{}
		calls, err = index.Memo(s, key{}, func() *observed.Cache { return &observed.Cache{} }).Get(ctx, graph.Of(s), book.Store, ids)
	}
	if err != nil {
		c.Notef("%s is unavailable: %v", graph.ObservedCalls, err)
	}
	return calls
}

// cutObserved takes OBSERVED_CALLS, which is in no set of types, out of a list of edge types.
func cutObserved(given []string) (others []string, found bool) {
	names := strings.FieldsFunc(strings.Join(given, " "), isListSeparator)
	others = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.EqualFold(name, graph.ObservedCalls.String()) })
	return others, len(others) < len(names)
}

// Observation is what traces say of a call.
type Observation struct {
	// Observed is how often it was seen.
	Observed int64 `json:"observed,omitempty"`
	// Confirms is, for an OBSERVED_CALLS edge, the type of the one that reading the code gave.
	Confirms string `json:"confirms,omitempty"`
}

// observe also returns the edge's line, which an observed one has only from the edge that it confirms.
func observe(calls *observed.Calls, edge graph.Edge) (o Observation, line int) {
	o.Observed = calls.Count(edge.From, edge.To)
	if edge.Type == graph.ObservedCalls {
		if static, found := calls.Static(edge.From, edge.To); found {
			o.Confirms, edge = static.Type.String(), static
		}
	}
	return o, int(edge.Line)
}

func (o Observation) words() string {
	switch {
	case o.Observed == 0:
		return ""
	case o.Confirms != "":
		return fmt.Sprintf(" (observed %d, confirms %s)", o.Observed, o.Confirms)
	}
	return fmt.Sprintf(" (observed %d)", o.Observed)
}
