//go:build linux

package face

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// A partitioned message goes whole, once its last partition is ready. The two ends match in the
// order in which they were made, however they are started. So each pair has a channel of its
// own, which both ends find by counting those that they have made with the same envelope.

// An envelope tells apart a communicator's sequences of partitioned requests.
type envelope struct {
	peer, tag int
	sends     bool
}

// partitions is the state of a partitioned request.
type partitions struct {
	count int

	// The rest is a send's.
	mu      sync.Mutex
	ready   []bool
	missing int
	send    func()
}

// channel returns the channel of the next partitioned request with an envelope.
func (c *comm) channel(e envelope) *core.Comm {
	defer locked()()
	if c.partitioned == nil {
		c.partitioned = map[envelope]int{}
	}
	c.partitioned[e]++
	return c.core.Channel(fmt.Sprint(e.tag, c.partitioned[e]))
}

// partitioned returns the buffer that some partitions make up.
func partitioned(at address, n, count int, t *dataType, peer int) core.Buffer {
	return data{at, count, t.handle, "buf"}.times(nonNegative(abi.ErrArg, "partitions", n)).message(peer)
}

func psendInit(at address, n, count int, t *dataType, dest, tag int, c *comm, _ *info, out ref) {
	peer, pool := c.dest(dest), process.rank.Pool
	b := partitioned(at, n, count, t, peer)
	p, channel := &partitions{count: n, ready: make([]bool, n)}, c.channel(envelope{peer, sendTag(tag), true})
	(&operation{comm: c, partitions: p, release: c.hold(), restart: func(r *operation) {
		p.mu.Lock()
		defer p.mu.Unlock()
		whole, complete := pool.Begin(progress.General{})
		r.begin(whole)
		clear(p.ready)
		p.missing, p.send = n, func() { pool.Absorb(whole, channel.Isend("MPI_Pready", core.Standard, b, peer, tag), complete) }
		if n == 0 {
			p.send()
		}
	}}).register(out)
}

func precvInit(at address, n, count int, t *dataType, source, tag int, c *comm, _ *info, out ref) {
	peer := c.dest(source) // which refuses a wildcard
	b, channel := partitioned(at, n, count, t, peer), c.channel(envelope{peer, sendTag(tag), false})
	(&operation{comm: c, partitions: &partitions{count: n}, unit: b.Type.Size, release: c.hold(), restart: func(r *operation) {
		r.begin(channel.Irecv("MPI_Start", b, peer, tag))
	}}).register(out)
}

func (r *operation) checkPartition(i int) {
	if count := r.partitions.count; i < 0 || i >= count {
		r.comm.raise(abi.ErrArg, "partition %d is not from 0 to %d", i, count-1)
	}
}

// markReady marks some partitions of a send, and starts it if they were the last.
func markReady(r *operation, list iter.Seq[int]) {
	p := r.partitions
	if p == nil || p.ready == nil || r.state == inactive {
		r.comm.raise(abi.ErrRequest, "the request is not a partitioned send that has been started")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range list {
		if r.checkPartition(i); p.ready[i] {
			r.comm.raise(abi.ErrArg, "partition %d is ready already", i)
		}
		p.ready[i] = true
		if p.missing--; p.missing == 0 {
			p.send()
		}
	}
}

func pready(i int, r *operation) { preadyRange(i, i, r) }

func preadyRange(low, high int, r *operation) {
	markReady(r, func(yield func(int) bool) {
		for i := low; i <= high && yield(i); {
			i++
		}
	})
}

func preadyList(n int, list array, r *operation) { markReady(r, slices.Values(list.first(n))) }

func parrived(handle address, i int, flag ref) {
	r := active(int(handle))
	if r == nil {
		flag.setFlag(true)
		return
	}
	if r.partitions == nil || r.partitions.ready != nil {
		r.comm.raise(abi.ErrRequest, "the request is not a partitioned receive")
	}
	r.checkPartition(i)
	flag.setFlag(process.rank.Pool.Try(func() bool { return process.rank.Pool.Ended(r.inner) }))
}
