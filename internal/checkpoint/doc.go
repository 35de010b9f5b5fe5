// Package checkpoint takes and restores a job's checkpoints. Package ckpt is its face for Go, and
// says what a program must promise; the C library is its face for C. Package store keeps the
// files, and package saved reads values from them.
//
// # Protocol
//
// One word in the segment holds the job's plan: a phase, and the number K of the call
// of Point at which to take the checkpoint. Each rank keeps a count of its calls of
// Point in the segment too.
//
//  1. Choose. Any process may post a request. A rank that sees one swaps the plan
//     from idle to choosing, reads every rank's count, and arms the plan with a K
//     that no rank has reached.
//  2. Point stores its count and then loads the plan, and waits while that is
//     choosing. A rank that saw idle had stored its count before the choosing rank
//     read it, so no rank can miss K.
//  3. Park at K: wait there for the other ranks. A parked rank still makes progress,
//     and copies rendezvous payloads to its heap so that their senders can go on.
//  4. Decide, by swapping the plan. If all ranks have parked, that is the cut: the
//     consistent state that will be saved. If a rank has finished, the others are
//     blocked, or too long has passed, give up and report where each rank was. So a
//     checkpoint never adds a deadlock.
//  5. Drain. Each rank puts its last envelopes in the rings; after a barrier, each
//     reads its rings to their end. So messages need not be counted as they are sent.
//     The checkpoint fails if members of a communicator have called different numbers
//     of collectives, which can happen because a small Bcast does not block its root.
//  6. Copy the messages, pass a barrier, copy the state, and go on. The ranks of a window
//     first fence it, or one could put into memory that its owner is still copying.
//     Ranks check that their replicated values are equal, and that their parts of each
//     array cover it exactly, so a checkpoint that is whole can also be restored.
//  7. Commit in the background: check that the directory's lock is still held, write
//     the rank files and then the manifest, and only then delete old checkpoints.
//  8. Restore the newest generation that is whole on every rank. A communicator is
//     identified by its parent, its place in the order of creation and its colour.
//
// docs/checkpoint-format.md gives the files, which every later release restores.
// models/checkpoint.pml checks steps 1 to 4. A barrier in every Point would be
// simpler, but would make every iteration wait for the slowest rank.
package checkpoint
