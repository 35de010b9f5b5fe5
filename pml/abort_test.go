package pml

import (
	"bytes"
	"errors"
	"runtime"
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// A midCopy is a job whose rank 0 sends ones to rank 1. They have matched, and nothing
// has been copied. Nobody polls either engine.
type midCopy struct {
	engines  [2]*Engine
	bufs     [2][]byte
	requests [2]request.Request
}

func newMidCopy(t *testing.T, j *job.Job, alloc bool) *midCopy {
	const size = 1 << 20
	var c midCopy
	for rank := range c.engines {
		check(t, j.Member(rank).Join())
		e := NewEngine(j.Member(rank), func(error) {})
		t.Cleanup(func() { j.Fail(job.Outside); _ = e.Close() })
		if c.engines[rank], c.bufs[rank] = e, make([]byte, size); alloc {
			var err error
			_, c.bufs[rank], err = j.Heap().Alloc(size, false)
			check(t, err)
		}
	}
	copy(c.bufs[0], bytes.Repeat([]byte{1}, size))
	for rank, start := range []func(*call.Message) request.Request{c.engines[0].Isend, c.engines[1].Irecv} {
		c.requests[rank] = start(&call.Message{Group: call.World(rank, 2), Type: datatype.Of[byte](), Buf: c.bufs[rank], Peer: 1 - rank})
	}
	for _, rank := range []int{1, 0} {
		e := c.engines[rank]
		e.pool.Lock()
		e.checkEvents()
		e.drain(e.peer(1-rank), 1)
		e.pool.Unlock()
	}
	return &c
}

func TestNoChunkIsCopiedOnceTheOtherSideHasFailed(t *testing.T) {
	for name, alloc := range map[string]bool{"kernel": false, "Alloc": true} {
		for copier := range 2 {
			j, err := job.Create(job.Config{Ranks: 2, CPUs: 2, Tuning: "copy=kernel,heap=4m"})
			check(t, err)
			t.Cleanup(func() { check(t, j.Close()) })
			c := newMidCopy(t, j, alloc)
			e := c.engines[copier]
			e.pool.Lock() // as if it had checked for events just before the failure
			j.Fail(job.Outside)
			if _, err := c.requests[1-copier].Wait(); !errors.Is(err, fault.ErrAborted) {
				t.Errorf("%s: got %v", name, err)
			}
			if !e.advanceCopies() || bytes.IndexByte(c.bufs[1], 1) >= 0 {
				t.Errorf("%s: rank %d had no chunk to copy, or copied it after the other's call had returned", name, copier)
			}
			e.pool.Unlock()
		}
	}
}

func TestAFailedCallWaitsForTheChunkInProgress(t *testing.T) {
	for copier := range 2 {
		j, err := job.Local(job.Config{Ranks: 2, CPUs: 2})
		check(t, err)
		c, m := newMidCopy(t, j, false), j.Member(copier)
		m.BeginCopy()
		j.Fail(job.Outside)
		copied := false
		go func() {
			for range 1000 {
				runtime.Gosched()
			}
			copied = true
			m.EndCopy()
		}()
		if _, err := c.requests[1-copier].Wait(); !errors.Is(err, fault.ErrAborted) || !copied {
			t.Errorf("the call returned %v while rank %d was copying", err, copier)
		}
	}
}
