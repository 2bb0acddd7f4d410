package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
	"goshawk/internal/source"
)

// tie is one file's use of another.
type tie struct {
	to      index.FileID
	uses    int32
	imports bool
}

// dependsOn are the edges by which one declaration needs another. IMPLEMENTS is
// not among them, as in Go neither side need know of the other.
const dependsOn index.TypeSet = 1<<link.Calls | 1<<link.CallReference | 1<<link.Usage | 1<<link.Reads | 1<<link.Writes |
	1<<link.Throws | 1<<link.Inherits

// readEdges fills in the ties and the counts of users.
func (s *Survey) readEdges(ctx context.Context) error {
	for _, counts := range []*[]atomic.Int32{&s.users, &s.distantUsers, &s.clients} {
		*counts = make([]atomic.Int32, s.g.UnitLimit())
	}
	return s.eachFile(ctx, "surveying the architecture", func() func(index.FileID) {
		r := edgeReader{Survey: s, targetAt: make([]int32, s.g.Len())}
		return func(file index.FileID) {
			if s.isOwn[file] {
				s.ties[file] = r.readOwn(file)
			} else if s.roles[file].Has(source.Test|source.Example) && !s.roles[file].Has(source.Vendored) {
				r.readClient(file)
			}
		}
	})
}

// edgeReader reuses its memory from file to file.
type edgeReader struct {
	*Survey
	sites []index.Site
	used  []graph.Node
	// targets are the files that the present one uses, and targetAt is, by file, one more than its place among them.
	targets  []target
	targetAt []int32
}

// target is a tie in the making, with what would otherwise be looked up for each use.
type target struct {
	tie
	units     []index.Unit
	firstUnit int
	distance  int32
}

func (r *edgeReader) target(from, to index.FileID) *target {
	if r.targetAt[to] == 0 {
		t := target{tie: tie{to: to}, units: r.g.Units(to), distance: r.distance(from, to)}
		if r.g.Indexed(to) {
			t.firstUnit = int(r.g.UnitOf(index.Symbol{File: to}))
		}
		r.targets = append(r.targets, t)
		r.targetAt[to] = int32(len(r.targets))
	}
	return &r.targets[r.targetAt[to]-1]
}

func (r *edgeReader) readOwn(file index.FileID) (ties []tie) {
	isTestFile := source.RoleOf(r.g.Path(file)).Has(source.Test)
	for from, sites := range r.g.SitesFrom(file, dependsOn|1<<link.Imports, &r.sites) {
		if isTestFile || !r.g.IsTest(graph.NodeOf(from)) {
			r.countUses(from, sites)
		}
	}
	for _, t := range r.targets {
		if r.targetAt[t.to] = 0; t.to != file && (t.uses > 0 || t.imports) {
			ties = append(ties, t.tie)
		}
	}
	r.targets = r.targets[:0]
	slices.SortFunc(ties, func(a, b tie) int { return cmp.Compare(a.to, b.to) })
	return ties
}

// countUses counts one declaration as a user, once, of each that it uses.
func (r *edgeReader) countUses(from index.Symbol, sites []index.Site) {
	r.used = r.used[:0]
	for _, site := range sites {
		if site.Type == link.Imports {
			r.target(from.File, site.Other.File).imports = true
		} else if site.Other != from {
			r.used = append(r.used, graph.NodeOf(site.Other))
		}
	}
	slices.Sort(r.used)
	for _, n := range slices.Compact(r.used) {
		to := n.Symbol()
		t := r.target(from.File, to.File)
		// A module may be opened in many files, so naming it is no use of any one of them.
		if t.units[to.Decl].Kind() == facts.Module {
			continue
		}
		unit := t.firstUnit + int(to.Decl)
		if r.users[unit].Add(1); to.File != from.File {
			r.distantUsers[unit].Add(t.distance)
			t.uses++
		}
	}
}

// distance weighs a use: less if the file that is used lies in the user's folder, or in one above it but the root.
func (r *edgeReader) distance(from, to index.FileID) int32 {
	const near, far = 1, 8
	own, other := source.Parent(r.g.Path(from)), source.Parent(r.g.Path(to))
	if rest, isAbove := strings.CutPrefix(own, other); isAbove && (rest == "" || rest[0] == '/') {
		return near
	}
	return far
}

func (r *edgeReader) readClient(file index.FileID) {
	r.used = r.used[:0]
	for _, sites := range r.g.SitesFrom(file, 1<<link.Calls|1<<link.Inherits, &r.sites) {
		for _, site := range sites {
			if r.isOwn[site.Other.File] {
				r.used = append(r.used, graph.NodeOf(site.Other))
			}
		}
	}
	slices.Sort(r.used)
	for _, to := range slices.Compact(r.used) {
		r.clients[r.g.UnitOf(to.Symbol())].Add(1)
	}
}
