package coll

import (
	"sync"

	"go.uber.org/atomic"
)

// A starter begins a collective, and reports whether that has already ended. If it has
// not, whoever ends it must call release.
type starter func() (over bool)

// A callQueue runs one collective at a time, in the order of the calls. No goroutine
// waits on behalf of those that have yet to start.
type callQueue struct {
	length  atomic.Int32 // the running collective, and those that wait
	mu      sync.Mutex   // makes incrementing length and appending to waiting one step
	waiting []starter
}

// tryAcquire puts the caller at the front of the queue, if that is empty.
func (q *callQueue) tryAcquire() bool { return q.length.CompareAndSwap(0, 1) }

// add calls begin when all earlier collectives have ended.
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

// release ends the running collective and starts the next. It loops instead of
// recursing, since the queue may be long.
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
