//go:build linux

package face

import (
	"math"
	"runtime"

	"go.uber.org/atomic"
	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/kernel"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// An op is a reduction operation.
type op struct {
	handle      int
	commutative bool
	kind        kernel.Op // of a predefined one; zero for those that only windows have

	function   address // zero for a predefined one
	convention convention
	state      address
	destructor address
	users      atomic.Int32 // requests that hold it, less one once the program has freed it
}

// A convention is how a program's function takes the length of its vectors.
type convention uint8

const (
	narrowCount convention = iota // as an int *
	wideCount                     // as an MPI_Count *
	byValue                       // with the datatype by value too, and its state
)

var ops = table[op]{noun: "operation", class: abi.ErrOp, null: abi.OpNull}

func init() {
	for handle, kind := range map[int]kernel.Op{
		abi.Max: kernel.Max, abi.Min: kernel.Min, abi.Sum: kernel.Sum, abi.Prod: kernel.Prod,
		abi.Band: kernel.And, abi.Bor: kernel.Or, abi.Bxor: kernel.Xor,
		abi.Land: kernel.LogicalAnd, abi.Lor: kernel.LogicalOr, abi.Lxor: kernel.LogicalXor,
		abi.Minloc: kernel.MinLoc, abi.Maxloc: kernel.MaxLoc, abi.Replace: 0, abi.NoOp: 0,
	} {
		ops.define(handle, &op{handle: handle, kind: kind, commutative: kind != 0})
	}
}

func opCreate(how convention, function address, commutative int, out ref) {
	out.set(ops.add(&op{function: required(function, "the function"), convention: how, commutative: commutative != 0}))
}

func opCreateWithState(function, destructor address, commutative int, state address, out ref) {
	opCreate(byValue, function, commutative, out)
	o := ops.get(out.get())
	o.state, o.destructor = state, destructor
}

func opFree(r ref) {
	o := ops.owned(r)
	ops.release(r)
	o.drop()
}

// hold puts off the destructor of an operation, which may be nil, until a request is done with it.
func (o *op) hold() (release func()) {
	if o == nil || o.destructor == 0 {
		return func() {}
	}
	o.users.Inc()
	return o.drop
}

func (o *op) drop() {
	if o.users.Dec() < 0 && o.destructor != 0 {
		o.destructor.call(o.state)
	}
}

func opCommutative(o *op, flag ref) { flag.setFlag(o.commutative) }

var located = map[int]func(kernel.Op) kernel.Func{
	abi.FloatInt: kernel.Located[float32, int32], abi.DoubleInt: kernel.Located[float64, int32],
	abi.LongInt: kernel.Located[int64, int32], abi.ShortInt: kernel.Located[int16, int32],
	abi.TwoInt: kernel.Located[int32, int32], abi.TwoInteger: kernel.Located[int32, int32],
	abi.TwoReal: kernel.Located[float32, float32], abi.TwoDoublePrecision: kernel.Located[float64, float64],
}

// kernel returns what applies a predefined operation to the elements that a type is made of.
func (o *op) kernel(t *dataType) (f kernel.Func) {
	base := t.base
	switch logical := o.kind >= kernel.LogicalAnd && o.kind <= kernel.LogicalXor; {
	case base == nil:
		raise(abi.ErrOp, "%s needs a datatype that is made of one predefined type", abi.Ops[o.handle])
	case !logical && base.family != abi.FamilyPair:
		f = kernel.Lookup(o.kind, base.element.Kind)
	case base.family == abi.FamilySigned || base.family == abi.FamilyUnsigned || base.family == abi.FamilyLogical:
		f = kernel.Logical(o.kind, base.Size)
	case located[base.handle] != nil:
		f = located[base.handle](o.kind)
	}
	if f == nil {
		f = o.kernelInC(base)
	}
	if base.Size != base.Extent() {
		return padded(f, base)
	}
	return f
}

// padded turns a kernel on pairs as C lays them out into one on their packed form. The padding
// does not travel, since the program may keep something else there.
func padded(f kernel.Func, pair *dataType) kernel.Func {
	return func(dst, a, b []byte) {
		n := len(dst) / pair.Size * pair.Extent()
		room := datatype.Aligned(2 * n)
		left := uintptr(overlay.Address(room))
		pair.Unpack(a, left, 0)
		pair.Unpack(b, left+uintptr(n), 0)
		f(room[:n], room[:n], room[n:])
		pair.Pack(dst, left, 0)
		runtime.KeepAlive(room)
	}
}

// kernelInC returns the front's kernel for a type that Go lacks.
func (o *op) kernelInC(base *dataType) kernel.Func {
	combine := func(dst, a, b []byte) bool {
		defer runtime.KeepAlive([...][]byte{dst, a, b})
		return uint8(front.combine.call(address(base.handle), address(o.handle),
			address(overlay.Address(dst)), address(overlay.Address(a)), address(overlay.Address(b)), address(len(dst)))) != 0
	}
	if !combine(nil, nil, nil) {
		raise(abi.ErrOp, "%s is not an operation on %s", abi.Ops[o.handle], base.name)
	}
	return func(dst, a, b []byte) { combine(dst, a, b) }
}

// userKernel returns what applies the program's function to two packed vectors. The function
// gets copies, laid out as the type says: it may write to both, and one may be another rank's.
func (o *op) userKernel(t *dataType, count int) kernel.Func {
	low, high, _ := t.Span(count)
	origin := low &^ (overlay.Line - 1) // so that the elements are aligned as in the program
	return func(dst, a, b []byte) {
		if len(dst) == 0 {
			return
		}
		span := overlay.RoundUp(high-origin, overlay.Line)
		room, release := spread(2*span, len(dst))
		defer release()
		handle := t.handle
		if types.find(handle) != t { // the program has freed it, as it may
			handle = types.add(t)
			defer types.remove(handle)
		}
		in := address(overlay.Address(room)).plus(-origin)
		inout := in.plus(span)
		t.Unpack(a, uintptr(in), 0)
		t.Unpack(b, uintptr(inout), 0)
		for done, n := 0, 0; done < count; done += n {
			if n = count - done; o.convention == narrowCount {
				n = min(n, math.MaxInt32)
			}
			o.apply(in.plus(done*t.Extent()), inout.plus(done*t.Extent()), n, handle)
		}
		t.Pack(dst, uintptr(inout), 0)
		runtime.KeepAlive(room)
	}
}

// spread returns n bytes in which some data is to be laid out. If that is sparse, as a column of
// a matrix is, only the pages that it touches take memory.
func spread(n, data int) (room []byte, release func()) {
	if n <= 8*data+1<<16 {
		return overlay.Make(n), func() {}
	}
	room, err := unix.Mmap(-1, 0, n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS|unix.MAP_NORESERVE)
	if err != nil {
		raise(abi.ErrNoMem, "the program's operation needs two copies of a buffer that spans %d bytes: %v", n/2, err)
	}
	return room, func() { check(unix.Munmap(room)) }
}

func (o *op) apply(in, inout address, count, handle int) {
	if o.convention == byValue {
		o.function.call(in, inout, address(count), address(handle), o.state)
		return
	}
	// On a little-endian machine each word is an int too.
	lend([...]int{count, handle}, func(words address) { o.function.call(in, inout, words, words.plus(8)) })
}
