// Particles moves particles around a ring of cells, where crowded ones slow down.
//
//	shmrun -n 8 --ckpt-dir saved --ckpt-every 10s go run ./examples/particles
//
// Each rank owns a stretch of the cells, and the particles that are in them. So
// particles migrate between ranks at every step, and no rank knows how many it will
// have. A checkpoint saves them as one list, and a job that was stopped goes on with
// any number of ranks. The checksum is the same however it was run.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// maxParticles take 24 GiB.
const maxParticles = 1 << 30

func main() {
	particles := flag.Int("particles", 200_000, "`number` of particles")
	steps := flag.Int("steps", 500, "`number` of time steps")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	mpi.Main(func(world *mpi.Comm) error { return run(world, *particles, *steps, os.Stdout) })
}

func run(c *mpi.Comm, particles, steps int, stdout io.Writer) error {
	if particles < 0 || particles > maxParticles || steps < 0 {
		return fmt.Errorf("-particles %d -steps %d: want from 0 to %d particles, and 0 steps or more", particles, steps, maxParticles)
	}
	s, step := newSwarm(c, particles), 0
	cp, err := ckpt.Open(c)
	if err != nil {
		return err
	}
	cp.Require("count", particles)
	cp.RegisterReplicated("step", &step)
	ckpt.RegisterList(cp, "particles", &s.particles)
	if _, err := cp.Restore(); err != nil {
		return err
	}
	for ; step < steps; step++ {
		if err := cp.Point(); err != nil {
			return err
		}
		// A rank may start with any particles, since this sends each to where it belongs.
		if err := s.migrate(c); err != nil {
			return err
		}
		s.advance()
	}
	sum, err := mpi.AllreduceOne(c, s.checksum(), mpi.Sum)
	if err == nil && c.Rank() == 0 {
		_, err = fmt.Fprintf(stdout, "%d particles after %d steps: checksum %016x\n", particles, step, sum)
	}
	return err
}
