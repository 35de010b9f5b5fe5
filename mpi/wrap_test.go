package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/pml"
)

// A spy calls see with every operation.
type spy struct {
	pml.Transport
	see func(pml.Op)
}

func (s spy) Do(op pml.Op) (mpi.Status, error) {
	s.see(op)
	return s.Transport.Do(op)
}

func (s spy) Start(op pml.Op) mpi.Request {
	s.see(op)
	return s.Transport.Start(op)
}

func spying(see func(pml.Op)) mpi.Option {
	return mpi.Wrap(func(below pml.Transport) pml.Transport { return spy{below, see} })
}

func TestAWrapperSeesTheValuesOfAContextThatCannotEnd(t *testing.T) {
	type key struct{}
	var seen []string
	err := bounded(t.Context(), t, 1, func(world *mpi.Comm) error {
		c := world.WithContext(context.WithValue(context.Background(), key{}, "span"))
		_, err := mpi.Sendrecv[int](c, nil, 0, 0, nil, 0, 0)
		return errors.Join(err, mpi.Barrier(c), mpi.Barrier(world))
	}, mpi.Wrap(nil), spying(func(op pml.Op) { seen = append(seen, fmt.Sprintf("%v %v", op.Kind(), op.Context().Value(key{}))) }))
	if want := []string{"Recv span", "Send span", "Collective span", "Collective <nil>"}; err != nil || !slices.Equal(seen, want) {
		t.Errorf("got %q and %v, want %q", seen, err, want)
	}
}

func TestEveryRefusedCreationCountsInLaterNames(t *testing.T) {
	var name string
	err := bounded(t.Context(), t, 1, func(world *mpi.Comm) error {
		grid, err := mpi.NewGrid(world, []int{0}, nil)
		if err != nil {
			return err
		}
		_, badSplit := world.Split(-1, 0)
		_, badSub := world.Sub(1)
		_, badSlice := grid.Sub()
		for _, err := range []error{badSplit, badSub, badSlice} {
			if !errors.Is(err, mpi.ErrArgument) {
				t.Errorf("got %v, want ErrArgument", err)
			}
		}
		dup, err := world.Dup()
		return errors.Join(err, dup.Free())
	}, spying(func(op pml.Op) { name = op.Comm() }))
	if want := "world/4.0"; err != nil || name != want {
		t.Errorf("got %q and %v, want %q", name, err, want)
	}
}
