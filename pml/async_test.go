package pml

import (
	"errors"
	"testing"
	"time"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// A peer that never polls is woken less and less often. A slow machine only makes the
// count smaller.
func TestTheProgressGoroutineSleepsWhileItNeedsAPeer(t *testing.T) {
	j, err := job.Local(job.Config{Ranks: 2, CPUs: 2})
	if err != nil {
		t.Fatal(err)
	}
	e := NewEngine(j.Member(0), func(error) {})
	r := e.Isend(&call.Message{Group: call.World(0, 2), Type: datatype.Of[byte](), Peer: 1, Sync: true})
	r.Done()
	wakes := 0
	for began := time.Now(); time.Since(began) < 200*time.Millisecond; wakes++ {
		j.Member(1).AwaitProgressWork(50 * time.Millisecond)
	}
	if wakes > 30 {
		t.Errorf("the peer was woken %d times", wakes)
	}
	j.Fail(1)
	if err := e.Close(); !errors.Is(err, fault.ErrAborted) {
		t.Errorf("Close returned %v", err)
	}
}
