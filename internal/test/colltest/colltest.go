// Package colltest makes any collective call from a description, and checks its
// result against a serial reference that shares no code with the algorithms.
//
// Every element that a rank contributes is a function of the case, the rank and
// the position, so each rank can work out what it should get without asking.
package colltest

import (
	"fmt"
	"math"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/mpi"
)

// A Case is one collective call. All members of a communicator start the same.
type Case struct {
	Kind        call.Kind
	Element     Element
	Count       int // elements in a block; for the v forms, in the longest
	Root        int // ignored by the kinds that have none
	Nonblocking bool
	InPlace     bool // as far as the kind allows; otherwise the buffers just overlap
	Seed        uint64
}

// An Element is a type of element, with its operation. None of the operations is
// associative, so only one order of combination gives the reference's result.
type Element uint8

// The elements.
const (
	Float  Element = iota // float64 of all magnitudes, with mpi.Sum
	Byte                  // with a function
	Triple                // twelve bytes, which divide no buffer, with a function
	Wide                  // longer than a small chunk, with a function
	Elements
)

type (
	triple [3]uint32
	wide   [75]uint64
)

// Size returns the length of an element in bytes.
func (e Element) Size() int {
	return [...]int{8, 1, datatype.Of[triple]().Size, datatype.Of[wide]().Size}[e]
}

// Run makes the call and checks it.
func (k Case) Run(c *mpi.Comm) error { return k.Start(c, datatype.Aligned)() }

// Start makes the call, on buffers from alloc. The function that it returns waits
// for a nonblocking one, and gives the call's error or says what is wrong with its
// result.
func (k Case) Start(c *mpi.Comm, alloc func(bytes int) []byte) (finish func() error) {
	switch k.Element {
	case Float:
		return start(k, c, alloc, algebra[float64]{
			value: func(h uint64) float64 {
				if ExactSums {
					return float64(int32(h))
				}
				return math.Float64frombits(h&^(0x7ff<<52) | (1000+h>>52&63)<<52)
			},
			combine: func(a, b float64) float64 { return a + b },
			builtin: sum,
		})
	case Byte:
		return start(k, c, alloc, algebra[byte]{
			value:   func(h uint64) byte { return byte(h >> 56) },
			combine: func(a, b byte) byte { return 3*a + 5*b + 1 },
		})
	case Triple:
		return start(k, c, alloc, algebra[triple]{
			value:   func(h uint64) triple { return triple{uint32(h), uint32(h >> 16), uint32(h >> 32)} },
			combine: func(a, b triple) triple { return triple{3*a[1] + b[0], a[2] ^ 5*b[1], a[0] - b[2]} },
		})
	case Wide:
		return start(k, c, alloc, algebra[wide]{
			value:   func(h uint64) wide { return wide{0: h, len(wide{}) - 1: ^h} },
			combine: func(a, b wide) wide { return wide{0: 3*a[0] + 5*b[0], len(a) - 1: a[len(a)-1] - b[len(b)-1]} },
		})
	}
	panic(fmt.Sprintf("colltest: no element %d", k.Element))
}

// An algebra is what a case needs to know about its elements.
type algebra[T comparable] struct {
	value   func(hash uint64) T
	combine func(a, b T) T
	// builtin, if set, makes the reductions with the mpi.Op that equals combine.
	builtin func(k Case, c *mpi.Comm, send, recv []T) (mpi.Request, error)
}

// Arena returns an alloc for Start that hands out successive pieces of mem.
func Arena(mem []byte) func(bytes int) []byte {
	return func(bytes int) []byte {
		piece := mem[:bytes:bytes]
		mem = mem[(bytes+7)&^7:]
		return piece
	}
}

// ExactSums makes Float's values integers, whose sum is the same in any order. It
// is for a transport that has an order of its own, and is set before any test.
var ExactSums bool
