// Package join is how a process finds its job: the launcher puts a [Contact] in
// the environment, and the rank reads it in [Join].
//
// A rank inherits two descriptors, and its environment says what they are:
//
//	the segment     the job's memfd
//	the lifeline    a pipe that only the launcher can write to, and never does
//
// The lifeline reads end-of-file once the launcher has died or given the job
// up, and the rank then exits. A pidfd would tell only of the first, and cannot
// be opened from another PID namespace.
//
//  1. A descriptor is trusted only if it has the inode that the Contact gives. A
//     wrapper may have closed or reused the number; a spare that the launcher holds
//     is then opened through /proc.
//  2. A process that shows any sign of having been started as one of several
//     either joins them or fails. It never becomes a silent world of one. The
//     signs are our variables, another launcher's, an inherited segment, and a
//     launcher among its ancestors with no rank in between.
package join
