package mpi_test

import (
	"fmt"
	"log"

	"github.com/shmrun/shmrun/mpi"
)

func ExampleBarrier() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 1 {
			fmt.Println("before")
		}
		err := mpi.Barrier(world)
		if world.Rank() == 0 {
			fmt.Println("after")
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// before
	// after
}

func ExampleBcast() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		shape := make([]int, 2)
		if world.Rank() == 0 {
			shape[0], shape[1] = 640, 480
		}
		err := mpi.Bcast(world, shape, 0)
		if world.Rank() == 3 {
			fmt.Println(shape)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [640 480]
}

func ExampleBcastValue() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		var files []string
		if world.Rank() == 0 {
			files = []string{"a.txt", "b.txt"}
		}
		err := mpi.BcastValue(world, &files, 0)
		if world.Rank() == 3 {
			fmt.Println(files)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [a.txt b.txt]
}

func ExampleReduce() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		most := make([]int, 2)
		err := mpi.Reduce(world, []int{world.Rank(), -world.Rank()}, most, mpi.Max, 0)
		if world.Rank() == 0 {
			fmt.Println(most)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [3 0]
}

func ExampleAllreduce() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		sum := []float64{float64(world.Rank())}
		err := mpi.Allreduce(world, sum, sum, mpi.Sum)
		if world.Rank() == 2 {
			fmt.Println(sum)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [6]
}

func ExampleIallreduce() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		sum := []int{1}
		r := mpi.Iallreduce(world, sum, sum, mpi.Sum)
		// It advances while the rank computes here, leaving sum alone.
		_, err := r.Wait()
		if world.Rank() == 0 {
			fmt.Println(sum)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [4]
}

// Which rank has the least loss?
func ExampleAllreduceFunc() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		loss := []float64{0.7, 0.2, 0.4}[world.Rank()]
		best := []mpi.Loc[float64]{{Value: loss, Index: world.Rank()}}
		err := mpi.AllreduceFunc(world, best, best, mpi.MinLoc[float64])
		if world.Rank() == 0 {
			fmt.Println(best[0].Value, "on rank", best[0].Index)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 0.2 on rank 1
}

func ExampleReduceScatter() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		mine := make([]int, 2)
		err := mpi.ReduceScatter(world, []int{1, 2, 3, 4}, mine, mpi.Sum)
		if world.Rank() == 1 {
			fmt.Println(mine)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [6 8]
}

func ExampleScan() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		factorial := []int{world.Rank() + 1}
		err := mpi.Scan(world, factorial, factorial, mpi.Prod)
		if world.Rank() == 3 {
			fmt.Println(factorial)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [24]
}

// Each rank learns where its items start, among those of all.
func ExampleExscan() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		items, first := []int{10 + world.Rank()}, []int{0}
		err := mpi.Exscan(world, items, first, mpi.Sum)
		if world.Rank() == 2 {
			fmt.Println(first)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [21]
}

func ExampleGather() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		var squares []int
		if world.Rank() == 0 {
			squares = make([]int, world.Size())
		}
		err := mpi.Gather(world, []int{world.Rank() * world.Rank()}, squares, 0)
		if world.Rank() == 0 {
			fmt.Println(squares)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [0 1 4 9]
}

func ExampleScatter() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		var all []int
		if world.Rank() == 0 {
			all = []int{1, 2, 3, 4, 5, 6}
		}
		mine := make([]int, 2)
		err := mpi.Scatter(world, all, mine, 0)
		if world.Rank() == 1 {
			fmt.Println(mine)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [3 4]
}

func ExampleAllgather() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		all := make([]int, world.Size())
		err := mpi.Allgather(world, []int{10 * world.Rank()}, all)
		if world.Rank() == 2 {
			fmt.Println(all)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [0 10 20]
}

func ExampleAllgatherv() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		mine := []int{7, 8, 9}[:world.Rank()+1]
		all, counts, err := mpi.Allgatherv(world, mine, nil)
		if world.Rank() == 0 {
			fmt.Println(all, counts)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [7 7 8 7 8 9] [1 2 3]
}

// With a row on each rank, it transposes a matrix.
func ExampleAlltoall() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		first := 10 * world.Rank()
		row := []int{first, first + 1, first + 2}
		err := mpi.Alltoall(world, row, row)
		if world.Rank() == 1 {
			fmt.Println(row)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [1 11 21]
}

// Rank 0 is to have the numbers below 10, and rank 1 the rest.
func ExampleAlltoallv() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		send, sendCounts := []int{1, 11, 12}, []int{1, 2}
		if world.Rank() == 1 {
			send, sendCounts = []int{2, 3, 4, 13}, []int{3, 1}
		}
		got, counts, err := mpi.Alltoallv(world, send, sendCounts, nil)
		if world.Rank() == 0 {
			fmt.Println(got, counts)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [1 2 3 4] [1 3]
}
