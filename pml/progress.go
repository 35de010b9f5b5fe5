package pml

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// stoppedBit is never set in the count of events, so that upToDate is one comparison.
const stoppedBit = 1 << 63

// upToDate reports whether there is no unhandled event, and no reason to refuse a call.
func (e *Engine) upToDate() bool {
	return e.events.Load() == e.seenEvents|e.stopped
}

// poll advances everything a little, and reports whether anything moved.
func (e *Engine) poll() bool {
	moved := e.checkEvents()
	if e.failure != nil {
		return moved
	}
	for _, p := range e.polled {
		if p.in.Ready() {
			e.drain(p, batch)
			moved = true
		}
	}
	if len(e.blocked) != 0 && e.flush() {
		moved = true
	}
	if len(e.copies) != 0 && e.advanceCopies() {
		moved = true
	}
	if len(e.flagWaits) != 0 && e.checkFlags() {
		moved = true
	}
	if e.condition != nil && e.checkCondition() {
		moved = true
	}
	if len(e.polled) > fewPeers {
		e.sweep()
	}
	return moved
}

// checkEvents handles events if the rank's event counter has changed, and reports
// whether it had.
func (e *Engine) checkEvents() bool {
	events := e.events.Load()
	if events == e.seenEvents {
		return false
	}
	e.handleEvents(events)
	return true
}

// handleEvents looks at everything that an event can stand for: the job's failure, a new
// sender, a peer that has finished, or a flag that was not being polled.
func (e *Engine) handleEvents(events uint64) {
	e.seenEvents, e.unpolled = events, 0
	e.pool.Interrupt()
	if e.job.Failed() {
		e.abort()
		return
	}
	e.pollNewSenders()
	e.handleFinishedPeers()
}

// driver is the Engine as its pool sees it.
type driver Engine

func (d *driver) Poll() bool                    { return (*Engine)(d).poll() }
func (d *driver) Arm(fresh bool) progress.Pause { return (*Engine)(d).arm(fresh) }
func (d *driver) Idle()                         { d.idler.idle() }
func (d *driver) Interrupt()                    { d.idler.interrupt() }
func (d *driver) Missed() bool                  { return (*Engine)(d).missed() }
func (d *driver) Yield()                        { d.idler.yield() }
func (d *driver) HandOff(mayPoll bool) bool     { return (*Engine)(d).handOff(mayPoll) }

func (d *driver) Cancel(w progress.Work) {
	if o := w.(*op); o.Listening() || d.standard && o.kind == Send && o.Lane == call.UserLane {
		(*Engine)(d).withdraw(o, o.Errorf(fault.ErrCanceled, "the request was canceled before a message matched"))
	}
}

// A condition is a state of the engine that a goroutine waits for.
type condition struct {
	holds func() bool
	slot  *request.Slot
}

// waitUntil makes progress until holds, which runs under the lock, returns true. Only
// one goroutine may be in it at a time.
func (e *Engine) waitUntil(name string, holds func() bool) error {
	if e.failure == nil {
		e.condition = &condition{holds, e.pool.Get()}
		e.pool.Interrupt()
		_, _ = e.pool.Await(e.condition.slot.Request(), name) // a condition has no result of its own
	}
	return e.abortError(name)
}

func (e *Engine) checkCondition() bool {
	if e.failure == nil && !e.condition.holds() {
		return false
	}
	e.pool.Complete(e.condition.slot, noStatus, nil)
	e.condition = nil
	return true
}
