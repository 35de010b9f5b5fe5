package pml

import (
	"testing"

	"github.com/shmrun/shmrun/internal/call"
)

func TestAnIDIsNeverZeroOrReusedAtOnceWhenItsCountWraps(t *testing.T) {
	e := newEngines(t, 1)[0]
	e.pool.Lock()
	defer e.pool.Unlock()
	var last id
	for use := range 4 {
		o := e.begin(Recv, &call.Message{Peer: wild})
		if use == 0 {
			o.id |= (1<<32 - 2) << 32
		}
		if o.id == 0 || e.lookup(o.id) != o || e.lookup(last) != nil {
			t.Errorf("use %d has id %#x, after %#x", use, o.id, last)
		}
		last = o.id
		e.complete(o)
		_, _ = e.pool.Await(o.slot.Request(), "") // frees the slot
	}
}
