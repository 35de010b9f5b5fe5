//go:build linux

package ckpt_test

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

func TestAnEncodedValueIsCopiedOnce(t *testing.T) {
	const size, slack = 16 << 20, 4 << 20
	allocates := func(what string, limit uint64, f func() error) error {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := f()
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > limit {
			t.Errorf("%s allocated %d bytes for a value of %d", what, after.TotalAlloc-before.TotalAlloc, size)
		}
		return err
	}
	s, rows := newSite(t), make([][]float64, 1024)
	for i := range rows {
		rows[i] = slices.Repeat([]float64{math.Pi}, size/8/len(rows))
	}
	wantError(t, s.open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		cp.Register("rows", &rows)
		_, err := cp.Restore()
		// The one copy is in the arena, off the Go heap.
		return cmp.Or(err, allocates("saving", slack, func() error { return cmp.Or(cp.Save(), stop(cp)) }))
	}), ckpt.ErrStopped)

	must(t, s.open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		var restored [][]float64
		cp.Register("rows", &restored)
		err := allocates("restoring", 2*size+slack, func() error { _, err := cp.Restore(); return err })
		if !slices.EqualFunc(restored, rows, slices.Equal) {
			t.Error("the value has changed")
		}
		return err
	}))
}
