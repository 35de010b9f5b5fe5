package pml

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// Close cancels the rank's receives, and makes progress on its sends until each has been
// received or its destination has finished too. Afterwards the engine refuses every call
// and touches no buffer. If the job has failed, Close says so at once.
func (e *Engine) Close() error {
	const name = "Finalize"
	e.pool.Lock()
	if e.closing {
		e.pool.Unlock()
		return fault.New(fault.ErrArgument, e.rank, name, "the rank has already called Finalize")
	}
	if e.job.Leave(); e.standard {
		_ = e.waitUntil(name, e.job.AllLeaving) // the next wait fails too
	}
	e.closing, e.stopped = true, stoppedBit
	e.checkEvents()
	for o := range e.pending() {
		if o.kind != Send {
			e.withdraw(o, o.Errorf(fault.ErrCanceled, "the rank has called Finalize"))
		} else if o.peer.rank == e.rank {
			e.fail(o, peerDone(o))
		}
	}
	// Peers take Finishing to mean that all our envelopes are in the rings, so the
	// backlogs must empty first.
	err := e.waitUntil(name, func() bool { return len(e.blocked) == 0 })
	if err == nil {
		e.self.Advance(job.Finishing)
		err = e.waitUntil(name, func() bool { return len(e.blocked)+e.live == 0 })
	}
	e.pool.Abort(fault.New(fault.ErrCanceled, e.rank, "NewRequest", "the rank has called Finalize"))
	e.async.stopped = true
	e.pool.Unlock()

	e.self.WakeProgress()
	<-e.async.done
	if err == nil {
		e.self.Advance(job.Finished)
	}
	return err
}

// handleFinishedPeers ends the operations that wait for a peer that has finished.
func (e *Engine) handleFinishedPeers() {
	someone := false
	for _, p := range e.known {
		state := p.member.State()
		if state < job.Finishing || state == p.state {
			continue
		}
		// The peer wrote its last records before its state, possibly after we last read the
		// set of senders. They must be handled first.
		if e.self.Senders().Has(p.rank) {
			e.startPolling(p)
		}
		for p.in != nil && p.in.Ready() && !e.job.Failed() {
			e.drain(p, batch)
		}
		if e.job.Failed() { // the peer may be copying for a match whose record we have not read
			e.abort()
			return
		}
		if p.state, someone = state, true; state == job.Finished {
			p.backlog = fifo[backlogged]{}
		}
		e.gate(p)
	}
	if !someone {
		return
	}
	for o := range e.pending() {
		switch {
		case !e.hopeless(o):
		case o.phase == retracting:
			e.complete(o)
		case o.phase == rtsSent:
			e.fail(o, peerDone(o))
		default:
			e.withdraw(o, peerDone(o))
		}
	}
}

// hopeless reports whether an operation is to fail because its peer has finished.
func (e *Engine) hopeless(o *op) bool {
	return o.peer != nil && o.peer.state >= job.Finishing && (!e.standard || o.kind == Send || o.Lane != call.UserLane)
}

func peerDone(o *op) error {
	return o.Errorf(fault.ErrPeerDone, "rank %d of %s has called Finalize or returned", o.Peer, o.Group.Name)
}
