//go:build mpi

package sysmpi

import (
	"testing"
	"time"
)

// wait simulates a wait of the given length, in which a poll takes a microsecond. It
// returns when it first slept, for how long in all, and the longest sleep.
func wait(length time.Duration, bytes int) (first, total, longest time.Duration) {
	var p backoff
	for now := time.Duration(0); now < length; now += time.Microsecond {
		sleep := p.pause(now, now == 0, bytes).sleep
		if sleep != 0 && total == 0 {
			first = now
		}
		now, total, longest = now+sleep, total+sleep, max(longest, sleep)
	}
	return first, total, longest
}

func TestALongWaitMostlySleeps(t *testing.T) {
	first, total, longest := wait(time.Second, 0)
	if first != time.Millisecond || total < 980*time.Millisecond || longest != time.Millisecond {
		t.Errorf("a wait of a second first sleeps at %v, for %v in all and %v at most", first, total, longest)
	}
}

func TestAPayloadPutsOffSleeping(t *testing.T) {
	if first, _, _ := wait(time.Second, 10e6); first != 101*time.Millisecond {
		t.Errorf("with 10 MB in flight the first sleep is at %v", first)
	}
}
