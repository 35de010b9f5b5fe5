package coll

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

func pairwiseBarrier(s *schedule) {
	for distance := 1; distance < s.ranks; distance *= 2 {
		s.recv(s.ahead(-distance), nil)
		s.send(s.ahead(distance), nil)
		s.fence()
	}
}

func treeBcast(s *schedule) { s.broadcast(s.Recv, s.Root) }

func treeBcastValue(s *schedule) {
	length := []int{len(s.Send)}
	s.broadcast(datatype.Bytes(length), s.Root)
	s.then(func() { s.broadcast(s.valueBuffer(length[0]), s.Root) })
}

// broadcast sends buf down a binomial tree.
func (s *schedule) broadcast(buf []byte, root int) {
	relative, distance := (s.rank-root+s.ranks)%s.ranks, 1
	for distance < s.ranks && relative&distance == 0 {
		distance *= 2
	}
	if relative != 0 {
		s.recv(s.ahead(-distance), buf)
		s.fence()
	}
	for distance /= 2; distance > 0; distance /= 2 {
		if relative+distance < s.ranks {
			s.send(s.ahead(distance), buf)
		}
	}
}

// window is how many peers an exchange sends to at a time, which bounds the unexpected
// messages that it causes.
const window = 16

// exchange moves send(reader) on each writer to recv(writer) on each reader. Both
// ends know every length, so nothing is sent for an empty block.
func (s *schedule) exchange(typ *datatype.Type, f flow, send, recv func(member int) []byte) {
	// Copy our own block first, while the peers may still be entering the collective.
	if f.carries(s.rank, s.rank) {
		s.then(func() { transfer(recv(s.rank), send(s.rank)) })
	}
	for distance := 1; distance < s.ranks; distance++ {
		if from := s.ahead(-distance); f.carries(from, s.rank) && len(recv(from)) != 0 {
			s.add(call.ClassRecv, from, s.message.Tag, typ, recv(from))
		}
		if to := s.ahead(distance); f.carries(s.rank, to) && len(send(to)) != 0 {
			s.add(call.ClassSend, to, s.message.Tag, typ, send(to))
		}
		if distance%window == 0 {
			s.fence()
		}
	}
}

// pairwiseMove is Gather, Scatter, Allgather and Alltoall.
func pairwiseMove(s *schedule) { s.exchange(s.Type, s.flow(), s.sendTo, s.recvFrom) }

// ringAllgather passes each block from neighbour to neighbour, so it touches n of the
// job's rings rather than n².
func ringAllgather(s *schedule) {
	s.then(func() { transfer(s.RecvBlock(s.rank), s.Send) })
	for round := range s.ranks - 1 {
		s.recv(s.ahead(-1), s.RecvBlock(s.ahead(-round-1)))
		s.send(s.ahead(1), s.RecvBlock(s.ahead(-round)))
		s.fence()
	}
}

// pairwiseVarying is the v forms. It exchanges the counts in the same pattern as the
// data, and then the data.
func pairwiseVarying(s *schedule) {
	counts := countOf(s.SendCounts)
	if !s.Kind.Has(call.SendBlocks) {
		counts = always(datatype.Bytes([]int{len(s.Send)}))
	}
	s.exchange(datatype.Of[byte](), s.flow(), counts, countOf(s.RecvCounts))
	s.then(func() { exchangeVarying(s) })
}

// exchangeVarying moves the data of a v form whose counts are known.
func exchangeVarying(s *schedule) {
	switch recv, err := s.receiveBlocks(); {
	case err != nil:
		s.fail(err)
	case s.Kind.Has(call.SendBlocks):
		s.exchange(s.Type, s.flow(), blocks(s.Send, s.SendCounts), recv)
	default:
		s.exchange(s.Type, s.flow(), always(s.Send), recv)
	}
}
