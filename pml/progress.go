package pml

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/progress"
	"github.com/shmrun/shmrun/request"
)

// current reports whether there is no news, and no reason to refuse a call.
func (e *Engine) current() bool {
	return e.newsWord.Load() == e.news && e.failure == nil && !e.closing
}

// poll advances everything a little, and reports whether anything moved.
func (e *Engine) poll() bool {
	moved := e.catchUp()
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
	if len(e.shares) != 0 && e.advanceShares() {
		moved = true
	}
	if len(e.watches) != 0 && e.checkWatches() {
		moved = true
	}
	if e.goal != nil && e.checkGoal() {
		moved = true
	}
	if len(e.polled) > fewPeers {
		e.sweep()
	}
	return moved
}

// catchUp reads the news, if there is any.
func (e *Engine) catchUp() bool {
	news := e.newsWord.Load()
	if news == e.news {
		return false
	}
	e.readNews(news)
	return true
}

func (e *Engine) readNews(news uint64) {
	e.news, e.dormant = news, 0
	e.pool.Interrupt()
	if e.job.Failed() {
		e.abort()
		return
	}
	e.meetTalkers()
	e.seeOff()
}

// driver is the Engine as its pool sees it.
type driver Engine

func (d *driver) Poll() bool                    { return (*Engine)(d).poll() }
func (d *driver) Arm(fresh bool) progress.Pause { return (*Engine)(d).arm(fresh) }
func (d *driver) Idle()                         { d.idler.idle() }
func (d *driver) Interrupt()                    { d.idler.interrupt() }
func (d *driver) Missed() bool                  { return (*Engine)(d).missed() }
func (d *driver) Yield()                        { d.idler.yield() }
func (d *driver) HandOff(mayPoll bool) bool     { return (*Engine)(d).rest(mayPoll) }

func (d *driver) Cancel(w progress.Work) {
	o := w.(*op)
	(*Engine)(d).fail(o, o.Errorf(fault.ErrCanceled, "the request was canceled before a message matched"))
}

// A goal is a state of the engine that a goroutine waits for.
type goal struct {
	reached func() bool
	slot    *request.Slot
}

// pursue makes progress until reached, which runs under the lock, holds. One
// goroutine may pursue a goal at a time.
func (e *Engine) pursue(name string, reached func() bool) error {
	if e.failure == nil {
		e.goal = &goal{reached, e.pool.Get()}
		e.pool.Interrupt()
		_, _ = e.pool.Await(e.goal.slot.Request(), name) // a goal has no result of its own
	}
	if e.failure != nil {
		return fault.New(fault.ErrAborted, e.rank, name, "%w", e.failure)
	}
	return nil
}

func (e *Engine) checkGoal() bool {
	if e.failure == nil && !e.goal.reached() {
		return false
	}
	e.pool.Complete(e.goal.slot, noStatus, nil)
	e.goal = nil
	return true
}
