//go:build !windows

package cli

import "os"

// enableEscapes is needed only on Windows.
func enableEscapes(*os.File) {}
