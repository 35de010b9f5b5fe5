package core

import (
	"cmp"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// Share returns the same n elements on every rank, which root's fill has written.
func (c *Comm) Share(typ *datatype.Type, n, root int, fill func([]byte) error) ([]byte, error) {
	const name = "Share"
	type notice struct {
		n, bytes int
		typ      datatype.ID
		ref      job.Ref
		failed   bool
	}
	var (
		block   allocation
		failure error
		news    = []notice{{n: n, bytes: n * typ.Size, typ: typ.ID}}
		refusal = c.checkAlloc(name, typ, n)
	)
	switch {
	case c.Rank() != root:
	case fill == nil:
		refusal = c.Errorf(fault.ErrArgument, name, "the function is nil")
	case refusal == nil:
		if block, failure = c.alloc(name, typ, n); failure == nil {
			failure = fill(block.bytes)
		}
		if news[0].ref, news[0].failed = block.ref, failure != nil; failure != nil {
			_ = c.release(name, block) // the first error says more
		}
	}
	err := c.Do(&Collective{Name: name, Kind: call.Bcast, Recv: datatype.BufferOf(news), Root: root, Extra: &Extra{Err: refusal}})
	switch {
	case err != nil:
	case news[0].failed:
		err = c.shareFailure(failure)
	case c.rank.Engine != nil:
		block.bytes = c.heap().Resolve(news[0].ref, news[0].bytes)
	default:
		// With no memory in common each rank gets a copy, even one that disagrees, or
		// the others would wait for it.
		if c.Rank() != root {
			block, failure = c.alloc(name, datatype.Of[byte](), news[0].bytes)
		}
		if err = c.shareFailure(failure); err == nil {
			err = c.Do(&Collective{Name: name, Kind: call.Bcast, Recv: datatype.BufferOf(block.bytes), Root: root})
		}
	}
	if err = cmp.Or(failure, err); err != nil {
		return nil, err
	}
	if news[0].n != n || news[0].typ != typ.ID {
		return nil, c.Errorf(fault.ErrMismatch, name, "rank %d asked for %d of %s, but rank %d shares %d of %v",
			c.Rank(), n, typ.Name, root, news[0].n, news[0].typ)
	}
	return block.bytes, nil
}

// shareFailure is a collective that fails if any rank has an error of its own.
func (c *Comm) shareFailure(own error) error {
	rank, cause, err := c.FirstFailure(own)
	if err != nil || cause == nil {
		return err
	}
	return c.Errorf(fault.ErrCanceled, "Share", "rank %d could not allocate or fill the data: %w", rank, cause)
}
