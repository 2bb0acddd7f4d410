package daemon

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached lets a process outlive the console that started it. Its own is hidden, and git inherits that.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}
