package host

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"time"
)

// epoch is a nanosecond early so that Now is positive even before the first tick of
// a coarse clock, such as that of Windows.
var epoch = time.Now().Add(-time.Nanosecond)

// Now returns the monotonic time since this process started, which is never zero.
// It costs half as much as time.Now.
func Now() time.Duration { return time.Since(epoch) }

// SystemClock reads the clock that all processes share, without a system call.
func SystemClock() time.Duration { return systemEpoch() + Now() }

// systemEpoch is what SystemClock read when Now was zero.
var systemEpoch = sync.OnceValue(func() time.Duration { return offset(kernelClock, Now) })

// offset returns how far one clock is ahead of another. It takes the quickest of several
// readings, since a process can be preempted in one for many milliseconds.
func offset(ahead, behind func() time.Duration) (by time.Duration) {
	quickest := time.Duration(math.MaxInt64)
	for range 8 {
		before := behind()
		reading := ahead()
		if took := behind() - before; took < quickest {
			quickest, by = took, reading-before-took/2
		}
	}
	return by
}

// CheckClock fails inside a bubble of package testing/synctest, whose clock stands
// still while a rank spins. It knows that clock by its lack of a monotonic reading,
// not by its standing still, so a coarse clock passes.
func CheckClock() error {
	if now := time.Now(); now == now.Round(0) { //nolint:staticcheck // Equal ignores the monotonic reading
		return fmt.Errorf("%w: ranks wait by the real clock, so they cannot run inside testing/synctest", errors.ErrUnsupported)
	}
	return nil
}
