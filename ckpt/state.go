package ckpt

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// nilSlice, in the shape of a raw section, tells a nil slice from an empty one.
const nilSlice = 1 << 32

// An item is a registered variable or a required value.
type item struct {
	store.Label
	value   reflect.Value // the variable, or a copy of the value
	encoded []byte        // the value
}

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
	it, err := registered(name, reflect.ValueOf(ptr))
	c.add("Register", name, it, err)
}

// Require makes Restore refuse a checkpoint that was taken with another value under
// this name, such as the size of a grid. The value is copied now, and must be of a
// type that mpi.SendValue takes. Restore reports any mistake.
func (c *Checkpointer) Require(name string, value any) {
	it, err := required(name, reflect.ValueOf(value))
	c.add("Require", name, it, err)
}

func (c *Checkpointer) add(call, name string, it item, err error) {
	if !c.opened() {
		return
	}
	switch _, taken := c.named[name]; {
	case c.restoreCalled():
		err = fmt.Errorf("%w: it came after Restore", mpi.ErrArgument)
	case name == "" || len(name) > store.MaxName:
		err = fmt.Errorf("%w: a name has from 1 to %d bytes", mpi.ErrArgument, store.MaxName)
	case taken:
		err = fmt.Errorf("%w: the name is taken", mpi.ErrArgument)
	}
	if err != nil {
		c.deferError(fmt.Errorf("%s(%.64q): %w", call, name, err))
		return
	}
	c.named[name] = len(c.items)
	c.items = append(c.items, it)
}

func registered(name string, ptr reflect.Value) (item, error) {
	if ptr.Kind() != reflect.Pointer || ptr.IsNil() {
		return item{}, fmt.Errorf("%w: want a pointer to a variable, such as &x, that is not nil", mpi.ErrArgument)
	}
	t := ptr.Type().Elem()
	if isRaw(t) {
		return item{Label: label(store.Raw, name, t, uint64(datatype.For(t.Elem()).ID)), value: ptr.Elem()}, nil
	}
	if err := codec.Check(t); err != nil {
		return item{}, fmt.Errorf("%w: %w", mpi.ErrType, err)
	}
	return item{Label: label(store.Encoded, name, t, codec.Shape(t)), value: ptr.Elem()}, nil
}

func required(name string, v reflect.Value) (it item, err error) {
	if !v.IsValid() {
		return item{}, fmt.Errorf("%w: the value is nil", mpi.ErrArgument)
	}
	// Both sides of the comparison will have been through the codec.
	if it.encoded, err = codec.EncodeValue(v); err == nil {
		it.value, err = codec.DecodeValue(bytes.Clone(it.encoded), v.Type())
	}
	if err != nil {
		return item{}, fmt.Errorf("%w: %w", mpi.ErrType, err)
	}
	it.Label = label(store.Required, name, v.Type(), codec.Shape(v.Type()))
	return it, nil
}

func label(kind store.Kind, name string, t reflect.Type, shape uint64) store.Label {
	return store.Label{Kind: kind, Name: name, Type: fmt.Sprintf("%.200s", t), Shape: shape}
}

// isRaw reports whether t is a slice whose memory is all there is to it.
func isRaw(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && datatype.For(t.Elem()).Err == nil
}
