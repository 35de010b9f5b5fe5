package coll

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/internal/job"
)

// directBytes is how much is worked on at a time, so that it is still in the
// cache for its second destination.
const directBytes = 32 << 10

// An exposure is a member's buffers as the others can address them.
type exposure struct{ send, recv []byte }

// direct works on the members' own buffers, with nothing in between, if all are
// in the shared heap or all ranks are goroutines. Each member does one part of
// the work for everybody, so work in place is safe.
//
// The second step commits: nobody touches a buffer until its owner has posted
// that, and from then on the owner ignores its context until all have finished.
func direct(x *run) {
	all, ok := x.exposures()
	if !ok {
		if x.err == nil {
			x.follow(x.team.policy.pick(&x.Collective, x.team.board, &directly))
		}
		return
	}
	x.message.Ctx = nil
	if !x.meet() {
		return
	}
	j := x.team.Engine.Member().Job()
	ours := part(x.Block, x.Type.Size, x.rank, x.ranks)
	switch x.Kind {
	case call.Bcast:
		ours = part(x.Block, 1, x.rank, x.ranks)
	case call.ReduceScatter:
		ours = span{0, x.Block}
	}
	piece := max(directBytes/x.Type.Size, 1) * x.Type.Size
	for done := 0; done < ours.n && j.BeginCopy(); done += piece {
		func() {
			defer j.EndCopy() // the user's operation may panic
			x.directly(all, span{ours.off + done, min(piece, ours.n-done)})
		}()
	}
	if j.Failed() {
		x.err = x.team.Engine.Refusal(&x.message) // our part may be undone
	}
	x.meet()
	clear(all)
}

// directly does one span of the work.
func (x *run) directly(all []exposure, s span) {
	from, result := s, s.of(x.Recv)
	switch x.Kind {
	case call.Bcast, call.Reduce:
		result = s.of(all[x.Root].recv)
	case call.ReduceScatter:
		from.off += x.rank * x.Block
	}
	if x.Kind != call.Bcast {
		x.team.folder.fold(&x.Collective, result, x.ranks, func(member int) []byte { return from.of(all[member].send) })
	}
	if x.Kind == call.Bcast || x.Kind == call.Allreduce {
		for _, member := range all {
			transfer(s.of(member.recv), result)
		}
	}
}

// exposures tells everyone where our buffers are. It reports false, on every
// member, if anyone's cannot be addressed.
func (x *run) exposures() ([]exposure, bool) {
	type place struct {
		ref job.Ref
		n   int
	}
	const placesBytes = 2 * (8 + 8)
	heap := x.team.heap()
	room, ok := x.claim(placesBytes)
	if !ok {
		return nil, false
	}
	ours := datatype.Slice[place](room)
	ours[0], ours[1] = place{heap.Locate(x.Send), len(x.Send)}, place{heap.Locate(x.Recv), len(x.Recv)}
	x.publish()
	if !x.hearAll() {
		return nil, false
	}
	resolve := func(p place) []byte {
		buf := heap.Resolve(p.ref, p.n)
		ok = ok && len(buf) == p.n
		return buf
	}
	x.exposed = x.exposed[:0]
	for member := range x.ranks {
		theirs := datatype.Slice[place](x.data(member, placesBytes))
		x.exposed = append(x.exposed, exposure{resolve(theirs[0]), resolve(theirs[1])})
	}
	return x.exposed, ok
}
