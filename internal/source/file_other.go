//go:build !linux && !darwin

package source

import "io/fs"

// identify has nothing to add to size and modification time here.
func identify(fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }
