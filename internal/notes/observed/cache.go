package observed

import (
	"context"
	"slices"
	"sync"

	"goshawk/internal/graph"
	"goshawk/internal/notes"
)

// Cache keeps one graph's observed calls until its traces change. The zero value is ready.
type Cache struct {
	mu    sync.Mutex
	key   []string
	calls *Calls
}

// Get returns the calls of a store's traces, which have the given IDs.
func (c *Cache) Get(ctx context.Context, g *graph.Graph, store *notes.Store, ids []string) (*Calls, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	key := append([]string{store.ID()}, ids...)
	if slices.Equal(key, c.key) {
		return c.calls, nil
	}
	traces, err := store.Traces(ctx)
	if err != nil {
		return nil, err
	}
	calls, err := Link(ctx, g, traces)
	if err == nil {
		c.key, c.calls = key, calls
	}
	return calls, err
}
