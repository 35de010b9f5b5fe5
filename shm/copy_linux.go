package shm

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Process is a process ID whose private memory the kernel copies for us.
// That takes the right to trace it, which Yama or seccomp may deny, or
// withdraw at any time. After an error, any part may have been copied.
type Process int

// Read fills dst from the given address in the process.
func (p Process) Read(dst []byte, address uintptr) error {
	return p.copy("process_vm_readv", unix.SYS_PROCESS_VM_READV, dst, address)
}

// Write copies src to the given address in the process.
func (p Process) Write(src []byte, address uintptr) error {
	return p.copy("process_vm_writev", unix.SYS_PROCESS_VM_WRITEV, src, address)
}

// maxCall bounds one system call to a fraction of a millisecond, so that it can
// keep its goroutine's P without holding up the collector. Giving the P up wakes
// the runtime's monitor thread, which then takes a tenth of a busy core.
const maxCall = 1 << 20

// copy loops because a call is bounded, and may stop short.
func (p Process) copy(name string, trap uintptr, buf []byte, address uintptr) error {
	for len(buf) > 0 {
		local := unix.Iovec{Base: &buf[0]}
		remote := unix.RemoteIovec{Base: address, Len: min(len(buf), maxCall)}
		local.SetLen(remote.Len)
		n, _, errno := unix.RawSyscall6(trap, uintptr(p), uintptr(unsafe.Pointer(&local)), 1,
			uintptr(unsafe.Pointer(&remote)), 1, 0)
		if errno == 0 && n == 0 {
			errno = unix.EIO // only a system call filter answers so
		}
		if errno != 0 {
			return fmt.Errorf("shm: copying %d bytes at %#x in process %d: %w", len(buf), address, p, explain(name, errno))
		}
		buf, address = buf[n:], address+n
	}
	return nil
}
