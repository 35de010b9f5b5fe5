//go:build linux

package face

import (
	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/request"
)

// A comm is a communicator.
type comm struct {
	object
	bsendBuffer
	core        *core.Comm // nil until its MPI_Comm_idup is complete
	hints       *info
	topology    topology // nil if it has none
	session     *session // that it derives from, or nil
	holders     atomic.Int32
	partitioned map[envelope]int // how many such requests have been made; under the details lock
}

var comms = table[comm]{noun: "communicator", class: abi.ErrComm, null: abi.CommNull}

func newComm(made *core.Comm) *comm {
	c := &comm{object: object{noun: comms.noun, predefined: environment}, core: made, hints: newInfo(
		"mpi_assert_no_any_tag", "false", "mpi_assert_no_any_source", "false",
		"mpi_assert_exact_length", "false", "mpi_assert_allow_overtaking", "false",
		"mpi_memory_alloc_kinds", memoryKinds,
	)}
	c.holders.Store(1)
	return c
}

func commOf(handle int) *comm {
	c := comms.find(handle)
	if c == nil || c.core == nil {
		refuseComm(handle)
	}
	return c
}

func refuseComm(handle int) {
	if self(); process.finalized && handle > 0 {
		raise(abi.ErrOther, "MPI_Finalize has been called")
	}
	if !process.initialized && (handle == abi.CommWorld || handle == abi.CommSelf) {
		raise(abi.ErrComm, "MPI_Init has not been called")
	}
	comms.get(handle)
	raise(abi.ErrComm, "the communicator's MPI_Comm_idup is not complete")
}

// hold keeps the core's communicator for a persistent request, which may outlive the handle.
func (c *comm) hold() (release func()) {
	c.holders.Inc()
	return c.drop
}

func (c *comm) drop() {
	if c.holders.Dec() == 0 {
		check(c.core.Free())
	}
}

func commFree(r ref) {
	c := commOf(r.get())
	comms.owned(r)
	c.discardAttributes()
	unlock := locked()
	c.handler.drop() // which the requests that are still pending go on using
	unlock()
	uncache(c.handle)
	comms.release(r)
	c.drop()
}

// commDisconnect waits for every rank, and so for the receives of the sends whose requests the
// program has freed.
func commDisconnect(name string, r ref) {
	c := commOf(r.get())
	comms.owned(r)
	c.run(name, new(barrier(c)))
	commFree(r)
}

func (c *comm) isInter() bool { return c.core.RemoteSize() != 0 }

// peers returns how many ranks the communicator addresses.
func (c *comm) peers() int { return c.core.Group().Size() }

func (c *comm) mustBeInter(inter bool) {
	if c.isInter() != inter {
		raise(abi.ErrComm, "this call is only for an %scommunicator", [...]string{"intra", "inter"}[asInt(inter)])
	}
}

// dest turns the rank that the program sends to into the core's.
func (c *comm) dest(rank int) int {
	if uint(rank) >= uint(c.peers()) {
		return c.special(rank)
	}
	return rank
}

// source is dest for a receive.
func (c *comm) source(rank int) int {
	if rank == abi.AnySource {
		return request.AnySource
	}
	return c.dest(rank)
}

func (c *comm) special(rank int) int {
	if rank != abi.ProcNull {
		raise(abi.ErrRank, "rank %d is not from 0 to %d", rank, c.peers()-1)
	}
	return request.ProcNull
}

func commRank(c *comm, rank ref) { rank.set(c.cached().Rank()) }
func commSize(c *comm, size ref) { size.set(c.cached().Size()) }

// cached returns the core's communicator, and has the front answer for its rank and size from now on.
func (c *comm) cached() *core.Comm {
	front.cacheComm.call(address(c.handle), address(c.core.Rank()), address(c.core.Size()))
	return c.core
}

// uncache undoes that for a handle that is no longer valid.
func uncache(handle int) { front.cacheComm.call(address(handle)) }

func commTestInter(c *comm, flag ref) { flag.setFlag(c.isInter()) }

func (c *comm) group() *group { return &group{c.core.Local().Members(), c.session} }

func commGroup(c *comm, out ref) { out.set(groups.add(c.group())) }

func commRemoteSize(c *comm, size ref) {
	c.mustBeInter(true)
	size.set(c.peers())
}

func commRemoteGroup(c *comm, out ref) {
	c.mustBeInter(true)
	c.group().derive(c.core.Group().Members(), out)
}

func commCompare(a, b *comm, result ref) {
	switch {
	case a == b:
		result.set(abi.Ident)
	case a.isInter() != b.isInter():
		result.set(abi.Unequal)
	default: // the results grow as the likeness falls
		result.set(max(abi.Congruent, compareMembers(a.group().members, b.group().members),
			compareMembers(a.core.Group().Members(), b.core.Group().Members())))
	}
}

func (c *comm) setHints(hints *info) { c.hints.adopt(hints) }

func commGetInfo(c *comm, out ref) { infoDup(c.hints, out) }

// commGetParent finds none, since no job is spawned.
func commGetParent(parent ref) { parent.set(abi.CommNull) }
