// Package call is the contract between the core and the transports: the descriptors of
// operations whose arguments have been checked, and the interfaces that take them.
package call

import (
	"context"
	"errors"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/request"
)

// MaxTag is the largest tag.
const MaxTag = 1<<31 - 1

// A Lane keeps a communicator's collective traffic apart from its user's.
type Lane uint8

// The lanes.
const (
	UserLane Lane = iota
	CollectiveLane
	LockLane // has no messages, only waits for the locks of windows
)

// A Message is one send, receive or probe. The fields that a plain one uses come last, so that
// in the engine's record they share cache lines with what follows them.
type Message struct {
	Ctx context.Context // nil if it can never end

	// Grow, if set, gives a receive its buffer once the length is known. It runs
	// under the rank's lock.
	Grow func(bytes int) []byte
	// Match, if set, makes this a matched probe or receive. The probe claims the message
	// and stores it there, and the receive takes it from there.
	Match *Match

	Lane Lane
	Sync bool // a send that completes only once it has been matched
	Now  bool // a probe that reports Source Undefined rather than wait

	// Packed marks a Buf that is the library's packed copy of a view of the program's
	// memory.
	Packed bool
	// Standard marks a standard-mode send on which the checker has set Sync. A
	// checkpoint may still buffer it.
	Standard bool

	Name  string // of the user's call
	Group *Group
	Buf   []byte // see datatype.Buffer.Bytes; only the engine is given one whose Type has a Map
	Type  *datatype.Type
	Peer  int // a rank in Group, or AnySource; never ProcNull
	Tag   int
}

// A Match is a message that a probe has claimed.
type Match struct {
	Held interface{ Size() int } // the transport's
}

// A SavedMessage is a message that has been sent and not received.
type SavedMessage struct {
	Group   uint64 // its ID
	Source  int    // in the world
	Tag     int
	Type    datatype.ID
	Payload []byte
}

// Set is *m = *from for a Message that has just been written. It loads each field
// separately, because a load that spans several recent stores cannot be forwarded from
// them and stalls.
func (m *Message) Set(from *Message) {
	m.Name, m.Group, m.Ctx, m.Buf, m.Type = from.Name, from.Group, from.Ctx, from.Buf, from.Type
	m.Peer, m.Tag, m.Lane, m.Grow, m.Match = from.Peer, from.Tag, from.Lane, from.Grow, from.Match
	m.Sync, m.Now, m.Packed, m.Standard = from.Sync, from.Now, from.Packed, from.Standard
}

// ContextOf returns the number of a lane of the group with the given ID.
func ContextOf(group uint64, lane Lane) uint64 { return group<<1 | uint64(lane) }

// Context returns MPI's context ID, which a send and its receive must have in common.
func (m *Message) Context() uint64 { return ContextOf(m.Group.ID, m.Lane) }

// Synchronous reports whether the program asked for a send to wait for its receive.
func (m *Message) Synchronous() bool { return m.Sync && !m.Standard }

// Errorf returns an error of the given kind from this call.
func (m *Message) Errorf(kind error, format string, args ...any) error {
	return fault.New(kind, m.Group.Self(), m.Name, format, args...)
}

// Canceled returns the error of a call whose context has ended.
func (m *Message) Canceled() error {
	return m.Errorf(fault.ErrCanceled, "%w", fault.WhyEnded(m.Ctx))
}

// MaxCause is the limit to give fault.Pack for the error that breaks a communicator.
const MaxCause = 448

// BrokenBy returns the error of a collective on a communicator where one has already
// failed on the given member. cause is nil if it is not known.
func (m *Message) BrokenBy(member int, cause error) error {
	if cause == nil {
		return m.Errorf(fault.ErrBroken, "a collective on %s failed on rank %d", m.Group.Name, member)
	}
	return m.Errorf(fault.ErrBroken, "a collective on %s failed on rank %d: %w", m.Group.Name, member, earlier{cause})
}

// An earlier wraps another call's error but hides ErrCanceled, since the other call's
// cancellation does not mean that this one was canceled.
type earlier struct{ error }

func (e earlier) Is(target error) bool {
	return target != fault.ErrCanceled && errors.Is(e.error, target)
}

// Examine returns what a probe reports of a message of size bytes.
func (m *Message) Examine(source, tag int, sent datatype.ID, size int) (request.Status, error) {
	status := request.Status{Source: source, Tag: tag}
	count, whole := m.Type.Count(size)
	switch {
	case !m.Type.ID.Accepts(sent) && size != 0:
		return status, m.Errorf(fault.ErrType, "the message from rank %d with tag %d holds %v, not %s", source, tag, sent, m.Type.Name)
	case !whole:
		return status, m.Errorf(fault.ErrType, "the message from rank %d with tag %d has %d bytes, which is no whole number of %s", source, tag, size, m.Type.Name)
	}
	status.Count = count
	return status, nil
}

// Accept checks a message of size bytes against a receive. It returns the buffer for as
// much of the message as fits, and the receive's result once that has been copied.
func (m *Message) Accept(source, tag int, sent datatype.ID, size int) ([]byte, request.Status, error) {
	status, err := m.Examine(source, tag, sent, size)
	switch {
	case err != nil:
		return nil, status, err
	case m.Grow != nil:
		return m.Grow(size), status, nil
	case size > len(m.Buf):
		sentCount := status.Count
		status.Count = len(m.Buf) / m.Type.Size
		return m.Buf, status, m.Errorf(fault.ErrTruncated, "the message from rank %d with tag %d has %d %s, but the buffer holds %d",
			source, tag, sentCount, m.Type.Unit(), status.Count)
	}
	return m.Buf[:size], status, nil
}
