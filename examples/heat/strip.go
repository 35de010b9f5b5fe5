package main

import (
	"slices"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// ambient is the temperature around the plate, in degrees Celsius.
const ambient = 20.0

// A strip is one rank's rows of the plate. Rows 1 to rows are its own. Rows 0
// and rows+1 are the halo: copies of the neighbors' nearest rows or, at the
// plate's edge, the ambient temperature.
type strip struct {
	step int       // steps taken
	grid []float64 // temperatures, row by row

	top           int // the plate's row that is our row 1
	rows, columns int
	next          []float64 // scratch space for advance
}

func newStrip(c *mpi.Comm, size int) *strip {
	top, bottom := size*c.Rank()/c.Size(), size*(c.Rank()+1)/c.Size()
	s := &strip{top: top, rows: bottom - top, columns: size}
	s.grid = slices.Repeat([]float64{ambient}, (s.rows+2)*size)
	s.next = slices.Clone(s.grid)
	for i := range s.owned() {
		s.owned()[i] = initial(i%size, top+i/size, size)
	}
	return s
}

// initial returns the temperature at which a cell starts.
func initial(x, y, size int) float64 {
	spots := []struct {
		x, y, radius int // in hundredths of the plate's side
		temperature  float64
	}{{30, 32, 15, 300}, {72, 40, 10, 380}, {48, 74, 12, 260}}

	for _, spot := range spots {
		dx, dy, r := 100*x-spot.x*size, 100*y-spot.y*size, spot.radius*size
		if dx*dx+dy*dy <= r*r {
			return spot.temperature
		}
	}
	return ambient
}

func (s *strip) row(y int) []float64 { return s.grid[y*s.columns:][:s.columns] }

// owned returns the grid without its halo.
func (s *strip) owned() []float64 { return s.grid[s.columns : len(s.grid)-s.columns] }

// layout tells a checkpoint which part of the plate the strip has.
func (s *strip) layout() ckpt.Layout {
	plate := []int{s.columns, s.columns}
	return ckpt.Layout{
		Dims:   plate,
		Local:  mpi.Strided(s.columns, s.rows, s.columns, s.columns),
		Global: mpi.Subarray(plate, []int{s.top, 0}, []int{s.rows, s.columns}),
	}
}

// exchange brings the halo up to date. Talking to ProcNull does nothing, so the
// first and last ranks need no code of their own.
func (s *strip) exchange(c *mpi.Comm) error {
	const tag = 0
	above, below := c.Rank()-1, c.Rank()+1
	if above < 0 {
		above = mpi.ProcNull
	}
	if below == c.Size() {
		below = mpi.ProcNull
	}
	return mpi.WaitAll(
		mpi.Irecv(c, s.row(0), above, tag),
		mpi.Irecv(c, s.row(s.rows+1), below, tag),
		mpi.Isend(c, s.row(1), above, tag),
		mpi.Isend(c, s.row(s.rows), below, tag),
	)
}

// advance takes one step: each cell becomes the mean of itself and its four
// neighbors. No product feeds a sum, so there is no multiply-add for a compiler
// to fuse, and amd64 and arm64 compute the same bits.
func (s *strip) advance() {
	for y := 1; y <= s.rows; y++ {
		above, row, below := s.row(y-1), s.row(y), s.row(y+1)
		next := s.next[y*s.columns:][:s.columns]
		left := ambient
		for x, here := range row {
			right := ambient
			if x+1 < len(row) {
				right = row[x+1]
			}
			next[x] = (here + left + right + above[x] + below[x]) * 0.2
			left = here
		}
	}
	s.grid, s.next = s.next, s.grid
	s.step++
}
