package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes has the console act on colour codes, which by default it would print.
func enableEscapes(file *os.File) {
	var mode uint32
	if console := windows.Handle(file.Fd()); windows.GetConsoleMode(console, &mode) == nil {
		_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}
