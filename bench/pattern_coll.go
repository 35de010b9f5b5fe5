package bench

import "github.com/shmrun/shmrun/mpi"

// A collective's size is that of one rank's block. Reductions sum float64s, and
// the v forms move blocks of equal size.
var collectives = []*pattern{
	barrier,
	{
		name: "bcast", operations: 1, blocks: 1,
		step:  func(f *fixture) error { return mpi.Bcast(f.world, f.in.bytes, f.nextRoot()) },
		start: func(f *fixture) mpi.Request { return mpi.Ibcast(f.world, f.in.bytes, f.nextRoot()) },
	},
	{
		name: "reduce", operations: 1, blocks: 1, numeric: true,
		step: func(f *fixture) error { return mpi.Reduce(f.world, f.out.floats, f.in.floats, mpi.Sum, f.nextRoot()) },
		start: func(f *fixture) mpi.Request {
			return mpi.Ireduce(f.world, f.out.floats, f.in.floats, mpi.Sum, f.nextRoot())
		},
	},
	allreduce,
	{
		name: "reducescatter", operations: 1, blocks: perRank, numeric: true,
		step: func(f *fixture) error {
			return mpi.ReduceScatter(f.world, f.out.floats, f.in.floats[:f.size/floatBytes], mpi.Sum)
		},
		start: func(f *fixture) mpi.Request {
			return mpi.IreduceScatter(f.world, f.out.floats, f.in.floats[:f.size/floatBytes], mpi.Sum)
		},
	},
	{
		name: "scan", operations: 1, blocks: 1, numeric: true,
		step:  func(f *fixture) error { return mpi.Scan(f.world, f.out.floats, f.in.floats, mpi.Sum) },
		start: func(f *fixture) mpi.Request { return mpi.Iscan(f.world, f.out.floats, f.in.floats, mpi.Sum) },
	},
	{
		name: "exscan", operations: 1, blocks: 1, numeric: true,
		step:  func(f *fixture) error { return mpi.Exscan(f.world, f.out.floats, f.in.floats, mpi.Sum) },
		start: func(f *fixture) mpi.Request { return mpi.Iexscan(f.world, f.out.floats, f.in.floats, mpi.Sum) },
	},
	{
		name: "gather", operations: 1, blocks: perRank,
		step: func(f *fixture) error { return mpi.Gather(f.world, f.block(f.out.bytes, 0), f.in.bytes, f.nextRoot()) },
		start: func(f *fixture) mpi.Request {
			return mpi.Igather(f.world, f.block(f.out.bytes, 0), f.in.bytes, f.nextRoot())
		},
	},
	{
		name: "gatherv", operations: 1, blocks: perRank,
		step: func(f *fixture) error {
			_, _, err := mpi.Gatherv(f.world, f.block(f.out.bytes, 0), f.in.bytes, f.nextRoot())
			return err
		},
		start: func(f *fixture) mpi.Request {
			return mpi.Igatherv(f.world, f.block(f.out.bytes, 0), f.recvTarget(), &f.gotCounts, f.nextRoot())
		},
	},
	{
		name: "scatter", operations: 1, blocks: perRank,
		step: func(f *fixture) error { return mpi.Scatter(f.world, f.out.bytes, f.block(f.in.bytes, 0), f.nextRoot()) },
		start: func(f *fixture) mpi.Request {
			return mpi.Iscatter(f.world, f.out.bytes, f.block(f.in.bytes, 0), f.nextRoot())
		},
	},
	{
		name: "scatterv", operations: 1, blocks: perRank,
		step: func(f *fixture) error {
			_, err := mpi.Scatterv(f.world, f.out.bytes, f.counts, f.in.bytes, f.nextRoot())
			return err
		},
		start: func(f *fixture) mpi.Request {
			return mpi.Iscatterv(f.world, f.out.bytes, f.counts, f.recvTarget(), f.nextRoot())
		},
	},
	{
		name: "allgather", operations: 1, blocks: perRank,
		step:  func(f *fixture) error { return mpi.Allgather(f.world, f.block(f.out.bytes, 0), f.in.bytes) },
		start: func(f *fixture) mpi.Request { return mpi.Iallgather(f.world, f.block(f.out.bytes, 0), f.in.bytes) },
	},
	{
		name: "allgatherv", operations: 1, blocks: perRank,
		step: func(f *fixture) error {
			_, _, err := mpi.Allgatherv(f.world, f.block(f.out.bytes, 0), f.in.bytes)
			return err
		},
		start: func(f *fixture) mpi.Request {
			return mpi.Iallgatherv(f.world, f.block(f.out.bytes, 0), f.recvTarget(), &f.gotCounts)
		},
	},
	alltoall,
	{
		name: "alltoallv", operations: 1, blocks: perRank,
		step: func(f *fixture) error {
			_, _, err := mpi.Alltoallv(f.world, f.out.bytes, f.counts, f.in.bytes)
			return err
		},
		start: func(f *fixture) mpi.Request {
			return mpi.Ialltoallv(f.world, f.out.bytes, f.counts, f.recvTarget(), &f.gotCounts)
		},
	},
}

// The collectives that other benchmarks use too.
var (
	barrier = &pattern{
		name: "barrier", operations: 1, blocks: 1,
		step:  func(f *fixture) error { return mpi.Barrier(f.world) },
		start: func(f *fixture) mpi.Request { return mpi.Ibarrier(f.world) },
	}
	allreduce = &pattern{
		name: "allreduce", operations: 1, blocks: 1, numeric: true,
		step:  func(f *fixture) error { return mpi.Allreduce(f.world, f.out.floats, f.in.floats, mpi.Sum) },
		start: func(f *fixture) mpi.Request { return mpi.Iallreduce(f.world, f.out.floats, f.in.floats, mpi.Sum) },
	}
	alltoall = &pattern{
		name: "alltoall", operations: 1, blocks: perRank,
		step:  func(f *fixture) error { return mpi.Alltoall(f.world, f.out.bytes, f.in.bytes) },
		start: func(f *fixture) mpi.Request { return mpi.Ialltoall(f.world, f.out.bytes, f.in.bytes) },
	}
)
