package core

import (
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
)

// A Collective is the arguments of a collective call. A buffer that the call has no
// use for may be left out. If both are given, they have one datatype.
type Collective struct {
	Name       string
	Kind       call.Kind
	Op         kernel.Op // of a reduction; see With
	user       bool
	Send, Recv Buffer // a Bcast has only Recv
	Root       int
	Combine    kernel.Func // nil for Op's own kernel

	// Extra is nil for all but the v forms and calls with checks of their own.
	*Extra
}

// Extra is what few collectives have.
type Extra struct {
	// Err is a bad argument that the face has found. The call is refused with it.
	Err error
	// SendCounts says how many elements of Send go to each rank.
	SendCounts []int
	// SendBlocks and RecvBlocks, if not nil, are a v form's data for and from each rank. Send
	// or Recv then gives only the datatype, and SendCounts, Grow and Deliver are left out.
	SendBlocks, RecvBlocks []Buffer
	// InPlace says that RecvBlocks may overlap SendBlocks.
	InPlace bool
	// Peers, if not nil, makes an Allgather or Alltoall, or a v form of one, sparse.
	Peers *Neighbors
	// Grow returns the memory that a v form receives into. It may reuse Recv.
	Grow Grow
	// Deliver, if not nil, follows a success and gives the call's result. On a rank
	// that receives a v form, counts has the number of elements from each rank.
	Deliver func(counts []int) error
}

// blocks returns all that x lists.
func (x *Collective) blocks() []Buffer {
	if x.Extra == nil {
		return nil
	}
	return slices.Concat(x.SendBlocks, x.RecvBlocks)
}

// With makes x a reduction with an operation of the user's own.
func (x *Collective) With(combine kernel.Func) *Collective {
	x.Combine, x.user = combine, true
	return x
}

// Do returns when the collective is complete. The three commonest skip the plan if that would surely
// pass them on as they are, since it takes a seventh of their time.
func (c *Comm) Do(x *Collective) error {
	t := x.Send.Type
	if t == nil {
		t = x.Recv.Type
	}
	if c.fast == nil || c.both != nil || x.Extra != nil || t.Map != nil || t.Err != nil || c.freed.Load() {
		return c.doPlanned(x)
	}
	switch {
	case x.Kind == call.Barrier:
		return c.coll.Do(c.ctx, x.Name, &call.Collective{Kind: call.Barrier, Type: t})
	case x.Recv.Type != t:
	case x.Kind == call.Bcast && uint(x.Root) < uint(c.Size()):
		recv := x.Recv.Bytes()
		return c.coll.Do(c.ctx, x.Name, &call.Collective{Kind: call.Bcast, Type: t, Root: x.Root, Block: len(recv), Recv: recv})
	case x.Kind == call.Allreduce && x.Recv.Count == x.Send.Count && !x.user && x.Combine == nil:
		send, recv, combine := x.Send.Bytes(), x.Recv.Bytes(), kernel.Lookup(x.Op, t.Kind)
		if combine != nil && (x.Send.Addr == x.Recv.Addr || !datatype.Overlap(send, recv)) {
			return c.coll.Do(c.ctx, x.Name, &call.Collective{Kind: call.Allreduce, Type: t, Block: len(send), Send: send, Recv: recv, Op: x.Op, Combine: combine})
		}
	}
	return c.doPlanned(x)
}

func (c *Comm) doPlanned(x *Collective) (err error) {
	var p plan
	if err := p.fill(c, x); err != nil || c.freed.Load() {
		return c.refuse(x.Name, err)
	}
	if c.fast != nil {
		err = c.coll.Do(c.ctx, x.Name, &p.Collective)
	} else {
		err = p.takeRoute()
	}
	if err == nil && p.deliver != nil {
		return p.deliver()
	}
	return err
}

// Start begins a collective.
func (c *Comm) Start(x *Collective) Request {
	var p plan
	if err := p.fill(c, x); err != nil || c.freed.Load() {
		return c.Failed(c.refuse(x.Name, err))
	}
	r := p.start()
	if x.isLaidOut() { // then the plan may have only copies, or only lists
		c.rank.lend(r, x.Send.Bytes(), x.Recv.Bytes())
		for _, b := range x.blocks() {
			c.rank.lend(r, b.Bytes())
		}
	}
	return r
}

func (p *plan) start() (r Request) {
	c := p.comm
	if c.fast != nil {
		r = c.coll.Start(c.header(p.name, p.peer), &p.Collective)
	} else {
		r = c.rank.route.Start(p.describe())
	}
	if deliver := p.deliver; deliver != nil {
		c.rank.Pool.Then(r, func(status Status, err error) (Status, error) {
			if err == nil {
				err = deliver()
			}
			return status, err
		})
	}
	return c.rank.lend(r, p.Send, p.Recv, p.room)
}

// takeRoute is apart from Do so that the fast path has no descriptor in its frame.
//
//go:noinline
func (p *plan) takeRoute() error {
	_, err := p.comm.rank.route.Do(p.describe())
	return err
}

func (p *plan) describe() call.Call {
	m, arguments, collectives := p.comm.header(p.name, p.peer), p.Collective, p.comm.coll
	op := p.comm.describe(call.ClassCollective, m)
	op.Collective = &arguments
	op.Run = func() error { return collectives.Do(m.Ctx, m.Name, &arguments) }
	op.Begin = func() Request { return collectives.Start(m, &arguments) }
	return op
}

// FirstFailure is a collective that returns the lowest rank whose own error is not nil,
// and a copy of that error which errors.Is treats like the original. If no rank has
// one, cause is nil. err is a failure of the collective itself.
func (c *Comm) FirstFailure(own error) (rank int, cause, err error) {
	return c.firstFailure(own, "Allreduce", "BcastValue", c.Do)
}

// FirstFailureInBackground is FirstFailure for a goroutine that runs beside the program.
// It waits on a channel, since waiting in a call would make a busy rank look blocked.
func (c *Comm) FirstFailureInBackground(own error) (rank int, cause, err error) {
	return c.firstFailure(own, "Iallreduce", "IbcastValue", func(x *Collective) error {
		r := c.Start(x)
		<-r.Done()
		_, err := r.Wait()
		return err
	})
}

// firstFailure has do run a reduction and then perhaps a broadcast, under the given names.
func (c *Comm) firstFailure(own error, reduce, bcast string, do func(*Collective) error) (rank int, cause, err error) {
	if c.both != nil {
		return 0, nil, c.errInter(reduce)
	}
	first := []int{c.Size()}
	if own != nil {
		first[0] = c.Rank()
	}
	least := datatype.BufferOf(first)
	if err := do(&Collective{Name: reduce, Kind: call.Allreduce, Op: kernel.Min, Send: least, Recv: least}); err != nil || first[0] == c.Size() {
		return 0, nil, err
	}
	packed := fault.Pack(own, fault.Whole)
	err = do(&Collective{Name: bcast, Kind: call.BcastValue, Send: datatype.BufferOf(packed), Root: first[0], Extra: &Extra{Grow: Growing(&packed)}})
	return first[0], fault.Unpack(packed), err
}

// Growing returns the Grow that makes a new *buf.
func Growing(buf *[]byte) Grow {
	return func(bytes int) []byte {
		*buf = datatype.Aligned(bytes)
		return *buf
	}
}
