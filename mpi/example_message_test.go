package mpi_test

import (
	"fmt"
	"log"

	"github.com/shmrun/shmrun/mpi"
)

func ExampleSend() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.Send(world, []float64{1.5, 2.5}, 1, 0)
		}
		buf := make([]float64, 2)
		_, err := mpi.Recv(world, buf, 0, 0)
		fmt.Println(buf)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [1.5 2.5]
}

// The status says what the wildcards matched, and how much arrived.
func ExampleRecv() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 1 {
			return mpi.Send(world, []int{4, 5, 6}, 0, 9)
		}
		buf := make([]int, 100)
		status, err := mpi.Recv(world, buf, mpi.AnySource, mpi.AnyTag)
		fmt.Printf("%+v %v\n", status, buf[:status.Count])
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: {Source:1 Tag:9 Count:3} [4 5 6]
}

func ExampleRecvSlice() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.Send(world, []byte("of any length"), 1, 0)
		}
		text, _, err := mpi.RecvSlice[byte](world, 0, 0)
		fmt.Printf("%s\n", text)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: of any length
}

// Every rank passes its number round a ring.
func ExampleSendrecv() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		rank, size := world.Rank(), world.Size()
		got := make([]int, 1)
		_, err := mpi.Sendrecv(world, []int{rank}, (rank+1)%size, 0, got, (rank+size-1)%size, 0)
		if world.Rank() == 0 {
			fmt.Println(got)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [3]
}

func ExampleSendValue() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.SendValue(world, map[string][]int{"odd": {1, 3}, "even": {2}}, 1, 0)
		}
		groups, _, err := mpi.RecvValue[map[string][]int](world, 0, 0)
		fmt.Println(groups)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: map[even:[2] odd:[1 3]]
}

// One rank sends the middle column of a matrix, and the other needs no view.
func ExampleSendView() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			matrix := []int{
				1, 2, 3,
				4, 5, 6,
			}
			return mpi.SendView(world, matrix, mpi.Strided(1, 2, 1, 3), 1, 0)
		}
		column := make([]int, 2)
		_, err := mpi.Recv(world, column, 0, 0)
		fmt.Println(column)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [2 5]
}

func ExampleMprobe() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.Send(world, []int32{7, 8, 9}, 1, 0)
		}
		message, status, err := mpi.Mprobe[int32](world, 0, 0)
		if err != nil {
			return err
		}
		buf := make([]int32, status.Count)
		_, err = mpi.Mrecv(world, buf, message)
		fmt.Println(buf)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [7 8 9]
}

func ExampleIsend() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		peer, got := 1-world.Rank(), make([]int, 1)
		recv := mpi.Irecv(world, got, peer, 0)
		send := mpi.Isend(world, []int{100 + world.Rank()}, peer, 0)
		// Both advance while the rank computes here.
		err := mpi.WaitAll(recv, send)
		if world.Rank() == 0 {
			fmt.Println(got)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [101]
}

// A receive can be one case of a select.
func ExampleIrecv() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 0 {
			return mpi.Send(world, []int{42}, 1, 0)
		}
		buf := make([]int, 1)
		r := mpi.Irecv(world, buf, 0, 0)
		select {
		case <-r.Done():
		case <-world.Context().Done():
			r.Cancel()
		}
		_, err := r.Wait()
		fmt.Println(buf)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [42]
}

// Rank 0 handles results as they come. A request that has been waited for is
// null, so the slice needs no tidying.
func ExampleWaitAny() {
	err := mpi.Run(3, func(world *mpi.Comm) error {
		if rank := world.Rank(); rank != 0 {
			return mpi.Send(world, []int{10 * rank}, 0, 0)
		}
		results := make([]int, 2)
		rs := []mpi.Request{mpi.Irecv(world, results[:1], 1, 0), mpi.Irecv(world, results[1:], 2, 0)}
		for {
			i, status, err := mpi.WaitAny(rs...)
			if err != nil || i == mpi.Undefined {
				return err
			}
			fmt.Println(results[i], "from rank", status.Source)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// 10 from rank 1
	// 20 from rank 2
}

func ExamplePersistent() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		out, in := make([]int, 1), make([]int, 1)
		send := mpi.SendInit(world, out, 1-world.Rank(), 0)
		recv := mpi.RecvInit(world, in, 1-world.Rank(), 0)
		for range 3 {
			out[0] = in[0] + 1
			if err := mpi.WaitAll(mpi.StartAll(recv, send)...); err != nil {
				return err
			}
		}
		if world.Rank() == 0 {
			fmt.Println(in)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [3]
}

func ExampleNewRequest() {
	err := mpi.Run(1, func(world *mpi.Comm) error {
		r, complete := mpi.NewRequest(world, nil, nil)
		go complete(mpi.Status{Count: 512}, nil)
		status, err := r.Wait()
		fmt.Println(status.Count)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 512
}
