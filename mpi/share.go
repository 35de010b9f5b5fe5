package mpi

import (
	"cmp"
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

// Share gives all ranks one copy of a data set. Root's fill gets n zeroed
// elements, and then every rank gets those same pages, which last as long as the
// job. Ranks should only read them. If fill or the allocation fails, root gets that
// error, and the others an ErrCanceled that wraps it for errors.Is.
// Share is collective, and fill is ignored except on root.
func Share[T any](c *Comm, n, root int, fill func([]T) error) ([]T, error) {
	const name = "Share"
	type notice struct {
		n       int
		bytes   int
		typ     datatype.ID
		ref     job.Ref
		failure int // the size of root's error when packed, or zero
	}
	typ := datatype.Of[T]()
	news := []notice{{n: n, bytes: n * typ.Size, typ: typ.ID}}
	p := c.plan(name, call.Bcast, datatype.Of[notice]()).rooted(root).bcast(datatype.Bytes(news))
	if p.atRoot() && fill == nil {
		p.refuse("the function is nil")
	}
	if p.err == nil {
		p.err = c.checkAlloc(name, typ, n)
	}
	var (
		block   allocation
		failure error
	)
	if p.err == nil && p.atRoot() {
		if block, failure = c.alloc(name, typ, n); failure == nil {
			failure = fill(datatype.Slice[T](block.bytes))
		}
		if failure != nil {
			_ = c.release(name, block) // the first error says more
		}
		news[0].ref, news[0].failure = block.ref, len(fault.Pack(failure, fault.Whole))
	}
	err := p.do()
	switch {
	case err != nil:
		return nil, cmp.Or(failure, err)
	case news[0].failure > 0:
		return nil, c.failShare(root, news[0].failure, failure)
	case c.rank.Engine == nil:
		// Even a rank that disagrees takes part, or the others would wait for it.
		if block.bytes, err = c.shareCopies(root, news[0].bytes, block.bytes); err != nil {
			return nil, err
		}
	default:
		block.bytes = c.heap().Resolve(news[0].ref, news[0].bytes)
	}
	if news[0].n != n || news[0].typ != typ.ID {
		return nil, c.errorf(ErrMismatch, name, "rank %d asked for %d of %s, but rank %d shares %d of %v",
			c.Rank(), n, typ.Name, root, news[0].n, news[0].typ)
	}
	return datatype.Slice[T](block.bytes), nil
}

// shareCopies gives each rank a copy of root's n bytes of data, where ranks have
// no memory in common.
func (c *Comm) shareCopies(root, n int, data []byte) ([]byte, error) {
	const name = "Share"
	var failure error
	if c.Rank() != root {
		var ours allocation
		ours, failure = c.alloc(name, datatype.Of[byte](), n)
		data = ours.bytes
	}
	own, failures := []int{len(fault.Pack(failure, fault.Whole))}, make([]int, c.Size())
	if err := c.plan(name, call.Allgather, datatype.Of[int]()).gather(datatype.Bytes(own), datatype.Bytes(failures)).do(); err != nil {
		return nil, cmp.Or(failure, err)
	}
	if culprit := slices.IndexFunc(failures, func(size int) bool { return size > 0 }); culprit >= 0 {
		return nil, c.failShare(culprit, failures[culprit], failure)
	}
	return data, c.shareBytes(root, data)
}

// failShare tells every rank the culprit's error, which packs into size bytes. It
// returns the caller's own error, or else one that wraps the culprit's.
func (c *Comm) failShare(culprit, size int, own error) error {
	packed := make([]byte, size)
	copy(packed, fault.Pack(own, size))
	if err := cmp.Or(own, c.shareBytes(culprit, packed)); err != nil {
		return err
	}
	return c.errorf(ErrCanceled, "Share", "rank %d could not allocate or fill the data: %w", culprit, fault.Unpack(packed))
}

func (c *Comm) shareBytes(root int, buf []byte) error {
	return c.plan("Share", call.Bcast, datatype.Of[byte]()).rooted(root).bcast(buf).do()
}
