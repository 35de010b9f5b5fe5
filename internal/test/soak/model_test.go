package soak

import (
	"cmp"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
)

// A pattern is what a receive or probe asks for.
type pattern struct{ source, tag int }

var anything = pattern{mpi.AnySource, mpi.AnyTag}

// An envelope is a message as its receiver's model knows it.
type envelope struct {
	source, tag, length int
	seed                uint64 // of the payload
	blocks              bool   // its sender may start no more until it is received
}

func (p pattern) matches(e envelope) bool {
	return (p.source == mpi.AnySource || p.source == e.source) && (p.tag == mpi.AnyTag || p.tag == e.tag)
}

// An inbox is the messages to one rank on one communicator that no receive has
// taken. Each sender's are in the order of its calls.
type inbox []envelope

// match is MPI's rule. Taken in the order of their calls, receives and probes
// each find the first message left that suits them from whichever sender they
// turn out to get. It returns -1 if there is none.
func (in inbox) match(p pattern, source int) int {
	return slices.IndexFunc(in, func(e envelope) bool { return e.source == source && p.matches(e) })
}

// promised returns the messages that will be sent even if no more are received.
func (in inbox) promised() (sure inbox) {
	stalled := map[int]bool{}
	for _, e := range in {
		if !stalled[e.source] {
			sure = append(sure, e)
			stalled[e.source] = e.blocks
		}
	}
	return sure
}

// certain reports whether a receive must find a message, whatever the earlier
// receives take.
func (in inbox) certain(p pattern, earlier []pattern) bool {
	if p == anything {
		return len(in) > len(earlier)
	}
	candidates := slices.DeleteFunc(in.promised(), func(e envelope) bool { return !p.matches(e) })
	spare := len(candidates)
	for _, rival := range earlier {
		if slices.ContainsFunc(candidates, rival.matches) {
			spare--
		}
	}
	return spare > 0
}

// A partition is communicators that were made together. For each world rank it
// lists the world ranks of the one that it is in, if any.
type partition [][]int

func whole(ranks int) partition {
	all := make([]int, ranks)
	for rank := range all {
		all[rank] = rank
	}
	return slices.Repeat(partition{all}, ranks)
}

// split takes colours and keys by world rank.
func (p partition) split(colors, keys []int) partition {
	parts := make(partition, len(p))
	for rank, members := range p {
		for _, member := range members {
			if colors[member] == colors[rank] && colors[rank] != mpi.Undefined {
				parts[rank] = append(parts[rank], member)
			}
		}
		slices.SortStableFunc(parts[rank], func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	}
	return parts
}

func TestModel(t *testing.T) {
	in := inbox{{source: 0, tag: 1}, {source: 1, tag: 2}, {source: 0, tag: 2, blocks: true}, {source: 0, tag: 3}}
	for _, c := range []struct {
		p            pattern
		source, want int
	}{
		{anything, 0, 0}, {anything, 1, 1}, {pattern{0, 2}, 0, 2}, {pattern{mpi.AnySource, 2}, 0, 2},
		{pattern{0, 2}, 1, -1}, {pattern{1, 1}, 1, -1},
	} {
		if got := in.match(c.p, c.source); got != c.want {
			t.Errorf("%v from %d matches message %d, want %d", c.p, c.source, got, c.want)
		}
	}
	for _, c := range []struct {
		p       pattern
		earlier []pattern
		want    bool
	}{
		{pattern{0, 2}, []pattern{{1, mpi.AnyTag}}, true},
		{pattern{0, 2}, []pattern{{mpi.AnySource, 2}}, false},
		{pattern{0, 3}, nil, false},
		{anything, slices.Repeat([]pattern{anything}, 3), true},
		{anything, slices.Repeat([]pattern{anything}, 4), false},
	} {
		if got := in.certain(c.p, c.earlier); got != c.want {
			t.Errorf("%v after %v: certain is %v", c.p, c.earlier, got)
		}
	}
}
