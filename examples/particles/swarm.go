package main

import (
	"math/rand/v2"

	"github.com/shmrun/shmrun/mpi"
)

// Positions are integers, so that no result depends on the order of the particles.
const (
	cells     = 4096
	cellWidth = 1000
	ring      = cells * cellWidth
	topSpeed  = 3 * cellWidth
)

type particle struct{ ID, Position, Speed int64 }

func (p particle) cell() int { return int(p.Position / cellWidth) }

// A swarm is one rank's particles.
type swarm struct {
	particles []particle

	crowd             [cells]int64 // scratch space for advance
	outgoing, arrived []mpi.Parcel[particle]
}

func newSwarm(c *mpi.Comm, total int) *swarm {
	first, count := mpi.Block(total, c.Size(), c.Rank())
	s := &swarm{particles: make([]particle, count)}
	for i := range s.particles {
		random := rand.New(rand.NewPCG(uint64(first+i), 1))
		s.particles[i] = particle{int64(first + i), random.Int64N(ring), random.Int64N(2*topSpeed+1) - topSpeed}
	}
	return s
}

// migrate sends each particle to the rank that owns its cell.
func (s *swarm) migrate(c *mpi.Comm) (err error) {
	leaving, staying := map[int][]particle{}, s.particles[:0]
	for _, p := range s.particles {
		if owner := p.cell() * c.Size() / cells; owner == c.Rank() {
			staying = append(staying, p)
		} else {
			leaving[owner] = append(leaving[owner], p)
		}
	}
	s.outgoing = s.outgoing[:0]
	for owner, particles := range leaving {
		s.outgoing = append(s.outgoing, mpi.Parcel[particle]{Rank: owner, Data: particles})
	}
	s.arrived, err = mpi.SparseExchange(c, s.outgoing, s.arrived)
	for _, parcel := range s.arrived {
		staying = append(staying, parcel.Data...)
	}
	s.particles = staying
	return err
}

// advance takes one step. Each particle is slowed by the others in its cell.
func (s *swarm) advance() {
	clear(s.crowd[:])
	for _, p := range s.particles {
		s.crowd[p.cell()]++
	}
	for i := range s.particles {
		p := &s.particles[i]
		p.Position = (p.Position + p.Speed*100/(99+s.crowd[p.cell()]) + ring) % ring
	}
}

// checksum adds up a hash of each particle.
func (s *swarm) checksum() (sum uint64) {
	for _, p := range s.particles {
		sum += rand.NewPCG(uint64(p.ID), uint64(p.Position)).Uint64()
	}
	return sum
}
