//go:build !race

package lang

import (
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// startQuietly starts a process whose timers may be late, a trait that it inherits from this thread.
// Go's runtime checks on a thread that is in C every 20 µs, which would add a tenth to the cost of parsing.
func startQuietly(process *exec.Cmd) error {
	setSlack := func(slack time.Duration) { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0) }
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	setSlack(2 * time.Millisecond)
	defer setSlack(0) // the default
	return process.Start()
}

// capMemory makes allocation fail past a limit. The parser's arena has a lower
// one on every system; this also holds a scanner that allocates for itself.
func capMemory() {
	const limit = 2 << 30
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: limit, Max: limit}) // refused only if already lower
}
