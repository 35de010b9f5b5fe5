package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/pml"
)

// Under "shmrun -n 4" each of four processes prints a line. Run directly, as
// here, the program is a world of one.
func ExampleMain() {
	mpi.Main(func(world *mpi.Comm) error {
		fmt.Println("rank", world.Rank(), "of", world.Size())
		return nil
	})
	// Output: rank 0 of 1
}

// Init and Finalize are for a program that cannot give up its main function.
func ExampleInit() {
	world, err := mpi.Init()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("rank", world.Rank(), "of", world.Size())
	if err := mpi.Finalize(world); err != nil {
		log.Fatal(err)
	}
	// Output: rank 0 of 1
}

func ExampleRun() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		if world.Rank() == 2 {
			return errors.New("no input")
		}
		return mpi.Barrier(world) // fails with ErrAborted
	})
	if failure, ok := errors.AsType[*mpi.RankError](err); ok {
		fmt.Println(failure.Rank, failure.Err)
	}
	// Output: 2 no input
}

func ExampleRunContext() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	err := mpi.RunContext(ctx, 2, func(world *mpi.Comm) error {
		_, err := mpi.Recv(world, make([]int, 1), mpi.AnySource, 0) // nobody sends
		return err
	})
	fmt.Println(errors.Is(err, mpi.ErrAborted), errors.Is(err, context.DeadlineExceeded))
	// Output: true true
}

func ExampleAbort() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		if world.Rank() == 1 {
			mpi.Abort(world, 42)
		}
		return mpi.Barrier(world)
	})
	if failure, ok := errors.AsType[*mpi.RankError](err); ok {
		fmt.Println("rank", failure.Rank, "code", failure.Code)
	}
	// Output: rank 1 code 42
}

func ExampleComm_WithContext() {
	err := mpi.Run(1, func(world *mpi.Comm) error {
		ctx, cancel := context.WithTimeout(world.Context(), time.Millisecond)
		defer cancel()
		_, err := mpi.Recv(world.WithContext(ctx), make([]int, 1), mpi.AnySource, 0)
		return err
	})
	fmt.Println(errors.Is(err, mpi.ErrCanceled), errors.Is(err, context.DeadlineExceeded))
	// Output: true true
}

func ExampleComm_Split() {
	err := mpi.Run(6, func(world *mpi.Comm) error {
		half, err := world.Split(world.Rank()%2, 0)
		if err != nil {
			return err
		}
		members := make([]int, half.Size())
		if err := mpi.Allgather(half, []int{world.Rank()}, members); err != nil {
			return err
		}
		if world.Rank() == 1 {
			fmt.Println(members)
		}
		return half.Free()
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [1 3 5]
}

// Messages on a duplicate never match receives on the original.
func ExampleComm_Dup() {
	err := mpi.Run(1, func(world *mpi.Comm) error {
		private, err := world.Dup()
		if err != nil {
			return err
		}
		if err := mpi.Bsend(private, []int{1}, 0, 0); err != nil {
			return err
		}
		if err := mpi.Bsend(world, []int{2}, 0, 0); err != nil {
			return err
		}
		for _, c := range []*mpi.Comm{world, private} {
			got, _, err := mpi.RecvSlice[int](c, mpi.AnySource, mpi.AnyTag)
			if err != nil {
				return err
			}
			fmt.Println(got)
		}
		return private.Free()
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [2]
	// [1]
}

func ExampleNewGrid() {
	err := mpi.Run(6, func(world *mpi.Comm) error {
		grid, err := mpi.NewGrid(world, []int{0, 0}, []bool{true, false})
		if err == nil && world.Rank() == 0 {
			up, down := grid.Shift(0, 1)
			left, right := grid.Shift(1, 1)
			fmt.Println(grid.Dims(), up, down, left == mpi.ProcNull, right)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [3 2] 4 2 true 1
}

func ExampleAlloc() {
	err := mpi.Run(2, func(world *mpi.Comm) error {
		buf, err := mpi.Alloc[float64](world, 1<<17)
		if err != nil {
			return err
		}
		buf[len(buf)-1] = float64(world.Rank() + 1)
		if err := mpi.Allreduce(world, buf, buf, mpi.Sum); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(buf[len(buf)-1])
		}
		return mpi.Free(world, buf)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 3
}

func ExampleShare() {
	err := mpi.Run(4, func(world *mpi.Comm) error {
		primes, err := mpi.Share(world, 4, 0, func(table []int) error {
			copy(table, []int{2, 3, 5, 7})
			return nil
		})
		if world.Rank() == 3 {
			fmt.Println(primes)
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [2 3 5 7]
}

func ExampleOpenFile() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	name := filepath.Join(dir, "parts")
	runErr := mpi.Run(3, func(world *mpi.Comm) error {
		file, err := mpi.OpenFile(world, name, os.O_WRONLY|os.O_CREATE, 0o666)
		if err != nil {
			return err
		}
		_, err = mpi.WriteOrdered(file, fmt.Appendf(nil, "<%d>", world.Rank()), 0)
		return errors.Join(err, file.Close())
	})
	text, err := os.ReadFile(name)
	if err := errors.Join(runErr, err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", text)
	// Output: <0><1><2>
}

// A sendLog prints each send once it is complete.
type sendLog struct{ pml.Transport }

func (l sendLog) Do(op pml.Op) (mpi.Status, error) {
	defer describe(op)()
	return l.Transport.Do(op)
}

func (l sendLog) Start(op pml.Op) mpi.Request {
	done := describe(op)
	r := l.Transport.Start(op)
	r.OnComplete(func(mpi.Status, error) { done() })
	return r
}

func describe(op pml.Op) (done func()) {
	if op.Kind() != pml.Send {
		return func() {}
	}
	line := fmt.Sprint(op.Name(), ": ", len(op.SendBuffer()), " bytes to rank ", op.Peer())
	return func() { fmt.Println(line) }
}

func ExampleWrap() {
	logged := mpi.Wrap(func(below pml.Transport) pml.Transport { return sendLog{below} })
	err := mpi.Run(2, func(world *mpi.Comm) error {
		buf := make([]int32, 4)
		if world.Rank() == 1 {
			return mpi.WaitAll(mpi.Irecv(world, buf[:1], 0, 0), mpi.Irecv(world, buf[1:], 0, 0))
		}
		if err := mpi.Send(world, buf[:1], 1, 0); err != nil {
			return err
		}
		return mpi.WaitAll(mpi.Isend(world, buf[1:], 1, 0))
	}, logged)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Send: 4 bytes to rank 1
	// Isend: 12 bytes to rank 1
}
