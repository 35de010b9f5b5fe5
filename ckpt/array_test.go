package ckpt_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

func span(start, n int) mpi.View { return mpi.Strided(start, 1, n, n) }

// A piece is a rank's layout, with the indices that its views select.
type piece struct {
	ckpt.Layout
	local, global []int
	room          int
}

// box returns the indices that Subarray selects.
func box(dims, starts, sizes []int) []int {
	indices := []int{0}
	for d := range dims {
		var next []int
		for _, outer := range indices {
			for i := range sizes[d] {
				next = append(next, outer*dims[d]+starts[d]+i)
			}
		}
		indices = next
	}
	return indices
}

// blocks splits a three-dimensional array along the axes by parts, with ghosts around each block.
func blocks(dims []int, parts [3]int, ghosts int) (pieces []piece) {
	for rank := range parts[0] * parts[1] * parts[2] {
		starts, sizes, padded := make([]int, 3), make([]int, 3), make([]int, 3)
		for d, at := range []int{rank / parts[2] / parts[1], rank / parts[2] % parts[1], rank % parts[2]} {
			starts[d], sizes[d] = mpi.Block(dims[d], parts[d], at)
			padded[d] = sizes[d] + 2*ghosts
		}
		inside := []int{ghosts, ghosts, ghosts}
		pieces = append(pieces, piece{
			ckpt.Layout{Dims: dims, Local: mpi.Subarray(padded, inside, sizes), Global: mpi.Subarray(dims, starts, sizes)},
			box(padded, inside, sizes), box(dims, starts, sizes), padded[0] * padded[1] * padded[2],
		})
	}
	return pieces
}

// decomposition returns blocks, elements dealt out in turn, or elements scattered at random.
func decomposition(random *rand.Rand, dims []int) (pieces []piece) {
	ranks, volume := 1+random.IntN(7), dims[0]*dims[1]*dims[2]
	switch random.IntN(4) {
	case 0:
		for rank := range ranks {
			n := (volume - rank + ranks - 1) / ranks
			p := piece{ckpt.Layout{Dims: dims, Local: span(1, n), Global: mpi.Strided(rank, n, 1, ranks)}, nil, nil, n + 2}
			for i := range n {
				p.local, p.global = append(p.local, 1+i), append(p.global, rank+i*ranks)
			}
			pieces = append(pieces, p)
		}
	case 1:
		order := random.Perm(volume)
		for rank := range ranks {
			first, n := mpi.Block(volume, ranks, rank)
			local, global := random.Perm(n + 3)[:n], order[first:][:n]
			pieces = append(pieces, piece{ckpt.Layout{Dims: dims, Local: mpi.Indexed(local), Global: mpi.Indexed(global)}, local, global, n + 3})
		}
	default:
		pieces = blocks(dims, [3]int{1 + random.IntN(2), 1 + random.IntN(2), 1 + random.IntN(3)}, random.IntN(2))
	}
	return pieces
}

// filled returns a piece's buffer at a version. Its ghosts are as given.
func (p piece) filled(version int, ghost int64) []int64 {
	buf := slices.Repeat([]int64{ghost}, p.room)
	for i, at := range p.local {
		buf[at] = int64(p.global[i])<<8 + int64(version)
	}
	return buf
}

// advance resumes an array at a version, unless that is zero, and saves the next. It saves in the
// background if the version is odd.
func advance(s *site, pieces []piece, version int) error {
	err := s.open(len(pieces), func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		p := pieces[world.Rank()]
		buf := slices.Repeat([]int64{-1}, p.room)
		ckpt.RegisterDistributed(cp, "a", &buf, func() ckpt.Layout { return p.Layout })
		if _, err := cp.Restore(); err != nil {
			return err
		}
		if version != 0 && !slices.Equal(buf, p.filled(version, -1)) {
			return fmt.Errorf("version %d came back wrong, on %d ranks", version, len(pieces))
		}
		if buf = p.filled(version+1, -2); version%2 == 0 {
			return stop(cp)
		}
		err := cmp.Or(cp.Request(false), mpi.Barrier(world), cp.Point())
		clear(buf)
		return cmp.Or(err, cp.Close(), mpi.Barrier(world), ckpt.ErrStopped)
	})
	if errors.Is(err, ckpt.ErrStopped) {
		return errors.Join(s.warnings...)
	}
	return err
}

func TestAnArrayMovesBetweenAnyDecompositions(t *testing.T) {
	for seed := range uint64(40) {
		random, s := rand.New(rand.NewPCG(seed, 0)), newSite(t, ckpt.FS(storetest.NewMem()))
		dims := []int{random.IntN(6), 1 + random.IntN(9), 1 + random.IntN(12)}
		if seed%10 == 0 { // with gaps too long to read through, and runs that take several reads
			dims = []int{3, 20, 2100}
		}
		for version := range 5 {
			if err := advance(s, decomposition(random, dims), version); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
	}
}

// A counted is a file system that adds up the bytes that are read.
type counted struct {
	store.FS
	bytes *atomic.Int64
}

type countedFile struct {
	store.File
	bytes *atomic.Int64
}

func (c counted) OpenFile(path string, flag int) (store.File, error) {
	f, err := c.FS.OpenFile(path, flag)
	return countedFile{f, c.bytes}, err
}

func (f countedFile) ReadAt(b []byte, off int64) (int, error) {
	f.bytes.Add(int64(len(b)))
	return f.File.ReadAt(b, off)
}

func TestARankReadsItsPartAndVerifiesAsMuch(t *testing.T) {
	const ranks, share = 8, 4 << 20
	dims, disk := []int{1, 1024, 4096}, storetest.NewMem()
	s := newSite(t, ckpt.FS(disk))
	must(t, advance(s, blocks(dims, [3]int{1, 2, 1}, 0), 0))
	for _, parts := range [][3]int{{1, ranks, 1}, {1, 1, ranks}} {
		pieces := blocks(dims, parts, 1)
		wantError(t, s.run(ranks, func(world *mpi.Comm) error {
			var read atomic.Int64
			cp, err := ckpt.Open(world, append(s.opts(), ckpt.FS(counted{disk, &read}))...)
			if err != nil {
				return err
			}
			ckpt.RegisterDistributed(cp, "a", new([]int64), func() ckpt.Layout { return pieces[world.Rank()].Layout })
			if _, err = cp.Restore(); read.Load() < share || read.Load() > 3*share {
				t.Errorf("rank %d of %v read %d bytes for a part of %d", world.Rank(), parts, read.Load(), share)
			}
			return cmp.Or(err, ckpt.ErrStopped)
		}), ckpt.ErrStopped)
	}
}

func TestADecompositionMayDependOnRestoredValues(t *testing.T) {
	s := newSite(t)
	for run, cut := range []int{3, 0} {
		wantError(t, s.open(2+run, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			whole, cut := []int{10, 11, 12, 13, 14}, cut
			var own []int
			bounds := func() []int { return []int{0, cut, 5, 5}[world.Rank():] }
			ckpt.RegisterDistributed(cp, "a", &own, func() ckpt.Layout {
				b := bounds()
				return ckpt.Layout{Dims: []int{5}, Local: span(0, b[1]-b[0]), Global: span(b[0], b[1]-b[0])}
			})
			cp.RegisterReplicated("cut", &cut)
			restored, err := cp.Restore()
			want := whole[bounds()[0]:bounds()[1]]
			if restored != (run == 1) || restored && (cut != 3 || !slices.Equal(own, want)) {
				t.Errorf("rank %d has %v, with the cut at %d", world.Rank(), own, cut)
			}
			own = want
			return cmp.Or(err, stop(cp))
		}), ckpt.ErrStopped)
	}
}

func TestALayoutThatDoesNotFitIsRefused(t *testing.T) {
	s := newSite(t)
	must(t, advance(s, blocks([]int{1, 2, 4}, [3]int{1, 2, 1}, 0), 0))
	dims := []int{1, 2, 4}
	for text, layout := range map[string]ckpt.Layout{
		"saved with the shape [1 2 4], and now has [1 4 2]":              {Dims: []int{1, 4, 2}},
		"in Dims, the array has 0 dimensions":                            {},
		"more than 2^50 elements":                                        {Dims: []int{1 << 30, 1 << 30}},
		"in Global, for an array of shape [1 2 4], view selects index 8": {Dims: dims, Local: span(0, 2), Global: span(7, 2)},
		"selects index 3 more than once":                                 {Dims: dims, Local: span(0, 2), Global: mpi.Indexed([]int{3, 3})},
		"Local has 2, and Global has 3":                                  {Dims: dims, Local: span(0, 2), Global: span(0, 3)},
		"in Local, view selects index 4 of a slice of length 4":          {Dims: dims, Local: span(0, 5), Global: span(0, 5)},
	} {
		s.unchanged(func() {
			wantError(t, s.restore(3, func(cp *ckpt.Checkpointer) {
				ckpt.RegisterDistributed(cp, "a", new(make([]int64, 4)), func() ckpt.Layout { return layout })
			}), nil, `"a"`, text)
		})
	}
	for _, register := range []func(*ckpt.Checkpointer){
		func(cp *ckpt.Checkpointer) { ckpt.RegisterDistributed(cp, "a", new([]int64), nil) },
		func(cp *ckpt.Checkpointer) {
			ckpt.RegisterDistributed[int64](cp, "a", nil, func() ckpt.Layout { panic(1) })
		},
		func(cp *ckpt.Checkpointer) {
			ckpt.RegisterDistributed(cp, "a", new([]string), func() ckpt.Layout { panic(1) })
		},
	} {
		wantError(t, s.restore(1, register), nil, `RegisterDistributed("a")`)
	}
}
