// Heat lets hot spots spread over a square plate, and draws the result.
//
//	shmrun -n 8 go run ./examples/heat -size 512 -steps 3000 -output heat.png
//
// Each rank owns a strip of rows, and trades its first and last with its
// neighbors before every step. The checksum that heat prints is the same for
// any number of ranks.
//
// With shmrun's --ckpt-dir and --ckpt-every, a job that was killed or stopped goes
// on where it left off when the command is run again, on any number of ranks.
package main

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// maxSize makes a grid of 2 GiB, all of which rank 0 holds to draw it.
const maxSize = 1 << 14

type options struct {
	size, steps int
	output      string
	timed       bool
}

func main() {
	var o options
	flag.IntVar(&o.size, "size", 512, "`cells` along each side of the plate")
	flag.IntVar(&o.steps, "steps", 3000, "`number` of time steps")
	flag.StringVar(&o.output, "output", "heat.png", "PNG `file` to write")
	flag.BoolVar(&o.timed, "time", false, "print how long the steps took")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	mpi.Main(func(world *mpi.Comm) error { return run(world, o, os.Stdout) })
}

func run(c *mpi.Comm, o options, stdout io.Writer) error {
	if err := o.check(c.Size()); err != nil {
		return err
	}
	s := newStrip(c, o.size)
	cp, err := ckpt.Open(c)
	if err != nil {
		return err
	}
	cp.Require("size", o.size)
	cp.RegisterReplicated("step", &s.step)
	ckpt.RegisterDistributed(cp, "grid", &s.grid, s.layout)
	if _, err := cp.Restore(); err != nil {
		return err
	}
	if err := mpi.Barrier(c); err != nil {
		return err
	}
	start := time.Now()
	for s.step < o.steps {
		if err := cp.Point(); err != nil {
			return err
		}
		if err := s.exchange(c); err != nil {
			return err
		}
		s.advance()
	}

	plate, _, err := mpi.Gatherv(c, s.owned(), nil, 0)
	if err != nil || c.Rank() != 0 {
		return err
	}
	if o.timed {
		fmt.Fprintf(stdout, "Steps and gather (ranks: %d, %.3f s)\n", c.Size(), time.Since(start).Seconds())
	}
	fmt.Fprintf(stdout, "%dx%d cells after %d steps: checksum %s\n", o.size, o.size, s.step, checksum(plate))
	return writePNG(o.output, plate, o.size)
}

// check refuses bad options before any work is done.
func (o options) check(ranks int) error {
	if o.size < ranks || o.size > maxSize {
		return fmt.Errorf("-size %d: want from %d (a row for each rank) to %d", o.size, ranks, maxSize)
	}
	if o.steps < 0 {
		return fmt.Errorf("-steps %d: want 0 or more", o.steps)
	}
	if strings.HasPrefix(o.output, "-") {
		return fmt.Errorf("-output %s: want a file, not a flag; for a file of that name, write ./%[1]s", o.output)
	}
	if err := replaceable(o.output); err != nil {
		return fmt.Errorf("-output %s: %w", o.output, err)
	}
	return nil
}

// checksum depends on every bit of every cell.
func checksum(cells []float64) string {
	hash := sha256.New()
	var buf [8]byte
	for _, cell := range cells {
		binary.LittleEndian.PutUint64(buf[:], math.Float64bits(cell))
		hash.Write(buf[:])
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
