package mpi

import (
	"cmp"

	"github.com/shmrun/shmrun/internal/base/kernel"
)

// Number is the element types that an Op combines.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// An Op is a built-in way to combine numbers. Results are those of Go's operators
// and of its min and max: integers wrap around, and a NaN operand gives NaN.
type Op uint8

// The operations. Min and Max are not for complex numbers, and And, Or and Xor,
// which are bitwise, are only for integers.
const (
	Sum  Op = Op(kernel.Sum)
	Prod Op = Op(kernel.Prod)
	Min  Op = Op(kernel.Min)
	Max  Op = Op(kernel.Max)
	And  Op = Op(kernel.And)
	Or   Op = Op(kernel.Or)
	Xor  Op = Op(kernel.Xor)
)

// String returns the name of the operation's constant.
func (op Op) String() string { return kernel.Op(op).String() }

// A Loc is a number and where it came from, such as a rank.
type Loc[T cmp.Ordered] struct {
	Value T
	Index int
}

// MinLoc returns the lesser, and of equals the one with the lower index. As in
// min, a NaN wins. It is for the Func forms of the reductions:
//
//	mpi.AllreduceFunc(c, locs, locs, mpi.MinLoc[float64])
func MinLoc[T cmp.Ordered](a, b Loc[T]) Loc[T] { return choose(a, b, cmp.Compare(a.Value, b.Value)) }

// MaxLoc is MinLoc for the greater.
func MaxLoc[T cmp.Ordered](a, b Loc[T]) Loc[T] {
	order := cmp.Compare(a.Value, b.Value) // which puts NaN first
	if a.Value > b.Value || a.Value < b.Value {
		order = -order
	}
	return choose(a, b, order)
}

func choose[T cmp.Ordered](a, b Loc[T], order int) Loc[T] {
	if cmp.Or(order, cmp.Compare(a.Index, b.Index)) <= 0 {
		return a
	}
	return b
}
