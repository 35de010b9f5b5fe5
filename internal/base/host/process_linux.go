package host

import (
	"time"

	"golang.org/x/sys/unix"
)

var epoch = time.Now()

// Now returns the monotonic time since this process started. It costs half of
// time.Now.
func Now() time.Duration { return time.Since(epoch) }

// Yield lets another thread run on this CPU. It keeps the goroutine's P, since
// handing that off would triple the cost.
func Yield() { unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0) }
