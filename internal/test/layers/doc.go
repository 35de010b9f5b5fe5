// Package layers has no code. Its tests pin which of the module's packages may
// import which, and what package mpi makes its users depend on.
package layers
