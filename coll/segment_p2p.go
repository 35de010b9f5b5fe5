package coll

import "github.com/shmrun/shmrun/internal/base/datatype"

// These algorithms meet on the board and then move large blocks as messages, so
// that each goes whichever way the engine has found fastest. They are the pairwise
// ones without a schedule, whose allocations cost as much as copying 100 KiB.

func p2pBcast(x *run) {
	whole := func(int) []byte { return x.Recv }
	x.sendrecv(rankSet(x.Root), allRanks, whole, whole)
}

func p2pGather(x *run) {
	x.sendrecv(allRanks, rankSet(x.Root), func(int) []byte { return x.Send }, x.RecvBlock)
}

func p2pScatter(x *run) {
	x.sendrecv(rankSet(x.Root), allRanks, x.SendBlock, func(int) []byte { return x.Recv })
}

func p2pAllgather(x *run) {
	x.sendrecv(allRanks, allRanks, func(int) []byte { return x.Send }, x.RecvBlock)
}

func p2pAlltoall(x *run) { x.sendrecv(allRanks, allRanks, x.SendBlock, x.RecvBlock) }

// offer moves send(reader) on each writer to recv(writer) on each reader.
func (x *run) sendrecv(writers, readers rankSet, send, recv func(member int) []byte) {
	if !x.barrier() {
		return
	}
	t, m := x.comm, x.message
	m.Tag, m.Type = x.signature.tag(), datatype.Of[byte]() // the types have been compared
	writes, reads := writers.has(x.rank), readers.has(x.rank)
	for distance := 1; distance < x.ranks; distance++ {
		if m.Peer = (x.rank + distance) % x.ranks; writes && readers.has(m.Peer) {
			m.Buf = send(m.Peer)
			x.requests = append(x.requests, t.engine.Isend(&m))
		}
		if m.Peer = (x.rank - distance + x.ranks) % x.ranks; reads && writers.has(m.Peer) {
			m.Buf = recv(m.Peer)
			x.requests = append(x.requests, t.engine.Irecv(&m))
		}
	}
	if writes && reads {
		transfer(recv(x.rank), send(x.rank))
	}
	for _, r := range x.requests {
		if _, err := t.pool.WaitIn(r, m.Name); err != nil && x.err == nil {
			x.err = err
			t.revoke(err) // which ends the others
		}
	}
	x.requests = x.requests[:0]
}
