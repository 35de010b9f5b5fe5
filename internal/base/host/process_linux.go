package host

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// kernelClock reads CLOCK_MONOTONIC, which is the same in every process. Unlike
// [Now], it costs a system call.
func kernelClock() time.Duration {
	var t unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t) // every kernel has this clock
	return time.Duration(t.Nano())
}

// Yield lets another thread run on this CPU. It keeps the goroutine's P, since
// handing that off would triple the cost.
func Yield() { unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }

// PIDNamespace identifies the namespace in which this process's ID means this
// process. It is zero if that cannot be told.
func PIDNamespace() uint64 {
	const path = "/proc/self/ns/pid"
	var stat unix.Stat_t
	// Older releases of gVisor return a new number from each call.
	if link, _ := os.Readlink(path); unix.Stat(path, &stat) != nil || link != fmt.Sprintf("pid:[%d]", stat.Ino) {
		return 0
	}
	return stat.Ino
}

// AllowTracer lets a process and its descendants copy to and from this one where
// Yama would forbid it. Without Yama the call fails, and is not needed.
func AllowTracer(pid int) { _ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(pid), 0, 0, 0) }
