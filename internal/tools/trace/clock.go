package trace

import (
	"math"
	"sync"
	"time"

	"github.com/shmrun/shmrun/internal/base/host"
)

// now reads the clock that all processes share, without a system call.
func now() time.Duration { return processStart() + host.Now() }

// processStart is what the shared clock read when host.Now was zero. It takes the quickest
// of several readings, since being preempted in one would shift a rank's whole track.
var processStart = sync.OnceValue(func() (start time.Duration) {
	quickest := time.Duration(math.MaxInt64)
	for range 8 {
		before := host.Now()
		system := host.SystemClock()
		if took := host.Now() - before; took < quickest {
			quickest, start = took, system-before-took/2
		}
	}
	return start
})
