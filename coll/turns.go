package coll

import (
	"sync"

	"go.uber.org/atomic"
)

// A turn begins a collective, and reports whether that is already over. If it is
// not, whoever ends it calls pass.
type turn func() (over bool)

// turns lets one collective run at a time, in the order of the calls, with no
// goroutine waiting on behalf of those that are not yet running.
type turns struct {
	claims atomic.Int32 // the one that runs, and those in line
	mu     sync.Mutex   // makes a claim and its place in line one step
	line   []turn
}

// take gives the caller the turn, if nobody has it.
func (t *turns) take() bool { return t.claims.CompareAndSwap(0, 1) }

// queue calls begin when all earlier turns are over.
func (t *turns) queue(begin turn) {
	t.mu.Lock()
	first := t.claims.Inc() == 1
	if !first {
		t.line = append(t.line, begin)
	}
	t.mu.Unlock()
	if first && begin() {
		t.pass()
	}
}

// pass ends a turn. It loops rather than recurs, since the line may be long.
func (t *turns) pass() {
	for t.claims.Dec() != 0 {
		t.mu.Lock()
		begin := t.line[0]
		t.line[0], t.line = nil, t.line[1:]
		t.mu.Unlock()
		if !begin() {
			return
		}
	}
}
