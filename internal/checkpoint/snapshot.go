package checkpoint

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A capture is an item as a checkpoint finds it.
type capture struct {
	item
	Place                    // if it is raw
	measured *codec.Measured // if it is encoded
	data     []byte
}

func (it item) capture() (c capture, err error) {
	switch c.item = it; {
	case it.Kind == store.Required:
		c.data = it.encoded
		return c, nil
	case it.Kind == store.Encoded:
		if c.measured, err = codec.Measure(it.value); err != nil {
			return c, unencodable(it.Name, err)
		}
		if it.Scope == store.List {
			c.Count = uint64(it.value.Len())
		}
		return c, nil
	case it.mapped != nil:
		if c.Place, err = it.locate(-1); err != nil {
			return c, err
		}
	default:
		if c.Elements = datatype.BufferOf(datatype.BytesOf(it.value)); it.value.IsNil() {
			c.Shape |= saved.NilSlice
		}
	}
	c.data = c.Elements.Bytes()
	c.Count = uint64(len(c.data) / it.elementSize())
	return c, nil
}

// room returns how many bytes the capture's data needs of its own, or -1 if it needs no copy.
func (c *capture) room(detach bool) int {
	switch {
	case c.measured != nil:
		return c.measured.Len()
	case c.Kind == store.Raw && (detach || c.Elements.Type.Map != nil):
		return len(c.data)
	}
	return -1
}

// copyTo gives the capture's data the room that it needs.
func (c *capture) copyTo(room []byte) (err error) {
	if c.measured == nil {
		c.Elements.Type.Load(room, c.data, c.data)
		c.data = room
	} else if c.data, err = c.measured.Append(room[:0]); err != nil {
		return unencodable(c.Name, err)
	}
	return nil
}

// writes reports whether an item goes in this rank's file.
func (c *Checkpointer) writes(it *item) bool { return it.Scope != store.Replicated || c.rank == 0 }

// snapshot captures the registered state. If detach is false, raw data may be the program's own
// memory, so the program must not run until it is written.
func (c *Checkpointer) snapshot(detach bool) ([]capture, error) {
	if err := c.runCallbacks(BeforeSave); err != nil {
		return nil, err
	}
	items := c.items
	// An empty list tells Restore that the aliases that the program starts with are gone.
	if list := c.aliases(); len(list) > 0 || len(c.initialAliases) > 0 {
		items = append(slices.Clip(items), item{Label: aliasLabel(), value: reflect.ValueOf(list)})
	}

	state, rooms, size := make([]capture, len(items)), make([]int, len(items)), 0
	for i, it := range items {
		var err error
		if state[i], err = it.capture(); err != nil {
			return nil, err
		}
		rooms[i] = state[i].room(detach && c.writes(&it))
		size += max(rooms[i], 0)
	}
	room, err := c.arena.take(size)
	for i := 0; i < len(state) && err == nil; i++ {
		if n := rooms[i]; n >= 0 {
			err, room = state[i].copyTo(room[:n:n]), room[n:]
		}
	}
	return state, err
}

// sections returns what this rank writes of its state.
func (c *Checkpointer) sections(state []capture) []store.Section {
	sections := make([]store.Section, 0, len(state))
	for _, s := range state {
		if s.Part != nil {
			sections = append(sections, store.Section{Label: store.Label{Kind: store.Selection}, Data: s.Part.Encode()})
		}
		if c.writes(&s.item) {
			sections = append(sections, store.Section{Label: s.Label, Data: s.data})
		}
	}
	return sections
}

// copySize returns about how much room a snapshot takes, apart from encoded values.
func (c *Checkpointer) copySize() (size int) {
	for _, it := range c.items {
		switch {
		case it.Kind != store.Raw || !c.writes(&it):
		case it.mapped != nil:
			size += it.mapped.Count * it.elementSize()
		default:
			size += len(datatype.BytesOf(it.value))
		}
	}
	return size
}

func unencodable(name string, err error) error {
	return fmt.Errorf("%w: %q: %w", mpi.ErrType, name, err)
}
