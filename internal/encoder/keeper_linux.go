package encoder

import (
	"os/exec"
	"syscall"
)

// bindToKeeper ends the program even if the keeper is killed, and with it all that a wrapper script started.
// The kernel watches the starting thread, which during init is the main one.
func bindToKeeper(program *exec.Cmd) {
	program.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	program.Cancel = func() error { return syscall.Kill(-program.Process.Pid, syscall.SIGKILL) }
}
