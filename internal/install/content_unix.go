//go:build unix

package install

import (
	"io/fs"
	"os"
	"syscall"
)

// survivesRenaming reports whether a new file in this one's place would have the same owner and names.
func survivesRenaming(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink == 1 && int(stat.Uid) == os.Geteuid() && int(stat.Gid) == os.Getegid()
}
