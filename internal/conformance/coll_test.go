package conformance

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/colltest"
	"github.com/shmrun/shmrun/internal/datatype"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// underEachAlgorithm runs body with the transport's own choices, and then on shared
// memory with each algorithm forced and with no board. It tells body which
// collectives the setting concerns.
func underEachAlgorithm(t *testing.T, ranks int, body func(t testing.TB, world *mpi.Comm, kinds []call.Kind)) {
	var all []call.Kind
	for kind := range call.Kinds {
		all = append(all, kind)
	}
	under := func(name string, kinds []call.Kind, setting string) {
		t.Run(name, func(t *testing.T) {
			if setting != "" {
				needs(t, sharedMemory)
			}
			run(t, ranks, func(t testing.TB, world *mpi.Comm) { body(t, world, kinds) }, mpitest.Tune(setting))
		})
	}
	under("default", all, "")
	under("no board", all, "heap=0,eager=512")
	for _, name := range colltest.Algorithms() {
		kinds, setting := colltest.Force(name)
		under(name, kinds, "chunk=256,eager=512,"+setting)
	}
}

func collWait(t testing.TB, r mpi.Request) {
	t.Helper()
	_, err := r.Wait()
	check(t, err)
}

func collWant[T comparable](t testing.TB, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// dawdle lets the other ranks get ahead, by a random distance.
func dawdle() {
	for range rand.IntN(3) * rand.IntN(50) {
		runtime.Gosched()
	}
}

func TestNobodyLeavesABarrierBeforeAllHaveEntered(t *testing.T) {
	underEachAlgorithm(t, 5, func(t testing.TB, world *mpi.Comm, kinds []call.Kind) {
		if !slices.Contains(kinds, call.Barrier) {
			return
		}
		arrivals, err := os.OpenFile(filepath.Join(mpitest.SharedDir(t), "arrivals"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o666)
		check(t, err)
		for round := 1; round <= 40; round++ {
			dawdle()
			_, err := arrivals.WriteString("x")
			check(t, err)
			if round%2 == 0 {
				check(t, mpi.Barrier(world))
			} else {
				collWait(t, mpi.Ibarrier(world))
			}
			info, err := arrivals.Stat()
			check(t, err)
			if info.Size() < int64(round*world.Size()) {
				t.Fatalf("left barrier %d after only %d arrivals", round, info.Size())
			}
		}
		check(t, arrivals.Close())
	})
}

func TestIbarrierWaitsForTheLastRank(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		side, err := world.Dup()
		check(t, err)
		for last := range world.Size() {
			var r mpi.Request
			if world.Rank() != last {
				r = mpi.Ibarrier(world)
			}
			for range 20 {
				check(t, mpi.Barrier(side))
				if _, done, err := r.Test(); done && world.Rank() != last {
					t.Fatalf("complete, with error %v, before rank %d entered", err, last)
				}
			}
			check(t, mpi.Barrier(side))
			if world.Rank() == last {
				r = mpi.Ibarrier(world)
			}
			collWait(t, r)
		}
	})
}

func TestCollectivesMatchByStartingOrder(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		dup, err := world.Dup()
		check(t, err)
		same := rand.New(rand.NewPCG(1, 2))
		var finishes []func() error
		for seed := range uint64(200) {
			k := colltest.Case{
				Kind: call.Kind(seed % uint64(call.Kinds)), Count: []int{0, 1, 9, 3000}[same.IntN(4)], Root: same.IntN(world.Size()),
				Nonblocking: same.IntN(4) != 0, InPlace: same.IntN(2) == 0, Seed: seed,
			}
			finishes = append(finishes, k.Start([]*mpi.Comm{world, dup}[same.IntN(2)], datatype.Aligned))
		}
		for _, i := range rand.Perm(len(finishes)) {
			check(t, finishes[i]())
		}
	})
}

func TestCommunicatorsOrderTheirCollectivesApart(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		dup, err := world.Dup()
		check(t, err)
		comms := []*mpi.Comm{world, dup}
		var finishes []func() error
		for i := range comms {
			i = (i + world.Rank()) % 2
			finishes = append(finishes, colltest.Case{Kind: call.Allreduce, Count: 5000, Nonblocking: true, Seed: uint64(i)}.Start(comms[i], datatype.Aligned))
		}
		for _, finish := range finishes {
			check(t, finish())
		}
	})
}

// Rank 0 sends only once its collectives are complete, and they need the others,
// whose wildcards must not catch their traffic.
func TestCollectivesAdvanceDuringAnUnrelatedRecv(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		var finishes []func() error
		for kind := range call.Kinds {
			for _, count := range []int{2, 10_000} {
				finishes = append(finishes, colltest.Case{Kind: kind, Count: count, Root: 3, Nonblocking: true}.Start(world, datatype.Aligned))
			}
		}
		if world.Rank() != 0 {
			got, _, err := mpi.RecvSlice[byte](world, mpi.AnySource, mpi.AnyTag)
			check(t, err)
			collWant(t, "the message", got, 42)
		}
		for _, finish := range finishes {
			check(t, finish())
		}
		for rank := 1; world.Rank() == 0 && rank < world.Size(); rank++ {
			check(t, mpi.Send(world, []byte{42}, rank, 0))
		}
	})
}

func TestRootOnlyBuffersAreIgnoredElsewhere(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		const root = 1
		rank := world.Rank()
		// Rank 0 gives nil, and rank 2 a buffer of a length that suits nothing.
		only := func(atRoot ...int) []int { return [][]int{nil, atRoot, {-1, -1, -1, -1, -1}}[rank] }

		recv := only(0)
		check(t, mpi.Reduce(world, []int{rank + 1}, recv, mpi.Sum, root))
		collWant(t, "Reduce", recv, only(6)...)

		recv = only(0, 0, 0)
		check(t, mpi.Gather(world, []int{rank + 1}, recv, root))
		collWant(t, "Gather", recv, only(1, 2, 3)...)

		ours := []int{0}
		check(t, mpi.Scatter(world, only(10, 11, 12), ours, root))
		collWant(t, "Scatter", ours, 10+rank)

		ours, err := mpi.Scatterv(world, only(20, 21, 22), only(1, 1, 1), nil, root)
		check(t, err)
		collWant(t, "Scatterv", ours, 20+rank)

		recv = only(0, 0, 0)
		got, counts, err := mpi.Gatherv(world, []int{rank + 4}, recv, root)
		check(t, err)
		collWant(t, "Gatherv", recv, only(4, 5, 6)...)
		if rank != root && (got != nil || counts != nil) {
			t.Errorf("Gatherv gave %v and %v away from its root", got, counts)
		}
	})
}

// A spelling is a short text, whose operation is concatenation.
type spelling struct {
	n       int
	letters [15]byte
}

func (s spelling) String() string { return string(s.letters[:s.n]) }

func concatenate(a, b spelling) spelling {
	a.n += copy(a.letters[a.n:], b.String())
	return a
}

func TestOperandsKeepRankOrder(t *testing.T) {
	const alphabet = "abcdefg"
	underEachAlgorithm(t, len(alphabet), func(t testing.TB, world *mpi.Comm, _ []call.Kind) {
		const n = 23
		rank := world.Rank()
		all := slices.Repeat([]spelling{{1, [15]byte{alphabet[rank]}}}, n*world.Size())
		send, recv := all[:n], make([]spelling, n)
		want := func(name, text string, err error) {
			t.Helper()
			check(t, err)
			if i := slices.IndexFunc(recv, func(s spelling) bool { return s.String() != text }); i >= 0 {
				t.Errorf("%s: element %d is %q, want %q", name, i, recv[i], text)
			}
			clear(recv)
		}
		for root := range world.Size() {
			text := map[int]string{root: alphabet}[rank]
			want("ReduceFunc", text, mpi.ReduceFunc(world, send, recv, concatenate, root))
			want("IreduceFunc", text, mpi.WaitAll(mpi.IreduceFunc(world, send, recv, concatenate, root)))
		}
		want("AllreduceFunc", alphabet, mpi.AllreduceFunc(world, send, recv, concatenate))
		want("IallreduceFunc", alphabet, mpi.WaitAll(mpi.IallreduceFunc(world, send, recv, concatenate)))
		want("ReduceScatterFunc", alphabet, mpi.ReduceScatterFunc(world, all, recv, concatenate))
		want("IreduceScatterFunc", alphabet, mpi.WaitAll(mpi.IreduceScatterFunc(world, all, recv, concatenate)))
		want("ScanFunc", alphabet[:rank+1], mpi.ScanFunc(world, send, recv, concatenate))
		want("IscanFunc", alphabet[:rank+1], mpi.WaitAll(mpi.IscanFunc(world, send, recv, concatenate)))
		want("ExscanFunc", alphabet[:rank], mpi.ExscanFunc(world, send, recv, concatenate))
		want("IexscanFunc", alphabet[:rank], mpi.WaitAll(mpi.IexscanFunc(world, send, recv, concatenate)))
	})
}

// Every rank of every job compares with one serial sum, so all have the same bits.
func TestCancellingSumsHaveTheSameBitsEverywhere(t *testing.T) {
	needs(t, fixedOrder)
	operand := func(rank, i int) float64 {
		return [...]float64{1e16, -1e16, 0}[(rank+i)%3] + math.Sqrt(float64(2+rank+7*i))
	}
	var tree func(lo, hi, i int) float64
	tree = func(lo, hi, i int) float64 {
		half := 1
		for 2*half < hi-lo {
			half *= 2
		}
		if hi-lo == 1 {
			return operand(lo, i)
		}
		return tree(lo, lo+half, i) + tree(lo+half, hi, i)
	}
	underEachAlgorithm(t, 7, func(t testing.TB, world *mpi.Comm, kinds []call.Kind) {
		if !slices.Contains(kinds, call.Allreduce) {
			return
		}
		for _, ranks := range []int{3, 5, 6, 7} {
			c, err := world.Split(min(world.Rank()/ranks, 1), 0)
			check(t, err)
			for round := 0; round < 6 && world.Rank() < ranks; round++ {
				buf, want := make([]float64, []int{20, 20, 1001}[round/2]), []float64{}
				orderMatters := false
				for i := range buf {
					buf[i], want = operand(c.Rank(), i), append(want, tree(0, ranks, i))
					orderMatters = orderMatters || want[i] != operand(0, i)+tree(1, ranks, i)
				}
				if dawdle(); round%2 == 0 {
					check(t, mpi.Allreduce(c, buf, buf, mpi.Sum))
				} else {
					collWait(t, mpi.Iallreduce(c, buf, buf, mpi.Sum))
				}
				if !orderMatters {
					t.Fatal("another order would give the same sums")
				}
				collWant(t, "the sums", buf, want...)
			}
			check(t, c.Free())
		}
	})
}

func TestExscanLeavesRankZeroAlone(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		send, recv := []int32{int32(world.Rank() + 2)}, []int32{-7}
		check(t, mpi.Exscan(world, send, recv, mpi.Prod))
		collWant(t, "Exscan", recv, []int32{-7, 2, 6, 24}[world.Rank()])
		collWait(t, mpi.Iexscan(world, send, send, mpi.Prod))
		collWant(t, "Iexscan in place", send, []int32{2, 2, 6, 24}[world.Rank()])
	})
}

func TestEachBuiltInOperation(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		for i, op := range []mpi.Op{mpi.Sum, mpi.Prod, mpi.Min, mpi.Max, mpi.And, mpi.Or, mpi.Xor} {
			buf := []int8{[]int8{13, -3, 7}[world.Rank()]}
			check(t, mpi.Allreduce(world, buf, buf, op))
			collWant(t, op.String(), buf, []int8{17, -17, -3, 13, 5, -1, -9}[i])
		}
		z := []complex128{complex(1, float64(world.Rank()))}
		check(t, mpi.Allreduce(world, z, z, mpi.Prod))
		collWant(t, "a complex product", z, -1+3i)
	})
}

func TestALocationsTieGoesToTheLowestIndex(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		type loc = mpi.Loc[float64]
		rank := world.Rank()
		value := []float64{2, 1, 3, 1, 3}[rank]
		// Indices that rise with the rank, and indices that fall.
		send, recv := []loc{{Value: value, Index: rank}, {Value: value, Index: 10 - rank}}, make([]loc, 2)
		check(t, mpi.AllreduceFunc(world, send, recv, mpi.MinLoc[float64]))
		collWant(t, "MinLoc", recv, loc{Value: 1, Index: 1}, loc{Value: 1, Index: 7})
		check(t, mpi.AllreduceFunc(world, send, recv, mpi.MaxLoc[float64]))
		collWant(t, "MaxLoc", recv, loc{Value: 3, Index: 2}, loc{Value: 3, Index: 6})

		if rank >= 3 {
			send[0].Value = math.NaN()
		}
		for _, f := range []func(a, b loc) loc{mpi.MinLoc[float64], mpi.MaxLoc[float64]} {
			if check(t, mpi.AllreduceFunc(world, send, recv, f)); !math.IsNaN(recv[0].Value) || recv[0].Index != 3 {
				t.Errorf("got %v, want the first NaN", recv[0])
			}
		}
	})
}

// The v forms' cases have empty blocks among their others.
func TestEveryCollectiveWithZeroCountsAndOthers(t *testing.T) {
	run(t, 5, func(t testing.TB, world *mpi.Comm) {
		for kind := range call.Kinds {
			for _, count := range []int{0, 1, 7, 3001} {
				for v := range 4 {
					check(t, colltest.Case{
						Kind: kind, Element: colltest.Element(v % 3), Count: count, Root: (count + v) % world.Size(),
						Nonblocking: v&1 != 0, InPlace: v&2 != 0, Seed: uint64(v),
					}.Run(world))
				}
			}
		}
	})
}

func TestVFormsSizeTheirResults(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		rank := world.Rank()
		ours := slices.Repeat([]int16{int16(rank)}, rank)
		for _, room := range []int{0, 2, 3, 9} {
			var recv []int16
			if room != 0 {
				recv = make([]int16, 1, room)
			}
			got, counts, err := mpi.Allgatherv(world, ours, recv)
			check(t, err)
			collWant(t, "the data", got, 1, 2, 2)
			collWant(t, "the counts", counts, 0, 1, 2)
			if reused := room != 0 && &got[0] == &recv[0]; reused != (room >= 3) {
				t.Errorf("with room for %d, reused is %v", room, reused)
			}
		}

		// Each rank gives all that it has to the next.
		next, before, sendCounts := (rank+1)%3, (rank+2)%3, make([]int, 3)
		sendCounts[next] = len(ours)
		var got []int16
		collWait(t, mpi.Ialltoallv(world, ours, sendCounts, &got, nil))
		collWant(t, "Ialltoallv", got, slices.Repeat([]int16{int16(before)}, before)...)
	})
}

func TestCollectivesOfValues(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		rank, root := world.Rank(), 2
		words := []string{"", "one", strings.Repeat("long", 100_000), "three"}
		for _, blocking := range []bool{true, false} {
			table := map[string]int{strconv.Itoa(rank): rank}
			var (
				gathered, all []string
				ours          string
				errs          [4]error
			)
			if blocking {
				errs[0] = mpi.BcastValue(world, &table, root)
				gathered, errs[1] = mpi.GatherValue(world, words[rank], root)
				all, errs[2] = mpi.AllgatherValue(world, words[rank])
				ours, errs[3] = mpi.ScatterValue(world, words, root)
			} else {
				errs[0] = mpi.WaitAll(mpi.IbcastValue(world, &table, root), mpi.IgatherValue(world, words[rank], &gathered, root),
					mpi.IallgatherValue(world, words[rank], &all), mpi.IscatterValue(world, words, &ours, root))
			}
			collWant(t, "the errors", errs[:], nil, nil, nil, nil)
			if !maps.Equal(table, map[string]int{"2": 2}) {
				t.Errorf("BcastValue left %v", table)
			}
			if !slices.Equal(gathered, map[int][]string{root: words}[rank]) || !slices.Equal(all, words) || ours != words[rank] {
				t.Errorf("gathered %.9q, all gathered %.9q, scattered %.9q", gathered, all, ours)
			}
		}

		var err error
		if rank == root {
			check(t, mpi.BcastValue(world, &words, root))
		} else {
			err = mpi.BcastValue(world, new(map[int]int), root)
			wantError(t, err, mpi.ErrType)
		}
		check(t, mpi.Barrier(world))
	})
}

func TestSmallBlockingCollectivesAllocateNothing(t *testing.T) {
	needs(t, sharedMemory, ownProcess)
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		one, other, all, allOther := make([]float64, 4), make([]float64, 4), make([]float64, 12), make([]float64, 12)
		for _, c := range []struct {
			name string
			call func() error
		}{
			{"Barrier", func() error { return mpi.Barrier(world) }},
			{"Bcast", func() error { return mpi.Bcast(world, one, 1) }},
			{"Reduce", func() error { return mpi.Reduce(world, one, other, mpi.Sum, 1) }},
			{"Allreduce", func() error { return mpi.Allreduce(world, one, one, mpi.Sum) }},
			{"ReduceScatter", func() error { return mpi.ReduceScatter(world, all, one, mpi.Sum) }},
			{"Scan", func() error { return mpi.Scan(world, one, other, mpi.Sum) }},
			{"Exscan", func() error { return mpi.Exscan(world, one, other, mpi.Sum) }},
			{"Gather", func() error { return mpi.Gather(world, one, all, 1) }},
			{"Scatter", func() error { return mpi.Scatter(world, all, one, 1) }},
			{"Allgather", func() error { return mpi.Allgather(world, one, all) }},
			{"Alltoall", func() error { return mpi.Alltoall(world, all, allOther) }},
		} {
			if n := testing.AllocsPerRun(100, func() { check(t, c.call()) }); n != 0 {
				t.Errorf("%s allocates %v times", c.name, n)
			}
		}
	})
}
