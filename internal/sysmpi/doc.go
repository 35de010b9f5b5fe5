// Package sysmpi is the call.Transport over the system's MPI library. Without the
// build tag mpi it is empty. docs/clusters.md describes it for users.
//
// # Messages
//
// Each of our communicators is two of the library's, one for each lane, and the library
// does the matching: a message travels under its own rank and tag. But MPI carries
// no type, and leaves a truncated receive undefined. So what the library matches is an
// envelope, which holds the type and, if it is small, the payload. Any other payload
// follows on a separate communicator, straight from buffer to buffer, with a tag
// that the envelope names.
//
//  1. An envelope always fits the receive posted for it, and a payload is always
//     received whole. So the library never truncates.
//  2. A probe has to read an envelope, so it receives it from the library into the
//     lane's unexpected queue, after all the envelopes that its sender sent earlier.
//     That queue is therefore older than whatever the library has from that sender,
//     and receives search it first.
//  3. A synchronous send's payload always follows separately, in synchronous mode, so
//     that a probe which receives the envelope does not complete the send.
//  4. MPI cannot withdraw a send, and gives a message left on a freed communicator
//     to a later one. So a rank that is done with a lane discards what arrives on
//     it, and frees it only when it has received as many envelopes as the members
//     have sent it. Finalize does that for every communicator, and leaves the library
//     with nothing pending.
//
// # Collectives
//
// The library's collectives hang or corrupt memory if ranks disagree, and cannot
// be cancelled. So the members first compare signatures and vote on whether to use the
// library (see call.Library). A collective goes to the library only if all vote for
// that. The rest run as package coll's schedules, over messages.
//
//  5. A member that has voted for the library calls it, unless the vote fails. A
//     member whose context can end votes against.
//  6. A failure is announced to every member with its collective's sequence number,
//     and breaks only the collectives from that one on. So it never takes a slow
//     member out of an earlier collective that the others have entered.
//
// # Progress
//
// Every call into the library is made under the lock of the rank's request.Pool, so
// MPI_THREAD_SERIALIZED is enough, and the library can do without locks of its own.
// Between Open and Close only one call blocks for a peer (see below), because MPICH
// would spin without yielding. MPI has no way to sleep until a message comes, so a
// waiter polls, with ever longer pauses (backoff.go). A progress goroutine polls while
// the program is outside any call (async.go).
//
// # Making communicators
//
// MPI makes a communicator of a subset of ranks only in a blocking call. Two ranks that
// entered different such calls, each under its pool's lock, would deadlock. So each rank
// has a creation lock (connect.go). The members of the parent each try to take theirs,
// and tell each other in a collective whether they did. Unless all did, they release
// their locks and try again.
//
//  7. A rank blocks in the library only when every member of the parent holds its
//     creation lock for the same call. None of them can then block for another call
//     before it has finished that collective, and one that has finished has given the
//     library all that the others need from it. Ranks that join no new group take the
//     lock too, since they relay the answers.
//  8. A call competes for the lock only once all members have entered it, so the lock
//     is never held while the program decides what to do.
//  9. Each call has a priority, which is the same on all ranks, and a rank gives its
//     lock only to the waiting call that comes first. Only finitely many calls can come
//     before a given one, so none starves.
package sysmpi
