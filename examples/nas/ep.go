package main

import (
	"fmt"
	"math"

	"github.com/shmrun/shmrun/mpi"
)

// ep is the embarrassingly parallel benchmark: it turns uniform pairs into
// Gaussian ones by the polar method, and adds them up.
type ep struct {
	pairs int

	sumX, sumY, accepted float64 // published
}

func (p ep) solve(c *mpi.Comm) (string, error) {
	lo, hi := block(c, p.pairs)
	random := generator(271828183)
	random.skip(2 * lo)

	var sumX, sumY, accepted float64
	for range hi - lo {
		x, y := 2*random.draw()-1, 2*random.draw()-1
		if t := x*x + y*y; t <= 1 {
			f := math.Sqrt(-2 * math.Log(t) / t)
			sumX += x * f
			sumY += y * f
			accepted++
		}
	}
	totals := []float64{sumX, sumY, accepted}
	if err := mpi.Allreduce(c, totals, totals, mpi.Sum); err != nil {
		return "", err
	}
	sumX, sumY, accepted = totals[0], totals[1], totals[2]

	const format = "sums %.9f and %.9f of %.0f pairs"
	answer := fmt.Sprintf(format, sumX, sumY, accepted)
	if !near(sumX, p.sumX, 1e-8) || !near(sumY, p.sumY, 1e-8) || accepted != p.accepted {
		return "", fmt.Errorf("%w: %s, want "+format, errUnverified, answer, p.sumX, p.sumY, p.accepted)
	}
	return answer, nil
}
