package hang

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shmrun/shmrun/internal/job"
)

// findStuck says of each rank whether nothing can end any of its waits. It starts from
// all that slept through the survey, and drops those that another could still help.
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

// awaited returns the ranks that a rank's blocked calls name.
func awaited(ranks []rankState, rank int) (peers []int) {
	for _, b := range listed(ranks[rank].Blocked) {
		for _, op := range listed(b.Pending) {
			if op.WorldPeer >= 0 && op.WorldPeer < len(ranks) {
				peers = append(peers, op.WorldPeer)
			}
		}
	}
	return peers
}

// findCycle returns stuck ranks that each wait for the next, and the last for the
// first, or nil if there are none.
func findCycle(ranks []rankState) []int {
	var path []int
	stuck := findStuck(ranks)
	seen := make([]bool, len(ranks))
	onPath := make([]bool, len(ranks))
	var visit func(rank int) []int
	visit = func(rank int) []int {
		if onPath[rank] {
			return path[slices.Index(path, rank):]
		}
		if seen[rank] || !stuck[rank] {
			return nil
		}
		seen[rank], onPath[rank], path = true, true, append(path, rank)
		for _, peer := range awaited(ranks, rank) {
			if cycle := visit(peer); cycle != nil {
				return cycle
			}
		}
		onPath[rank], path = false, path[:len(path)-1]
		return nil
	}
	for rank := range ranks {
		if cycle := visit(rank); cycle != nil {
			return cycle
		}
	}
	return nil
}

// describeCycle names the call at each step, and leaves out a long cycle's middle.
func describeCycle(ranks []rankState, cycle []int) string {
	const ends = 3
	steps := make([]string, len(cycle))
	for i, rank := range cycle {
		steps[i] = fmt.Sprintf("rank %d in %s", rank, callAwaiting(&ranks[rank], cycle[(i+1)%len(cycle)]))
	}
	if hidden := len(steps) - 2*ends; hidden > 1 {
		steps = slices.Replace(steps, ends, ends+hidden, fmt.Sprintf("%d more", hidden))
	}
	return fmt.Sprintf("wait cycle: %s -> rank %d\n", strings.Join(steps, " -> "), cycle[0])
}

func callAwaiting(s *rankState, peer int) string {
	for _, b := range s.Blocked {
		for _, op := range b.Pending {
			if op.WorldPeer == peer {
				return Printable(b.Call)
			}
		}
	}
	panic("hang: a cycle with a step that no call makes")
}
