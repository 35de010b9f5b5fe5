package ckpt

import (
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/view"
	"github.com/shmrun/shmrun/internal/checkpoint"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// Register makes the variable that ptr points to a part of every checkpoint. It is
// read through ptr each time, so slices that the program swaps or grows are
// followed. Ranks may register different things. Restore reports any mistake.
//
// A slice whose elements hold no pointers is saved as raw memory, which is the
// fast way for bulk data. Anything else must be of a type that mpi.SendValue takes.
//
// Restore makes the variable equal to the one saved. It fills in place what non-nil
// pointers point to, and pointer-free slices that have room, so subslices, memory
// from mpi.Alloc and a rand.Rand over a registered source still work. Maps are
// replaced. A pointer or slice that led into another registered value when they were
// saved, as best := &all[i] does, leads there again, and one that did not has memory
// of its own. docs/checkpoints.md gives the limits.
func (c *Checkpointer) Register(name string, ptr any) {
	c.core().Register("Register", name, store.PerRank, reflect.ValueOf(ptr))
}

// RegisterReplicated is Register for a variable that is the same on every rank. It is
// saved once, and restored on any number of ranks. Every rank must register it, and a
// checkpoint fails if their values differ.
func (c *Checkpointer) RegisterReplicated(name string, ptr any) {
	c.core().Register("RegisterReplicated", name, store.Replicated, reflect.ValueOf(ptr))
}

// RegisterList is Register for this rank's part of one list of any length, such as
// particles. Every rank must register it. On the same number of ranks each gets its own
// part back. On another, the parts are joined in the order of the ranks, and split as
// by mpi.Block.
func RegisterList[T any](cp *Checkpointer, name string, buf *[]T) {
	cp.core().Register("RegisterList", name, store.List, reflect.ValueOf(buf))
}

// A Layout says which elements of a distributed array a rank has. The two views have one
// length, and pair the elements off in order. A rank that has none gives only Dims.
type Layout struct {
	Dims   []int    // the whole array's shape, in row-major order
	Local  mpi.View // selects the part in the rank's slice, leaving out ghosts
	Global mpi.View // says where it lies in the whole
}

// RegisterDistributed makes *buf this rank's part of one array, whose elements hold no
// pointers. Every rank must register it, and a checkpoint fails unless each element is
// in exactly one rank's part.
//
// layout is called at each checkpoint, and by Restore once the other values are back, so
// a decomposition may move. A rank gets the part that it then declares, on any number
// of ranks, and what Local leaves out is not touched. layout may replace *buf. If that
// is then empty, Restore makes a slice that is just long enough.
func RegisterDistributed[T any](cp *Checkpointer, name string, buf *[]T, layout func() Layout) {
	array := checkpoint.Mapped{Scope: store.Distributed, Element: reflect.TypeFor[T]()}
	if buf != nil && layout != nil {
		array.Count = len(*buf)
		array.Locate = func(restoring int) (checkpoint.Place, error) { return locate(buf, layout(), restoring >= 0) }
	}
	cp.core().RegisterMapped("RegisterDistributed", name, array)
}

func locate[T any](buf *[]T, l Layout, restoring bool) (p checkpoint.Place, _ error) {
	local, global := (*view.Shape)(&l.Local), (*view.Shape)(&l.Global)
	volume, err := saved.Volume(l.Dims)
	if err != nil {
		return p, fmt.Errorf("in Dims, %w", err)
	}
	if err := global.Check(volume, true); err != nil {
		return p, fmt.Errorf("in Global, for an array of shape %v, %w", l.Dims, err)
	}
	if local.Len() != global.Len() {
		return p, fmt.Errorf("the views' lengths differ: Local has %d, and Global has %d", local.Len(), global.Len())
	}
	if restoring && len(*buf) == 0 && local.Len() != 0 {
		*buf = make([]T, local.End())
	}
	if err := local.Check(len(*buf), true); err != nil {
		return p, fmt.Errorf("in Local, %w", err)
	}
	p.Whole = datatype.BufferOf(*buf)
	p.Elements = local.Select(p.Whole)
	p.Part, err = saved.NewPart(l.Dims, global.Map(1), 1)
	return p, err
}

// Require makes Restore refuse a checkpoint that was taken with another value under
// this name, such as the size of a grid. The value is copied now, and must be of a
// type that mpi.SendValue takes. On another number of ranks, it is compared
// with that of the same rank, or else of the last. Restore reports any mistake.
func (c *Checkpointer) Require(name string, value any) {
	c.core().Require(name, reflect.ValueOf(value))
}
