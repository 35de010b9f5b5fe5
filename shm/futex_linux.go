package shm

import (
	"math"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	futexWait = 0
	futexWake = 1
)

// Sleep blocks while word holds seen, until a [Wake] from any process or, if
// timeout is positive, until that has passed. The comparison and the sleep are
// one atomic step, so a change followed by Wake is never missed. Sleep may also
// return for no reason; callers look again. Where the kernel refuses the futex, it
// returns every millisecond.
func Sleep(word *atomic.Uint32, seen uint32, timeout time.Duration) {
	var limit *unix.Timespec
	if timeout > 0 {
		limit = new(unix.NsecToTimespec(int64(timeout)))
	}
	var errno unix.Errno
	if runtime.GOMAXPROCS(0) == 1 {
		errno = futexWaitWithoutP(word, seen, limit)
	} else { // not RawSyscall, which would stall the garbage collector
		_, _, errno = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(seen), uintptr(unsafe.Pointer(limit)), 0, 0)
	}
	switch errno {
	case 0, unix.EAGAIN, unix.EINTR, unix.ETIMEDOUT:
	default: // a sandbox denies futexes between processes, and the caller must not spin
		pause := unix.NsecToTimespec(int64(time.Millisecond))
		_ = unix.Nanosleep(&pause, nil) // if interrupted, the caller only looks again sooner
	}
}

// futexWaitWithoutP gives up the thread's P first. An ordinary system call keeps it until the runtime's
// monitor notices, which takes up to 20 ms, and if it is the only P no other goroutine runs meanwhile.
//
//go:nosplit
//go:norace
func futexWaitWithoutP(word *atomic.Uint32, seen uint32, limit *unix.Timespec) unix.Errno {
	entersyscallblock()
	_, _, errno := syscall.RawSyscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(seen), uintptr(unsafe.Pointer(limit)), 0, 0)
	exitsyscall()
	return errno
}

// The runtime keeps these two for other packages to link to; see go.dev/issue/67401.

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// Wake ends every [Sleep] on word. Change the word first.
func Wake(word *atomic.Uint32) {
	_, _, _ = unix.RawSyscall(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, math.MaxInt32)
}
