package analysis

import (
	"regexp"
	"slices"
	"sync"

	"goshawk/internal/facts"
	"goshawk/internal/graph"
	"goshawk/internal/index"
	"goshawk/internal/link"
)

// registryVia joins a function to code that reads a table in which it may have been put.
const registryVia = "REGISTRY"

// registryReaders guesses at the callers of a function that is handed over as a program starts:
// they are those that read a table which was added to by the code that took the function.
func (w *walk) registryReaders(function index.Symbol) (found []dependent) {
	for _, table := range w.tablesHolding(function) {
		found = append(found, w.readersOf(table)...)
	}
	return found
}

func (w *walk) readersOf(table index.Symbol) []dependent {
	found, known := w.readers[table]
	if known {
		return found
	}
	readers := w.g.Sites(nil, table, index.In, 1<<link.Reads)
	slices.SortFunc(readers, index.CompareSites)
	for _, reader := range readers {
		if !addsTo(w.g, reader.Other, table) {
			found = append(found, dependent{Site: reader, target: table, via: registryVia, guess: true})
		}
	}
	w.readers[table] = found
	return found
}

func (w *walk) tablesHolding(function index.Symbol) (tables []index.Symbol) {
	const furtherCalls = 2
	g := w.g
	if kind, _ := g.Traits(function); !kind.IsCallable() {
		return nil
	}
	for _, site := range g.Sites(nil, function, index.In, 1<<link.CallReference|1<<link.Decorates) {
		if site.Type == link.Decorates {
			tables = append(tables, w.tablesFilledBy(site.Other, furtherCalls)...)
			continue
		}
		if kind, flags := g.Traits(site.Other); kind.IsCallable() && !flags.Has(facts.EntryPoint) || w.isTest(site.Other) {
			continue
		}
		// It may stand in a table's own literal, which the facts give to the code around that.
		literal := index.Symbol{File: site.Other.File, Decl: g.Outline(site.Other.File).Enclosing(int(site.Line))}
		if literal != site.Other && g.IsVariable(graph.NodeOf(literal)) {
			tables = append(tables, literal)
		}
		for _, call := range g.Sites(nil, site.Other, index.Out, 1<<link.Calls) {
			if call.Line == site.Line {
				tables = append(tables, w.tablesFilledBy(call.Other, furtherCalls)...)
			}
		}
	}
	slices.SortFunc(tables, index.CompareSymbols)
	return slices.Compact(tables)
}

// filler is a function, and how many calls past it are searched.
type filler struct {
	index.Symbol
	calls int
}

// tablesFilledBy looks in a function and those inside it or, if they add to no table, some calls further on.
func (w *walk) tablesFilledBy(function index.Symbol, calls int) []index.Symbol {
	g := w.g
	tables, known := w.filled[filler{function, calls}]
	if known {
		return tables
	}
	var callees []index.Symbol
	for id, d := range g.Outline(function.File).Decls {
		part := index.Symbol{File: function.File, Decl: facts.DeclID(id)}
		if part != function && d.Parent != function.Decl {
			continue
		}
		for _, site := range g.Sites(nil, part, index.Out, 1<<link.Calls|1<<link.Reads|1<<link.Writes) {
			if site.Type == link.Calls {
				callees = append(callees, site.Other)
			} else if addsTo(g, part, site.Other) {
				tables = append(tables, site.Other)
			}
		}
	}
	if tables == nil && calls > 0 {
		for _, callee := range callees {
			tables = append(tables, w.tablesFilledBy(callee, calls-1)...)
		}
	}
	w.filled[filler{function, calls}] = tables
	return tables
}

// addition is what follows the name of a table where something is put in it. Edges do not tell that from a read.
var addition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\[[^\n]*\]\s*=[^=]|=\s*append\(|<<|(\.|->)(?i:append|add|push|push_back|put|set|setdefault|insert|store)\()`)
})

func addsTo(g *graph.Graph, user, table index.Symbol) bool {
	code := textOf(g, user, g.Text(user.File))
	for end := range wordEnds(code, g.Name(graph.NodeOf(table))) {
		if addition().MatchString(code[end:]) {
			return true
		}
	}
	return false
}
