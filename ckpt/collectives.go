package ckpt

import (
	"fmt"
	"slices"
	"time"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/mpi"
)

// A tally is how many collectives one member of a communicator has called.
type tally struct {
	Comm    string
	Members int
	Count   uint64
	Busy    bool // one is in progress, so Count is not known
	Broken  bool
}

// compareCollectives objects, on rank 0, to a collective that straddles the cut.
// After a restart only some of the members would call it.
func (c *Checkpointer) compareCollectives() (objection, err error) {
	var ours []tally
	listed := map[string]bool{}
	for _, comm := range slices.Concat(c.lasting, c.host.Comms()) {
		if !listed[comm.Group().Name] {
			listed[comm.Group().Name] = true
			count, known := countOf(comm.Collectives())
			ours = append(ours, tally{comm.Group().Name, comm.Group().Size(), count, !known, comm.Collectives().Broken()})
		}
	}
	all, err := mpi.GatherValue(c.comm, ours, 0)
	return straddler(all), err
}

// countOf allows a moment for a refused collective, which nobody waits for.
func countOf(team *coll.Comm) (count uint64, known bool) {
	for range 1000 {
		if count, known = team.Count(); known {
			break
		}
		time.Sleep(time.Millisecond)
	}
	return count, known
}

// straddler compares the tallies of all ranks.
func straddler(all [][]tally) error {
	type summary struct {
		tally
		rank, members int // the first to list it, and how many have
		broken        bool
		objection     error
	}
	var order []*summary
	byName := map[string]*summary{}
	for rank, tallies := range all {
		for _, t := range tallies {
			s := byName[t.Comm]
			if s == nil {
				s = &summary{tally: t, rank: rank}
				byName[t.Comm], order = s, append(order, s)
			}
			s.members++
			switch s.broken = s.broken || t.Broken; {
			case s.objection != nil:
			case t.Busy:
				s.objection = fmt.Errorf("on %s, rank %d has one in progress", t.Comm, rank)
			case t.Count != s.Count:
				s.objection = fmt.Errorf("on %s, rank %d has called %d and rank %d has called %d", t.Comm, s.rank, s.Count, rank, t.Count)
			}
		}
	}
	for _, s := range order {
		if s.objection == nil && s.members != s.Members {
			s.objection = fmt.Errorf("only %d of the %d members of %s have it", s.members, s.Members, s.Comm)
		}
		if s.objection != nil && !s.broken {
			return fmt.Errorf("%w: a collective straddles the checkpoint: %w", mpi.ErrMismatch, s.objection)
		}
	}
	return nil
}
