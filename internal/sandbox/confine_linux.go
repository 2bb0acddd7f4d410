//go:build !race

package sandbox

import (
	"syscall"
	"time"
)

// confine has the kernel refuse more memory, and any new file or socket, should the interpreter have a flaw.
func confine(memory uint64) {
	time.Sleep(time.Microsecond) // the first timer opens the descriptors that the runtime needs
	const runtimeAndStacks = 192 << 20
	for resource, limit := range map[int]uint64{syscall.RLIMIT_DATA: memory + runtimeAndStacks, syscall.RLIMIT_NOFILE: 0, syscall.RLIMIT_CORE: 0} {
		_ = syscall.Setrlimit(resource, &syscall.Rlimit{Cur: limit, Max: limit}) // refused only if already lower
	}
}
