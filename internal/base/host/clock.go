package host

import (
	"errors"
	"fmt"
	"time"
)

// CheckClock fails inside a bubble of package testing/synctest, whose clock stands
// still while a rank spins. That is the one clock with no monotonic reading.
func CheckClock() error {
	if now := time.Now(); now == now.Round(0) { //nolint:staticcheck // Equal ignores the monotonic reading
		return fmt.Errorf("%w: ranks wait by the real clock, so they cannot run inside testing/synctest", errors.ErrUnsupported)
	}
	return nil
}
