package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"reflect"
	"slices"

	"github.com/shmrun/shmrun/internal/base/codec"
	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/saved"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/mpi"
)

// A load is the restoring of one rank from a verified checkpoint. Nothing that the program
// can see changes until apply.
type load struct {
	*Checkpointer
	files   *saved.Checkpoint
	raw     []rawLoad
	decoded []decodedLoad
	mapped  []mappedLoad
	listed  *[]alias // nil if the file has no list of aliases

	described map[string]*call.Group // the communicators that the file has described, by name
	messages  []call.SavedMessage
}

type rawLoad struct {
	slice reflect.Value
	from  saved.Value
}

type decodedLoad struct{ variable, saved reflect.Value }

// run is collective.
func (l *load) run() error {
	if l.resized() {
		if err := l.checkResize(); err != nil {
			return err
		}
	}
	if err := l.agree(l.check()); err != nil {
		return err
	}
	if err := l.agree(l.apply()); err != nil {
		return err
	}
	if err := l.fillMapped(); err != nil {
		return err
	}
	for i, m := range l.messages {
		l.self.Engine.Replay(m)
		l.messages[i].Payload = nil // the engine has a copy
	}
	return nil
}

// check matches the checkpoint with what the rank has registered, and reads all of it
// but the raw sections.
func (l *load) check() error {
	entries, err := l.files.Sections(min(l.rank, l.files.Ranks-1))
	if err != nil {
		return err
	}
	missing := maps.Clone(l.named)
	for _, e := range entries {
		switch i, expected := missing[e.Name]; {
		case !e.IsValue():
			err = l.checkUnregistered(e)
		case expected:
			delete(missing, e.Name)
			err = l.checkItem(&l.items[i], e)
		case !l.leftToOnResize(e.Label):
			err = fmt.Errorf("it has %.64q (%.200q), which is neither registered nor required", e.Name, e.Type)
		}
		if err != nil {
			return err
		}
	}
	for _, it := range l.items {
		if _, lacks := missing[it.Name]; lacks && !l.leftToOnResize(it.Label) {
			return fmt.Errorf("it lacks %q", it.Name)
		}
	}
	return nil
}

// checkUnregistered reads a section that holds no value of the program's: the list of
// aliases, a communicator or a message.
func (l *load) checkUnregistered(e saved.Entry) error {
	data, err := l.files.Bytes(e)
	switch {
	case err != nil:
		return err
	case e.Kind <= store.Encoded:
		l.listed = new([]alias)
		return codec.Decode(data, l.listed)
	case l.self.Engine == nil:
		return fmt.Errorf("%w: it has messages in flight, which cannot be restored over a system MPI", errors.ErrUnsupported)
	case e.Kind == store.Communicator:
		return l.addCommunicator(e.Name, data)
	}
	return l.addMessage(e.Entry, data)
}

func (l *load) checkItem(it *item, e saved.Entry) (err error) {
	switch {
	case (e.Kind == store.Required) != (it.Kind == store.Required):
		return fmt.Errorf("%q was required in one run and registered in the other", it.Name)
	case l.leftToOnResize(it.Label):
		return nil
	case e.Scope != it.Scope && (l.resized() || e.Scope == store.Distributed):
		return l.errScope(it, e)
	}
	if err := e.Check(it.Label, it.elementSize()); err != nil {
		return err
	}
	from := l.files.Section(e, it.elementSize())
	if e.Scope == store.List && l.resized() {
		from, err = l.files.Stretch(e, it.elementSize(), func(total int) (int, int) { return mpi.Block(total, l.comm.Size(), l.rank) })
	}
	switch {
	case err != nil:
	case it.mapped != nil:
		l.mapped = append(l.mapped, mappedLoad{it, from})
	case it.Kind == store.Raw:
		l.raw = append(l.raw, rawLoad{it.value, from})
	default:
		return l.decode(it, from)
	}
	return err
}

func (l *load) decode(it *item, from saved.Value) error {
	value, err := from.Decode(it.value.Type())
	switch {
	case err != nil:
		return err
	case it.Kind == store.Encoded:
		l.decoded = append(l.decoded, decodedLoad{it.value, value})
	case !codec.Equal(it.value, value) && !l.hasBytes(from.Entry, it.encoded):
		return fmt.Errorf("it requires %q to be %.200s, but that is %.200s", it.Name, fmt.Sprint(value), fmt.Sprint(it.value))
	}
	return nil
}

// hasBytes is how a value that marshals itself, and holds a NaN, is found equal.
func (l *load) hasBytes(e saved.Entry, want []byte) bool {
	data, err := l.files.Bytes(e)
	return err == nil && bytes.Equal(data, want)
}

// apply fills the variables.
func (l *load) apply() error {
	initial := l.restorableAliases(l.initialAliases)
	if l.listed != nil {
		*l.listed = l.restorableAliases(*l.listed)
		l.separate(initial, *l.listed)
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
		l.listed = new(l.likelyAliases(initial))
	}
	l.warn("two values no longer share memory", l.rejoin(*l.listed))
	return nil
}

// restorableAliases returns those whose two ends are in variables that get back what they had.
func (l *load) restorableAliases(list []alias) []alias {
	comesBack := func(p path) bool {
		i, found := l.named[p.Name]
		return found && l.items[i].isVariable() && (!l.resized() || l.items[i].Scope == store.Replicated)
	}
	return slices.DeleteFunc(slices.Clone(list), func(a alias) bool { return !comesBack(a.Ref) || !comesBack(a.Host) })
}

func (l *load) spans() (s spans) {
	for _, d := range l.decoded {
		s = append(s, spanOf(variableSpan, d.variable.Addr()))
		s.addWithin(d.variable, d.saved, 0)
	}
	for _, r := range l.raw {
		s = append(s, spanOf(variableSpan, r.slice.Addr()))
		s.addSlice(r.slice, r.from.Len)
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
		value := reflect.New(r.slice.Type()).Elem()
		if err := r.from.ReadSlice(value); err != nil {
			return err
		}
		f.fill(r.slice, value, 0)
	}
	seed, sums := maphash.MakeSeed(), make([]uint64, len(direct))
	for i, r := range direct {
		if err := r.from.ReadSlice(r.slice); err != nil {
			return err
		}
		sums[i] = maphash.Bytes(seed, datatype.BytesOf(r.slice))
	}
	// Slices may share memory now that did not when they were saved. One that a later
	// read has overwritten is read again, into memory of its own.
	for i, r := range direct {
		if maphash.Bytes(seed, datatype.BytesOf(r.slice)) != sums[i] {
			r.slice.SetZero()
			if err := r.from.ReadSlice(r.slice); err != nil {
				return err
			}
		}
	}
	return nil
}
