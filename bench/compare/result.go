package main

import (
	"math"
	"slices"
)

// A run is one job's times, and the floor around it, in nanoseconds.
type run struct {
	before, after float64
	times         map[cell]float64
}

// A record is one candidate's runs of a suite.
type record struct {
	name string
	runs []run
}

// A result is one suite's records. If no peer could take part, it has none.
type result struct {
	suite
	ours   record
	peers  []record
	absent []string // peers that need a CPU for each rank
}

func (r record) time(c cell) float64 {
	var times []float64
	for _, one := range r.runs {
		times = append(times, one.times[c])
	}
	return median(times)
}

// ratio returns the median of our time over theirs, among the pairs of runs
// that saw the same floor, or among all pairs if too few did.
func ratio(ours, theirs record, c cell) float64 {
	const sameWithin, enough = 1.5, 3
	var all, alike []float64
	for _, a := range ours.runs {
		for _, b := range theirs.runs {
			q := a.times[c] / b.times[c]
			all = append(all, q)
			if max(a.before, a.after, b.before, b.after) < sameWithin*min(a.before, a.after, b.before, b.after) {
				alike = append(alike, q)
			}
		}
	}
	if len(alike) >= enough {
		return median(alike)
	}
	return median(all)
}

// ratio returns our ratio to the peer that does best against us.
func (r result) ratio(c cell) (worst float64) {
	for _, peer := range r.peers {
		worst = max(worst, ratio(r.ours, peer, c))
	}
	return worst
}

func (r result) geometricMean() float64 {
	var sum float64
	for _, c := range r.cells {
		sum += math.Log(r.ratio(c))
	}
	return math.Exp(sum / float64(len(r.cells)))
}

func (r result) records() []record { return append([]record{r.ours}, r.peers...) }

func (r result) floors() (floors []float64) {
	for _, each := range r.records() {
		for _, one := range each.runs {
			floors = append(floors, one.before, one.after)
		}
	}
	return floors
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
