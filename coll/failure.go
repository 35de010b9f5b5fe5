package coll

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
)

// healthy is the fast path of refusal. If it holds, only an ended context could keep a
// collective from beginning.
func (t *Comm) healthy() bool {
	return t.area != nil && t.area.header.broken.Load() == 0 && t.broken.Load() == nil && t.engine.Running()
}

// refusal returns why a collective may not begin, if there is a reason.
func (t *Comm) refusal(m *call.Message) error {
	if t.library != nil {
		if err := t.library.Enter(m); err != nil {
			return err
		}
	}
	if m.Ctx != nil && m.Ctx.Err() != nil {
		return m.Canceled()
	}
	if t.engine != nil {
		if err := t.engine.Refusal(m); err != nil {
			return err
		}
	}
	if t.area != nil {
		if by, cause := t.area.brokenBy(); by >= 0 && t.broken.Load() == nil {
			return m.BrokenBy(by, cause)
		}
	}
	if cause := t.broken.Load(); cause != nil {
		return m.BrokenBy(t.group.Rank, *cause)
	}
	return nil
}

// revoke makes every member's collectives on the communicator fail from now on.
func (t *Comm) revoke(cause error) {
	if t.library != nil {
		t.library.Revoke(t.group, cause)
	}
	if !t.broken.CompareAndSwap(nil, &cause) || alreadyBroken(cause) || t.engine == nil {
		return
	}
	packed := fault.Pack(cause, call.MaxCause)
	t.areaMu.Lock()
	if t.area != nil {
		t.area.markBroken(packed)
	}
	t.areaMu.Unlock()
	t.engine.Revoke(t.group, packed)
}

// explain replaces an error that only says that a member has finished with what the area shows
// to lie behind that. The member may have learned of a failure before we did, or have refused
// the call and gone on without waiting.
func (o *operation) explain(err error) error {
	a := o.comm.area
	if a == nil || !errors.Is(err, fault.ErrPeerDone) {
		return err
	}
	if by, cause := a.brokenBy(); by >= 0 {
		return o.message.BrokenBy(by, cause)
	}
	for member := range o.ranks {
		if _, d := a.latestStep(member, a.step); d != nil {
			return o.mismatch(d)
		}
	}
	return err
}

// alreadyBroken reports whether err only says that the communicator was already broken.
// A context's cause may be the ErrBroken of another communicator, which does not count.
func alreadyBroken(err error) bool {
	return errors.Is(err, fault.ErrBroken) && !errors.Is(err, fault.ErrCanceled)
}

// finalError returns the error for a call that failed with err. If several calls share a
// context that has ended, each reports the cancellation, whichever of them noticed it
// first. Unlike other canceled calls, a collective cannot be retried, so the error also
// wraps ErrBroken.
func finalError(m *call.Message, err error) error {
	if alreadyBroken(err) && m.Ctx != nil && m.Ctx.Err() != nil {
		err = m.Canceled()
	}
	if errors.Is(err, fault.ErrCanceled) && !errors.Is(err, fault.ErrBroken) {
		return fmt.Errorf("%w (%w: %s)", err, fault.ErrBroken, m.Group.Name)
	}
	return err
}
