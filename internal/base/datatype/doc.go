// Package datatype identifies the element types of buffers, and views buffers
// as bytes.
//
// A type's identity is its layout: which scalar lies at which offset, and the
// size of the whole. Names and nesting play no part, so two binaries that each
// declare a type agree on it, and struct{ X, Y float64 } matches [2]float64, as
// their type signatures would in MPI.
//
// Invariants:
//
//  1. An ID never changes between releases, because checkpoints store it.
//  2. Scalars have fixed IDs below firstHashed, and no hash falls there.
//  3. There is one *Type for each Go type, and it is never modified.
package datatype
