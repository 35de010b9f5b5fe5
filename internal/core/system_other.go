//go:build !mpi

package core

// joinSystem finds no job, because the program was built without the system's MPI.
func joinSystem(*Options) (*Rank, error) { return nil, nil }
