package ckpt

import (
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/mpi"
)

// A veto is one rank's error, which all ranks know of. They are still in step, as
// they are not after any other error from a collective step.
type veto struct {
	rank  int
	cause error
}

func (v *veto) Error() string { return fmt.Sprintf("rank %d: %v", v.rank, v.cause) }

func (v *veto) Unwrap() error { return v.cause }

func vetoed(err error) bool {
	_, is := errors.AsType[*veto](err)
	return is
}

// agree is a barrier that returns, as a veto, the error of the lowest rank that has one.
func (c *Checkpointer) agree(ours error) error {
	return c.vote(ours,
		func(first []int) error { return mpi.Allreduce(c.comm, first, first, mpi.Min) },
		func(packed *[]byte, root int) error { return mpi.BcastValue(c.comm, packed, root) })
}

// agreeAside is agree for a goroutine beside the program's. It waits on a channel,
// since waiting in a call would make a rank that computes look blocked.
func (c *Checkpointer) agreeAside(ours error) error {
	await := func(r mpi.Request) error {
		<-r.Done()
		_, err := r.Wait()
		return err
	}
	return c.vote(ours,
		func(first []int) error { return await(mpi.Iallreduce(c.comm, first, first, mpi.Min)) },
		func(packed *[]byte, root int) error { return await(mpi.IbcastValue(c.comm, packed, root)) })
}

func (c *Checkpointer) vote(ours error, least func([]int) error, tell func(*[]byte, int) error) error {
	first := []int{c.comm.Size()}
	if ours != nil {
		first[0] = c.rank
	}
	if err := least(first); err != nil || first[0] == c.comm.Size() {
		return err
	}
	var packed []byte
	if first[0] == c.rank {
		packed = fault.Pack(ours, fault.Whole)
	}
	if err := tell(&packed, first[0]); err != nil {
		return err
	}
	if first[0] != c.rank {
		ours = fault.Unpack(packed)
	}
	return &veto{first[0], ours}
}
