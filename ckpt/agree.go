package ckpt

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// travelling are the errors that errors.Is still finds on other ranks.
var travelling = []error{errors.ErrUnsupported, mpi.ErrArgument, mpi.ErrType, mpi.ErrMismatch, store.ErrVersion, store.ErrLocked}

// A veto is one rank's error, which all ranks know of. They are still in step, as
// they are not after any other error from a collective step.
type veto struct {
	grounds
	cause error // on the rank that cast it
}

// grounds is as much of an error as can travel.
type grounds struct {
	Text  string
	Kinds uint32 // a bit for each of travelling
	Errno syscall.Errno
}

func groundsFor(rank int, err error) grounds {
	g := grounds{Text: fmt.Sprintf("rank %d: %v", rank, err)}
	g.Errno, _ = errors.AsType[syscall.Errno](err)
	for i, kind := range travelling {
		if errors.Is(err, kind) {
			g.Kinds |= 1 << i
		}
	}
	return g
}

func (v *veto) Error() string { return v.Text }

func (v *veto) Unwrap() (causes []error) {
	if v.cause != nil {
		return []error{v.cause}
	}
	for i, kind := range travelling {
		if v.Kinds&(1<<i) != 0 {
			causes = append(causes, kind)
		}
	}
	if v.Errno != 0 {
		causes = append(causes, v.Errno)
	}
	return causes
}

func vetoed(err error) bool {
	_, is := errors.AsType[*veto](err)
	return is
}

// agree is a barrier that returns, as a veto, the error of the lowest rank that has one.
func (c *Checkpointer) agree(ours error) error {
	return c.vote(ours,
		func(first []int) error { return mpi.Allreduce(c.comm, first, first, mpi.Min) },
		func(g *grounds, root int) error { return mpi.BcastValue(c.comm, g, root) })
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
		func(g *grounds, root int) error { return await(mpi.IbcastValue(c.comm, g, root)) })
}

func (c *Checkpointer) vote(ours error, least func([]int) error, tell func(*grounds, int) error) error {
	first := []int{c.comm.Size()}
	if ours != nil {
		first[0] = c.rank
	}
	if err := least(first); err != nil || first[0] == c.comm.Size() {
		return err
	}
	v := new(veto)
	if first[0] == c.rank {
		v.grounds, v.cause = groundsFor(c.rank, ours), ours
	}
	if err := tell(&v.grounds, first[0]); err != nil {
		return err
	}
	return v
}
