//go:build !mpi

package mpi

import "github.com/shmrun/shmrun/internal/call"

// There is no systemTransport. A rank names the type, and not an interface, so
// that the messages it passes stay off the heap.
type systemTransport struct{}

func (*systemTransport) Send(*call.Message) error { panic("unreachable") }

func (*systemTransport) Recv(*call.Message) (Status, error) { panic("unreachable") }

// joinSystem finds no job, because the program was built without the system's MPI.
func joinSystem(*options) (*rank, error) { return nil, nil }
