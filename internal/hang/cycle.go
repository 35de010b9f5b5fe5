package hang

import (
	"fmt"
	"slices"
	"strings"
)

// awaited returns the ranks that a rank's blocked calls name.
func awaited(ranks []sighting, rank int) (peers []int) {
	for _, b := range listed(ranks[rank].Blocked) {
		for _, op := range listed(b.Pending) {
			if op.WorldPeer >= 0 && op.WorldPeer < len(ranks) {
				peers = append(peers, op.WorldPeer)
			}
		}
	}
	return peers
}

// findCycle returns ranks that each wait for the next, and the last for the
// first, or nil if there are none.
func findCycle(ranks []sighting) []int {
	var path []int
	seen := make([]bool, len(ranks))
	onPath := make([]bool, len(ranks))
	var visit func(rank int) []int
	visit = func(rank int) []int {
		if onPath[rank] {
			return path[slices.Index(path, rank):]
		}
		if seen[rank] {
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
func describeCycle(ranks []sighting, cycle []int) string {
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

func callAwaiting(s *sighting, peer int) string {
	for _, b := range s.Blocked {
		for _, op := range b.Pending {
			if op.WorldPeer == peer {
				return Printable(b.Call)
			}
		}
	}
	panic("hang: a cycle with a step that no call makes")
}
