//go:build linux

package face

import (
	"github.com/shmrun/shmrun/internal/base/typemap"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/request"
)

// A ref is an integer or a handle in the program's memory.
type ref struct {
	at   address
	wide bool // it has eight bytes, and not four
}

func refTo(word int, wide bool, name string) ref { return ref{required(address(word), name), wide} }

// required returns an address unless it is null.
func required(a address, name string) address {
	if a < firstPage {
		raiseNull(abi.ErrArg, name)
	}
	return a
}

//go:noinline
func raiseNull(class int, name string) { raise(class, "%s is null", name) }

func (r ref) get() int {
	if r.wide {
		return *at[int](r.at)
	}
	return int(*at[int32](r.at))
}

// set stores a value, or MPI_UNDEFINED if that does not fit.
func (r ref) set(value int) {
	switch {
	case r.wide:
		*at[int](r.at) = value
	case int(int32(value)) == value:
		*at[int32](r.at) = int32(value)
	default:
		*at[int32](r.at) = abi.Undefined
	}
}

func (r ref) setFlag(flag bool) { r.set(asInt(flag)) }

func asInt(flag bool) int {
	if flag {
		return 1
	}
	return 0
}

// An array is the program's integers or handles. It may be null if none of it is used.
type array struct {
	at   address
	wide bool
	name string
}

func (a array) ref(i int) ref {
	return ref{required(a.at, a.name).plus(i * 4 << asInt(a.wide)), a.wide}
}

// first returns a copy of the first n elements.
func (a array) first(n int) []int {
	if nonNegative(abi.ErrArg, "the length of "+a.name, n) != 0 {
		a.ref(n - 1).get() // a wild length faults before it takes memory
	}
	values := make([]int, n)
	for i := range values {
		values[i] = a.ref(i).get()
	}
	return values
}

// fill stores as many of some values as the array has room for.
func (a array) fill(room int, values []int) {
	for i, value := range values[:min(nonNegative(abi.ErrArg, "the length of "+a.name, room), len(values))] {
		a.ref(i).set(value)
	}
}

// nonNegative returns a value unless it is negative.
func nonNegative(class int, name string, value int) int {
	if value < 0 {
		raise(class, "%s is %d", name, value)
	}
	return value
}

// stringAt returns a copy of a C string.
func stringAt(word int, name string) string {
	start, n := required(address(word), name), 0
	for touch(start.plus(n)) != 0 {
		n++
	}
	return string(start.bytes(n))
}

// bytes returns the program's memory at an address.
func (a address) bytes(n int) []byte { return typemap.Memory(uintptr(a), n) }

// A text is the program's room for a string.
type text address

// put stores as much of s as fits in room bytes with its terminator, and returns that length.
func (t text) put(room int, s string) int {
	s = s[:min(len(s), room-1)]
	copy(required(address(t), "the pointer for the text").bytes(room), s+"\x00")
	return len(s)
}

// rankForC turns one of the core's ranks into C's.
func rankForC(rank int) int {
	switch rank {
	case request.AnySource:
		return abi.AnySource
	case request.ProcNull:
		return abi.ProcNull
	case request.Undefined:
		return abi.Undefined
	}
	return rank
}

func ranksForC(ranks []int) []int {
	converted := make([]int, len(ranks))
	for i, rank := range ranks {
		converted[i] = rankForC(rank)
	}
	return converted
}
