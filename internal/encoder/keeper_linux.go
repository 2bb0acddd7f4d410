package encoder

import (
	"os/exec"
	"syscall"
)

// bindToKeeper has the keeper end all that a wrapper script started, and the kernel end the program if the keeper is killed.
// The kernel watches the starting thread, which during init is the main one.
func bindToKeeper(program *exec.Cmd) {
	program.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	program.Cancel = func() error { return syscall.Kill(-program.Process.Pid, syscall.SIGKILL) }
}
