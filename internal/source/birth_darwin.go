package source

import "syscall"

func birthOf(folder string) (inode uint64, born int64) {
	var st syscall.Stat_t
	if syscall.Stat(folder, &st) != nil {
		return 0, 0
	}
	return st.Ino, st.Birthtimespec.Nano()
}
