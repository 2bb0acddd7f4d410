//go:build !linux && !darwin

package source

func birthOf(string) (inode uint64, born int64) { return 0, 0 }
