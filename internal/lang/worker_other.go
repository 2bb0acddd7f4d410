//go:build !linux || race

package lang

import "os/exec"

func startQuietly(process *exec.Cmd) error { return process.Start() }

// capMemory leaves it to the parser's arena, which has a limit of its own.
func capMemory() {}
