package project

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"goshawk/internal/index"
	"goshawk/internal/source"
)

// request is what callers ask of a refresh.
type request struct {
	asked    time.Time // every edit saved before then must be in the snapshot
	rebuild  bool
	suspects map[string]bool // paths found changed behind their stamps' backs
	adopted  *index.Snapshot // a base to start from instead
}

// refresh is one listing of the files and the update that follows from it.
type refresh struct {
	request
	update *index.Update // guarded by Project.mu

	done     chan struct{}
	snapshot *index.Snapshot
	err      error
}

var errClosed = errors.New("the project was closed; ask again")

// request joins the next refresh, starting it if none is running.
func (p *Project) request(wish request) *refresh {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.next == nil {
		p.next = &refresh{request: request{suspects: map[string]bool{}}, done: make(chan struct{})}
	}
	r := p.next
	if wish.asked.After(r.asked) {
		r.asked = wish.asked
	}
	r.rebuild = r.rebuild || wish.rebuild
	r.adopted = cmp.Or(wish.adopted, r.adopted)
	maps.Copy(r.suspects, wish.suspects)
	p.startNext()
	return r
}

// startNext starts the refresh that callers wait for, unless one is running. It needs p.mu.
func (p *Project) startNext() {
	r := p.next
	if r == nil || p.running != nil {
		return
	}
	p.next = nil
	if p.life.Err() != nil {
		r.err = errClosed
		close(r.done)
		return
	}
	p.running = r
	p.workers.Go(func() {
		r.err = index.Guard(func() error { return p.run(r) })
		p.mu.Lock()
		defer p.mu.Unlock()
		p.running = nil
		close(r.done)
		p.startNext()
	})
}

func (p *Project) run(r *refresh) error {
	listing, err := p.list(r)
	if err != nil {
		return err
	}
	p.mu.Lock()
	base, matches := p.base, p.listing == listing
	p.mu.Unlock()
	if p.neighbours {
		p.shelf.markUsed()
	}
	damaged := r.rebuild || base.Altered()
	if !damaged && matches && len(r.suspects) == 0 && r.adopted == nil {
		r.snapshot = base
		return nil
	}
	if damaged {
		p.discard()
		base = p.store.Empty()
	}
	p.shelf.prepare()
	first := base.Len() == 0
	if r.adopted != nil {
		base = r.adopted
	} else if first && p.neighbours && !damaged { // a neighbour may share the damaged file
		base = cmp.Or(p.shelf.borrow(p.store, listing), base)
	}

	update := &index.Update{Base: base, Listing: listing, Suspects: slices.Collect(maps.Keys(r.suspects))}
	p.mu.Lock()
	r.update = update
	p.mu.Unlock()
	if r.snapshot, err = update.Run(p.life); err != nil {
		return err
	}
	fragmented := r.snapshot != base && r.snapshot.Fragmented()

	p.mu.Lock()
	defer p.mu.Unlock()
	p.base, p.listing = r.snapshot, listing
	if p.neighbours && (first || p.shelf.isUntidy()) {
		p.workers.Go(p.shelf.tidy)
	}
	if fragmented && !p.compacting {
		p.compacting = true
		p.workers.Go(func() { p.compact(r.snapshot) })
	}
	return nil
}

// list lists the files. If there is no base yet, it opens the stored index meanwhile.
func (p *Project) list(r *refresh) (*source.Listing, error) {
	var opening sync.WaitGroup
	defer opening.Wait()
	if p.base == nil { // only refreshes write it, and they take turns
		opening.Go(func() {
			stored := p.store.Newer(p.store.Empty())
			p.mu.Lock()
			defer p.mu.Unlock()
			p.base = stored
		})
	}
	return p.folder.List(source.AskedAt(p.life, r.asked))
}

// discard forgets the index at once, so that a rebuild that fails is not followed by an update of it.
func (p *Project) discard() {
	p.store.Discard()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.base, p.listing = nil, nil
}

// compact merges segments beside the refreshes. Its result is stored, and the
// next update that has work to do starts from there.
func (p *Project) compact(snapshot *index.Snapshot) {
	// It is not cancelled, as short-lived processes would then never compact; its work is bounded.
	// Failing costs nothing but space: whoever meets the cause next deals with it.
	_ = snapshot.Compact(context.Background())
	p.mu.Lock()
	defer p.mu.Unlock()
	p.compacting = false
}
