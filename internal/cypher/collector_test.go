package cypher

import (
	"runtime/debug"
	"testing"
)

func TestTheCollectorIsEagerOnlyWhileALargeQueryRuns(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(150))
	expect := func(want int) {
		t.Helper()
		if got := debug.SetGCPercent(want); got != want {
			t.Errorf("the collector runs at %d%%, want %d%%", got, want)
		}
	}
	first, second := &budget{Limits: Limits{Memory: DefaultMemory}}, &budget{Limits: Limits{Memory: DefaultMemory}}
	first.account().add(muchMemory)
	expect(150)
	first.account().add(1)
	second.account().add(2 * muchMemory)
	first.finish()
	expect(eagerGCPercent)
	second.finish()
	expect(150)
}
