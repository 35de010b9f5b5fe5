// Package shm is memory that Linux processes share, and what they need to use
// it: sleeping on a word of it, and copying between their private memories.
//
// A [Segment] is an anonymous file (a memfd) rather than one in /dev/shm:
//
//  1. It has no path, so nothing collides, no other user can open it, and the
//     size of a container's /dev/shm does not matter.
//  2. It vanishes with the last process that holds it, however that one dies.
//  3. It is sealed against shrinking, so no peer can turn our loads into SIGBUS.
//  4. It is sparse. A page costs memory only once it is touched or committed.
//
// Each process maps it at a different address, so what is stored in it refers
// to other parts by offset. Another process gets it by inheriting
// [Segment.File].
//
// On other systems the same names exist, and fail with [errors.ErrUnsupported].
package shm
