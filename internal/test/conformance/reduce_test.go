package conformance

import (
	"math"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/mpi"
)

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
					waitOK(t, mpi.Iallreduce(c, buf, buf, mpi.Sum))
				}
				if !orderMatters {
					t.Fatal("another order would give the same sums")
				}
				wantElements(t, "the sums", buf, want...)
			}
			check(t, c.Free())
		}
	})
}

func TestExscanLeavesRankZeroAlone(t *testing.T) {
	run(t, 4, func(t testing.TB, world *mpi.Comm) {
		send, recv := []int32{int32(world.Rank() + 2)}, []int32{-7}
		check(t, mpi.Exscan(world, send, recv, mpi.Prod))
		wantElements(t, "Exscan", recv, []int32{-7, 2, 6, 24}[world.Rank()])
		waitOK(t, mpi.Iexscan(world, send, send, mpi.Prod))
		wantElements(t, "Iexscan in place", send, []int32{2, 2, 6, 24}[world.Rank()])
	})
}

func TestEachBuiltInOperation(t *testing.T) {
	run(t, 3, func(t testing.TB, world *mpi.Comm) {
		for i, op := range []mpi.Op{mpi.Sum, mpi.Prod, mpi.Min, mpi.Max, mpi.And, mpi.Or, mpi.Xor} {
			buf := []int8{[]int8{13, -3, 7}[world.Rank()]}
			check(t, mpi.Allreduce(world, buf, buf, op))
			wantElements(t, op.String(), buf, []int8{17, -17, -3, 13, 5, -1, -9}[i])
		}
		z := []complex128{complex(1, float64(world.Rank()))}
		check(t, mpi.Allreduce(world, z, z, mpi.Prod))
		wantElements(t, "a complex product", z, -1+3i)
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
		wantElements(t, "MinLoc", recv, loc{Value: 1, Index: 1}, loc{Value: 1, Index: 7})
		check(t, mpi.AllreduceFunc(world, send, recv, mpi.MaxLoc[float64]))
		wantElements(t, "MaxLoc", recv, loc{Value: 3, Index: 2}, loc{Value: 3, Index: 6})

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
