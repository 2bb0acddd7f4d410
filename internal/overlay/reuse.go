package overlay

import (
	"slices"

	"goshawk/internal/index"
)

type reuseKey string

// result is a value, and the tests that a snapshot passes if it would give the same.
type result[T any] struct {
	value  T
	checks []check
}

// Reuse returns what build makes of a snapshot. That may be what it made of an earlier one, if all
// that it read there is as it was, or what another process kept. The value must not be changed.
func Reuse[T any](s *index.Snapshot, name string, build func(*Witness) T) T {
	return index.Memo(s, reuseKey(name), func() T {
		latest := index.Carried[result[T]](s, reuseKey(name))
		if r := latest.Load(); r != nil && !slices.ContainsFunc(r.checks, func(passes check) bool { return !passes(s) }) {
			return r.value
		}
		value, _ := index.Kept(s, name, func() (T, error) {
			defer Begin(s, "finding "+name, 0).End()
			w := NewWitness(s)
			value := build(w)
			latest.Store(&result[T]{value, w.checks})
			return value, nil
		})
		return value
	})
}
