package ckpt_test

import (
	"cmp"
	"errors"
	"math"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/mpi"
)

// stretch registers elements from start to end of an array.
func stretch[T any](cp *ckpt.Checkpointer, dims []int, start, end int) {
	ckpt.RegisterDistributed(cp, "a", new(make([]T, end-start)), func() ckpt.Layout {
		return ckpt.Layout{Dims: dims, Local: span(0, end-start), Global: span(start, end-start)}
	})
}

func bounded(bounds ...int) func(*ckpt.Checkpointer, int) {
	return func(cp *ckpt.Checkpointer, rank int) { stretch[int](cp, []int{3, 3}, bounds[2*rank], bounds[2*rank+1]) }
}

// oddOne has rank 2 register otherwise than the rest.
func oddOne(rest, odd func(*ckpt.Checkpointer)) func(*ckpt.Checkpointer, int) {
	return func(cp *ckpt.Checkpointer, rank int) { []func(*ckpt.Checkpointer){rest, rest, odd}[rank](cp) }
}

func replicated[T any](v T) func(*ckpt.Checkpointer) {
	return func(cp *ckpt.Checkpointer) { cp.RegisterReplicated("a", new(v)) }
}

func empty[T any](dims ...int) func(*ckpt.Checkpointer) {
	return func(cp *ckpt.Checkpointer) { stretch[T](cp, dims, 0, 0) }
}

func list[T any](cp *ckpt.Checkpointer) { ckpt.RegisterList(cp, "a", new([]T)) }

func TestRanksMustAgreeOnWhatTheyShare(t *testing.T) {
	type xy struct{ X, Y int }
	type yx struct{ Y, X int }
	none := func(*ckpt.Checkpointer) {}
	for text, register := range map[string]func(*ckpt.Checkpointer, int){
		"the parts of ranks 1 and 2 overlap, at element [1 2]":                   bounded(0, 3, 3, 6, 5, 9),
		"the parts of ranks 0 and 1 overlap, at element [0 2]":                   bounded(0, 3, 2, 5, 6, 9), // as many as it should have
		"no rank has elements [1 0] to [1 1], after rank 2's, before rank 1's":   bounded(7, 9, 5, 7, 0, 3),
		"no rank has elements [0 0] to [0 0], before rank 0's":                   bounded(1, 3, 3, 6, 6, 9),
		"no rank has elements [2 2] to [2 2], after rank 2's":                    bounded(0, 3, 3, 6, 6, 8),
		"no rank has elements [0] to [3]":                                        oddOne(empty[int](4), empty[int](4)),
		`rank 2: bad argument: "a": in Global`:                                   bounded(0, 3, 3, 6, 6, 10),
		`rank 0: bad argument: "a": in Global`:                                   bounded(6, 10, 3, 6, 0, 3),
		"the shape [0 2] on rank 0, but [2 0] on rank 2":                         oddOne(empty[int](0, 2), empty[int](2, 0)),
		`on rank 2 the distributed array "a" is a []float64, which differs`:      oddOne(empty[int](0), empty[float64](0)),
		`on rank 2 the list "a" is a []ckpt_test.yx, which has the field "Y" in`: oddOne(list[xy], list[yx]),
		`rank 0 has registered "a" as a list, but rank 2 has not`:                oddOne(list[int], replicated([]int{})),
		`rank 2 has registered "a" as a replicated value, but rank 0 has not`:    oddOne(none, replicated(1)),
		`value "a" differs between rank 0 and rank 2`:                            oddOne(replicated(1), replicated(2)),
		`"a" differs between rank 0 and rank 2`:                                  oddOne(replicated([]xy{{1, 2}}), replicated([]xy{{1, 3}})),
		`differs between rank 0 and rank 2`:                                      oddOne(replicated(map[int]int{1: 1}), replicated(map[int]int{2: 1})),
	} {
		s := newSite(t)
		must(t, s.open(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			cp.RegisterReplicated("sound", new(1)) // so that the flaw is not in the first value
			register(cp, world.Rank())
			_, err := cp.Restore()
			wantError(t, cp.Save(), nil, text)
			// A requested checkpoint fails too, and the job goes on.
			if cp.AwaitWrite(); world.Rank() == 0 {
				err = cmp.Or(err, cp.Request(false))
			}
			return cmp.Or(err, mpi.Barrier(world), cp.Point())
		}))
		s.wantWarning(nil, text)
		s.wantGenerations()
	}
}

func TestReplicatedValuesNeedNotHaveEqualBytes(t *testing.T) {
	s := newSite(t)
	must(t, s.open(3, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		losses, padded := map[int]float64{-1: math.NaN()}, []fixtureCell{{1, 2}}
		for i := range 100 {
			losses[i] = float64(i)
		}
		datatype.Bytes(padded)[5] = byte(world.Rank())
		cp.RegisterReplicated("losses", &losses)
		cp.RegisterReplicated("padded", &padded)
		_, err := cp.Restore()
		return errors.Join(err, cp.Save())
	}))
}

func TestAReplicatedValueIsSavedOnce(t *testing.T) {
	s, total := newSite(t), 0
	s.save(4, replicated(make([]byte, 1<<20)))
	for _, data := range s.files() {
		total += len(data)
	}
	if total < 1<<20 || total > 1<<20+4<<10 {
		t.Errorf("the checkpoint has %d bytes", total)
	}
}
