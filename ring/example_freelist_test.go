package ring_test

import (
	"fmt"

	"github.com/shmrun/shmrun/ring"
	"github.com/shmrun/shmrun/shm"
)

func ExampleFreeList() {
	const count, size = 1, 4096
	segment, err := shm.Create("fragments", ring.FreeListSize(count, size))
	check(err)
	owner, err := ring.NewFreeList(segment.Bytes(), count, size)
	check(err)
	borrower, err := ring.NewFreeList(segment.Bytes(), count, size) // in any process
	check(err)

	for _, text := range []string{"one fragment", "used again"} {
		fragment, index, err := owner.Take()
		check(err)
		n := copy(fragment, text)

		// The index and n would travel in a ring.
		lent, err := borrower.Fragment(index)
		check(err)
		fmt.Printf("%d: %s\n", index, lent[:n])
		borrower.Return(index)
	}
	check(segment.Close())
	// Output:
	// 0: one fragment
	// 0: used again
}
