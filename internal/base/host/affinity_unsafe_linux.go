package host

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// CurrentCPU returns the CPU that the calling thread is on, or -1.
func CurrentCPU() int {
	var cpu uint32
	if _, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&cpu)), 0, 0); errno != 0 {
		return -1
	}
	return int(cpu)
}
