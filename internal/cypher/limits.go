package cypher

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// Limits that no caller changes.
const (
	maxQueryBytes  = 256 << 10
	maxRegexpBytes = 16 << 10 // of a regular expression
	maxNesting     = 200      // of expressions, and of lists and maps
	maxMatchSize   = 200      // nodes and relationships in one MATCH
	maxPathLength  = 10_000   // relationships in the variable-length paths of one row
)

// Limits stop a runaway query. A zero field takes its default.
type Limits struct {
	Time time.Duration
	// Memory bounds, in bytes, the values that the query holds at one time.
	Memory int
}

// The default Limits.
const (
	DefaultTime   = 30 * time.Second
	DefaultMemory = 512 << 20
)

// Estimates of what Go spends, in bytes.
const (
	valueBytes = 32 // an interface and the small value behind it
	entryBytes = 64 // a map's entry, without what its key and value point to
)

// budget enforces Limits on one query.
type budget struct {
	Limits
	ctx     context.Context
	expired atomic.Bool
	held    int
	isLarge bool // it has held muchMemory
	walked  int  // the length of the paths now being followed
}

// tick stops the query if its time is up. Every loop that can run long calls it.
func (b *budget) tick() {
	if b.expired.Load() {
		b.stop()
	}
}

func (b *budget) stop() {
	switch err := b.ctx.Err(); {
	case err == nil:
		panic(errorAt(nowhere, "the query was stopped at its time limit of %s: %s", b.Time, narrowIt))
	case errors.Is(err, context.DeadlineExceeded):
		panic(errorAt(nowhere, "the query was stopped at the call's time limit: %s", narrowIt))
	}
	panic(errorAt(nowhere, "the query was cancelled"))
}

const narrowIt = "anchor it on a name, path or label, bound its path lengths, or add LIMIT"

// require stops the query unless count things of the given size would fit.
func (b *budget) require(count, size int) {
	if size > 0 && count > (b.Memory-b.held)/size {
		panic(errorAt(nowhere, "the query was stopped at its memory limit of %d MiB: %s", b.Memory>>20, narrowIt))
	}
}

// measure estimates the memory behind a value. It stops the query as soon as
// the value proves too big or too deep, so no other code meets such a value.
func (b *budget) measure(v Value) int { return b.measureAt(v, 0) }

func (b *budget) measureAt(v Value, depth int) int {
	if depth > maxNesting {
		panic(errorAt(nowhere, "a list or map is nested more than %d deep", maxNesting))
	}
	size := valueBytes
	switch v := v.(type) {
	case string:
		size += len(v)
	case Path:
		size += len(v.Nodes) * valueBytes
	case []Value:
		b.tick()
		for _, element := range v {
			size += b.measureAt(element, depth+1)
			b.require(size, 1)
		}
	case map[string]Value:
		size += 4 * entryBytes // the smallest map has room for several entries
		for key, element := range v {
			size += len(key) + b.measureAt(element, depth+1)
			b.require(size, 1)
		}
	}
	return size
}

// account is the share of the memory budget that one operator holds.
type account struct {
	budget *budget
	bytes  int
}

func (b *budget) account() *account { return &account{budget: b} }

// add charges bytes, or gives them back if negative.
func (a *account) add(bytes int) {
	a.budget.require(bytes, 1)
	a.bytes += bytes
	if a.budget.held += bytes; a.budget.held > muchMemory && !a.budget.isLarge {
		a.budget.collectEagerly()
	}
}

func (a *account) keep(v Value) Value {
	a.add(a.budget.measure(v))
	return v
}

func (a *account) release() {
	a.budget.held -= a.bytes
	a.bytes = 0
}
