package hang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shmrun/shmrun/internal/job"
)

// findStuck reports, for each rank, whether nothing can end any of its waits. It starts
// with all the ranks that slept while the reports were collected, and repeatedly drops
// those that a rank which is not stuck could release.
func findStuck(ranks []rankState) []bool {
	stuck, moving := make([]bool, len(ranks)), 0
	for rank, s := range ranks {
		if stuck[rank] = len(s.Blocked) != 0 && !s.woke && !s.Busy && !s.MayEnd; !stuck[rank] && s.state != job.Finished {
			moving++
		}
	}
	hopeless := func(op job.Operation) bool {
		return op.WorldPeer == job.Any && moving == 0 || op.WorldPeer >= 0 && op.WorldPeer < len(ranks) && stuck[op.WorldPeer]
	}
	mayReturn := func(b job.Blocked) bool {
		if b.Any && len(b.Pending) != 0 {
			return b.More != 0 && moving != 0 || slices.ContainsFunc(b.Pending, func(op job.Operation) bool { return !hopeless(op) })
		}
		return moving != 0 && !slices.ContainsFunc(b.Pending, hopeless)
	}
	for before := -1; moving != before; {
		before = moving
		for rank, s := range ranks {
			if stuck[rank] && (s.MoreBlocked != 0 && moving != 0 || slices.ContainsFunc(s.Blocked, mayReturn)) {
				stuck[rank] = false
				moving++
			}
		}
	}
	return stuck
}

// An edge of the wait-for graph is a rank, and the call in which it waits for the next.
type edge struct {
	rank int
	call string
}

// findCycle returns stuck ranks that each wait for the next, and the last for the
// first, or nil if there are none.
func findCycle(ranks []rankState) []edge {
	unvisited := findStuck(ranks)
	var visit func(rank int, path []edge) []edge
	visit = func(rank int, path []edge) []edge {
		if i := slices.IndexFunc(path, func(e edge) bool { return e.rank == rank }); i >= 0 {
			return path[i:]
		}
		if rank < 0 || rank >= len(ranks) || !unvisited[rank] {
			return nil
		}
		unvisited[rank] = false
		for _, b := range listed(ranks[rank].Blocked) {
			for _, op := range listed(b.Pending) {
				if cycle := visit(op.WorldPeer, append(path, edge{rank, b.Call})); cycle != nil {
					return cycle
				}
			}
		}
		return nil
	}
	for rank := range ranks {
		if cycle := visit(rank, nil); cycle != nil {
			return cycle
		}
	}
	return nil
}

// describeCycle names the call at each step, and leaves out a long cycle's middle.
func describeCycle(cycle []edge) string {
	const ends = 3
	steps := make([]string, len(cycle))
	for i, e := range cycle {
		steps[i] = fmt.Sprintf("rank %d in %s", e.rank, Printable(e.call))
	}
	if hidden := len(steps) - 2*ends; hidden > 1 {
		steps = slices.Replace(steps, ends, ends+hidden, fmt.Sprintf("%d more", hidden))
	}
	return fmt.Sprintf("wait cycle: %s -> rank %d\n", strings.Join(steps, " -> "), cycle[0].rank)
}
