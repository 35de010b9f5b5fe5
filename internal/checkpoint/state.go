package checkpoint

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// An item is a registered variable, a required value or mapped memory.
type item struct {
	store.Label
	value   reflect.Value // the variable, or a copy of the value
	encoded []byte        // the value
	mapped  *Mapped
	element reflect.Type // if it is raw
}

func (it *item) isVariable() bool { return it.Kind != store.Required && it.mapped == nil }

// elementSize is zero unless the item is raw.
func (it *item) elementSize() int {
	if it.element == nil {
		return 0
	}
	return int(it.element.Size())
}

// Register serves the calls of ckpt that register a variable.
func (c *Checkpointer) Register(call, name string, scope store.Scope, ptr reflect.Value) {
	it, err := registered(name, ptr)
	it.Scope = scope
	c.add(call, name, it, err)
}

// Require serves ckpt.Checkpointer.Require.
func (c *Checkpointer) Require(name string, value reflect.Value) {
	it, err := required(name, value)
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

func registered(name string, ptr reflect.Value) (it item, err error) {
	if it.value, err = saved.Variable(ptr); err != nil {
		return item{}, err
	}
	if it.Label, err = saved.LabelOf(name, it.value.Type()); it.Kind == store.Raw {
		it.element = it.value.Type().Elem()
	}
	return it, err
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
	it.Label, err = saved.CodedLabel(store.Required, name, v.Type())
	return it, err
}
