package checkpoint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/mpi"
)

// This file has what checkpoints do differently over a system MPI. That
// transport has no segment in which to agree on a Point, and no way to put a
// message back in its queue.

var errOnlySave = fmt.Errorf("%w: over a system MPI, only Save takes checkpoints", errors.ErrUnsupported)

// MarkerTag is the largest tag that every MPI has.
const MarkerTag = 32767

var marker = []byte("shmrun: nothing is in flight before this")

// ProbeInFlight returns a reason not to save if a message is in flight to this rank,
// and leaves the message to be received. Each rank sends a marker to each member of
// each communicator. Messages do not overtake, so whatever a probe finds ahead of a
// marker was in flight. A barrier and a probe would be simpler, but would miss a
// message that is still on its way.
func (c *Checkpointer) ProbeInFlight() (unsavable, _ error) {
	var sends []mpi.Request
	comms := c.self.Comms()
	for _, comm := range comms {
		for peer := range comm.Group().Size() {
			sends = append(sends, mpi.Isend((*mpi.Comm)(comm), marker, peer, MarkerTag))
		}
	}
	for _, comm := range comms {
		for peer := range comm.Group().Size() {
			first, err := mpi.Probe[byte]((*mpi.Comm)(comm), peer, mpi.AnyTag)
			if err != nil {
				return nil, err
			}
			if first.Tag != MarkerTag {
				unsavable = cmp.Or(unsavable, fmt.Errorf("%w: a message from rank %d with tag %d is in flight on %s, and over a system MPI it cannot be saved",
					errors.ErrUnsupported, peer, first.Tag, comm.Group().Name))
			}
			got, _, err := mpi.RecvSlice[byte]((*mpi.Comm)(comm), peer, MarkerTag)
			if err != nil {
				return nil, err
			}
			if !bytes.Equal(got, marker) {
				return nil, fmt.Errorf("%w: rank %d of %s had a message in flight with tag %d, which checkpoints reserve over a system MPI; it is lost, and the job cannot go on",
					errors.ErrUnsupported, peer, comm.Group().Name, MarkerTag)
			}
		}
	}
	return unsavable, mpi.WaitAll(sends...)
}
