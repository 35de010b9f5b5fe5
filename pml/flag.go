package pml

import (
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/spare"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/request"
)

// Spin spins or yields briefly until a flag's word reaches want, and reports whether it
// has. It takes no lock and makes no progress.
func (e *Engine) Spin(word *atomic.Uint64, want uint64) bool {
	if !e.idler.spins() {
		w := watchFor(word)
		return job.Reached(w.seen, want) || e.idler.spinOn(w) && job.Reached(word.Load(), want)
	}
	for range briefSpins {
		if job.Reached(word.Load(), want) {
			return true
		}
		host.Pause()
	}
	return false
}

// Await returns when m.Peer has raised the flag. No message is sent: m only names the
// call, the communicator, the peer and the context.
func (e *Engine) Await(m *call.Message, f *job.Flag) error {
	e.pool.Lock()
	_, err := e.pool.Await(e.startWatch(m, f), m.Name)
	e.pool.Unlock()
	return err
}

// Watch is Await without blocking.
func (e *Engine) Watch(m *call.Message, f *job.Flag) request.Request {
	e.pool.Lock()
	defer e.pool.Unlock()
	return e.startWatch(m, f)
}

func (e *Engine) startWatch(m *call.Message, f *job.Flag) request.Request {
	o := e.begin(Collective, m)
	r := o.slot.Request()
	o.flag, o.phase, o.place = *f, watching, len(e.flagWaits)
	e.flagWaits = append(e.flagWaits, o)
	if err := e.refusal(m); err != nil || f.Raised() {
		e.withdraw(o, err)
	} else if o.peer.state >= job.Finishing {
		e.withdraw(o, peerDone(o))
	}
	e.pool.Interrupt()
	return e.started(o, r)
}

// removeFlagWait takes o out of Engine.flagWaits, and keeps the unpolled ones first.
func (e *Engine) removeFlagWait(o *op) {
	hole := o.place
	if hole < e.unpolled {
		e.unpolled--
		e.flagWaits[hole] = e.flagWaits[e.unpolled]
		e.flagWaits[hole].place, hole = hole, e.unpolled
	}
	if e.flagWaits = spare.Remove(e.flagWaits, hole); hole < len(e.flagWaits) {
		e.flagWaits[hole].place = hole
	}
}

func (e *Engine) checkFlags() (moved bool) {
	for i := len(e.flagWaits) - 1; i >= e.unpolled; i-- {
		if o := e.flagWaits[i]; o.flag.Raised() {
			e.complete(o)
			moved = true
		}
	}
	return moved
}
