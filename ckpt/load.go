package ckpt

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"reflect"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A load is the restoring of one rank's verified file. Nothing that the program
// can see changes until apply.
type load struct {
	*Checkpointer
	file    *store.Reader
	raw     []rawLoad
	decoded []decodedLoad
	listed  *[]alias // nil if the file has no list of aliases

	described map[string]*call.Group // the communicators that the file has described, by name
	messages  []call.SavedMessage
}

type rawLoad struct {
	slice reflect.Value
	entry store.Entry
}

func (r rawLoad) len() int { return int(r.entry.Size / int64(r.slice.Type().Elem().Size())) }

type decodedLoad struct{ variable, saved reflect.Value }

// check matches the file with what the rank has registered, and reads all of it
// but the raw sections.
func (l *load) check() error {
	entries, err := l.file.Sections()
	if err != nil {
		return err
	}
	missing := maps.Clone(l.named)
	for _, e := range entries {
		switch i, expected := missing[e.Name]; {
		case e.Kind == store.Message, e.Kind == store.Communicator, e.Kind == aliasLabel.Kind && e.Name == aliasLabel.Name:
			err = l.checkUnregistered(e)
		case !expected:
			err = fmt.Errorf("it has %.64q (%.200q), which is neither registered nor required", e.Name, e.Type)
		default:
			delete(missing, e.Name)
			err = l.checkItem(&l.items[i], e)
		}
		if err != nil {
			return err
		}
	}
	for _, it := range l.items {
		if _, lacks := missing[it.Name]; lacks {
			return fmt.Errorf("it lacks %q", it.Name)
		}
	}
	return nil
}

// read returns a section's data. Package store has checked its size against the
// file's.
func (l *load) read(e store.Entry) ([]byte, error) {
	data := make([]byte, e.Size)
	return data, l.file.Read(e, data)
}

// checkUnregistered reads a section that holds no value of the program's: the list of
// aliases, a communicator or a message.
func (l *load) checkUnregistered(e store.Entry) error {
	data, err := l.read(e)
	switch {
	case err != nil:
		return err
	case e.Kind == aliasLabel.Kind:
		l.listed = new([]alias)
		return codec.Decode(data, l.listed)
	case l.self.Engine == nil:
		return fmt.Errorf("%w: it has messages in flight, which cannot be restored over a system MPI", errors.ErrUnsupported)
	case e.Kind == store.Communicator:
		return l.addCommunicator(e.Name, data)
	}
	return l.addMessage(e, data)
}

func (l *load) checkItem(it *item, e store.Entry) error {
	shape := e.Shape
	if e.Kind == store.Raw {
		shape &^= nilSlice
	}
	switch {
	case (e.Kind == store.Required) != (it.Kind == store.Required):
		return fmt.Errorf("%q was required in one run and registered in the other", it.Name)
	case e.Kind != it.Kind || shape != it.Shape:
		return fmt.Errorf("%w: %q was saved as %.200q, which differs in shape from this program's %s", mpi.ErrType, it.Name, e.Type, it.Type)
	case e.Kind == store.Raw:
		if e.Size%int64(it.value.Type().Elem().Size()) != 0 || e.Shape&nilSlice != 0 && e.Size != 0 {
			return fmt.Errorf("%w: %q has %d bytes, which is impossible for this %s", mpi.ErrType, it.Name, e.Size, it.Type)
		}
		l.raw = append(l.raw, rawLoad{it.value, e})
		return nil
	}
	data, err := l.read(e)
	if err != nil || e.Kind == store.Required && bytes.Equal(data, it.encoded) { // only its bytes make a NaN equal
		return err
	}
	saved, err := codec.DecodeValue(data, it.value.Type())
	switch {
	case err != nil:
		return fmt.Errorf("%q: %w", it.Name, err)
	case e.Kind == store.Encoded:
		l.decoded = append(l.decoded, decodedLoad{it.value, saved})
	case !codec.Equal(it.value, saved):
		return fmt.Errorf("it requires %q to be %.200s, but that is %.200s", it.Name, fmt.Sprint(saved), fmt.Sprint(it.value))
	}
	return nil
}

// apply fills the variables and replays the messages.
func (l *load) apply() error {
	if l.listed != nil {
		l.separate(l.initialAliases, *l.listed)
	}
	f := l.spans().filler()
	for _, d := range l.decoded {
		f.fill(d.variable, d.saved, 0)
	}
	if err := l.fillRaw(f); err != nil {
		return err
	}
	f.finish()
	if l.listed == nil {
		l.listed = new(l.likelyAliases(l.initialAliases))
	}
	l.warn("two values no longer share memory", l.rejoin(*l.listed))

	for i, m := range l.messages {
		l.self.Engine.Replay(m)
		l.messages[i].Payload = nil // the engine has a copy
	}
	return nil
}

func (l *load) spans() (s spans) {
	for _, d := range l.decoded {
		s = append(s, spanOf(variableSpan, d.variable.Addr()))
		s.addWithin(d.variable, d.saved, 0)
	}
	for _, r := range l.raw {
		s = append(s, spanOf(variableSpan, r.slice.Addr()))
		s.addSlice(r.slice, r.len())
	}
	return s
}

// fillRaw reads the raw sections straight into their slices, where it may.
func (l *load) fillRaw(f *filler) error {
	var direct []rawLoad
	for _, r := range l.raw {
		if !f.embedded[r.slice.Pointer()] {
			direct = append(direct, r)
			continue
		}
		saved := reflect.New(r.slice.Type()).Elem()
		if err := l.readRaw(rawLoad{saved, r.entry}); err != nil {
			return err
		}
		f.fill(r.slice, saved, 0)
	}
	seed, sums := maphash.MakeSeed(), make([]uint64, len(direct))
	for i, r := range direct {
		if err := l.readRaw(r); err != nil {
			return err
		}
		sums[i] = maphash.Bytes(seed, datatype.BytesOf(r.slice))
	}
	// Slices may share memory now that did not when they were saved. One that a later
	// read has overwritten is read again, into memory of its own.
	for i, r := range direct {
		if maphash.Bytes(seed, datatype.BytesOf(r.slice)) != sums[i] {
			r.slice.SetZero()
			if err := l.readRaw(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *load) readRaw(r rawLoad) error {
	switch n := r.len(); {
	case r.entry.Shape&nilSlice != 0:
		r.slice.SetZero()
	case r.slice.IsNil() || r.slice.Cap() < n:
		r.slice.Set(reflect.MakeSlice(r.slice.Type(), n, n))
	default:
		r.slice.SetLen(n)
	}
	return l.file.Read(r.entry, datatype.BytesOf(r.slice))
}
