// Package bridge lets package ckpt reach the insides of a rank, with no exported
// name in package mpi. The way in is a value in the rank's context.
package bridge

import (
	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/pml"
)

// Key is the context key of a *Rank[*mpi.Comm].
type Key struct{}

// A Rank is one rank's insides. C is *mpi.Comm, which this package cannot name.
type Rank[C any] struct {
	// Engine is nil unless the transport is shared memory.
	Engine *pml.Engine
	// Comms lists the communicators that have not been freed, by name.
	Comms func() []Comm[C]
	// OnExit has f called as the rank ends in any way but a kill, with nil if its
	// body succeeded. If it did, or was stopped, f can still communicate.
	OnExit func(f func(outcome error) error)
	// Opened is set once ckpt.Open has succeeded.
	Opened atomic.Bool
}

// A Comm is a communicator and its insides.
type Comm[C any] struct {
	Handle C
	Group  *call.Group
	Team   *coll.Team
}
