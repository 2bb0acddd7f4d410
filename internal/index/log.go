package index

import (
	"context"

	"goshawk/internal/source"
)

// LogLength bounds the commits that are usually read.
const LogLength = 3000

// logCache keeps a tree's log for as long as its head stays the same.
type logCache struct {
	// turn has room for one reader. Unlike a mutex, waiting for it can be cancelled.
	turn    chan struct{}
	head    string
	commits map[int][]source.Commit // by the length that was asked for
}

// Log returns the tree's latest commits, newest first, which must not be
// changed. They are as of the call, not of the snapshot.
func (s *Snapshot) Log(ctx context.Context) ([]source.Commit, error) {
	return s.LogOf(ctx, LogLength)
}

// LogOf is Log with another bound.
func (s *Snapshot) LogOf(ctx context.Context, length int) ([]source.Commit, error) {
	if s.joint != nil {
		return s.joint.log(ctx, length)
	}
	history, ok := s.store.tree.(source.History)
	if !ok {
		return nil, source.ErrNoHistory
	}
	head, err := history.Head(ctx)
	if err != nil {
		return nil, err
	}
	cache := &s.store.log
	select {
	case cache.turn <- struct{}{}:
		defer func() { <-cache.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if cache.head != head {
		cache.head, cache.commits = head, map[int][]source.Commit{}
	}
	if _, known := cache.commits[length]; !known && head != "" {
		commits, err := history.Log(ctx, length)
		if err != nil {
			return nil, err
		}
		cache.commits[length] = commits
	}
	return cache.commits[length], nil
}
