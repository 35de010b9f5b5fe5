package call

import "github.com/shmrun/shmrun/request"

// A Transport is one stage of the route that a rank's operations take. A Call is passed
// by value, so that it stays off the heap unless a stage keeps it.
type Transport interface {
	// Do returns when the operation is complete.
	Do(c Call) (request.Status, error)
	// Start begins the operation.
	Start(c Call) request.Request
}

// A Base is the last stage: shared memory, or the system's MPI. Its Do takes sends,
// receives and probes, and its Start sends and receives.
type Base interface {
	Transport
	// Pool returns the rank's requests.
	Pool() *request.Pool
	// Holds reports whether a send or receive in progress uses any of an allocation.
	Holds(allocation []byte) bool
	// Fail ends the job with this rank's exit code and cause, unless it has already failed.
	Fail(code int, cause string)
	// Close leaves the job in good order, or says why it could not.
	Close() error
}

// A Library is a Base that has communicators and collectives of its own,
// which work only if all members agree and none gives up.
type Library interface {
	// Connect prepares the groups that one call makes from a parent. Every member of
	// the parent calls it, knowing that the others will, with its new group or nil.
	// They give the same seniority, which is positive and no other call's; the least
	// goes first. all is a collective over the parent: whether every member says yes.
	Connect(m *Message, g *Group, priority uint64, all func(yes bool) (bool, error)) error
	// Disconnect follows the end of a group's last collective.
	Disconnect(g *Group)
	// Enter counts a group's next collective, and returns why it may not begin.
	Enter(m *Message) error
	// Vote reports whether this member wants the library to perform it.
	Vote(m *Message, c *Collective) bool
	// Perform starts a collective that every member has voted for.
	Perform(m *Message, c *Collective) request.Request
	// Revoke breaks the group's collectives on every member.
	Revoke(g *Group, cause error)
}
