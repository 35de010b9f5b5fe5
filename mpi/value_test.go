package mpi_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

func TestValueCallsCopyOnceOnEachSide(t *testing.T) {
	const size, ranks = 8 << 20, 3
	type parcel struct{ Rows [][]byte }
	sent := parcel{[][]byte{make([]byte, size/2), make([]byte, size/2)}}
	for _, c := range []struct {
		name string
		call func(*mpi.Comm) error

		encoded, received, decoded int // values, in the whole job
	}{
		{"Send", func(c *mpi.Comm) (err error) {
			switch c.Rank() {
			case 0:
				err = mpi.SendValue(c, sent, 1, 0)
			case 1:
				_, _, err = mpi.RecvValue[parcel](c, 0, 0)
			}
			return err
		}, 1, 1, 1},
		{"Bcast", func(c *mpi.Comm) error { return mpi.BcastValue(c, new(sent), 1) }, 1, 2, 2},
		{"Gather", func(c *mpi.Comm) error {
			_, err := mpi.GatherValue(c, sent, 1)
			return err
		}, 3, 2, 3},
		{"Allgather", func(c *mpi.Comm) error {
			_, err := mpi.AllgatherValue(c, sent)
			return err
		}, 3, 9, 9},
		{"Scatter", func(c *mpi.Comm) error {
			_, err := mpi.ScatterValue(c, []parcel{sent, sent, sent}, 1)
			return err
		}, 3, 2, 3},
	} {
		t.Run(c.name, func(t *testing.T) {
			var before, after runtime.MemStats
			mpitest.Run(t, ranks, func(t testing.TB, world *mpi.Comm) {
				measure := func(stats *runtime.MemStats) error {
					err := mpi.Barrier(world)
					if world.Rank() == 0 {
						runtime.ReadMemStats(stats)
					}
					return errors.Join(err, mpi.Barrier(world))
				}
				if err := errors.Join(measure(&before), c.call(world), measure(&after)); err != nil {
					t.Error(err)
				}
			})
			copies := float64(after.TotalAlloc-before.TotalAlloc) / size
			if want := c.encoded + c.received + c.decoded; copies > float64(want)+0.5 {
				t.Errorf("the ranks allocated %.1f times the value, want %d", copies, want)
			}
		})
	}
}
