//go:build !race

package lang

import "syscall"

// capMemory makes allocation fail past a limit. The parser's arena has a lower
// one on every system; this also holds a scanner that allocates for itself.
func capMemory() {
	const limit = 2 << 30
	_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: limit, Max: limit}) // refused only if already lower
}
