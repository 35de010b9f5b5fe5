package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// AwaitReader waits, for at most limit, until all that was written to a pipe has
// been read, and reports whether it has. Any other kind of file counts as read.
func AwaitReader(fd int, limit time.Duration) bool {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFIFO {
		return true
	}
	// The kernel has no event for a pipe's becoming empty.
	for deadline := Now() + limit; ; time.Sleep(time.Millisecond) {
		if unread, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err != nil || unread == 0 {
			return true
		}
		if Now() >= deadline {
			return false
		}
	}
}
