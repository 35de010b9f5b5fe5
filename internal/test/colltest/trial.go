package colltest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/mpi"
)

// ErrWrong is a call that succeeded with the wrong result.
var ErrWrong = errors.New("wrong result")

// A trial is one rank's part in a case.
type trial[T comparable] struct {
	reference[T]
	comm                   *mpi.Comm
	send, recv             []T
	sendCounts, recvCounts []int
}

func start[T comparable](k Case, c *mpi.Comm, alloc func(int) []byte, a algebra[T]) func() error {
	t := &trial[T]{reference: reference[T]{k, a, c.Size()}, comm: c}
	given, sendCounts := t.gives(c.Rank())
	want, wantCounts := t.gets(c.Rank())

	// Both buffers lie in one piece of memory, between and around guards.
	sendAt, recvAt := t.place(len(given), len(want))
	mem := datatype.Slice[T](alloc((max(sendAt+len(given), recvAt+len(want)) + 1) * k.Element.Size()))
	for i := range mem {
		mem[i] = a.value(k.hash(-1, i))
	}
	t.send, t.sendCounts = mem[sendAt:][:len(given):len(given)], sendCounts
	copy(t.send, given)
	after := slices.Clone(mem)
	if k.Kind == call.BcastValue {
		t.recv = t.send
	} else if t.recv = mem[recvAt:][:len(want):len(want)]; len(want) != 0 {
		copy(after[recvAt:], want)
	}

	request, err := t.call()
	return func() error {
		if err == nil {
			_, err = request.Wait()
		}
		switch {
		case err != nil:
		case !slices.Equal(t.recv, want):
			err = difference("the result", t.recv, want)
		case !slices.Equal(mem, after):
			err = difference("the memory in and around the buffers", mem, after)
		case k.Kind == call.Gatherv || k.Kind == call.Allgatherv || k.Kind == call.Alltoallv:
			if !slices.Equal(t.recvCounts, wantCounts) {
				err = difference("the counts", t.recvCounts, wantCounts)
			}
		}
		if err != nil {
			return fmt.Errorf("%+v on rank %d of %d: %w", k, c.Rank(), c.Size(), err)
		}
		return nil
	}
}

// place returns the offsets of buffers with the given lengths.
func (t *trial[T]) place(send, recv int) (sendAt, recvAt int) {
	own := t.comm.Rank() * t.Count
	switch {
	case t.Kind == call.Bcast:
	case !t.InPlace:
		return 1, send + 2
	case t.Kind == call.Allgather, t.Kind == call.Gather && recv != 0:
		return 1 + own, 1
	case t.Kind == call.Scatter && send != 0:
		return 1, 1 + own
	}
	return 1, 1
}

func difference[T comparable](what string, got, want []T) error {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("%w: element %d of %s is %v, want %v", ErrWrong, i, what, got[i], want[i])
		}
	}
	return fmt.Errorf("%w: the length of %s is %d, want %d", ErrWrong, what, len(got), len(want))
}

func (t *trial[T]) call() (mpi.Request, error) {
	switch t.Kind {
	case call.Reduce, call.Allreduce, call.ReduceScatter, call.Scan, call.Exscan:
		if t.builtin != nil {
			return t.builtin(t.Case, t.comm, t.send, t.recv)
		}
	}
	if t.Nonblocking {
		return t.nonblocking(), nil
	}
	return mpi.Request{}, t.blocking()
}

func (t *trial[T]) blocking() (err error) {
	c, send, recv, root := t.comm, t.send, t.recv, t.Root
	switch t.Kind {
	case call.Barrier:
		return mpi.Barrier(c)
	case call.Bcast:
		return mpi.Bcast(c, recv, root)
	case call.Reduce:
		return mpi.ReduceFunc(c, send, recv, t.combine, root)
	case call.Allreduce:
		return mpi.AllreduceFunc(c, send, recv, t.combine)
	case call.ReduceScatter:
		return mpi.ReduceScatterFunc(c, send, recv, t.combine)
	case call.Scan:
		return mpi.ScanFunc(c, send, recv, t.combine)
	case call.Exscan:
		return mpi.ExscanFunc(c, send, recv, t.combine)
	case call.Gather:
		return mpi.Gather(c, send, recv, root)
	case call.Scatter:
		return mpi.Scatter(c, send, recv, root)
	case call.Allgather:
		return mpi.Allgather(c, send, recv)
	case call.Alltoall:
		return mpi.Alltoall(c, send, recv)
	case call.Gatherv:
		t.recv, t.recvCounts, err = mpi.Gatherv(c, send, recv, root)
	case call.Scatterv:
		t.recv, err = mpi.Scatterv(c, send, t.sendCounts, recv, root)
	case call.Allgatherv:
		t.recv, t.recvCounts, err = mpi.Allgatherv(c, send, recv)
	case call.Alltoallv:
		t.recv, t.recvCounts, err = mpi.Alltoallv(c, send, t.sendCounts, recv)
	case call.BcastValue:
		return mpi.BcastValue(c, &t.recv, root)
	default:
		panic(fmt.Sprintf("colltest: no call for %v", t.Kind))
	}
	return err
}

func (t *trial[T]) nonblocking() mpi.Request {
	c, send, recv, root := t.comm, t.send, t.recv, t.Root
	switch t.Kind {
	case call.Barrier:
		return mpi.Ibarrier(c)
	case call.Bcast:
		return mpi.Ibcast(c, recv, root)
	case call.Reduce:
		return mpi.IreduceFunc(c, send, recv, t.combine, root)
	case call.Allreduce:
		return mpi.IallreduceFunc(c, send, recv, t.combine)
	case call.ReduceScatter:
		return mpi.IreduceScatterFunc(c, send, recv, t.combine)
	case call.Scan:
		return mpi.IscanFunc(c, send, recv, t.combine)
	case call.Exscan:
		return mpi.IexscanFunc(c, send, recv, t.combine)
	case call.Gather:
		return mpi.Igather(c, send, recv, root)
	case call.Scatter:
		return mpi.Iscatter(c, send, recv, root)
	case call.Allgather:
		return mpi.Iallgather(c, send, recv)
	case call.Alltoall:
		return mpi.Ialltoall(c, send, recv)
	case call.Gatherv:
		return mpi.Igatherv(c, send, &t.recv, &t.recvCounts, root)
	case call.Scatterv:
		return mpi.Iscatterv(c, send, t.sendCounts, &t.recv, root)
	case call.Allgatherv:
		return mpi.Iallgatherv(c, send, &t.recv, &t.recvCounts)
	case call.Alltoallv:
		return mpi.Ialltoallv(c, send, t.sendCounts, &t.recv, &t.recvCounts)
	case call.BcastValue:
		return mpi.IbcastValue(c, &t.recv, root)
	}
	panic(fmt.Sprintf("colltest: no call for %v", t.Kind))
}

func sum(k Case, c *mpi.Comm, send, recv []float64) (mpi.Request, error) {
	blocking, nonblocking := mpi.Allreduce[float64], mpi.Iallreduce[float64]
	switch k.Kind {
	case call.Reduce:
		if k.Nonblocking {
			return mpi.Ireduce(c, send, recv, mpi.Sum, k.Root), nil
		}
		return mpi.Request{}, mpi.Reduce(c, send, recv, mpi.Sum, k.Root)
	case call.ReduceScatter:
		blocking, nonblocking = mpi.ReduceScatter, mpi.IreduceScatter
	case call.Scan:
		blocking, nonblocking = mpi.Scan, mpi.Iscan
	case call.Exscan:
		blocking, nonblocking = mpi.Exscan, mpi.Iexscan
	}
	if k.Nonblocking {
		return nonblocking(c, send, recv, mpi.Sum), nil
	}
	return mpi.Request{}, blocking(c, send, recv, mpi.Sum)
}
