package link

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"goshawk/internal/facts"
)

// In Rust, globs such as "use super::*" tie the modules of a crate into one knot, and most names
// are sought through it. So the knot is traced once for all files, and a name is sought only
// in the modules that have it.

// globGraph holds the modules and enums that globs have led to so far.
type globGraph struct {
	mu       sync.RWMutex
	scopes   map[Symbol]*globScope
	numbered []*globScope
	holders  map[uint64][]uint32 // by the hash of a name, the numbers of the scopes that declare or import it
	reaches  cache[*globReach]
}

// globScope is a file, a Module block or an enum. Its number depends on the order of linking, so no result may.
type globScope struct {
	Symbol
	number uint32
	own    atomic.Pointer[ownGlobs]
}

// ownGlobs are the globs that one scope spells, with all that following them consulted.
type ownGlobs struct {
	globs  []glob
	parent *globScope // nil at the root of a crate
	crate  FileID
	clues  []Clue
}

// glob leads to a scope.
type glob struct {
	to    *globScope
	marks marks
}

// globReach is all that a scope's globs lead to, at any depth.
type globReach struct {
	steps     []globStep // in the order of search, from the scope itself on
	members   bitSet[uint32]
	enclosing bitSet[uint32] // the scope and those around it, whose private imports it sees
	crates    []FileID       // the first file in each crate
}

type globStep struct {
	*globScope
	marks marks
	end   int32 // the first step that it does not lead to
}

// isGlobScope reports whether a glob can name a declaration, or with zero the file.
func (u *unit) isGlobScope(id facts.DeclID) bool {
	return u.policy.knottedGlobs && (id == 0 || u.Decls[id].Kind == facts.Module || u.Decls[id].Kind == facts.Enum)
}

// scope returns the node for a scope, adding all those of its file if they are new.
func (g *globGraph) scope(u *unit, id facts.DeclID) *globScope {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.scopes == nil {
		g.scopes, g.holders = map[Symbol]*globScope{}, map[uint64][]uint32{}
	}
	if g.scopes[Symbol{File: u.id}] == nil {
		for id := range facts.DeclID(len(u.Decls)) {
			if u.isGlobScope(id) {
				g.scopes[Symbol{u.id, id}] = &globScope{Symbol: Symbol{u.id, id}, number: uint32(len(g.numbered))}
				g.numbered = append(g.numbered, g.scopes[Symbol{u.id, id}])
			}
		}
		u.eachFiling(func(_ shelf, scope facts.DeclID, name word, _ int) {
			if name.text != "" && u.isGlobScope(scope) {
				g.holders[name.hash] = append(g.holders[name.hash], g.scopes[Symbol{u.id, scope}].number)
			}
		})
	}
	return g.scopes[Symbol{u.id, id}]
}

func (g *globGraph) holdersOf(name word) []uint32 {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return g.holders[name.hash]
}

// ownGlobs follows a scope's globs.
func (l *Linker) ownGlobs(s *globScope) *ownGlobs {
	if own := s.own.Load(); own != nil {
		return own
	}
	r := l.resolver(nil)
	defer r.release()
	r.tracesGlobs = true
	u := r.unit(s.File)
	own := &ownGlobs{crate: r.crateRoot(s.File)}
	if s.Decl == 0 {
		own.parent = r.globScope(r.parentModule(u))
	} else {
		own.parent = r.globScope(r.enclosingModule(u, r.declIn(u, s.Decl).Parent))
	}
	for _, target := range r.stars(u, s.Decl, 0) {
		parts := []value{target}
		if target.isModule() {
			parts = r.parts(target)
		}
		for _, part := range parts {
			if to := r.globScope(part); to != nil {
				own.globs = append(own.globs, glob{to, target.marks})
			}
		}
	}
	own.clues = r.clues.sorted(nil)
	s.own.Store(own)
	return own
}

// globScope returns the node for what a glob names, or nil.
func (r *resolver) globScope(v value) *globScope {
	if v.form != wholeFile && v.form != declared || v.isOutside() {
		return nil
	}
	u, _ := r.decl(v.symbol())
	if !u.isGlobScope(v.symbol().Decl) {
		return nil
	}
	return r.globs.scope(u, v.symbol().Decl)
}

func (l *Linker) traceGlobs(from *globScope) *globReach {
	reach := new(globReach)
	for s := from; s != nil && !reach.enclosing.has(s.number); s = l.ownGlobs(s).parent {
		reach.enclosing.add(s.number)
	}
	var crates []FileID
	var visit func(*globScope, marks)
	visit = func(s *globScope, m marks) {
		step, own := len(reach.steps), l.ownGlobs(s)
		reach.members.add(s.number)
		reach.steps = append(reach.steps, globStep{globScope: s, marks: m})
		if !slices.Contains(crates, own.crate) {
			crates, reach.crates = append(crates, own.crate), append(reach.crates, s.File)
		}
		for _, g := range own.globs {
			if !reach.members.has(g.to.number) && (g.marks&isPassedOn != 0 || reach.enclosing.has(s.number)) {
				visit(g.to, m|g.marks)
			}
		}
		reach.steps[step].end = int32(len(reach.steps))
	}
	visit(from, 0)
	return reach
}

// reachOf returns where a scope's globs lead, and notes what that depends on.
func (r *resolver) reachOf(u *unit, scope facts.DeclID) *globReach {
	reach := r.globs.reaches.get(mix(uint64(u.id), uint64(scope)),
		func() *globReach { return r.traceGlobs(r.globs.scope(u, scope)) },
		func(reach *globReach) int {
			return int(unsafe.Sizeof(globStep{}))*cap(reach.steps) + 16*cap(reach.members)
		})
	r.globsUsed.addAll(reach.enclosing)
	r.globsUsed.addAll(reach.members)
	return reach
}

// noteGlobs notes the clues of all the globs that were used.
func (r *resolver) noteGlobs() {
	r.globs.mu.RLock()
	defer r.globs.mu.RUnlock()
	for number := range r.globsUsed.all() {
		r.clues.addAll(r.globs.numbered[number].own.Load().clues)
	}
}

// globbed finds a name that the globs of a file or Module block bring in, or none.
func (r *resolver) globbed(u *unit, scope facts.DeclID, name word, as role) value {
	if !r.hasFiling(u, importShelf, scope, u.word(0)) {
		return none
	}
	reach := r.reachOf(u, scope)
	r.clues.add(nameClue(holders, u.policy, name))
	var holding bitSet[uint32]
	for _, number := range r.globs.holdersOf(name) {
		if reach.members.has(number) {
			holding.add(number)
		}
	}
	var twins importedTwins
	best := none
	for i := 1; i < len(reach.steps) && holding != nil; i++ {
		step := &reach.steps[i]
		if !holding.has(step.number) {
			continue
		}
		switch v := r.heldBy(step.Symbol, name, as, reach.enclosing.has(step.number)).by(ByImport); {
		case v.known() && step.marks&isConditional == 0:
			return v
		case v.known():
			twins.add(v, step.marks&isOtherSystem != 0)
			i = int(step.end) - 1 // it hides what its own globs bring in
		case v.found():
			best = v
		}
	}
	if len(twins.values) > 0 {
		return r.amongImports(twins.values)
	}
	return best
}

// heldBy finds a name that a scope declares or imports by name, or none.
func (r *resolver) heldBy(scope Symbol, name word, as role, fromWithin bool) value {
	u := r.unit(scope.File)
	if own := r.children(u, scope.Decl, name, as); own.found() {
		return own
	}
	if fromWithin {
		return r.imported(u, scope.Decl, name, as, 0)
	}
	return r.imported(u, scope.Decl, name, as, facts.Reexport)
}
