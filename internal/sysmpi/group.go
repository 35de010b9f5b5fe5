//go:build mpi

package sysmpi

import (
	"math"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/sysmpi/libmpi"
)

// A group is a communicator and what the library has made for it.
type group struct {
	*call.Group
	lanes []*lane // by call.Lane
	live  int     // operations in progress

	// Collectives are numbered from one.
	entered    uint64 // the latest
	voted      bool   // this member voted to give that one to the library
	brokenFrom uint64
	brokenBy   int
	cause      error
	scratch    []byte

	retired bool
	totals  []int64 // envelopes ever sent to us, by lane; nil until known
}

// A lane is one of the library's communicators, carrying envelopes.
type lane struct {
	group      *group
	comm       libmpi.Comm
	unexpected []*message // oldest first
	sent       []int64    // by rank
	received   int64
	draining   bool
}

// newGroup returns a group with a lane for each of the library's communicators.
func newGroup(of *call.Group, comms []libmpi.Comm) *group {
	g := &group{Group: of, brokenFrom: math.MaxUint64}
	for _, comm := range comms {
		g.lanes = append(g.lanes, &lane{group: g, comm: comm, sent: make([]int64, g.Size())})
	}
	return g
}
