//go:build mpi

package libmpi

// #include "shim.h"
import "C"

import (
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/call"
)

// shimKinds lists the collectives that go to the library. Its v forms need counts that
// ours work out, and the vote before each collective is already a barrier.
var shimKinds = map[call.Kind]C.enum_shim_kind{
	call.Bcast: C.SHIM_BCAST, call.Gather: C.SHIM_GATHER, call.Scatter: C.SHIM_SCATTER,
	call.Allgather: C.SHIM_ALLGATHER, call.Alltoall: C.SHIM_ALLTOALL,
	call.Reduce: C.SHIM_REDUCE, call.Allreduce: C.SHIM_ALLREDUCE, call.ReduceScatter: C.SHIM_REDUCE_SCATTER,
	call.Scan: C.SHIM_SCAN, call.Exscan: C.SHIM_EXSCAN,
}

// Supports reports whether [Comm.Start] takes a kind of collective.
func Supports(kind call.Kind) bool {
	_, ok := shimKinds[kind]
	return ok
}

var shimOps = [...]C.enum_shim_op{
	kernel.Sum: C.SHIM_SUM, kernel.Prod: C.SHIM_PROD, kernel.Min: C.SHIM_MIN, kernel.Max: C.SHIM_MAX,
	kernel.And: C.SHIM_AND, kernel.Or: C.SHIM_OR, kernel.Xor: C.SHIM_XOR,
}

// A Type is a type of element.
type Type uint8

// The types.
const (
	Byte    Type = C.SHIM_BYTE
	Int32   Type = C.SHIM_INT32
	Int64   Type = C.SHIM_INT64
	Uint32  Type = C.SHIM_UINT32
	Uint64  Type = C.SHIM_UINT64
	Float32 Type = C.SHIM_FLOAT32
	Float64 Type = C.SHIM_FLOAT64
)

// Size returns the length of an element in bytes.
func (t Type) Size() int {
	return [...]int{Byte: 1, Int32: 4, Int64: 8, Uint32: 4, Uint64: 8, Float32: 4, Float64: 8}[t]
}

// A Collective is the arguments of one collective operation.
type Collective struct {
	Kind  call.Kind
	Type  Type
	Op    kernel.Op // built in, or zero
	Root  int
	Count int // of elements: in the buffer, or in one rank's block of it
	// They do not overlap. Bcast uses Recv, and Scatter's root may have none.
	Send, Recv []byte
}

// Start begins a collective operation.
func (c Comm) Start(t Token, x *Collective) Event {
	return Event{C.shim_collective(C.int(t), C.uintptr_t(c), shimKinds[x.Kind], address(x.Send), address(x.Recv),
		C.int(x.Count), C.enum_shim_type(x.Type), shimOps[x.Op], C.int(x.Root))}
}
