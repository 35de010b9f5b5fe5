package checkpoint

import (
	"fmt"
	"slices"
	"time"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/mpi"
)

// A collectiveCount is how many collectives one member of a communicator has called.
type collectiveCount struct {
	Rank    int // in the world
	ID      uint64
	Comm    string
	Members int
	Count   uint64
	Busy    bool // one is in progress, so Count is not known
	Broken  bool
}

// compareCollectives returns a reason not to save, on rank 0, if some members of a
// communicator have called a collective before the cut and others will call it after.
// A resumed job would hang, as only the latter would call it.
func (c *Checkpointer) compareCollectives() (unsavable, err error) {
	var ours []collectiveCount
	listed := map[uint64]bool{}
	for _, comm := range slices.Concat(c.restorable, c.self.Comms()) {
		if !listed[comm.Group().ID] {
			listed[comm.Group().ID] = true
			count, known := countOf(comm.Collectives())
			ours = append(ours, collectiveCount{c.rank, comm.Group().ID, comm.Group().Name, comm.Size() + comm.RemoteSize(), count, !known, comm.Collectives().Broken()})
		}
	}
	all, err := mpi.GatherValue(c.comm, ours, 0)
	return findStraddling(all), err
}

// countOf returns how many collectives have been called on comm. It waits up to a
// second for one in progress, because a call that was refused for a bad argument
// returns before its turn in the sequence is over.
func countOf(comm *coll.Comm) (count uint64, known bool) {
	for range 1000 {
		if count, known = comm.Count(); known {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return count, known
}

// findStraddling compares what the ranks have counted, one communicator at a time.
func findStraddling(all [][]collectiveCount) error {
	counts := slices.Concat(all...)
	byComm := map[uint64][]collectiveCount{}
	for _, t := range counts {
		byComm[t.ID] = append(byComm[t.ID], t)
	}
	for _, t := range counts {
		if err := compareMembers(byComm[t.ID]); err != nil {
			return fmt.Errorf("%w: a collective straddles the checkpoint: %w", mpi.ErrMismatch, err)
		}
		delete(byComm, t.ID)
	}
	return nil
}

// compareMembers checks that all members of one communicator have called as many
// collectives. It passes a broken communicator, whose counts mean nothing.
func compareMembers(members []collectiveCount) error {
	if len(members) == 0 || slices.ContainsFunc(members, func(t collectiveCount) bool { return t.Broken }) {
		return nil
	}
	first := members[0]
	for _, t := range members {
		switch {
		case t.Busy:
			return fmt.Errorf("on %s, rank %d has one in progress", t.Comm, t.Rank)
		case t.Count != first.Count:
			return fmt.Errorf("on %s, rank %d has called %d and rank %d has called %d", t.Comm, first.Rank, first.Count, t.Rank, t.Count)
		}
	}
	if len(members) != first.Members {
		return fmt.Errorf("only %d of the %d members of %s have it", len(members), first.Members, first.Comm)
	}
	return nil
}
