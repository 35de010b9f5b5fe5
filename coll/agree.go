package coll

import (
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/request"
)

// watch adds a wait until a member has published a step.
func (s *schedule) watch(member int, step int64) {
	m, flag := s.message, s.comm.area.flag(member, step)
	m.Peer = member
	s.items = append(s.items, item{start: func() request.Request { return s.comm.engine.Watch(&m, &flag) }})
}

// agree compares signatures, and then has build write down the algorithm.
func (s *schedule) agree(build func(*schedule)) {
	if s.comm.library != nil {
		s.vote(build)
		return
	}
	before, a := s.ahead(-1), s.comm.area
	if a == nil {
		pair, bytes := []signature{s.signature, {}}, datatype.Of[byte]()
		s.add(call.ClassRecv, before, signatureTag, bytes, datatype.Bytes(pair[1:]))
		s.add(call.ClassSend, s.ahead(1), signatureTag, bytes, datatype.Bytes(pair[:1]))
		s.then(func() {
			if !pair[0].agrees(pair[1]) {
				s.disagree(&disagreement{pair[0], pair[1], before})
			}
			build(s)
		})
		return
	}
	if !a.hasRoom(0) {
		member, step, d := a.advanceMinStep(0)
		if s.disagree(d); step != 0 {
			s.watch(member, step)
		}
		s.then(func() { s.agree(build) })
		return
	}
	s.comm.publish(s.signature)
	if s.comm.policy.check {
		s.compareWith(s.ranks-1, build)
	} else {
		s.compareWith(1, build)
	}
}

// hear compares our latest post with those of the n members before us.
func (s *schedule) compareWith(n int, build func(*schedule)) {
	for a := s.comm.area; n > 0; n-- {
		member := s.ahead(-n)
		if !a.published(member, a.step) {
			latest, d := a.latestStep(member, a.step-1)
			s.disagree(d)
			s.watch(member, latest+1)
			s.then(func() { s.compareWith(n, build) })
			return
		}
		s.disagree(a.compare(member, s.signature))
	}
	s.then(func() { build(s) })
}

func (s *schedule) disagree(d *disagreement) {
	if d != nil {
		s.fail(s.mismatch(d))
	}
}
