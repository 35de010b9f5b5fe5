// Package sysmpi is the call.Transport over the system's MPI library. Without the
// build tag mpi it is empty. docs/clusters.md describes it for users.
//
// # Messages
//
// Each communicator is two of the library's, one for each lane, and the library
// does the matching: a message travels under its own rank and tag. But MPI carries
// no type, and leaves a truncated receive undefined. So what it matches is an
// envelope, which has the type and, if it is small, the payload. Any other payload
// follows on a communicator of its own, straight from buffer to buffer, with a tag
// that the envelope names.
//
//  1. An envelope always fits the receive posted for it, and a payload is always
//     received whole. So the library never truncates.
//  2. A probe must read an envelope, so it takes it from the library and holds it,
//     with all that its sender sent before it. What is held is therefore older than
//     whatever the library has from that sender, and receives look there first.
//  3. A synchronous send's payload always follows, synchronously, so that taking
//     its envelope does not complete it.
//  4. MPI cannot withdraw a send, and gives a message left on a freed communicator
//     to a later one. So a rank that is done with a lane discards what arrives on
//     it, and frees it only when the members' counts of envelopes agree. Finalize
//     does that for every communicator, and leaves the library with nothing pending.
//
// # Collectives
//
// The library's collectives hang or corrupt memory if ranks disagree, and cannot
// be cancelled. So the members first compare signatures and vote (see
// call.Library), and only a unanimous collective goes to the library. The rest are
// package coll's, over messages.
//
//  5. A member that has voted for the library enters it, unless the vote fails. A
//     member with a context votes against.
//  6. A failure is announced to every member with its place in the sequence, and
//     breaks only the collectives from there on. So it never takes a slow member
//     out of one that the others have entered.
//
// # Progress
//
// Every call into the library is made under the lock of the rank's request.Pool, so
// MPI_THREAD_SERIALIZED is enough, and the library can do without locks of its own.
// Between Open and Close only one call waits for a peer (see below), because MPICH
// would spin without yielding. MPI has no way to sleep until a message comes, so a
// waiter polls, with ever longer pauses (pace.go), and a helper goroutine polls for
// a rank that is away.
//
// # Making communicators
//
// MPI makes a communicator of some ranks only in a blocking call. Two ranks that
// entered different ones, each under its lock, would wait for each other for ever.
// So each rank has one floor (connect.go). The members of the parent try to take
// theirs, and tell each other whether they did. Unless all did, they let go and try
// again.
//
//  7. A rank blocks only when the whole parent has its floors. None of those ranks
//     can then block in another call before it has finished the agreement, and one
//     that has finished has given the library all that the others need from it.
//     Ranks that join no new group take the floor too, since they relay the answers.
//  8. A call contends only once all members are in it, so a floor is never held
//     while the program decides what to do.
//  9. A rank gives its floor only to its most senior contender. All ranks rank calls
//     alike, and a call has finitely many seniors, so each gets its turn.
package sysmpi
