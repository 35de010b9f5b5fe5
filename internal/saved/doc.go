// Package saved gives a meaning to the sections of a checkpoint: which values it has, what
// type they are, and which elements of an array or a list each rank's file holds. It knows
// no ranks but those that wrote the files, so it serves a job that resumes, ckpt.Load and
// shmrun inspect alike. docs/checkpoint-format.md gives the bytes.
//
//  1. A rank writes its part of a distributed array as it is, after a description of where
//     the elements lie in the whole. So saving moves no data between ranks.
//  2. A reader intersects the [Part] that it wants with each file's description, and reads
//     only what they have in common. Neither the array nor any description is held whole.
//  3. Such reads are too small to have checksums of their own. So all bytes are verified first,
//     each by one reader; see [Checkpoint.Verify].
//
// One file in the array's own order would be simpler to read. But ranks would have to
// exchange their parts at every checkpoint, to spare a little work at the rare restart.
package saved
