//go:build unix

package sitter

import (
	"syscall"
	"time"
)

// CPUTime returns the processor time that this process has used, in Go and in C.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
