package pml_test

import (
	"fmt"
	"sync/atomic"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/pml"
)

// A meter counts the bytes that its rank sends, once each send has succeeded.
type meter struct {
	pml.Transport
	sent *atomic.Int64
}

func (m meter) count(op pml.Op, err error) {
	if op.Kind() == pml.Send && err == nil {
		m.sent.Add(int64(len(op.SendBuffer())))
	}
}

func (m meter) Do(op pml.Op) (mpi.Status, error) {
	status, err := m.Transport.Do(op)
	m.count(op, err)
	return status, err
}

func (m meter) Start(op pml.Op) mpi.Request {
	r := m.Transport.Start(op)
	r.OnComplete(func(_ mpi.Status, err error) { m.count(op, err) })
	return r
}

// This wrapper sees blocking calls return and nonblocking ones complete.
func Example_wrapper() {
	var sent atomic.Int64
	metered := mpi.Wrap(func(below pml.Transport) pml.Transport { return meter{below, &sent} })

	err := mpi.Run(2, func(world *mpi.Comm) error {
		buf := make([]float64, 100)
		if world.Rank() == 0 {
			return mpi.Send(world, buf, 1, 0)
		}
		return mpi.WaitAll(mpi.Irecv(world, buf, 0, 0), mpi.Isend(world, []byte("hi"), 1, 0), mpi.Irecv(world, make([]byte, 2), 1, 0))
	}, metered)
	fmt.Println(sent.Load(), "bytes;", err)
	// Output: 802 bytes; <nil>
}
