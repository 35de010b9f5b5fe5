package mpi

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// message describes a point-to-point call. It is inlined, so the Message is built
// where it stays: reading one back in wider pieces than it was just written in, as
// a copy does, stalls the processor for as long as taking the lock.
func (c *Comm) message(name string, buf []byte, typ *datatype.Type, peer, tag int) *call.Message {
	return &call.Message{Name: name, Group: c.group, Ctx: c.ctx, Buf: buf, Type: typ, Peer: peer, Tag: tag}
}

// A direction says whether a call may use wildcards.
type direction bool

const (
	sending   direction = false
	receiving direction = true
)

// ordinary reports that settle would surely pass a call on.
func (c *Comm) ordinary(m *call.Message) bool {
	return uint(m.Peer) < uint(c.group.Size()) && uint(m.Tag) <= call.MaxTag && m.Type.Err == nil && m.Ctx == nil && !c.freed.Load()
}

// plain reports whether a call goes to the engine as it is.
func (c *Comm) plain(m *call.Message) bool { return c.direct != nil && c.ordinary(m) }

// settle reports whether a call is over before it reaches a transport, because
// it is refused or its peer is ProcNull, and if so gives its result.
func (c *Comm) settle(m *call.Message, d direction) (over bool, _ Status, err error) {
	if err = c.check(m, d); err != nil {
		return true, noStatus, err
	}
	if m.Peer == ProcNull {
		return true, nullStatus, nil
	}
	if m.Ctx != nil && m.Ctx.Err() != nil {
		return true, noStatus, m.Canceled()
	}
	return false, noStatus, nil
}

func (c *Comm) check(m *call.Message, d direction) error {
	switch {
	case c.freed.Load():
		return c.errFreed(m.Name)
	case m.Type.Err != nil:
		return c.errElement(m.Name, m.Type)
	case d == sending && m.Peer == AnySource:
		return m.Errorf(ErrArgument, "destination %d is AnySource, which is only for receives", m.Peer)
	case d == sending && m.Tag == AnyTag:
		return m.Errorf(ErrArgument, "tag %d is AnyTag, which is only for receives", m.Tag)
	case (m.Peer < 0 || m.Peer >= c.Size()) && m.Peer != AnySource && m.Peer != ProcNull:
		return m.Errorf(ErrArgument, "rank %d is not in %s, which has ranks 0 to %d", m.Peer, c.group.Name, c.Size()-1)
	case (m.Tag < 0 || m.Tag > call.MaxTag) && m.Tag != AnyTag:
		return m.Errorf(ErrArgument, "tag %d is not from 0 to %d", m.Tag, call.MaxTag)
	}
	return nil
}

func (c *Comm) errElement(name string, t *datatype.Type) error {
	if t.Size == 0 {
		return c.errorf(ErrType, name, "%w", t.Err)
	}
	return c.errorf(ErrType, name, "%w; SendValue and the other Value calls carry such types", t.Err)
}

// clone copies a buffer, keeping its alignment.
func clone(buf []byte) []byte { return append(datatype.Aligned(len(buf))[:0], buf...) }
