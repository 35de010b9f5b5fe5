package coll

import (
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/pml"
)

// Another goroutine's Free can run between a call's argument checks and its place in the
// queue.
func TestACollectiveBehindFreeDoesWithoutTheArea(t *testing.T) {
	j, err := job.Local(job.Config{Ranks: 1, CPUs: 1})
	if err != nil {
		t.Fatal(err)
	}
	e := pml.NewEngine(j.Member(0), func(error) {})
	c := New(e, call.World(0, 1), NewArea(e, 1, false))
	if c.area == nil {
		t.Fatal("the communicator has no area")
	}
	for range 2 {
		bcast := &call.Collective{Kind: call.Bcast, Type: datatype.Of[byte](), Block: 1, Recv: []byte{0}}
		if err := c.Do(t.Context(), "Bcast", bcast); err != nil {
			t.Error(err)
		}
		c.Free()
	}
	if err := e.Close(); err != nil {
		t.Error(err)
	}
}
