package index

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"path/filepath"

	"goshawk/internal/source"
)

// LogLength bounds the commits that are usually read.
const LogLength = 3000

// logCache keeps a tree's log for as long as its key stays the same.
type logCache struct {
	// turn has room for one reader. Unlike a mutex, waiting for it can be cancelled.
	turn    chan struct{}
	key     string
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
	key, err := history.LogKey(ctx)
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
	if cache.key != key {
		cache.key, cache.commits = key, map[int][]source.Commit{}
	}
	if _, known := cache.commits[length]; !known && key != "" {
		commits, err := s.store.storedLog(ctx, history, key, length)
		if err != nil {
			return nil, err
		}
		cache.commits[length] = commits
	}
	return cache.commits[length], nil
}

// A stored log's name starts with logPrefix. It outlasts snapshots, as an edit does not change it.
const logPrefix = "log."

// storedLog spares each command a long run of git. The file is a container that holds the key and the commits as gob.
func (st *Store) storedLog(ctx context.Context, history source.History, key string, length int) ([]source.Commit, error) {
	// A shorter log is quick to read.
	const minStored = 1000
	var stored struct {
		Key     string
		Commits []source.Commit
	}
	path := filepath.Join(st.dir, fmt.Sprint(logPrefix, length))
	decode := func(data []byte) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) }
	if readKept(path, decode) == nil && stored.Key == key {
		return stored.Commits, nil
	}
	commits, err := history.Log(ctx, length)
	var encoded bytes.Buffer
	if stored.Key, stored.Commits = key, commits; err == nil && len(commits) >= minStored && gob.NewEncoder(&encoded).Encode(stored) == nil {
		_ = writeFile(path, newDraft(encoded.Bytes()).reader()) // it can be read again
	}
	return commits, err
}
