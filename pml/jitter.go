package pml

import (
	"math/rand/v2"
)

// jitter, in tests, widens the gaps between the steps of a protocol.
func (e *Engine) jitter() {
	if e.tuning.Jitter != 0 {
		e.maybeYield()
	}
}

func (e *Engine) maybeYield() {
	if rand.IntN(e.tuning.Jitter) == 0 {
		e.idler.yield()
	}
}
