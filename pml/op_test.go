package pml

import (
	"testing"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/seal"
)

func TestAnIDIsNeverZeroOrReusedAtOnceWhenItsCountWraps(t *testing.T) {
	j, err := job.Local(job.Config{Ranks: 1, CPUs: 1})
	if err != nil {
		t.Fatal(err)
	}
	e := NewEngine(seal.Key{}, j.Member(0), func(error) {})
	e.pool.Lock()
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
	e.pool.Unlock()
	if err := e.Close(); err != nil {
		t.Error(err)
	}
}
