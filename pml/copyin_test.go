package pml

import (
	"bytes"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/datatype"
)

func TestStoresFollowTheRanksBetweenGroupsOfCores(t *testing.T) {
	const us, copies = time.Microsecond, 20000
	var tuner storeTuner
	var now time.Duration
	for _, phase := range []struct {
		took   [2]time.Duration
		winner storePath
	}{
		{[2]time.Duration{cached: 2 * us, nonTemporal: 4 * us}, cached},
		{[2]time.Duration{cached: 14 * us, nonTemporal: 4 * us}, nonTemporal},
		{[2]time.Duration{cached: 5 * us, nonTemporal: 3 * us}, cached}, // within the handicap
	} {
		var went [2]int
		for range copies {
			tuner.run(64<<10, func() time.Duration { return now }, func(path storePath) {
				now += phase.took[path]
				went[path]++
			})
		}
		if went[phase.winner] < copies*9/10 {
			t.Errorf("with times %v the copies went %v", phase.took, went)
		}
	}
}

func TestEitherStorePathCopiesThePayload(t *testing.T) {
	payload := make([]byte, maxUntimed+99)
	for i := range payload {
		payload[i] = byte(i % 251)
	}
	for _, path := range []storePath{cached, nonTemporal} {
		var p peer
		p.stores.contest.current = path
		room := make([]byte, len(payload)+16)
		p.copyIn(room[8:], datatype.Of[byte](), payload)
		if want := append(append(make([]byte, 8), payload...), make([]byte, 8)...); !bytes.Equal(room, want) {
			t.Errorf("path %d did not store exactly the payload", path)
		}
	}
}
