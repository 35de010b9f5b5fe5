//go:build mpi

package libmpi

// #include "shim.h"
import "C"

// A Kind is a collective operation.
type Kind uint8

// The kinds.
const (
	Bcast         Kind = C.SHIM_BCAST
	Reduce        Kind = C.SHIM_REDUCE
	Allreduce     Kind = C.SHIM_ALLREDUCE
	ReduceScatter Kind = C.SHIM_REDUCE_SCATTER
	Scan          Kind = C.SHIM_SCAN
	Exscan        Kind = C.SHIM_EXSCAN
	Gather        Kind = C.SHIM_GATHER
	Scatter       Kind = C.SHIM_SCATTER
	Allgather     Kind = C.SHIM_ALLGATHER
	Alltoall      Kind = C.SHIM_ALLTOALL
)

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

// An Op is a way to combine elements.
type Op uint8

// The operations. The last three are bitwise.
const (
	Sum  Op = C.SHIM_SUM
	Prod Op = C.SHIM_PROD
	Min  Op = C.SHIM_MIN
	Max  Op = C.SHIM_MAX
	And  Op = C.SHIM_AND
	Or   Op = C.SHIM_OR
	Xor  Op = C.SHIM_XOR
)

// A Collective is the arguments of one collective operation.
type Collective struct {
	Kind  Kind
	Type  Type
	Op    Op
	Root  int
	Count int // of elements: in the buffer, or in one rank's block of it
	// They do not overlap. Bcast uses Recv, and Scatter's root may have none.
	Send, Recv []byte
}

// Start begins a collective operation.
func (c Comm) Start(t Token, x *Collective) Event {
	return Event{C.shim_collective(C.int(t), C.uintptr_t(c), C.enum_shim_kind(x.Kind), address(x.Send), address(x.Recv),
		C.int(x.Count), C.enum_shim_type(x.Type), C.enum_shim_op(x.Op), C.int(x.Root))}
}
