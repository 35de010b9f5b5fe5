package trace

import (
	"math"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
)

// now reads CLOCK_MONOTONIC without a system call.
func now() time.Duration { return processStart() + host.Now() }

// processStart is the zero of host.Now. Of several readings it takes the
// quickest, since being preempted in one would shift a rank's whole track.
var processStart = sync.OnceValue(func() (start time.Duration) {
	quickest := time.Duration(math.MaxInt64)
	for range 8 {
		var t unix.Timespec
		before := host.Now()
		_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &t) // every kernel has this clock
		if took := host.Now() - before; took < quickest {
			quickest, start = took, time.Duration(t.Nano())-before-took/2
		}
	}
	return start
})
