package checkpoint

import (
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A Mapped is a value whose elements a datatype selects from memory that stays the
// program's: a distributed array in Go, and any value in C.
type Mapped struct {
	Scope   store.Scope
	Element reflect.Type
	Count   int // about how many elements there are

	// Locate says where they are now. Restore gives it how many have been saved for this
	// rank, or zero for a distributed array. A checkpoint gives it a negative number.
	Locate func(restoring int) (Place, error)
}

// A Place is where a mapped value's elements are.
type Place struct {
	Elements datatype.Buffer

	// Only a distributed array has these.
	Part  *saved.Part
	Whole datatype.Buffer // the slice that the elements are selected from, ghosts and all
}

// RegisterMapped makes a mapped value a part of every checkpoint.
func (c *Checkpointer) RegisterMapped(call, name string, m Mapped) {
	label, err := saved.LabelOf(name, reflect.SliceOf(m.Element))
	if why := datatype.For(m.Element).Err; why != nil {
		err = fmt.Errorf("%w: %w", mpi.ErrType, why)
	} else if m.Locate == nil {
		err = fmt.Errorf("%w: the pointer or the layout is nil", mpi.ErrArgument)
	}
	label.Scope = m.Scope
	c.add(call, name, item{Label: label, mapped: &m, element: m.Element}, err)
}

func (it *item) locate(restoring int) (Place, error) {
	p, err := it.mapped.Locate(restoring)
	if err != nil {
		err = fmt.Errorf("%w: %q: %w", mpi.ErrArgument, it.Name, err)
	}
	return p, err
}

// A mappedLoad is the restoring of a mapped value.
type mappedLoad struct {
	*item
	from saved.Value
}

// plan finds where the elements go, and returns what reads them.
func (m mappedLoad) plan(files *saved.Checkpoint) (read func() error, _ error) {
	count := m.from.Len
	if m.Scope == store.Distributed {
		count = 0
	}
	p, err := m.locate(count)
	if err != nil {
		return nil, err
	}
	if m.from.Scope == store.Distributed {
		if err := files.Fit(m.from.Entry, p.Part); err != nil {
			return nil, fmt.Errorf("%q: %w", m.Name, err)
		}
		return func() error { return files.ReadPart(m.from.Entry, p.Part, p.Elements, m.elementSize()) }, nil
	}
	dst := p.Elements
	if p.Whole.Type != nil { // it was not distributed when it was saved
		dst = p.Whole
	}
	if has := len(dst.Bytes()) / m.elementSize(); has != m.from.Len {
		return nil, fmt.Errorf("%w: %q was saved as a %v of %d elements, and now has %d", mpi.ErrMismatch, m.Name, m.from.Scope, m.from.Len, has)
	}
	return func() error { return m.from.Read(dst) }, nil
}

// fillMapped reads the mapped values, once every rank knows that all of them fit. It is collective.
func (l *load) fillMapped() (err error) {
	reads := make([]func() error, len(l.mapped))
	for i := 0; i < len(reads) && err == nil; i++ {
		reads[i], err = l.mapped[i].plan(l.files)
	}
	if err := l.agree(err); err != nil {
		return err
	}
	for i := 0; i < len(reads) && err == nil; i++ {
		err = reads[i]()
	}
	return l.agree(err)
}
