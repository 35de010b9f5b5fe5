package coll

import (
	"cmp"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// p2pMove is the algorithm that tuning calls "offer", for Bcast, Gather, Scatter,
// Allgather and Alltoall. It compares signatures in the area and then moves large
// blocks as messages, so that each takes the copy path that the engine has found
// fastest. It is pairwiseMove without a schedule, whose allocations cost as much as
// copying 100 KiB.
func p2pMove(x *run) {
	if !x.barrier() {
		return
	}
	f := x.flow()
	for distance := 1; distance < x.ranks; distance++ {
		// The types have been compared, so the blocks go as bytes.
		if to := x.ahead(distance); f.carries(x.rank, to) {
			x.post(call.ClassSend, to, datatype.Of[byte](), x.sendTo(to))
		}
		if from := x.ahead(-distance); f.carries(from, x.rank) {
			x.post(call.ClassRecv, from, datatype.Of[byte](), x.recvFrom(from))
		}
	}
	if f.carries(x.rank, x.rank) {
		x.recvFrom(x.rank).fill(span{0, x.Block}, x.sendTo(x.rank))
	}
	x.awaitPosted()
}

// A posted is a send or receive that a run has started.
type posted struct {
	request request.Request
	count   int // of the elements that a receive has room for; zero for a send
}

// post starts a send or receive of a block, as elements of typ unless it has a type of its own.
func (x *run) post(kind call.Class, peer int, typ *datatype.Type, b block) {
	m := x.message
	m.Peer, m.Tag, m.Type, m.Buf = peer, x.signature.tag(), cmp.Or(b.mapped, typ), b.bytes
	p := posted{request: x.comm.engine.Begin(kind, &m)}
	if kind == call.ClassRecv {
		p.count = len(m.Buf) / m.Type.Size
	}
	x.posted = append(x.posted, p)
}

// awaitPosted waits for all that has been posted, even after a failure.
func (x *run) awaitPosted() {
	for i, p := range x.posted {
		if x.err != nil {
			x.err = x.explain(x.err)
			x.comm.revoke(x.err) // which ends the rest
		}
		status, err := x.comm.pool.WaitIn(p.request, x.message.Name)
		switch x.posted[i] = (posted{}); {
		case x.err != nil:
		case err != nil:
			x.err = x.blame(err)
		case p.count != 0:
			x.err = x.shortage(status, p.count)
		}
	}
	x.posted = x.posted[:0]
}
