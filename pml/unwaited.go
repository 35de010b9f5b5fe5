package pml

import (
	"fmt"
	"slices"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/spare"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A ledger lists the recent operations that a checkpoint could not save, so that
// finding the unfinished ones costs a step for each operation, and one load if
// there were none.
type ledger struct {
	exempt  *call.Group
	entries []debt
	dirty   atomic.Bool // there are entries
}

// A debt is settled once its request is null and its operation is over.
type debt struct {
	name    string
	group   *call.Group
	request request.Request
	op      id // zero for a collective, or a receive that ended as it began
}

// Track starts the records that Unwaited needs, of all groups but one.
func (e *Engine) Track(exempt *call.Group) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.ledger.Store(&ledger{exempt: exempt})
	for o := range e.pending() {
		e.noteOp(o)
	}
}

// noteOp is called, once tracking has started, for each operation that begins.
func (e *Engine) noteOp(o *op) {
	if o.Lane == call.UserLane && (o.kind != Send || o.Synchronous()) {
		e.note(debt{o.Name, o.Group, o.slot.Request(), o.id})
	}
}

// NoteCollective tells the engine of a nonblocking collective.
func (e *Engine) NoteCollective(m *call.Message, r request.Request) {
	if e.ledger.Load() != nil {
		e.pool.Lock()
		defer e.pool.Unlock()
		e.note(debt{name: m.Name, group: m.Group, request: r})
	}
}

func (e *Engine) note(d debt) {
	l := e.ledger.Load()
	if d.group == l.exempt {
		return
	}
	if len(l.entries) == cap(l.entries) {
		e.dropSettled(l)
		l.entries = slices.Grow(l.entries, len(l.entries)+8)
	}
	if l.entries = append(l.entries, d); !l.dirty.Load() {
		l.dirty.Store(true)
	}
}

func (e *Engine) dropSettled(l *ledger) {
	l.entries = slices.DeleteFunc(l.entries, func(d debt) bool { return e.pool.Null(d.request) && e.lookup(d.op) == nil })
}

// Unwaited describes something of the rank's that no checkpoint could hold: a
// receive, synchronous send or collective that has not been waited for, or a
// claimed message. It returns "" if there is none. Track must have been called.
func (e *Engine) Unwaited() string {
	if e.claimed.Load() != 0 {
		return "a message that Mprobe or Improbe claimed has not been received"
	}
	l := e.ledger.Load()
	if !l.dirty.Load() {
		return ""
	}
	e.pool.Lock()
	defer e.pool.Unlock()
	if e.dropSettled(l); len(l.entries) != 0 {
		return fmt.Sprintf("a call of %s on %s has not been waited for", l.entries[0].name, l.entries[0].group.Name)
	}
	l.entries = spare.Emptied(l.entries)
	l.dirty.Store(false)
	return ""
}
