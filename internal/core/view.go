package core

import (
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/view"
	"github.com/shmrun/shmrun/internal/call"
)

// A Copy packs the elements that a shape selects in src, or unpacks src into those of dst.
// The face supplies it, since a loop over its own element type is the fastest.
type Copy func(s view.Shape, dst, src []byte)

// SendView is a Send of the elements of b that s selects.
func (c *Comm) SendView(b Buffer, s view.Shape, pack Copy, dst, tag int) error {
	m := c.message("SendView", b, dst, tag)
	packed, err := c.narrow(call.ClassSend, m, b, s)
	if err != nil {
		return err
	}
	if packed != nil {
		defer packed.release()
		pack(s, packed.bytes, b.Bytes())
	}
	_, err = c.do(call.ClassSend, m)
	return err
}

// IsendView starts a SendView.
func (c *Comm) IsendView(b Buffer, s view.Shape, pack Copy, dst, tag int) Request {
	m := c.message("IsendView", b, dst, tag)
	packed, err := c.narrow(call.ClassSend, m, b, s)
	switch {
	case err != nil:
		return c.Failed(err)
	case packed == nil:
		return c.start(call.ClassSend, m)
	}
	pack(s, packed.bytes, b.Bytes())
	r := c.start(call.ClassSend, m)
	c.rank.Pool.After(r, func(Status, error) { packed.release() })
	return r
}

// RecvView is a Recv into the elements of b that s selects.
func (c *Comm) RecvView(b Buffer, s view.Shape, unpack Copy, src, tag int) (Status, error) {
	m := c.message("RecvView", b, src, tag)
	packed, err := c.narrow(call.ClassRecv, m, b, s)
	if err != nil {
		return noStatus, err
	}
	status, err := c.do(call.ClassRecv, m)
	if packed != nil {
		unpack(s, b.Bytes(), packed.bytes[:status.Count*b.Type.Size])
		packed.release()
	}
	return status, err
}

// IrecvView starts a RecvView.
func (c *Comm) IrecvView(b Buffer, s view.Shape, unpack Copy, src, tag int) Request {
	m := c.message("IrecvView", b, src, tag)
	packed, err := c.narrow(call.ClassRecv, m, b, s)
	if err != nil {
		return c.Failed(err)
	}
	r := c.start(call.ClassRecv, m)
	if packed != nil {
		c.rank.Pool.After(r, func(status Status, _ error) {
			unpack(s, b.Bytes(), packed.bytes[:status.Count*b.Type.Size])
			packed.release()
		})
	}
	return c.rank.lend(r, b.Bytes())
}

// narrow points m at contiguous memory for the selected elements: a part of b if they
// are one, and otherwise the scratch that it returns.
func (c *Comm) narrow(class call.Class, m *call.Message, b Buffer, s view.Shape) (*scratch, error) {
	if err := c.check(class, m); err != nil {
		return nil, err
	}
	if err := s.Check(b.Count, class == call.ClassRecv); err != nil {
		return nil, m.Errorf(fault.ErrArgument, "%w", err)
	}
	if offset, ok := s.Contiguous(); ok {
		m.Buf = m.Buf[offset*b.Type.Size:][:s.Len()*b.Type.Size]
		return nil, nil
	}
	packed := borrow(s.Len() * b.Type.Size)
	m.Buf, m.Packed = packed.bytes, true
	return packed, nil
}
