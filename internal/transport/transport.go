// Package transport is a rank's transport, in each of the forms that packages mpi
// and coll use it in.
package transport

import (
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/pml"
	"github.com/shmrun/shmrun/request"
)

// A Base is what all of one rank's teams run on.
type Base struct {
	Transport pml.Transport // below any wrappers
	Pool      *request.Pool
	Engine    *pml.Engine // the same transport, if it is shared memory
	Library   Library     // the same transport, if it is the system's MPI
}

// A Library is a transport that has communicators and collectives of its own,
// which work only if all members agree and none gives up.
type Library interface {
	// Connect prepares the groups that one call makes from a parent. Every member of
	// the parent calls it, knowing that the others will, with its new group or nil.
	// They give the same seniority, which is positive and no other call's; the least
	// goes first. all is a collective over the parent: whether every member says yes.
	Connect(m *call.Message, g *call.Group, seniority uint64, all func(yes bool) (bool, error)) error
	// Disconnect follows the end of a group's last collective.
	Disconnect(g *call.Group)
	// Enter counts a group's next collective, and returns why it may not begin.
	Enter(m *call.Message) error
	// Vote reports whether this member wants the library to perform it.
	Vote(m *call.Message, c *call.Collective) bool
	// Perform starts a collective that every member has voted for.
	Perform(m *call.Message, c *call.Collective) request.Request
	// Revoke breaks the group's collectives on every member.
	Revoke(g *call.Group, cause error)
	// Holds reports whether a send or receive in progress uses any of buf.
	Holds(buf []byte) bool
}
