package mpitest

import "github.com/shmrun/shmrun/mpi"

// Check fails the test for the mistakes that mpi.Check finds, on either kind of
// rank.
func Check() Option { return With(mpi.Check()) }
