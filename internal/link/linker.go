package link

import (
	"path"
	"sync"
	"sync/atomic"

	"goshawk/internal/facts"
)

// The bounds, in bytes, on what a Linker caches.
const (
	unitBudget   = 320 << 20
	nameBudget   = 120 << 20
	sharedBudget = 60 << 20
	reachBudget  = 64 << 20 // for what includes lead to, and again for globs
)

// Linker resolves the files of one Tree, caching within a bound. It is safe for concurrent use.
type Linker struct {
	tree       Tree
	policies   []atomic.Pointer[policy] // by FileID
	units      unitCache
	names      cache[[]namesake]
	places     cache[[]uint32]
	shared     cache[*sharedResult]
	inclusions includeGraph
	globs      globGraph
	byBasename func() map[string][]FileID
	resolvers  sync.Pool
	// tops are the roots of the projects, if the tree joins several.
	tops     []string
	shortest func(path string) string
}

// New returns a Linker for a tree.
func New(tree Tree) *Linker {
	l := &Linker{tree: tree, policies: make([]atomic.Pointer[policy], tree.Len())}
	l.units.slots = make([]unitSlot, tree.Len())
	l.names.budget, l.places.budget = nameBudget, nameBudget
	l.shared.budget, l.globs.reaches.budget = sharedBudget, reachBudget
	l.resolvers.New = func() any { return &resolver{Linker: l} }
	l.byBasename = sync.OnceValue(func() map[string][]FileID {
		index, ids := make(map[string][]FileID, tree.Len()), make([]FileID, tree.Len())
		for id := range FileID(tree.Len()) {
			ids[id] = id
			if base := path.Base(tree.Path(id)); index[base] == nil { // most names are one file's
				index[base] = ids[id : id+1 : id+1]
			} else {
				index[base] = append(index[base], id)
			}
		}
		return index
	})
	return l
}

// Link resolves one file into result, whose memory it reuses.
func (l *Linker) Link(file FileID, result *Result) {
	*result = Result{Edges: result.Edges[:0], Unresolved: result.Unresolved[:0], Consulted: result.Consulted[:0]}
	if l.policyOf(file).family == "" {
		return
	}
	r := l.resolver(l.unit(file))
	r.result = result
	r.linkImports()
	r.linkDeclarations()
	r.linkReferences()
	r.noteGlobs()
	result.Consulted = r.clues.sorted(result.Consulted)
	r.release()
}

// Uses returns the edges of a file's references, with one for every use where Link keeps only the first.
func (l *Linker) Uses(file FileID) []Edge {
	if l.policyOf(file).family == "" {
		return nil
	}
	r := l.resolver(l.unit(file))
	defer r.release()
	r.result, r.everyUse = new(Result), true
	r.linkReferences()
	return r.result.Edges
}

func (l *Linker) policyOf(file FileID) *policy {
	p := l.policies[file].Load()
	if p == nil {
		p = policyOfLanguage(l.tree.Language(file))
		l.policies[file].Store(p)
	}
	return p
}

// resolver is the state of linking one file. All that it evaluates, in any file,
// is remembered only until then, so neither its results nor its clues can
// depend on another file's turn.
type resolver struct {
	*Linker
	home   *unit // the file being linked; nil within shared
	result *Result
	clues  clueSet
	memo   memo

	everyUse bool // repeated edges are kept
	emitted  hashIndex
	arena
	stack    []value // lists being collected
	declared []Symbol
	// partsLeft is what remains of maxTypeSize in the substitution under way.
	partsLeft   int
	view        fileSet        // what the home file includes, once that is asked
	reached     fileSet        // scratch for view
	globsUsed   bitSet[uint32] // the scopes whose ownGlobs were consulted
	tracesGlobs bool           // so it must search without the globGraph

	site site
}

func (l *Linker) resolver(home *unit) *resolver {
	r := l.resolvers.Get().(*resolver)
	r.home, r.view, r.globsUsed = home, r.view[:0], r.globsUsed[:0]
	r.stack = r.stack[:0]
	r.arena.reset() //nolint:staticcheck // the name says which part is reset
	r.clues.reset()
	exprs, refs := 0, 0
	if home != nil {
		exprs, refs = len(home.Exprs), len(home.Refs)
	}
	r.memo.reset(exprs)
	r.emitted.reset(refs / 2)
	return r
}

func (r *resolver) release() {
	clear(r.words)
	r.home, r.result, r.everyUse, r.tracesGlobs = nil, nil, false, false
	r.resolvers.Put(r)
}

// unit returns a file's facts. Reading them notes nothing: see consult.go.
func (l *Linker) unit(file FileID) *unit {
	if file >= firstLibrary {
		return policyList[file-firstLibrary].builtIns()
	}
	if u := l.units.get(file); u != nil {
		return u
	}
	return l.units.put(newUnit(file, l.tree.Path(file), l.policyOf(file), l.tree.Facts(file, facts.Linkable)))
}
