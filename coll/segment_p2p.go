package coll

import "github.com/shmrun/shmrun/internal/base/datatype"

// p2pMove is the algorithm that tuning calls "offer", for Bcast, Gather, Scatter,
// Allgather and Alltoall. It compares signatures in the area and then moves large
// blocks as messages, so that each takes the copy path that the engine has found
// fastest. It is pairwiseMove without a schedule, whose allocations cost as much as
// copying 100 KiB.
func p2pMove(x *run) {
	if !x.barrier() {
		return
	}
	t, m, f := x.comm, x.message, x.flow()
	m.Tag, m.Type = x.signature.tag(), datatype.Of[byte]() // the types have been compared
	for distance := 1; distance < x.ranks; distance++ {
		if m.Peer = x.ahead(distance); f.carries(x.rank, m.Peer) {
			m.Buf = x.sendTo(m.Peer)
			x.requests = append(x.requests, t.engine.Isend(&m))
		}
		if m.Peer = x.ahead(-distance); f.carries(m.Peer, x.rank) {
			m.Buf = x.recvFrom(m.Peer)
			x.requests = append(x.requests, t.engine.Irecv(&m))
		}
	}
	if f.carries(x.rank, x.rank) {
		transfer(x.recvFrom(x.rank), x.sendTo(x.rank))
	}
	for _, r := range x.requests {
		if _, err := t.pool.WaitIn(r, m.Name); err != nil && x.err == nil {
			x.err = err
			t.revoke(err) // which ends the others
		}
	}
	x.requests = x.requests[:0]
}
