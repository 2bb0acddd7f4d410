//go:build !unix

package install

import "io/fs"

// survivesRenaming is false on Windows, where a new file loses the old one's access list and cannot replace one that is open.
func survivesRenaming(fs.FileInfo) bool { return false }
