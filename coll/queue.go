package coll

import (
	"sync"

	"go.uber.org/atomic"
)

// A turn begins a collective, and reports whether that is already over. If it is
// not, whoever ends it calls pass.
type starter func() (over bool)

// turns lets one collective run at a time, in the order of the calls, with no
// goroutine waiting on behalf of those that are not yet running.
type callQueue struct {
	length  atomic.Int32 // the one that runs, and those in line
	mu      sync.Mutex   // makes a claim and its place in line one step
	waiting []starter
}

// take gives the caller the turn, if nobody has it.
func (q *callQueue) tryAcquire() bool { return q.length.CompareAndSwap(0, 1) }

// queue calls begin when all earlier turns are over.
func (q *callQueue) add(begin starter) {
	q.mu.Lock()
	first := q.length.Inc() == 1
	if !first {
		q.waiting = append(q.waiting, begin)
	}
	q.mu.Unlock()
	if first && begin() {
		q.release()
	}
}

// pass ends a turn. It loops rather than recurs, since the line may be long.
func (q *callQueue) release() {
	for q.length.Dec() != 0 {
		q.mu.Lock()
		begin := q.waiting[0]
		q.waiting[0], q.waiting = nil, q.waiting[1:]
		q.mu.Unlock()
		if !begin() {
			return
		}
	}
}
