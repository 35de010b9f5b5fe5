package pml

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/view"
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
		store := func(path storePath) {
			now += phase.took[path]
			went[path]++
		}
		for range copies {
			if tuner.staysCached(64 << 10) {
				store(cached)
			} else {
				tuner.run(64<<10, func() time.Duration { return now }, store)
			}
		}
		if went[phase.winner] < copies*9/10 {
			t.Errorf("with times %v the copies went %v", phase.took, went)
		}
	}
}

func TestEitherStorePathCopiesThePayload(t *testing.T) {
	const n = maxUntimed + 99
	source, evens := make([]byte, 4*n), make([]byte, 2*n)
	for i := range source {
		source[i] = byte(i % 251)
	}
	for i := range evens {
		evens[i] = source[2*i]
	}
	shape := view.Strided(0, 2*n, 1, 2)
	for name, c := range map[string]struct {
		from   datatype.Buffer
		offset int
		want   []byte
	}{
		"contiguous":    {datatype.BufferOf(source[:n]), 0, source[:n]},
		"strided":       {shape.Select(datatype.BufferOf(source)), 0, evens},
		"a later piece": {shape.Select(datatype.BufferOf(source)), n, evens[n:]},
	} {
		for _, path := range []storePath{cached, nonTemporal} {
			var p peer
			p.stores.contest.current = path
			room, buf := make([]byte, len(c.want)+16), c.from.Bytes()
			new(Engine).copyIn(&p, room[8:], c.from.Type, buf, buf[c.offset:])
			if !bytes.Equal(room, slices.Concat(make([]byte, 8), c.want, make([]byte, 8))) {
				t.Errorf("%s: path %d did not store exactly the payload", name, path)
			}
		}
	}
}
