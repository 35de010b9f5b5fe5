package ckpt

import (
	"errors"
	"fmt"
	"math"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A round is one attempt at a checkpoint.
type round struct {
	*Checkpointer
	generation store.Generation
	ticket     uint64 // on rank 0, the requests that it answers
	stop       bool
	saving     bool // its failure is the caller's error, rather than a warning
}

// checkpoint takes a checkpoint, once every rank has come to the cut.
func (c *Checkpointer) checkpoint(name string, saving bool) error {
	r := &round{Checkpointer: c, generation: c.next, saving: saving}
	c.next = c.next.Next()
	messages, err := r.cut(name)
	if err != nil {
		return r.end(err)
	}

	// A rank that waits for the write can lend its state instead of copying it.
	waits := saving || r.stop
	sections, err := c.snapshot(!waits)
	sections = append(sections, messages...)
	if !waits {
		c.inBackground(func() {
			r.answer(r.write(sections, err, c.agreeAside))
			r.tidy()
		})
		return c.runCallbacks(afterSave)
	}
	err = r.write(sections, err, c.agree)
	result, undone := r.end(err), c.runCallbacks(afterSave)
	if err == nil || vetoed(err) {
		undone = c.agree(undone)
	}
	if result = errors.Join(result, undone); result != nil || !r.stop {
		return result
	}
	if err := c.agree(c.runCallbacks(onStop)); err != nil {
		return err
	}
	return ErrStopped
}

// cut returns the messages in flight to this rank, after which ranks may send again.
func (r *round) cut(name string) ([]store.Section, error) {
	leads := r.rank == 0 && r.shared != nil
	if leads {
		r.ticket, r.stop = r.shared.Take()
	}
	letters, objection, err := r.drain(name)
	if err != nil {
		return nil, err
	}
	if leads { // the drain has shown that every rank saw the decision
		r.shared.Enter(job.Writing)
	}
	if r.stop, err = r.follow(r.stop); err != nil {
		return nil, err
	}
	straddled, err := r.compareCollectives()
	if err != nil {
		return nil, err
	}
	messages, unsaved := r.packLetters(letters)
	return messages, r.agree(errors.Join(objection, straddled, unsaved))
}

// follow returns rank 0's value.
func (c *Checkpointer) follow(value bool) (bool, error) {
	buf := []bool{value}
	err := mpi.Bcast(c.comm, buf, 0)
	return buf[0], err
}

// write makes the generation durable, unless any rank has already failed with err.
func (r *round) write(sections []store.Section, err error, agree func(error) error) error {
	if err == nil && r.owner != nil {
		err = r.owner.Prepare()
	}
	if err := agree(err); err != nil {
		return err
	}
	defer r.warnOfShortfalls()
	if err = agree(r.dir.Write(r.generation, r.rank, sections)); err == nil {
		if r.owner != nil {
			err = r.owner.Commit(r.generation)
		}
		err = agree(err)
	}
	// Without a veto we do not know that the others have stopped writing. And what
	// is in a directory that another job has taken is that job's.
	if vetoed(err) && r.owner != nil && !errors.Is(err, store.ErrLocked) {
		r.warn("cannot remove a failed checkpoint", r.owner.Abandon(r.generation))
	}
	return err
}

// end closes a round that the rank has waited for, and returns the call's error.
func (r *round) end(err error) error {
	r.answer(err)
	r.inBackground(r.tidy)
	if r.stop {
		r.unfinished.Store(false)
		r.refuse(ErrStopped)
	}
	if vetoed(err) && !r.saving {
		return nil
	}
	return err
}

// answer tells those who asked for the checkpoint how it went.
func (r *round) answer(err error) {
	if err != nil {
		if r.rank == 0 && vetoed(err) && !r.saving {
			r.warn(fmt.Sprintf("checkpoint %d failed", r.generation.Number), err)
		}
		r.generation.Number, r.stop = 0, false
	}
	if r.stop {
		r.ticket = math.MaxUint64 // the state will not change again, so it serves later requests too
	}
	if r.rank == 0 && r.shared != nil {
		r.shared.Serve(r.ticket, r.generation.Number)
	}
}

// tidy prunes after a success, and lets the next checkpoint begin.
func (r *round) tidy() {
	if r.rank != 0 {
		return
	}
	if r.generation.Number != 0 {
		r.warn("cannot remove old checkpoints", r.owner.Prune(r.opt.Keep))
	}
	if r.ticker != nil {
		r.ticker.Reset(r.opt.Every)
	}
	switch {
	case r.shared == nil:
	case r.stop:
		r.shared.Enter(job.Stopped)
	default:
		r.shared.Enter(job.Idle)
	}
}

// inBackground starts what awaitWrite waits for.
func (c *Checkpointer) inBackground(f func()) {
	c.writing.Lock()
	go func() {
		defer c.writing.Unlock()
		f()
	}()
}

func (c *Checkpointer) awaitWrite() {
	c.writing.Lock()
	defer c.writing.Unlock()
}
