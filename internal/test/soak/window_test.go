package soak

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/shmrun/shmrun/mpi"
)

// A windowModel is every rank's elements. Each phase begins with all ranks agreeing on it.
type windowModel [][]int

var windowPhases = []func(*trier, *mpi.Win[int], windowModel) error{
	(*trier).copies, (*trier).accumulates, (*trier).tickets, (*trier).locks,
}

// window runs some phases, of which the way picks the last.
func (t *trier) window() error {
	model := make(windowModel, t.size)
	for rank := range model {
		model[rank] = make([]int, 2+t.IntN(1+t.length))
	}
	w, err := mpi.NewWin[int](t.c, len(model[t.rank]))
	if errors.Is(err, mpi.ErrNoMemory) {
		return errNotTried
	} else if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	for _, phase := range []int{0, t.IntN(len(windowPhases)), t.way} {
		used := []*mpi.Win[int]{w, w.WithContext(ctx)}[t.IntN(2)]
		err = errors.Join(err, windowPhases[phase](t, used, model), used.Fence())
		other := (t.rank + t.IntN(t.size)) % t.size
		theirs, sharedErr := w.Shared(other)
		err = errors.Join(err, sharedErr, same("our elements", w.Local(), model[t.rank]), same("another rank's", theirs, model[other]), w.Fence())
	}
	return errors.Join(err, w.Free())
}

// copies cuts each rank's elements into a piece for each origin, which gets it and then puts another.
func (t *trier) copies(w *mpi.Win[int], model windowModel) (err error) {
	for target, elements := range model {
		start := 0
		for _, origin := range t.Perm(t.size) {
			n := t.IntN(len(elements) - start + 1)
			fresh := t.data(n, t.Int())
			if origin == t.rank {
				got := make([]int, n)
				err = errors.Join(err, w.Get(got, target, start), same("Get", got, elements[start:][:n]), w.Put(fresh, target, start))
			}
			start += copy(elements[start:], fresh)
		}
	}
	return err
}

// accumulates has all ranks update ranges that overlap.
func (t *trier) accumulates(w *mpi.Win[int], model windowModel) (err error) {
	ops := []struct {
		mpi.Op
		apply func(a, b int) int
	}{
		{mpi.Sum, func(a, b int) int { return a + b }},
		{mpi.Max, func(a, b int) int { return max(a, b) }},
		{mpi.Xor, func(a, b int) int { return a ^ b }},
	}
	for target, elements := range model {
		op := ops[t.IntN(len(ops))]
		for origin := range t.size {
			start := t.IntN(len(elements))
			operand := t.data(t.IntN(len(elements)-start+1), t.Int())
			if origin == t.rank {
				err = errors.Join(err, mpi.Accumulate(w, operand, target, start, op.Op))
			}
			for i, x := range operand {
				elements[start+i] = op.apply(elements[start+i], x)
			}
		}
	}
	return err
}

// tickets has all ranks count up one element, and no two may find the same number in it.
func (t *trier) tickets(w *mpi.Win[int], model windowModel) (err error) {
	target := t.IntN(t.size)
	at, ours := t.IntN(len(model[target])), make([]int, 1+t.IntN(20))
	for i := 0; i < len(ours) && err == nil; i++ {
		if (i+t.rank)%2 == 0 {
			ours[i], err = mpi.FetchAndOp(w, 1, target, at, mpi.Sum)
			continue
		}
		for found := -1; found != ours[i] && err == nil; {
			ours[i] = max(found, 0)
			found, err = mpi.CompareAndSwap(w, ours[i], ours[i]+1, target, at)
		}
	}
	all, want := make([]int, t.size*len(ours)), make([]int, t.size*len(ours))
	for i := range want {
		want[i] = model[target][at] + i
	}
	model[target][at] += len(want)
	err = errors.Join(err, mpi.Allgather(t.c, ours, all))
	slices.Sort(all)
	return errors.Join(err, same("the tickets", all, want))
}

// locks has writers add one to each of two elements in turn. No reader may see only one changed.
func (t *trier) locks(w *mpi.Win[int], model windowModel) (err error) {
	for range 1 + t.IntN(20) {
		target, pair := t.IntN(t.size), make([]int, 2)
		elements := model[target]
		err = errors.Join(err, w.Lock(target), w.Get(pair, target, 0), w.Put([]int{pair[0] + 1}, target, 0))
		runtime.Gosched()
		err = errors.Join(err, w.Put([]int{pair[1] + 1}, target, 1), w.Unlock(target), w.RLock(target), w.Get(pair, target, 0), w.RUnlock(target))
		err = errors.Join(err, same("the difference", []int{pair[0] - pair[1]}, []int{elements[0] - elements[1]}))
		elements[0], elements[1] = elements[0]+t.size, elements[1]+t.size
	}
	return err
}
