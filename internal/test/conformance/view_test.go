package conformance

import (
	"errors"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

func countTo(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

func TestAColumnArrivesInAnotherColumn(t *testing.T) {
	eachScene(t, func(s *scene) {
		rows := (s.size + 3) / 4
		got := make([]int32, 2*rows)
		for _, status := range s.exchange(func() []mpi.Request {
			return list(mpi.IsendView(s.comm, countTo(3*rows), mpi.Strided(2, rows, 1, 3), receiver, 0))
		}, func() []mpi.Request { return list(mpi.IrecvView(s.comm, got, mpi.Strided(1, rows, 1, 2), sender, 0)) }) {
			wantStatus(s, status, sender, 0, rows)
			for row := range rows {
				if got[2*row] != 0 || got[2*row+1] != int32(3*row+2) {
					s.Fatalf("row %d is %v", row, got[2*row:][:2])
				}
			}
		}
	})
}

func TestViewsMatchPlainSlicesAndKeepTheRulesOfLength(t *testing.T) {
	run(t, 2, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == sender {
			block := countTo(24)
			check(t, errors.Join(
				mpi.SendView(world, block, mpi.Subarray([]int{2, 3, 4}, []int{0, 0, 3}, []int{2, 3, 1}), receiver, 0),
				mpi.SendView(world, block, mpi.Indexed([]int{5, 5, 0}), receiver, 0),
				mpi.SendView(world, block, mpi.Strided(4, 2, 2, 2), receiver, 0),
				mpi.SendView(world, block, mpi.View{}, receiver, 0),
				mpi.Send(world, block[1:3], receiver, 0), mpi.Send(world, block[1:5], receiver, 0)))
			return
		}
		wantSlice(t, world, []int32{3, 7, 11, 15, 19, 23})
		wantSlice(t, world, []int32{5, 5, 0})
		wantSlice(t, world, []int32{4, 5, 6, 7})
		wantSlice[int32](t, world, nil)

		buf, v := []int32{9, 9, 9, 9, 9}, mpi.Indexed([]int{4, 0, 2})
		cancelled := mpi.IrecvView(world, buf, v, mpi.AnySource, 1)
		cancelled.Cancel()
		wantError(t, waited(cancelled), mpi.ErrCanceled)
		status, err := mpi.RecvView(world, buf, v, sender, 0)
		check(t, err)
		wantStatus(t, status, sender, 0, 2)
		wantSame(t, "after a short message", buf, []int32{2, 9, 9, 9, 1})
		wantError(t, errorOf(mpi.RecvView(world, buf, v, sender, 0)), mpi.ErrTruncated, "RecvView")
		wantSame(t, "outside the view", []int32{buf[1], buf[3]}, []int32{9, 9})
	})
}
