// Package request is the life cycle of a nonblocking operation, and the calls
// that wait for one. Programs meet it through package mpi, which has the same
// names.
//
// A [Request] is a pointer to a pooled slot and the generation that the slot had
// when the operation began. So requests cost no allocation, can be copied
// freely, and a copy that outlives its operation is simply null.
//
//  1. A slot goes from pending, through its hooks if it has any, to done. Taking
//     its result advances its generation and returns it to the pool.
//  2. One lock per rank guards the pool and the transport under it. It is never
//     held while waiting, nor while user code runs.
//  3. Of the goroutines that wait, one at a time is the poller and drives the
//     transport. The others park in Go's scheduler, so ten thousand waiters need
//     no more threads than one. A poller that is satisfied wakes a successor.
//  4. Hooks run one at a time, on whichever goroutine releases the lock next.
//     They may start operations but must not wait for any. A user's hook gets a
//     goroutine of its own, so that a panic or runtime.Goexit ends only that.
//  5. Some requests must advance with nobody waiting: those with a Done channel
//     or a user's hook, freed receives, and collective schedules. Whenever the
//     lock is released with such a request pending and no poller, the transport
//     is told to make progress in the background.
//  6. The first few thousand slots are resident: they are kept for good. The
//     surplus ones are reused until the garbage collector finds them idle.
//
// A goroutine per rank that did all the polling would be simpler, but every
// message would then pay for a switch between goroutines, which takes longer
// than the message.
//
// [Pool] and [Slot] are for this module's transports. Other programs cannot make
// a working one, and they may change in any release.
package request
