package host

import (
	"errors"
	"fmt"
	"time"
)

// epoch is a nanosecond early so that Now is positive even before the first tick of
// a coarse clock, such as that of Windows.
var epoch = time.Now().Add(-time.Nanosecond)

// Now returns the monotonic time since this process started, which is never zero.
// It costs half as much as time.Now.
func Now() time.Duration { return time.Since(epoch) }

// CheckClock fails inside a bubble of package testing/synctest, whose clock stands
// still while a rank spins. It knows that clock by its lack of a monotonic reading,
// not by its standing still, so a coarse clock passes.
func CheckClock() error {
	if now := time.Now(); now == now.Round(0) { //nolint:staticcheck // Equal ignores the monotonic reading
		return fmt.Errorf("%w: ranks wait by the real clock, so they cannot run inside testing/synctest", errors.ErrUnsupported)
	}
	return nil
}
