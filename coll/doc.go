// Package coll is the collective operations: their algorithms, and the table
// that picks one. It is for package mpi. Every function takes an internal type,
// so other programs cannot call one, and nothing here is promised to stay.
//
// # Through the segment
//
// Each communicator has a board in the shared heap, with a station for each
// member that only that member writes. An algorithm is a series of steps, and in
// each step every member posts to its station, with or without data, and then
// hears whichever others it needs. A barrier is one step and moves one cache line
// each way, where messages would pay for matching and log n rounds.
//
//  1. A member posts step s before it waits for anyone's step s, and reads step s
//     only until it posts step s+1. So the member that is furthest behind never
//     waits, and a post says which memory its author has finished reading.
//  2. A station's slots and buffers are reused in rotation, once every member is
//     known to have finished with them. That knowledge is the horizon. It comes
//     free with any step that hears everyone, and travels with every post.
//  3. Every post carries its collective's signature, which is compared before any
//     data is accepted. A member that waits for another compares each post that
//     the other makes meanwhile. A signature holds a digest of all earlier ones,
//     so a disagreement that nobody was placed to see shows at the next meeting.
//
// Large blocks would be copied twice that way. So the members may only meet on the
// board, and then work on each other's shared buffers (direct) or hand the blocks
// to the engine as messages (offer).
//
// # Over a transport
//
// Every collective also has an algorithm made of messages, written down as a
// schedule and advanced by the hooks of its requests. Those serve nonblocking
// calls, communicators without a board, and transports without a segment. A
// schedule first compares signatures with the member before it, on the board if
// there is one: if any two members disagree, some two neighbours do. Its tags
// hold the signature's hash, so data never crosses between those who disagree.
//
// A communicator's collectives run one at a time, in the order that they were
// started. The first failure revokes its collective lane on every member, so
// that nobody waits for a rank that has given up.
//
// # Order of combination
//
// Every reduction is one binary tree over the ranks: split n at the largest power
// of two below it, lower ranks on the left. So the bits of a result depend on
// neither the algorithm nor the timing.
package coll
