package launcher

import (
	"structs"
	"unsafe"

	"golang.org/x/sys/unix"
)

// childStatus returns si_status, which lies in a union that unix.Siginfo hides.
func childStatus(info *unix.Siginfo) int {
	type sigchld struct {
		_      structs.HostLayout
		_      [3]int32   // si_signo, si_errno, si_code
		_      [0]uintptr // the union is aligned for a pointer
		_      [2]int32   // si_pid, si_uid
		status int32
	}
	return int((*sigchld)(unsafe.Pointer(info)).status)
}
