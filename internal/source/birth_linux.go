package source

import (
	"time"

	"golang.org/x/sys/unix"
)

func birthOf(folder string) (inode uint64, born int64) {
	var st unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, folder, 0, unix.STATX_INO|unix.STATX_BTIME, &st) != nil || st.Mask&unix.STATX_BTIME == 0 {
		return 0, 0
	}
	return st.Ino, time.Unix(st.Btime.Sec, int64(st.Btime.Nsec)).UnixNano()
}
