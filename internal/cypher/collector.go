package cypher

import (
	"runtime/debug"
	"sync"
)

// Left alone, Go's collector lets the heap grow to twice what is live. While any query
// holds much, it runs this much sooner, so that the process stays near the query's limit.
const (
	muchMemory     = 64 << 20
	eagerGCPercent = 20
)

var collector struct {
	sync.Mutex
	largeQueries, usualPercent int
}

// collectEagerly lasts until finish.
func (b *budget) collectEagerly() {
	b.isLarge = true
	collector.Lock()
	defer collector.Unlock()
	if collector.largeQueries++; collector.largeQueries == 1 {
		collector.usualPercent = debug.SetGCPercent(eagerGCPercent)
	}
}

func (b *budget) finish() {
	if !b.isLarge {
		return
	}
	collector.Lock()
	defer collector.Unlock()
	if collector.largeQueries--; collector.largeQueries == 0 {
		debug.SetGCPercent(collector.usualPercent)
		go debug.FreeOSMemory() // an idle server would keep it for minutes
	}
}
