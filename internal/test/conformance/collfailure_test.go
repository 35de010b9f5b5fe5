package conformance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/test/colltest"
	"github.com/shmrun/shmrun/mpi"
)

// disagree has the ranks make calls that do not match, on a communicator of their
// own, and returns the caller's ErrMismatch if it was one that saw that.
func disagree(t testing.TB, world *mpi.Comm, what string, collective func(*mpi.Comm) error) (seen error) {
	t.Helper()
	c := duplicate(t, world)
	first := collective(c)
	// Every rank returns, although those that have returned do nothing more for the others.
	check(t, mpi.Barrier(world))
	second := mpi.Barrier(c)
	if second == nil {
		t.Fatalf("%s: the communicator still works", what)
	}
	saw := []int{0}
	for _, err := range []error{second, first} {
		switch {
		case errors.Is(err, mpi.ErrMismatch):
			seen, saw[0] = err, 1
		case err != nil && !errors.Is(err, mpi.ErrBroken) && !errors.Is(err, mpi.ErrArgument):
			t.Fatalf("%s: %v", what, err)
		}
	}
	if check(t, mpi.Allreduce(world, saw, saw, mpi.Sum)); saw[0] == 0 {
		t.Fatalf("%s: no rank got ErrMismatch", what)
	}
	wantBrokenButUseful(t, c)
	return seen
}

// wantBrokenButUseful checks that c's collectives fail, that its messages do not,
// and that it can be freed.
func wantBrokenButUseful(t testing.TB, c *mpi.Comm) {
	t.Helper()
	wantError(t, mpi.Bcast(c, []int{0}, c.Rank()), mpi.ErrBroken)
	wantError(t, mpi.WaitAll(mpi.Ibarrier(c)), mpi.ErrBroken)
	wantError(t, errorOf(c.Dup()), mpi.ErrBroken)

	got, before := []int{-1}, (c.Rank()+c.Size()-1)%c.Size()
	check(t, errorOf(mpi.Sendrecv(c, []int{c.Rank()}, (c.Rank()+1)%c.Size(), 0, got, mpi.AnySource, mpi.AnyTag)))
	wantElements(t, "a message", got, before)
	check(t, c.Free())
}

// deviations returns the cases that differ from k in one respect.
func deviations(k colltest.Case, ranks int) (others []colltest.Case) {
	add := func(change func(*colltest.Case)) {
		other := k
		other.Seed++ // so that its data is wrong for those who called k
		change(&other)
		others = append(others, other)
	}
	for kind := range call.Kinds {
		if kind != k.Kind {
			add(func(o *colltest.Case) { o.Kind = kind })
		}
	}
	add(func(o *colltest.Case) { o.Nonblocking = !k.Nonblocking })
	if k.Kind.Rooted() {
		for shift := 1; shift < ranks; shift++ {
			add(func(o *colltest.Case) { o.Root = (k.Root + shift) % ranks })
		}
	}
	switch k.Kind {
	case call.Barrier, call.BcastValue:
		return others
	case call.Gatherv, call.Scatterv, call.Allgatherv, call.Alltoallv:
	default:
		for _, count := range []int{0, k.Count + 1, 50 * k.Count} {
			add(func(o *colltest.Case) { o.Count = count })
		}
	}
	add(func(o *colltest.Case) { o.Element, o.Count = colltest.Triple, k.Count*2/3 }) // as many bytes
	return others
}

func TestDisagreementNeverHangsOrGivesWrongData(t *testing.T) {
	underEachAlgorithm(t, 4, func(t testing.TB, world *mpi.Comm, kinds []call.Kind) {
		rounds := 1
		if long() {
			rounds = 16
		}
		for round := range rounds {
			for _, kind := range kinds {
				for _, count := range []int{3, 300} {
					base := colltest.Case{Kind: kind, Count: count, Root: 1}
					for i := range deviations(base, world.Size()) {
						// Successive trials move the odd rank, and alternate the form.
						v := round + i + int(kind) + count
						base.Nonblocking = v&4 != 0
						k, odd := base, deviations(base, world.Size())[i]
						if world.Rank() == v%4 || v&8 != 0 && world.Rank() == (v+1)%4 {
							k = odd
						}
						_ = disagree(t, world, fmt.Sprintf("%+v against %+v", base, odd), k.Run)
					}
				}
			}
		}
	})
}

func TestEveryRankOfAFailedCollectiveHasTheCause(t *testing.T) {
	gaveUp := errors.New("gave up")
	underEachAlgorithm(t, 4, func(t testing.TB, world *mpi.Comm, _ []call.Kind) {
		for odd := range world.Size() {
			c, sum := duplicate(t, world), []int{0, 0}
			if world.Rank() == odd {
				sum = sum[:1]
			}
			wantError(t, mpi.Allreduce(c, sum, sum, mpi.Sum), mpi.ErrMismatch, "of 8 bytes", "of 16 bytes")

			if c = duplicate(t, world); world.Rank() == odd {
				ctx, cancel := context.WithCancelCause(t.Context())
				cancel(gaveUp)
				c = c.WithContext(ctx)
			}
			wantError(t, mpi.Barrier(c), gaveUp)
		}
		if strings.Contains(t.Name(), "no_board") || !has(t, sharedMemory) {
			check(t, mpi.Barrier(world)) // or a slow rank may hear first that a fast one has finished
		}
	})
}

func TestAMismatchNamesBothSides(t *testing.T) {
	type collective func(*mpi.Comm) error
	allreduce := func(n int, op mpi.Op) collective {
		return func(c *mpi.Comm) error { return mpi.Allreduce(c, make([]int64, n), make([]int64, n), op) }
	}
	bcast := func(root int) collective {
		return func(c *mpi.Comm) error { return mpi.Bcast(c, []int64{0}, root) }
	}
	cases := []struct {
		most, odd collective
		words     []string
	}{
		{mpi.Barrier, allreduce(1, mpi.Sum), []string{"Barrier", "Allreduce"}},
		{mpi.Barrier, func(c *mpi.Comm) error { return mpi.WaitAll(mpi.Ibarrier(c)) }, []string{"Barrier", "Ibarrier"}},
		{bcast(0), bcast(2), []string{"root 0", "root 2"}},
		{bcast(0), bcast(-1), []string{"Bcast", "refused"}},
		{allreduce(1, mpi.Sum), allreduce(100, mpi.Sum), []string{"of 8 bytes", "of 800 bytes"}},
		{allreduce(1, mpi.Sum), allreduce(1, mpi.Max), []string{"Sum", "Max"}},
		{allreduce(1, mpi.Sum), func(c *mpi.Comm) error { return mpi.Allreduce(c, []float64{0}, []float64{0}, mpi.Sum) }, []string{"of int64", "of float64"}},
		{allreduce(1, mpi.Sum), func(c *mpi.Comm) error { return mpi.Allreduce(c, make([]byte, 8), make([]byte, 8), mpi.Sum) }, []string{"of int64", "of byte"}},
		{allreduce(1, mpi.Sum), func(c *mpi.Comm) error {
			return mpi.AllreduceFunc(c, []int64{0}, []int64{0}, func(a, _ int64) int64 { return a })
		}, []string{"Sum", "a function"}},
	}
	underEachAlgorithm(t, 3, func(t testing.TB, world *mpi.Comm, _ []call.Kind) {
		for _, c := range cases {
			ours := []collective{c.most, c.odd, c.most}[world.Rank()]
			// A mismatch that is first seen in a later collective can name only that collective.
			if seen := disagree(t, world, fmt.Sprint(c.words), ours); seen != nil && !strings.Contains(seen.Error(), "earlier collective") {
				wantError(t, seen, mpi.ErrMismatch, append([]string{"rank 1 called"}, c.words...)...)
			}
		}
	})
}

func TestARefusalByAllLeavesTheCommunicatorUsable(t *testing.T) {
	underEachAlgorithm(t, 3, func(t testing.TB, c *mpi.Comm, kinds []call.Kind) {
		one, floats := []int{1}, []float64{1}
		refusals := []struct {
			kind error
			word string
			call func() error
		}{
			{mpi.ErrArgument, "root 3", func() error { return mpi.Bcast(c, one, 3) }},
			{mpi.ErrArgument, "root -1", func() error { return mpi.WaitAll(mpi.Ireduce(c, one, one, mpi.Sum, -1)) }},
			{mpi.ErrArgument, "Xor", func() error { return mpi.Allreduce(c, floats, floats, mpi.Xor) }},
			{mpi.ErrArgument, "Min", func() error { return mpi.Scan(c, []complex64{1}, []complex64{1}, mpi.Min) }},
			{mpi.ErrArgument, "nil", func() error { return mpi.AllreduceFunc(c, one, one, nil) }},
			{mpi.ErrArgument, "must have 3", func() error { return mpi.Allgather(c, one, make([]int, 4)) }},
			{mpi.ErrArgument, "divide", func() error { return mpi.Alltoall(c, one, one) }},
			{mpi.ErrArgument, "sendCounts[1]", func() error { _, _, err := mpi.Alltoallv(c, one, []int{1, -1, 1}, nil); return err }},
			{mpi.ErrType, "string", func() error { return mpi.Bcast(c, []string{""}, 0) }},
		}
		for i := range 5 * len(refusals) {
			// The ranks need not refuse for the same reason.
			for _, j := range []int{i, i + c.Rank()} {
				r := refusals[j%len(refusals)]
				wantError(t, r.call(), r.kind, r.word)
			}
			check(t, colltest.Case{Kind: kinds[i%len(kinds)], Count: i, Nonblocking: i%3 == 0}.Run(c))
		}
	})
}

func TestAContextEndingBreaksTheCommunicator(t *testing.T) {
	underEachAlgorithm(t, 3, func(t testing.TB, world *mpi.Comm, kinds []call.Kind) {
		for _, kind := range kinds {
			for v := range 4 {
				c := duplicate(t, world)
				k := colltest.Case{Kind: kind, Count: 300, Root: 2, Nonblocking: v&1 != 0}
				ctx, cancel := context.WithCancel(t.Context())
				// Rank 2 never makes the call. Some calls can succeed without it, but a barrier cannot.
				both := func(c *mpi.Comm) error {
					finish := k.Start(c, datatype.Aligned)
					barrier := mpi.WaitAll(mpi.Ibarrier(c))
					if err := finish(); err != nil {
						return err
					}
					return barrier
				}
				switch world.Rank() {
				case 0:
					if v&2 != 0 {
						cancel()
					}
					go func() { dawdle(); cancel() }()
					err := both(c.WithContext(ctx))
					wantError(t, err, mpi.ErrCanceled)
					wantError(t, err, context.Canceled)
					wantError(t, err, mpi.ErrBroken)
				case 1:
					err := both(c)
					wantError(t, err, mpi.ErrBroken)
					if wantError(t, err, context.Canceled); errors.Is(err, mpi.ErrCanceled) {
						t.Errorf("%v claims that this rank's call was canceled", err)
					}
				}
				cancel()
				check(t, mpi.Barrier(world))
				wantError(t, mpi.Barrier(c), mpi.ErrBroken)
				wantBrokenButUseful(t, c)
			}
		}
	})
}

func TestACollectiveFailsIfAMemberHasFinished(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		if world.Rank() == 0 {
			return
		}
		if err := mpi.Barrier(world); !errors.Is(err, mpi.ErrBroken) {
			wantError(t, err, mpi.ErrPeerDone)
		}
	})
}
