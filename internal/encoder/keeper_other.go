//go:build !linux

package encoder

import "os/exec"

// bindToKeeper has nothing to add where the kernel cannot tie a child to its parent.
func bindToKeeper(*exec.Cmd) {}
