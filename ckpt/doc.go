// Package ckpt lets a job survive a crash, a reboot or a request to stop. A
// checkpoint is the state that ranks register, and the messages in flight between
// them. See the example, and docs/checkpoints.md for the launcher's side.
//
// # What the program promises
//
//  1. Every rank calls [Checkpointer.Point] at the top of each iteration, and no
//     other goroutine communicates or changes registered state meanwhile.
//  2. The program would still finish if each Point were a barrier and standard
//     sends were buffered.
//  3. Standard sends of any size, pending Isends included, may cross a Point.
//     Receives, Issends and nonblocking collectives that have not been waited
//     for may not, nor may messages that Mprobe has claimed, or a window's locks.
//     Every Point checks this, so the first test run shows it rather than the first outage.
//  4. Long-lived communicators and windows are made before [Checkpointer.Restore],
//     in the same order in each run. Sends that prime the loop come after it, and only
//     on a fresh start.
//
// In return each saved message arrives exactly once, in its sender's order, ahead
// of newer ones.
//
// # Another number of ranks
//
// State that is registered with [Checkpointer.RegisterReplicated], [RegisterDistributed] or
// [RegisterList] is restored on any number of ranks, if no message was in flight. For the
// rest there is [Checkpointer.OnResize]. [Load] reads a checkpoint outside any job.
package ckpt
