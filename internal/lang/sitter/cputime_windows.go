package sitter

import (
	"time"

	"golang.org/x/sys/windows"
)

// CPUTime returns the processor time that this process has used. C's clock would give the time on the wall here.
func CPUTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // a process may always ask about itself
	ticks := func(t windows.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return (ticks(kernel) + ticks(user)) * 100 * time.Nanosecond
}
