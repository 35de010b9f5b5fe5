// Package libmpi is the system's MPI library as Go sees it, and the module's only
// use of cgo. Without the build tag mpi it is empty.
//
// A call into C costs about as much as the library spends on a small message, so
// each function here does a whole step in one: it starts an operation, tests it,
// and if it is not complete adds it to the table of pending requests that [Poll]
// tests. The caller names each request with a [Token] of its own.
//
// No two calls may overlap, not even of [Event.Err], which asks the library for its
// text. Memory that is given to a function must be pinned until its request is
// complete.
package libmpi
