package coll

import "github.com/shmrun/shmrun/internal/base/datatype"

// These algorithms meet on the board and then move large blocks as messages, so
// that each goes whichever way the engine has found fastest. They are the pairwise
// ones without a schedule, whose allocations cost as much as copying 100 KiB.

func offeredBcast(x *run) {
	whole := func(int) []byte { return x.Recv }
	x.offer(party(x.Root), everyone, whole, whole)
}

func offeredGather(x *run) {
	x.offer(everyone, party(x.Root), func(int) []byte { return x.Send }, x.RecvBlock)
}

func offeredScatter(x *run) {
	x.offer(party(x.Root), everyone, x.SendBlock, func(int) []byte { return x.Recv })
}

func offeredAllgather(x *run) {
	x.offer(everyone, everyone, func(int) []byte { return x.Send }, x.RecvBlock)
}

func offeredAlltoall(x *run) { x.offer(everyone, everyone, x.SendBlock, x.RecvBlock) }

// offer moves send(reader) on each writer to recv(writer) on each reader.
func (x *run) offer(writers, readers party, send, recv func(member int) []byte) {
	if !x.meet() {
		return
	}
	t, m := x.team, x.message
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
			t.breakDown(err) // which ends the others
		}
	}
	x.requests = x.requests[:0]
}
