package coll

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
)

// ahead returns the member that is a distance after us, around the ring.
func (s *schedule) ahead(distance int) int { return (s.rank + distance + s.ranks) % s.ranks }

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
	s.then(func() { s.broadcast(valueBuffer(&s.Collective, length[0]), s.Root) })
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

// window is how many peers an exchange deals with at a time, which bounds the
// unexpected messages that it causes.
const window = 16

// exchange moves send(reader) on each writer to recv(writer) on each reader. Both
// ends know every length, so nothing is sent for an empty block.
func (s *schedule) exchange(typ *datatype.Type, writers, readers rankSet, send, recv func(member int) []byte) {
	writes, reads := writers.has(s.rank), readers.has(s.rank)
	// Our own block goes first, while the peers are still on their way.
	if writes && reads {
		s.then(func() { transfer(recv(s.rank), send(s.rank)) })
	}
	for distance := 1; distance < s.ranks; distance++ {
		if from := s.ahead(-distance); reads && writers.has(from) && len(recv(from)) != 0 {
			s.add(call.ClassRecv, from, s.message.Tag, typ, recv(from))
		}
		if to := s.ahead(distance); writes && readers.has(to) && len(send(to)) != 0 {
			s.add(call.ClassSend, to, s.message.Tag, typ, send(to))
		}
		if distance%window == 0 {
			s.fence()
		}
	}
}

// always returns the function that gives the same buffer for every member.
func always(buf []byte) func(int) []byte { return func(int) []byte { return buf } }

func pairwiseGather(s *schedule) {
	s.exchange(s.Type, allRanks, rankSet(s.Root), always(s.Send), s.RecvBlock)
}

func pairwiseScatter(s *schedule) {
	s.exchange(s.Type, rankSet(s.Root), allRanks, s.SendBlock, always(s.Recv))
}

func pairwiseAllgather(s *schedule) {
	s.exchange(s.Type, allRanks, allRanks, always(s.Send), s.RecvBlock)
}

func pairwiseAlltoall(s *schedule) {
	s.exchange(s.Type, allRanks, allRanks, s.SendBlock, s.RecvBlock)
}

// ringAllgather talks to two neighbours only, so it opens n rings rather than n².
func ringAllgather(s *schedule) {
	s.then(func() { transfer(s.RecvBlock(s.rank), s.Send) })
	for round := range s.ranks - 1 {
		s.recv(s.ahead(-1), s.RecvBlock(s.ahead(-round-1)))
		s.send(s.ahead(1), s.RecvBlock(s.ahead(-round)))
		s.fence()
	}
}

// The v forms exchange their counts in the pattern of their data, then the data.

func (s *schedule) countsThen(writers, readers rankSet, send func(member int) []byte, data func(*schedule)) {
	s.exchange(datatype.Of[byte](), writers, readers, send, countOf(s.RecvCounts))
	s.then(func() { data(s) })
}

func (s *schedule) sendCount() func(int) []byte { return always(datatype.Bytes([]int{len(s.Send)})) }

func pairwiseGatherv(s *schedule) {
	s.countsThen(allRanks, rankSet(s.Root), s.sendCount(), gathervData)
}

func pairwiseAllgatherv(s *schedule) { s.countsThen(allRanks, allRanks, s.sendCount(), allgathervData) }

func pairwiseScatterv(s *schedule) {
	s.countsThen(rankSet(s.Root), allRanks, countOf(s.SendCounts), scattervData)
}

func pairwiseAlltoallv(s *schedule) {
	s.countsThen(allRanks, allRanks, countOf(s.SendCounts), alltoallvData)
}

func (s *schedule) data(writers, readers rankSet, send func(member int) []byte) {
	if recv, err := receiveBlocks(&s.message, &s.Collective); err != nil {
		s.fail(err)
	} else {
		s.exchange(s.Type, writers, readers, send, recv)
	}
}

func gathervData(s *schedule)    { s.data(allRanks, rankSet(s.Root), always(s.Send)) }
func allgathervData(s *schedule) { s.data(allRanks, allRanks, always(s.Send)) }
func scattervData(s *schedule)   { s.data(rankSet(s.Root), allRanks, blocks(s.Send, s.SendCounts)) }
func alltoallvData(s *schedule)  { s.data(allRanks, allRanks, blocks(s.Send, s.SendCounts)) }
