package host

import (
	"testing"
	"time"
)

func TestPreemptionDoesNotShiftTheSystemClock(t *testing.T) {
	for preempted := range 24 {
		var now time.Duration
		reads := 0
		behind := func() time.Duration {
			if reads++; reads == preempted {
				now += 10 * time.Millisecond
			}
			return now
		}
		if got := offset(func() time.Duration { return behind() + time.Hour }, behind); got != time.Hour {
			t.Errorf("preempted before reading %d, the offset is %v", preempted, got)
		}
	}
}
