// Package pml is the point-to-point messaging layer: the [Transport] interface,
// which wrappers implement, and the engine that implements it on shared memory.
//
// # Wrappers
//
// A wrapper embeds the Transport below it, and can act before an operation,
// after it or in its place. It is installed with mpi.Wrap. See the example.
//
// # The engine
//
// [Engine] is for package mpi. Other programs cannot make a working one, and it
// may change in any release.
//
//  1. One ring per directed pair is the only ordered path. Every envelope goes
//     through it, and one that finds it full queues behind the others.
//  2. A receiver can always drain a ring: what matches no receive moves to the
//     unexpected queue. So a full ring is never a deadlock.
//  3. Nothing waits for a fragment. Without one, an eager message becomes an
//     offer, and a stream goes through the ring itself.
//  4. Matching is the commit point. Before it an operation can be withdrawn;
//     after it, it runs to its end.
//  5. Whatever a peer wrote is loaded once and checked. An impossible value fails
//     the job, naming the peer.
//
// An eager message carries its payload, in the ring or in a fragment. Any other
// (large, synchronous, or for a receiver whose budget is spent) is an offer: an
// envelope and an address. Once it has matched, the receiver answers with one of
//
//	clear   the sender streams the payload through fragments
//	share   both copy it, directly or through the kernel, dividing it by a cell
//
// Between private memories the receiver chooses by timing both (contest.go). If it
// is sending to that peer too, it makes the whole of a kernel copy itself.
//
// A sender whose context ends takes its offer back, unless it has matched, through a
// word that the receiver must claim in order to match (retract.go). An offer that can
// never match, because its communicator has been freed, is answered with dropped.
//
// # Shortcuts
//
// An eager send that finds room needs no operation. Nor does a receive that finds
// its message next in the ring, if nothing is posted, probing or unexpected, so
// that matching could have no other outcome. A blocking receive or a wait for a
// flag may first glance: watch one word, without the lock, for a bounded number of
// spins or yields. Only the wait that follows advances other operations, heeds a
// context, or shows in a hang report.
//
// # Progress
//
// A waiting goroutine spins if the ranks that are awake have a CPU each, then
// yields, then sleeps (arm.go, idle.go). Ranks that yield keep themselves spread
// over the CPUs (home.go).
//
// A rank that is busy elsewhere has a helper goroutine (helper.go), which ordinary
// traffic never wakes. A peer wakes it when it has waited a while and still needs
// that rank, and keeps doing so, less and less often, until it does not. That rule
// looks only at present state, so no missed nudge can leave anyone stuck.
//
// A rank that dies leaves its rings as they were. The launcher fails the job,
// which ends every other rank's operations, each once no living peer is copying to or
// from its buffer. A record that no sound peer could have written fails the job too,
// in its writer's name.
package pml
