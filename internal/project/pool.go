package project

import (
	"reflect"
	"slices"
	"sync"

	"goshawk/internal/settings"
)

// maxOpen bounds the projects that a process keeps open while idle: each holds mappings and watches.
const maxOpen = 8

// Pool keeps the projects that were used last open. It is safe for concurrent use.
type Pool struct {
	Options Options

	mu   sync.Mutex
	open []*Lease // the last used comes last
	// extra is the room that the largest workspace needs beyond maxOpen.
	extra int
}

// NewPool returns an empty pool. It is to be made when the process starts.
func NewPool(options Options) *Pool {
	BuildIdentity()
	return &Pool{Options: options}
}

// Lease is an open project, which stays open until every holder has released it.
type Lease struct {
	*Project
	Settings settings.Settings

	pool *Pool
	root string
	// holders counts the pool too, while the project is in it.
	holders int
}

// Acquire returns the project at a root, opened afresh if its settings have changed.
func (p *Pool) Acquire(root string) (*Lease, error) {
	config, err := settings.Load(root)
	if err != nil {
		return nil, err
	}
	lease, retired, err := p.acquire(root, config)
	if retired != nil {
		// Closing waits for work under way, which is no concern of this caller.
		go retired.Release()
	}
	return lease, err
}

func (p *Pool) acquire(root string, config settings.Settings) (lease, retired *Lease, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if lease = p.take(root); lease == nil || !reflect.DeepEqual(lease.Settings, config) {
		retired = lease
		opened, err := Open(root, config, p.Options)
		if err != nil {
			return nil, retired, err
		}
		lease = &Lease{Project: opened, Settings: config, pool: p, root: root, holders: 1}
	}
	if len(p.open) == maxOpen+p.extra {
		retired = p.take(p.open[0].root)
	}
	lease.holders++
	p.open = append(p.open, lease)
	return lease, retired, nil
}

func (p *Pool) makeRoom(members int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.extra = max(p.extra, members)
}

// take removes a project from the pool, whose hold on it passes to the caller. It needs p.mu.
func (p *Pool) take(root string) *Lease {
	i := slices.IndexFunc(p.open, func(l *Lease) bool { return l.root == root })
	if i < 0 {
		return nil
	}
	lease := p.open[i]
	p.open = slices.Delete(p.open, i, i+1)
	return lease
}

// Roots returns those of the open projects.
func (p *Pool) Roots() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	roots := []string{}
	for _, lease := range p.open {
		roots = append(roots, lease.root)
	}
	return roots
}

// Drop lets go of a project, which closes once no call is using it.
func (p *Pool) Drop(root string) {
	p.mu.Lock()
	lease := p.take(root)
	p.mu.Unlock()
	if lease != nil {
		lease.Release()
	}
}

// Close drops every project.
func (p *Pool) Close() {
	p.mu.Lock()
	open := p.open
	p.open = nil
	p.mu.Unlock()
	for _, lease := range open {
		lease.Release()
	}
}

// Release ends one hold on the project.
func (l *Lease) Release() {
	l.pool.mu.Lock()
	l.holders--
	last := l.holders == 0
	l.pool.mu.Unlock()
	if last {
		_ = l.Close() // it was only read
	}
}
