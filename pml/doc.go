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
// [Engine] is for this module's core. Other programs cannot make a working one, and it
// may change in any release.
//
//  1. One ring per directed pair is the only ordered path. Every envelope goes
//     through it, and one that finds it full queues behind the others.
//  2. A receiver can always drain a ring: what matches no receive moves to the
//     unexpected queue. So a full ring is never a deadlock.
//  3. Nothing waits for a fragment. Without one, an eager message goes by
//     rendezvous, and the pipeline goes through the ring itself.
//  4. Matching is the commit point. Before it an operation can be withdrawn;
//     after it, it runs to its end.
//  5. Whatever a peer wrote is loaded once and checked. An impossible value fails
//     the job, naming the peer.
//
// # Protocols
//
// An eager message carries its payload, in the ring or in a fragment (eager.go).
// The sender chooses between cached and non-temporal stores for a long one (copyin.go).
// A message that is large or synchronous, or whose receiver has spent its budget for
// unexpected messages, goes by rendezvous (rendezvous.go). The sender writes a request
// to send (RTS), which is an envelope and an address. Once that has matched (match.go),
// the receiver answers with a clear to send (CTS), which picks one of two transfers:
//
//	pipeline      the sender streams the payload through the ring or fragments (pipeline.go)
//	shared copy   both sides copy parts of it, directly or through the kernel (sharedcopy.go)
//
// Between private memories the receiver chooses by timing both (copytuner.go). If it
// is also sending to that peer, it makes the whole of a kernel copy itself. Private memory
// that carries many large messages is moved onto huge pages, where the kernel copies twice
// as fast (hugepages.go). Data that is not contiguous always takes the pipeline, and is
// packed and unpacked a piece at a time.
//
// A sender whose context ends withdraws its RTS, unless that has matched. A word in
// shared memory decides which came first (retract.go). If an RTS can never match,
// because its communicator has been freed, the receiver drops it and tells the sender.
//
// # Fast paths
//
// An eager send that finds room needs no operation record. Nor does a receive that
// finds its message next in the ring, if nothing is posted, probing or unexpected, so
// that matching could have no other outcome. With a named peer and tag, neither builds a
// descriptor (plain.go). A blocking receive or a wait for a flag may first watch one word,
// without the lock, for a bounded number of spins or yields.
// Only the wait that follows advances other operations, heeds a context, or shows in a
// hang report.
//
// # Progress
//
// A poll reads the rings of recent senders (senders.go) and one event counter
// (progress.go). Anything rare advances that counter: a new sender, a peer that
// finishes, the job's failure.
//
// A waiting goroutine spins if the ranks that are awake have a CPU each, then
// yields, then sleeps (arm.go, idle.go). Ranks that yield keep themselves spread
// over the CPUs (affinity.go), and stop yielding a CPU that a process outside the job
// has been keeping (yield.go).
//
// Each rank has a progress goroutine, which polls while the rank is outside MPI
// (async.go). Ordinary traffic never wakes it. A peer wakes it after waiting a while
// for that rank, and keeps doing so, less and less often, for as long as it needs the
// rank (wakepeers.go). That rule looks only at present state, so a missed wake-up
// cannot leave anyone stuck.
//
// # Failure
//
// A rank that dies leaves its rings as they were, and the launcher fails the job. Every
// other rank then ends its operations, once no living peer is copying to or from their
// buffers (abort.go). A record that no sound peer could have written also fails the
// job, in its writer's name.
package pml
