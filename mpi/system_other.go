//go:build !mpi

package mpi

// joinSystem finds no job, because the program was built without the system's MPI.
func joinSystem(*options) (*rank, error) { return nil, nil }
