package ckpt

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// snapshot returns the registered state as sections. If detach is false, raw sections
// are the program's own memory, so the program must not run until they are written.
func (c *Checkpointer) snapshot(detach bool) ([]store.Section, error) {
	if err := c.runCallbacks(beforeSave); err != nil {
		return nil, err
	}
	items := c.items
	// An empty list tells Restore that the aliases that the program starts with are gone.
	if list := c.aliases(); len(list) > 0 || len(c.initialAliases) > 0 {
		items = append(slices.Clip(items), item{Label: aliasLabel, value: reflect.ValueOf(list)})
	}

	sections, measured, size := make([]store.Section, len(items)), make([]*codec.Measured, len(items)), 0
	for i, it := range items {
		s := &sections[i]
		switch s.Label = it.Label; it.Kind {
		case store.Required:
			s.Data = it.encoded
		case store.Raw:
			if s.Data = datatype.BytesOf(it.value); it.value.IsNil() {
				s.Shape |= nilSlice
			}
			if detach {
				size += len(s.Data)
			}
		default:
			var err error
			if measured[i], err = codec.Measure(it.value); err != nil {
				return nil, unencodable(it.Name, err)
			}
			size += measured[i].Len()
		}
	}
	room, err := c.arena.take(size)
	if err != nil {
		return nil, err
	}
	carve := func(n int) (empty []byte) {
		empty, room = room[:0:n], room[n:]
		return empty
	}
	for i := range sections {
		switch s := &sections[i]; {
		case s.Kind == store.Raw && detach:
			s.Data = append(carve(len(s.Data)), s.Data...)
		case s.Kind == store.Encoded:
			if s.Data, err = measured[i].Append(carve(measured[i].Len())); err != nil {
				return nil, unencodable(s.Name, err)
			}
		}
	}
	return sections, nil
}

func unencodable(name string, err error) error {
	return fmt.Errorf("%w: %q: %w", mpi.ErrType, name, err)
}
