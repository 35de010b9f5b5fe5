package mpi

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/internal/job"
)

// Share gives all ranks one copy of a data set. Root's fill gets n zeroed
// elements, and then every rank gets those same pages, which last as long as the
// job. Ranks should only read them. If fill fails, so does Share on every rank.
// It is collective, and fill is ignored except on root.
func Share[T any](c *Comm, n, root int, fill func([]T) error) ([]T, error) {
	const name = "Share"
	type notice struct {
		n      int
		bytes  int
		typ    datatype.ID
		ref    job.Ref
		filled bool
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
		if news[0].ref, news[0].filled = block.ref, failure == nil; failure != nil {
			_ = c.release(name, block) // the first error says more
		}
	}
	err := p.do()
	if err == nil && news[0].filled && c.rank.Engine == nil {
		// With no memory in common each rank gets a copy, even one that disagrees,
		// or the others would wait for it.
		if !p.atRoot() {
			block.bytes = datatype.Aligned(news[0].bytes)
		}
		err = c.plan(name, call.Bcast, datatype.Of[byte]()).rooted(root).bcast(block.bytes).do()
	}
	switch {
	case failure != nil:
		return nil, failure
	case err != nil:
		return nil, err
	case !news[0].filled:
		return nil, c.errorf(ErrCanceled, name, "rank %d could not allocate or fill the data", root)
	case news[0].n != n || news[0].typ != typ.ID:
		return nil, c.errorf(ErrMismatch, name, "rank %d asked for %d of %s, but rank %d shares %d of %v",
			c.Rank(), n, typ.Name, root, news[0].n, news[0].typ)
	case c.rank.Engine != nil:
		return datatype.Slice[T](c.heap().Resolve(news[0].ref, n*typ.Size)), nil
	}
	return datatype.Slice[T](block.bytes), nil
}
