package core

import (
	"cmp"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/view"
	"github.com/shmrun/shmrun/internal/call"
)

// Select returns the elements of b that s selects, for the named call.
func (c *Comm) Select(name string, b Buffer, s *view.Shape, receiving bool) (Buffer, error) {
	if b.Type.Err != nil {
		return Buffer{Type: b.Type}, c.errElement(name, b.Type)
	}
	if err := s.Check(b.Count, receiving); err != nil {
		return Buffer{Type: b.Type}, c.Errorf(fault.ErrArgument, name, "%w", err)
	}
	return s.Select(b), nil
}

// SendView is a Send of the elements of b that s selects.
func (c *Comm) SendView(b Buffer, s *view.Shape, dst, tag int) error {
	b, err := c.Select("SendView", b, s, false)
	if err != nil {
		return err
	}
	return c.Send("SendView", Standard, b, dst, tag)
}

// IsendView starts a SendView.
func (c *Comm) IsendView(b Buffer, s *view.Shape, dst, tag int) Request {
	b, err := c.Select("IsendView", b, s, false)
	if err != nil {
		return c.Failed(err)
	}
	return c.Isend("IsendView", Standard, b, dst, tag)
}

// RecvView is a Recv into the elements of b that s selects.
func (c *Comm) RecvView(b Buffer, s *view.Shape, src, tag int) (Status, error) {
	b, err := c.Select("RecvView", b, s, true)
	if err != nil {
		return noStatus, err
	}
	return c.Recv("RecvView", b, src, tag)
}

// IrecvView starts a RecvView.
func (c *Comm) IrecvView(b Buffer, s *view.Shape, src, tag int) Request {
	b, err := c.Select("IrecvView", b, s, true)
	if err != nil {
		return c.Failed(err)
	}
	return c.rank.lend(c.Irecv("IrecvView", b, src, tag), b.Bytes())
}

// BcastView describes a Bcast of the elements of b that s selects.
func (c *Comm) BcastView(name string, b Buffer, s *view.Shape, root int) *Collective {
	selected, err := c.Select(name, b, s, !c.IsRoot(root))
	return &Collective{Name: name, Kind: call.Bcast, Recv: selected, Root: root, Extra: &Extra{Err: err}}
}

// AlltoallView describes an all-to-all whose blocks are what some shapes select, one for each peer.
func (c *Comm) AlltoallView(name string, send Buffer, sendShapes []*view.Shape, recv Buffer, recvShapes []*view.Shape) *Collective {
	x := &Collective{Name: name, Kind: call.Alltoallv, Send: Buffer{Type: send.Type}, Extra: &Extra{Peers: c.allNeighbors()}}
	x.Err = cmp.Or(c.checkShapes(name, "sendViews", send, sendShapes, false), c.checkShapes(name, "recvViews", recv, recvShapes, true))
	if x.Err == nil && send.Type.Err == nil {
		x.SendBlocks, x.RecvBlocks = selectEach(send, sendShapes), selectEach(recv, recvShapes)
		x.InPlace = datatype.Overlap(send.Bytes(), recv.Bytes())
	}
	return x
}

func (c *Comm) checkShapes(name, which string, b Buffer, shapes []*view.Shape, receiving bool) error {
	if len(shapes) != c.group.Size() {
		return c.Errorf(fault.ErrArgument, name, "%s has %d views, but there are %d ranks", which, len(shapes), c.group.Size())
	}
	for i, s := range shapes {
		if err := s.Check(b.Count, receiving); err != nil {
			return c.Errorf(fault.ErrArgument, name, "%s[%d]: %w", which, i, err)
		}
	}
	if receiving && c.rank.Checked() {
		if i := view.FirstOverlap(shapes, b.Count); i >= 0 {
			return c.Errorf(fault.ErrArgument, name, "%s[%d] selects an element that an earlier one does", which, i)
		}
	}
	return nil
}

func selectEach(b Buffer, shapes []*view.Shape) []Buffer {
	blocks := make([]Buffer, len(shapes))
	for i, s := range shapes {
		blocks[i] = s.Select(b)
	}
	return blocks
}
