// Package relay is a program for testing checkpoints. Small and large messages
// cross every Point, and its result depends on every byte of each, and on their
// order.
package relay

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math/rand/v2"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// A Job says what to run.
type Job struct {
	Steps   int
	Large   int // bytes in a large message
	Options []ckpt.Option
	// AtStep, if set, is called before each Point.
	AtStep func(cp *ckpt.Checkpointer, rank, step int) error
}

type state struct {
	step   int
	sums   []uint32 // one for each message received
	counts map[uint32]int
	source *rand.PCG
}

const smalls = 3

// Run returns a line that sums up the job.
func (j Job) Run(world *mpi.Comm) (string, error) {
	backwards, err := world.Split(world.Rank()%2, -world.Rank())
	if err != nil {
		return "", err
	}
	cp, err := ckpt.Open(world, j.Options...)
	if err != nil {
		return "", err
	}
	s := &state{counts: map[uint32]int{}, source: rand.NewPCG(1, uint64(world.Rank()))}
	random := rand.New(s.source)
	cp.Require("large", j.Large)
	cp.Register("step", &s.step)
	cp.Register("sums", &s.sums)
	cp.Register("counts", &s.counts)
	cp.Register("source", s.source)
	restored, err := cp.Restore()
	if err != nil {
		return "", err
	}

	var pending []mpi.Request
	send := func() {
		for _, c := range []*mpi.Comm{world, backwards} {
			for i := range smalls + 1 {
				buf := make([]byte, 8+random.IntN(64))
				if i == 1 {
					buf = make([]byte, j.Large)
				}
				_, _ = rand.NewChaCha8([32]byte{byte(random.Uint32()), byte(s.step), byte(s.digest())}).Read(buf) // it cannot fail
				pending = append(pending, mpi.Isend(c, buf, (c.Rank()+1)%c.Size(), i%2))
			}
		}
	}
	receive := func() error {
		for _, c := range []*mpi.Comm{world, backwards} {
			for range smalls + 1 {
				buf, status, err := mpi.RecvSlice[byte](c, mpi.AnySource, mpi.AnyTag)
				if err != nil {
					return err
				}
				sum := crc32.Update(s.digest()+uint32(status.Source<<8|status.Tag), crc32.IEEETable, buf)
				s.sums = append(s.sums, sum)
				s.counts[sum%16]++
				delete(s.counts, sum/16%16)
			}
		}
		return nil
	}

	if !restored {
		send()
	}
	for ; s.step < j.Steps; s.step++ {
		if j.AtStep != nil {
			err = j.AtStep(cp, world.Rank(), s.step)
		}
		if err := cmp.Or(err, cp.Point()); err != nil {
			return "", err
		}
		if err := receive(); err != nil {
			return "", err
		}
		earlier := pending
		pending = nil
		send()
		if err := mpi.WaitAll(earlier...); err != nil {
			return "", err
		}
	}
	if err := cmp.Or(receive(), mpi.WaitAll(pending...)); err != nil {
		return "", err
	}
	return s.summary(world)
}

func (s *state) digest() uint32 {
	if len(s.sums) == 0 {
		return 0
	}
	return s.sums[len(s.sums)-1]
}

// summary also depends on whether a message is left over.
func (s *state) summary(world *mpi.Comm) (string, error) {
	if err := mpi.Barrier(world); err != nil {
		return "", err
	}
	_, extra, err := mpi.Iprobe[byte](world, mpi.AnySource, mpi.AnyTag)
	if err != nil {
		return "", err
	}
	ours := crc32.ChecksumIEEE(fmt.Append(nil, s.step, s.sums, s.counts, extra))
	all := make([]uint32, world.Size())
	err = mpi.Allgather(world, []uint32{ours}, all)
	return fmt.Sprintf("%08x", all), err
}
