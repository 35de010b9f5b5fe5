//go:build linux

package growth

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

var cases = []struct {
	name  string
	ranks int
	jobs  []func(trial)
}{
	{"engine/posted", 1, jobs(func(t trial) {
		rs := t.receives()
		t.sendAll()
		check(mpi.WaitAll(rs...))
	})},
	{"engine/unexpected", 1, jobs(func(t trial) {
		t.sendAll()
		check(mpi.WaitAll(t.receives()...))
	})},
	{"engine/backlog", 2, jobs(func(t trial) {
		if t.Rank() == 0 {
			check(mpi.WaitAll(t.each(func(int) mpi.Request { return mpi.Issend[byte](t.Comm, nil, 1, 0) })...))
			return
		}
		for range t.n {
			must(mpi.Recv[byte](t.Comm, nil, 0, 0))
		}
	})},
	{"engine/context-ends-sends", 2, jobs(func(t trial) {
		ctx, cancel := context.WithCancel(t.Context())
		var rs []mpi.Request
		if c := t.WithContext(ctx); t.Rank() == 0 {
			rs = t.each(func(int) mpi.Request { return mpi.Issend[byte](c, nil, 1, 0) })
		}
		t.meet()
		cancel()
		want(rs, mpi.ErrCanceled)
		t.meet()
	})},
	{"engine/cancels", 1, jobs(func(t trial) {
		rs := t.receives()
		for _, r := range slices.Backward(rs) {
			r.Cancel()
		}
		want(rs, mpi.ErrCanceled)
	})},
	{"engine/peer-finishes", 2, jobs(func(t trial) {
		if t.Rank() == 1 {
			t.meet()
			check(mpi.Finalize(t.Comm))
			return
		}
		rs := t.each(func(tag int) mpi.Request { return mpi.Irecv[byte](t.Comm, nil, 1, tag) })
		t.meet()
		want(rs, mpi.ErrPeerDone)
	})},
	{"engine/probes", 1, jobs(func(t trial) {
		t.serve(func(tag int) { must(mpi.Probe[byte](t.Comm, 0, tag)) })
	})},
	{"engine/waiters", 1, jobs(func(t trial) {
		shared := mpi.Irecv[byte](t.Comm, nil, 0, t.n)
		t.serve(func(tag int) {
			_, _, err := mpi.WaitAny(shared, mpi.Irecv[byte](t.Comm, nil, 0, tag))
			check(err)
		})
		shared.Cancel()
	})},
	{"engine/WaitAny", 1, jobs(func(t trial) {
		rs := t.receives()
		t.sendAll()
		for range rs {
			_, _, err := mpi.WaitAny(rs...)
			check(err)
		}
	})},
	{"engine/hooks", 1, jobs(func(t trial) {
		rs := t.receives()
		for _, r := range rs {
			r.OnComplete(func(_ mpi.Status, err error) { check(err) })
		}
		t.sendAll()
		check(mpi.WaitAll(rs...))
	})},
	{"engine/generalized", 1, jobs(func(t trial) {
		completions := make([]func(mpi.Status, error), t.n)
		rs := t.each(func(i int) (r mpi.Request) {
			r, completions[i] = mpi.NewRequest(t.Comm, nil, nil)
			return r
		})
		for _, complete := range completions {
			complete(mpi.Status{}, nil)
		}
		check(mpi.WaitAll(rs...))
	})},
	{"engine/queued-collectives", 2, jobs(func(t trial) {
		check(mpi.WaitAll(t.each(func(int) mpi.Request { return mpi.Ibarrier(t.Comm) })...))
	})},
	{"engine/collectives-apart", 2, jobs(func(t trial) {
		comms := t.duplicates()
		if t.Rank() == 1 {
			t.meet() // so that all of rank 0's are pending at once
		}
		rs := t.each(func(i int) mpi.Request { return mpi.Ibarrier(comms[i]) })
		if t.Rank() == 0 {
			t.meet()
		}
		check(mpi.WaitAll(rs...))
	})},
	{"engine/context-ends-collectives", 2, jobs(func(t trial) {
		ctx, cancel := context.WithCancel(t.Context())
		var rs []mpi.Request
		if comms := t.duplicates(); t.Rank() == 0 {
			rs = t.each(func(i int) mpi.Request { return mpi.Ibarrier(comms[i].WithContext(ctx)) })
		}
		cancel()
		want(rs, mpi.ErrCanceled)
		t.meet()
	})},
	{"engine/freed-communicators", 1, jobs(func(t trial) {
		t.sendAll() // which each Free must pass over
		for range t.n {
			c := must(t.Dup())
			check(errors.Join(mpi.Send(c, []byte{1}, 0, 0), c.Free()))
		}
	})},

	{"heap/Alloc", 1, jobs(func(t trial) {
		blocks := make([][]byte, t.n)
		for i := range blocks {
			blocks[i] = must(mpi.Alloc[byte](t.Comm, 1))
		}
		for _, block := range blocks {
			check(mpi.Free(t.Comm, block))
		}
	})},
	{"heap/Alloc-after-requests", 1, jobs(func(t trial) {
		straggler, rs := mpi.Irecv[byte](t.Comm, nil, 0, t.n), t.receives()
		t.sendAll()
		check(mpi.WaitAll(rs...))
		t.churn()
		straggler.Cancel()
	})},
	{"heap/Alloc-among-requests", 1, jobs(func(t trial) {
		rs := t.receives()
		t.churn()
		t.sendAll()
		check(mpi.WaitAll(rs...))
	})},
	{"heap/Dup", 1, jobs(func(t trial) {
		for _, c := range t.duplicates() {
			check(c.Free())
		}
	})},

	{"ckpt/Register", 1, saveAndRestore(func(t trial, c *ckpt.Checkpointer) {
		for i := range t.n {
			c.Register(strconv.Itoa(i), new(int))
		}
	})},
	{"ckpt/overlapping-values", 1, saveAndRestore(func(t trial, c *ckpt.Checkpointer) {
		all := make([]int, t.n)
		c.Register("all", &all)
		for i := range all {
			c.Register(strconv.Itoa(i), new(all[i:i+1]))
		}
	})},
	{"ckpt/saved-messages", 1, saveAndRestore(func(t trial, c *ckpt.Checkpointer) {
		c.BeforeSave(func() error { t.sendAll(); return nil })
	})},
}

func jobs(list ...func(trial)) []func(trial) { return list }

// saveAndRestore is a job that takes a checkpoint, and one that resumes from it.
func saveAndRestore(register func(trial, *ckpt.Checkpointer)) []func(trial) {
	open := func(t trial, resumes bool) *ckpt.Checkpointer {
		c := must(ckpt.Open(t.Comm, ckpt.Dir(t.dir)))
		if register(t, c); must(c.Restore()) != resumes {
			panic("the job did not start where it should")
		}
		return c
	}
	return jobs(func(t trial) { check(open(t, false).Save()) }, func(t trial) { open(t, true) })
}

func (t trial) each(start func(i int) mpi.Request) []mpi.Request {
	rs := make([]mpi.Request, t.n)
	for i := range rs {
		rs[i] = start(i)
	}
	return rs
}

// receives posts a receive from rank 0 for each tag.
func (t trial) receives() []mpi.Request {
	return t.each(func(tag int) mpi.Request { return mpi.Irecv(t.Comm, make([]byte, 8), 0, tag) })
}

// sendAll sends rank 0 a message with each tag, last first.
func (t trial) sendAll() {
	for tag := t.n - 1; tag >= 0; tag-- {
		check(mpi.Send[byte](t.Comm, nil, 0, tag))
	}
}

// serve has a goroutine wait for each tag, and then sends them all.
func (t trial) serve(wait func(tag int)) {
	var started, ended sync.WaitGroup
	started.Add(t.n)
	for tag := range t.n {
		ended.Go(func() {
			started.Done()
			wait(tag)
		})
	}
	started.Wait()
	t.sendAll()
	ended.Wait()
}

func (t trial) duplicates() []*mpi.Comm {
	comms := make([]*mpi.Comm, t.n)
	for i := range comms {
		comms[i] = must(t.Dup())
	}
	return comms
}

func (t trial) churn() {
	for range t.n {
		check(mpi.Free(t.Comm, must(mpi.Alloc[byte](t.Comm, 1))))
	}
}

// meet returns when all that the other rank has sent has arrived.
func (t trial) meet() {
	other := 1 - t.Rank()
	must(mpi.Sendrecv[byte](t.Comm, nil, other, t.n, nil, other, t.n))
}

func want(rs []mpi.Request, kind error) {
	for _, r := range rs {
		if _, err := r.Wait(); !errors.Is(err, kind) {
			check(errors.Join(fmt.Errorf("a request did not end with %w", kind), err))
		}
	}
}
