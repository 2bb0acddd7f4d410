package project

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// Need says what a caller of View will accept.
type Need struct {
	// Patience is how long to wait before taking a partial snapshot. Zero waits for the whole.
	Patience time.Duration
	// Rebuild discards the index first.
	Rebuild bool
	// Progress, if set, is called now and then while waiting, on the caller's goroutine.
	Progress func(index.Progress)
}

// maxAttempts bounds how often View starts over because another file changed under it.
const maxAttempts = 8

// View calls read with a snapshot that holds every edit saved before the call.
// If read meets damage or a file that has changed since, View mends the index
// and calls it again, so read must start afresh each time.
func (p *Project) View(ctx context.Context, need Need, read func(*index.Snapshot) error) error {
	return view(ctx, []*Project{p}, need, func(snapshots []*index.Snapshot) error { return read(snapshots[0]) })
}

// view is View for several projects at once. A nil project has a nil snapshot.
func view(ctx context.Context, projects []*Project, need Need, read func([]*index.Snapshot) error) (err error) {
	var impatient <-chan struct{}
	if need.Patience > 0 {
		patience, cancel := context.WithTimeout(context.Background(), need.Patience)
		defer cancel()
		impatient = patience.Done()
	}
	rebuild, suspects := need.Rebuild, make([]map[string]bool, len(projects))
	for i := range suspects {
		suspects[i] = map[string]bool{}
	}
	asked := source.TimeAsked(ctx)
	for range maxAttempts {
		snapshots := make([]*index.Snapshot, len(projects))
		err = nil
		at := 0 // the project that an error is about
		for i := 0; i < len(projects) && err == nil; i++ {
			if at = i; projects[i] != nil {
				snapshots[i], err = projects[i].await(ctx, request{asked: asked, rebuild: rebuild, suspects: suspects[i]}, impatient, need.Progress)
			}
		}
		if err == nil {
			at, err = 0, index.Guard(func() error { return read(snapshots) })
			runtime.KeepAlive(snapshots)
		}
		rebuild, asked = errors.Is(err, index.ErrDamaged), time.Now()
		if changed, ok := errors.AsType[*index.ChangedError](err); ok {
			suspects[max(at, changed.Member)][changed.Path] = true
		} else if !rebuild {
			break
		}
	}
	return err
}

// progressInterval is long enough that a warm answer never reports progress.
const progressInterval = 100 * time.Millisecond

// await asks for a refresh and returns its snapshot, or a partial one once impatient is closed.
func (p *Project) await(ctx context.Context, wish request, impatient <-chan struct{}, report func(index.Progress)) (*index.Snapshot, error) {
	r, ticker := p.request(wish), time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-r.done:
			return r.snapshot, r.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ticker.C:
		}
		update := p.runningUpdate()
		select {
		case <-impatient:
			return update.Partial(slices.Collect(maps.Keys(wish.suspects))), nil
		default:
			if report != nil {
				report(update.Progress())
			}
		}
	}
}

// runningUpdate returns the update under way, or one that has not begun.
func (p *Project) runningUpdate() *index.Update {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running != nil && p.running.update != nil {
		return p.running.update
	}
	return &index.Update{Base: p.store.Empty()}
}
