//go:build mpi

package sysmpi

import (
	"math"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
	"github.com/shmrun/shmrun/request"
)

// These give the library's type for each Go type that it reduces as Go would.
var (
	// Only unsigned arithmetic wraps around in C. Open MPI's vector code saturates
	// narrower integers, and C multiplies complex infinities unlike Go.
	arithmetic = map[reflect.Kind]libmpi.Type{
		reflect.Int32: libmpi.Uint32, reflect.Uint32: libmpi.Uint32,
		reflect.Int: libmpi.Uint64, reflect.Int64: libmpi.Uint64,
		reflect.Uint: libmpi.Uint64, reflect.Uint64: libmpi.Uint64, reflect.Uintptr: libmpi.Uint64,
		reflect.Float32: libmpi.Float32, reflect.Float64: libmpi.Float64,
	}
	// The library's least of a NaN and a number may be either, and MPICH compares
	// unsigned integers as signed.
	ordered = map[reflect.Kind]libmpi.Type{reflect.Int32: libmpi.Int32, reflect.Int: libmpi.Int64, reflect.Int64: libmpi.Int64}
)

// equivalent returns the library's collective, without its buffers, that gives the same
// result as c among that many ranks, if there is one.
func equivalent(c *call.Collective, ranks int) (x libmpi.Collective, ok bool) {
	// Libraries compute offsets into the whole buffer in an int.
	longest := c.Block
	if c.Kind.Has(call.SendBlocks | call.RecvBlocks) {
		longest *= ranks
	}
	if !libmpi.Supports(c.Kind) || ranks == 1 || c.Block == 0 || longest > math.MaxInt32 {
		return x, false
	}
	x.Type, ok = libmpi.Byte, c.Op != call.UserOp // bytes suit moves and bitwise operations
	switch c.Op {
	case kernel.Sum, kernel.Prod:
		x.Type, ok = arithmetic[c.Type.Kind]
	case kernel.Min, kernel.Max:
		x.Type, ok = ordered[c.Type.Kind]
	}
	x.Kind, x.Op, x.Root, x.Count = c.Kind, c.Op, c.Root, c.Block/x.Type.Size()
	return x, ok
}

// Vote implements call.Library.
func (t *Transport) Vote(m *call.Message, c *call.Collective) bool {
	if _, ok := equivalent(c, m.Group.Size()); !ok || m.Ctx != nil {
		return false
	}
	t.pool.Lock()
	defer t.pool.Unlock()
	g, err := t.groupOf(m)
	if err == nil {
		g.voted = true
	}
	return err == nil
}

// Perform implements call.Library.
func (t *Transport) Perform(m *call.Message, c *call.Collective) request.Request {
	x, _ := equivalent(c, m.Group.Size())
	t.pool.Lock()
	defer t.pool.Unlock()
	o := t.begin(m)
	g, err := t.groupOf(m)
	if err != nil {
		t.fail(o, err)
		return t.requestOf(o)
	}
	o.enter(g.lanes[call.CollectiveLane])
	send, recv := g.separate(c)
	x.Send, x.Recv = t.pin(o, send), t.pin(o, recv)
	t.track(o, new(o.lane.comm.Start(o.token, &x)))
	t.completeIfDone(o)
	return t.requestOf(o)
}

// separate returns buffers for c that do not overlap. The library works in place
// only if every member does, which ours need not.
func (g *group) separate(c *call.Collective) (send, recv []byte) {
	switch {
	case c.Kind == call.Exscan && g.Rank == 0:
		return c.Send, g.scratchBuf(c.Block) // MPICH needs a receive buffer, though rank 0 has no result
	case !datatype.Overlap(c.Send, c.Recv):
		return c.Send, c.Recv
	case c.Kind == call.Scatter:
		return c.Send, nil
	}
	return append(g.scratchBuf(len(c.Send))[:0], c.Send...), c.Recv
}

// scratchBuf returns n bytes that may be used until the group's next collective.
func (g *group) scratchBuf(n int) []byte {
	if len(g.scratch) < n || len(g.scratch) > max(4*n, 1<<20) {
		g.scratch = datatype.Aligned(n)
	}
	return g.scratch[:n]
}
