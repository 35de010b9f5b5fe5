//go:build linux

package face

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/shmrun/shmrun/internal/job/join"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// An info is a set of hints, in the order that they were first set. The details lock guards it.
type info struct {
	keys   []string
	values map[string]string
}

var infos = table[info]{noun: "info object", class: abi.ErrInfo, null: abi.InfoNull}

func init() { infos.define(abi.InfoEnv, describeEnvironment(os.Args)) }

// newInfo returns an info with some keys, each followed by its value.
func newInfo(pairs ...string) *info {
	i := &info{values: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		i.set(pair[0], pair[1])
	}
	return i
}

// hintsOf returns a handle's info, which is nil for the null handle.
func hintsOf(handle int) *info {
	if handle == abi.InfoNull {
		return nil
	}
	return infos.get(handle)
}

func (i *info) get(key string) (value string, found bool) {
	if i == nil {
		return "", false
	}
	defer locked()()
	value, found = i.values[key]
	return value, found
}

func (i *info) set(key, value string) {
	defer locked()()
	if _, found := i.values[key]; !found {
		i.keys = append(i.keys, key)
	}
	i.values[key] = value
}

func (i *info) delete(key string) {
	if _, found := i.get(validKey(key)); !found {
		raise(abi.ErrInfoNokey, "there is no key %q", key)
	}
	defer locked()()
	delete(i.values, key)
	i.keys = slices.DeleteFunc(i.keys, func(k string) bool { return k == key })
}

func (i *info) clone() *info {
	defer locked()()
	return &info{slices.Clone(i.keys), maps.Clone(i.values)}
}

// adopt takes from some hints, which may be nil, the values of the keys that i has. It leaves out
// the kinds of memory, which only the library may state, and a bad value for a boolean.
func (i *info) adopt(hints *info) *info {
	isBoolean := func(value string) bool { return value == "true" || value == "false" }
	for _, key := range i.keys {
		old, _ := i.get(key)
		if value, found := hints.get(key); found && key != "mpi_memory_alloc_kinds" && (isBoolean(value) || !isBoolean(old)) {
			i.set(key, value)
		}
	}
	return i
}

func validKey(key string) string {
	if key == "" || len(key) > abi.MaxInfoKey {
		raise(abi.ErrInfoKey, "the key has %d characters, but must have 1 to %d", len(key), abi.MaxInfoKey)
	}
	return key
}

func infoCreate(out ref) { out.set(infos.add(newInfo())) }

func infoDup(i *info, out ref) { out.set(infos.add(i.clone())) }

func infoFree(r ref) {
	infos.owned(r)
	infos.release(r)
}

func infoSet(i *info, key, value string) {
	if len(value) > abi.MaxInfoVal {
		raise(abi.ErrInfoValue, "the value has %d characters, but may have %d", len(value), abi.MaxInfoVal)
	}
	i.set(validKey(key), value)
}

func infoGet(i *info, key string, length int, out text, flag ref) {
	nonNegative(abi.ErrArg, "valuelen", length)
	value, found := i.get(validKey(key))
	if flag.setFlag(found); found {
		out.put(length+1, value)
	}
}

func infoGetString(i *info, key string, room ref, out text, flag ref) {
	value, found := i.get(validKey(key))
	if flag.setFlag(found); found {
		out.putSized(room, value)
	}
}

// putSized is put for the calls that are told the room, and say how much all of s would need.
func (t text) putSized(room ref, s string) {
	if n := nonNegative(abi.ErrArg, "the length of the buffer", room.get()); n != 0 {
		t.put(n, s)
	}
	room.set(len(s) + 1)
}

func infoValueLength(i *info, key string, length, flag ref) {
	value, found := i.get(validKey(key))
	if flag.setFlag(found); found {
		length.set(len(value))
	}
}

func infoCountKeys(i *info, count ref) {
	defer locked()()
	count.set(len(i.keys))
}

func infoNthKey(i *info, n int, key text) {
	defer locked()()
	if n < 0 || n >= len(i.keys) {
		raise(abi.ErrArg, "n is %d, but there are %d keys", n, len(i.keys))
	}
	key.put(abi.MaxInfoKey+1, i.keys[n])
}

func infoCreateEnv(argc int, argv address, out ref) {
	args := os.Args
	if argc > 0 && argv != 0 {
		args = nil
		for _, arg := range (array{argv, true, "argv"}).first(argc) {
			args = append(args, stringAt(arg, "an element of argv"))
		}
	}
	out.set(infos.add(describeEnvironment(args)))
}

// describeEnvironment returns what MPI_INFO_ENV holds for a command line.
func describeEnvironment(args []string) *info {
	i := newInfo("maxprocs", cmp.Or(os.Getenv(join.EnvSize), "1"), "mpi_memory_alloc_kinds", memoryKinds)
	if len(args) != 0 {
		line := strings.Join(args[1:], " ")
		i.set("command", args[0])
		i.set("argv", line[:min(len(line), abi.MaxInfoVal)])
	}
	return i
}
