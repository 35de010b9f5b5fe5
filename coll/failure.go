package coll

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
)

// sound reports cheaply that only a context could make refusal refuse.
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

// breakDown makes every member's collectives fail from now on.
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

// explain returns the board's cause in place of an error that only says that a member
// has finished. It may have because it heard of the failure before we did.
func (t *Comm) explain(m *call.Message, err error) error {
	if t.area != nil && errors.Is(err, fault.ErrPeerDone) {
		if by, cause := t.area.brokenBy(); by >= 0 {
			return m.BrokenBy(by, cause)
		}
	}
	return err
}

// secondHand reports whether err only says that the team was already broken. The
// cause of a context may be another team's ErrBroken, which does not count.
func alreadyBroken(err error) bool {
	return errors.Is(err, fault.ErrBroken) && !errors.Is(err, fault.ErrCanceled)
}

// verdict returns the error for a call that failed with err. Calls that share a
// context all say that it ended, whichever of them noticed first. Unlike any other
// call that a context ends, a collective cannot be repeated, so they say that too.
func finalError(m *call.Message, err error) error {
	if alreadyBroken(err) && m.Ctx != nil && m.Ctx.Err() != nil {
		err = m.Canceled()
	}
	if errors.Is(err, fault.ErrCanceled) && !errors.Is(err, fault.ErrBroken) {
		return fmt.Errorf("%w (%w: %s)", err, fault.ErrBroken, m.Group.Name)
	}
	return err
}
