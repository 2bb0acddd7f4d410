package link

import "github.com/zeebo/xxh3"

// sharedResult is something that was computed once for all files, with all that it consulted.
type sharedResult struct {
	value any
	clues []Clue
	globs bitSet[uint32]
}

// shared computes something once for all files, such as a parsed manifest, and
// notes its clues at every use. compute must use only the resolver that it is
// given, and must not lead back to the same topic and key. Its result may hold
// files and symbols but no value that has a list or a name, as those belong to one resolver.
func shared[T any](r *resolver, topic, key string, compute func(r *resolver) T) T {
	return sharedAt(r, mix(xxh3.HashString(topic), xxh3.HashString(key)), compute)
}

func sharedAt[T any](r *resolver, key uint64, compute func(r *resolver) T) T {
	result := r.shared.get(key, func() *sharedResult {
		inner := r.resolver(nil)
		defer inner.release()
		return &sharedResult{compute(inner), inner.clues.sorted(nil), append(bitSet[uint32](nil), inner.globsUsed...)}
	}, func(result *sharedResult) int { return 2*entryOverhead + 8*len(result.clues) + 8*len(result.globs) })
	r.clues.addAll(result.clues)
	r.globsUsed.addAll(result.globs)
	return result.value.(T)
}

// keptValue is a value with its own copy of what it refers to.
type keptValue struct {
	arena
	value
}

// share is remember for a question about a file. If the file is not the home and its policy
// allows, the answer is found once for all files, by a resolver that has been asked nothing else.
func (r *resolver) share(u *unit, question uint64, compute func(r *resolver) value) value {
	return r.remember(question, func() value {
		if r.home == nil || !r.isAway(u) || !u.policy.sharesAnswers {
			return compute(r)
		}
		kept := sharedAt(r, question, func(r *resolver) *keptValue {
			kept := new(keptValue)
			kept.reset()
			kept.value = kept.adopt(&r.arena, r.remember(question, func() value { return compute(r) }))
			return kept
		})
		return r.adopt(&kept.arena, kept.value)
	})
}

// shareList is share for the values that a function pushes.
func (r *resolver) shareList(u *unit, question uint64, push func(r *resolver, mark int)) []value {
	return r.items(r.share(u, question, func(r *resolver) value {
		mark := len(r.stack)
		push(r, mark)
		return r.popTuple(mark)
	}).list)
}
