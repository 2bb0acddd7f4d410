package index

import (
	"runtime"
	"sync"
	"sync/atomic"
	"weak"
)

// outlineTable caches the outlines of a content segment. The segment owns it, so they go together.
type outlineTable struct{ byRow []atomic.Pointer[Outline] }

// outlineBudget bounds all tables together, so that memory does not grow with the number of open
// projects. A generation ends once it has used its share, and outlines that it did not use are dropped.
var outlineBudget struct {
	generation, used atomic.Int64
	tables           sync.Map // a set of weak.Pointer[outlineTable]
}

const outlineGenerationBytes = 64 << 20

func newOutlineTable(rows uint32) *outlineTable {
	table := &outlineTable{byRow: make([]atomic.Pointer[Outline], rows)}
	key := weak.Make(table)
	outlineBudget.tables.Store(key, nil)
	runtime.AddCleanup(table, outlineBudget.tables.Delete, any(key))
	return table
}

// get returns a row's outline, decoding it if the table has none.
func (t *outlineTable) get(row uint32, decode func() *Outline) *Outline {
	outline := t.byRow[row].Load()
	if outline == nil {
		outline = decode()
		t.byRow[row].Store(outline)
	}
	outline.markUsed()
	return outline
}

func (o *Outline) markUsed() {
	now := outlineBudget.generation.Load()
	if o.usedUntil.Load() > now {
		return
	}
	o.usedUntil.Store(now + 1)
	if outlineBudget.used.Add(int64(o.Size())) > outlineGenerationBytes && outlineBudget.generation.CompareAndSwap(now, now+1) {
		outlineBudget.used.Store(0)
		dropOutlinesUnusedIn(now)
	}
}

func dropOutlinesUnusedIn(generation int64) {
	for key := range outlineBudget.tables.Range {
		pointer, _ := key.(weak.Pointer[outlineTable])
		table := pointer.Value()
		for row := 0; table != nil && row < len(table.byRow); row++ {
			if outline := table.byRow[row].Load(); outline != nil && outline.usedUntil.Load() <= generation {
				table.byRow[row].Store(nil)
			}
		}
	}
}

// dropDeadOutlines forgets those of the rows that no file of the snapshot names.
func (s *Snapshot) dropDeadOutlines() {
	for _, c := range s.content {
		for row, file := range c.files {
			if file == noFile {
				c.outlines().byRow[row].Store(nil)
			}
		}
	}
}
