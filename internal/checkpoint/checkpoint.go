package checkpoint

import (
	"errors"
	"fmt"
	"math"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A round is one attempt at a checkpoint.
type round struct {
	*Checkpointer
	generation  store.Generation
	lastRequest uint64 // on rank 0, the newest request that this round answers
	stop        bool   // the job stops once the checkpoint is durable
	saving      bool   // Save began it, so a failure is returned and is not a warning
}

// checkpoint takes a checkpoint, once every rank has come to the cut.
func (c *Checkpointer) checkpoint(name string, saving bool) error {
	r := &round{Checkpointer: c, generation: c.next, saving: saving}
	c.next = c.next.Next()
	messages, err := r.cut(name)
	if err != nil {
		return r.end(err)
	}

	// A rank that waits for the write need not copy its state first.
	waits := saving || r.stop
	state, err := c.snapshot(!waits)
	if c.shares {
		var broken error
		if err, broken = c.checkShared(state, err); broken != nil {
			return errors.Join(r.end(broken), c.runCallbacks(AfterSave))
		}
	}
	sections := append(c.sections(state), messages...)
	if !waits {
		err = errors.Join(err, c.self.FenceWindows(name))
		c.inBackground(func() {
			r.answer(r.write(sections, err, c.agreeInBackground))
			r.cleanUp()
		})
		return c.runCallbacks(AfterSave)
	}
	err = r.write(sections, err, c.agree)
	result, afterErr := r.end(err), c.runCallbacks(AfterSave)
	if err == nil || isAgreed(err) {
		afterErr = c.agree(afterErr)
	}
	if result = errors.Join(result, afterErr); result != nil || !r.stop {
		return result
	}
	if err := c.agree(c.runCallbacks(OnStop)); err != nil {
		return err
	}
	return fault.ErrStopped
}

// coordinates reports whether this rank takes and answers the job's requests.
func (r *round) coordinates() bool { return r.rank == 0 && r.shared != nil }

// cut returns the messages in flight to this rank, after which ranks may send again.
func (r *round) cut(name string) ([]store.Section, error) {
	if r.coordinates() {
		r.lastRequest, r.stop = r.shared.Take()
	}
	inFlight, unsavable, err := r.drain(name)
	if err != nil {
		return nil, err
	}
	if r.coordinates() { // the drain has shown that every rank saw the decision
		r.shared.Enter(job.Writing)
	}
	if err := bcast(r.comm, &r.stop); err != nil {
		return nil, err
	}
	straddled, err := r.compareCollectives()
	if err != nil {
		return nil, err
	}
	messages, unsaved := r.messageSections(inFlight)
	return messages, r.agree(errors.Join(unsavable, straddled, unsaved))
}

// bcast gives every rank the value that rank 0 has in *v, which holds no pointers.
func bcast[T any](comm *mpi.Comm, v *T) error {
	buf := []T{*v}
	err := mpi.Bcast(comm, buf, 0)
	*v = buf[0]
	return err
}

// write makes the generation durable, unless any rank has already failed with err.
func (r *round) write(sections []store.Section, err error, agree func(error) error) error {
	if err == nil && r.owner != nil {
		err = r.owner.Prepare()
	}
	if err := agree(err); err != nil {
		return err
	}
	defer r.warnOfFileSystem()
	if err = agree(r.dir.Write(r.generation, r.rank, sections)); err == nil {
		if r.owner != nil {
			err = r.owner.Commit(r.generation)
		}
		err = agree(err)
	}
	// Only an agreed error shows that the other ranks have stopped writing. And if
	// another job has taken the directory, nothing in it is ours to remove.
	if isAgreed(err) && r.owner != nil && !errors.Is(err, store.ErrLocked) {
		r.warn("cannot remove a failed checkpoint", r.owner.Abandon(r.generation))
	}
	return err
}

// end closes a round that the rank has waited for, and returns the call's error.
func (r *round) end(err error) error {
	r.answer(err)
	r.inBackground(r.cleanUp)
	if r.stop {
		r.unfinished.Store(false)
		r.refuse(fault.ErrStopped)
	}
	if isAgreed(err) && !r.saving {
		return nil
	}
	return err
}

// answer reports the outcome to whoever requested the checkpoint. After a failure it
// clears the round's generation number and its stop.
func (r *round) answer(err error) {
	if err != nil {
		if r.rank == 0 && isAgreed(err) && !r.saving {
			r.warn(fmt.Sprintf("checkpoint %d failed", r.generation.Number), err)
		}
		r.generation.Number, r.stop = 0, false
	}
	if r.stop {
		r.lastRequest = math.MaxUint64 // the state will not change again, so it serves later requests too
	}
	if r.coordinates() {
		r.shared.Serve(r.lastRequest, r.generation.Number)
	}
}

// cleanUp prunes after a success, and lets the next checkpoint begin.
func (r *round) cleanUp() {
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

// inBackground runs f on a new goroutine, once the last such function has returned.
func (c *Checkpointer) inBackground(f func()) {
	c.writing.Lock()
	go func() {
		defer c.writing.Unlock()
		f()
	}()
}

// AwaitWrite waits for the function that inBackground last started.
func (c *Checkpointer) AwaitWrite() {
	c.writing.Lock()
	defer c.writing.Unlock()
}
