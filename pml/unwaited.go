package pml

import (
	"fmt"
	"slices"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/spare"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// A tracker lists the recent operations that a checkpoint could not save. Finding the
// unwaited ones then costs one step for each, and a single load if there were none.
type tracker struct {
	exempt  *call.Group
	entries []unwaited
	dirty   atomic.Bool // there are entries
}

// An unwaited is a request that prevents a checkpoint until the program has waited for
// it or freed it, and its operation has ended.
type unwaited struct {
	name    string
	group   *call.Group
	request request.Request
	op      id // zero for a collective, or a receive that ended as it began
}

// Track starts to record what Unwaited needs, for every group except exempt.
func (e *Engine) Track(exempt *call.Group) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.tracker.Store(&tracker{exempt: exempt})
	for o := range e.pending() {
		e.trackOp(o)
	}
}

// trackOp is called, once tracking has started, for each operation that begins.
func (e *Engine) trackOp(o *op) {
	if o.Lane == call.UserLane && (o.kind != Send || o.Synchronous()) {
		e.track(unwaited{o.Name, o.Group, o.slot.Request(), o.id})
	}
}

// NoteCollective tells the engine of a nonblocking collective.
func (e *Engine) NoteCollective(m *call.Message, r request.Request) {
	if e.tracker.Load() != nil {
		e.trackCollective(m, r)
	}
}

func (e *Engine) trackCollective(m *call.Message, r request.Request) {
	e.pool.Lock()
	defer e.pool.Unlock()
	e.track(unwaited{name: m.Name, group: m.Group, request: r})
}

func (e *Engine) track(u unwaited) {
	t := e.tracker.Load()
	if u.group == t.exempt {
		return
	}
	if len(t.entries) == cap(t.entries) {
		e.dropWaited(t)
		t.entries = slices.Grow(t.entries, len(t.entries)+8)
	}
	if t.entries = append(t.entries, u); !t.dirty.Load() {
		t.dirty.Store(true)
	}
}

func (e *Engine) dropWaited(t *tracker) {
	t.entries = slices.DeleteFunc(t.entries, func(u unwaited) bool { return e.pool.Null(u.request) && e.lookup(u.op) == nil })
}

// Unwaited describes something that prevents a checkpoint of this rank: a receive,
// synchronous send or collective that has not been waited for, or a message that a
// matched probe has claimed. It returns "" if there is none. Track must have been
// called.
func (e *Engine) Unwaited() string {
	if e.claimed.Load() != 0 {
		return "a message that Mprobe or Improbe claimed has not been received"
	}
	t := e.tracker.Load()
	if !t.dirty.Load() {
		return ""
	}
	e.pool.Lock()
	defer e.pool.Unlock()
	if e.dropWaited(t); len(t.entries) != 0 {
		return fmt.Sprintf("a call of %s on %s has not been waited for", t.entries[0].name, t.entries[0].group.Name)
	}
	t.entries = spare.Emptied(t.entries)
	t.dirty.Store(false)
	return ""
}
