package host

import (
	"cmp"
	"math"
	"runtime/metrics"
	"slices"
)

// A Limit is a bound on what this process may take.
type Limit struct {
	Name string // as a user would look it up
	Left int64  // the bytes that are safe to take now; may be negative
}

var noLimit = Limit{Name: "no limit", Left: math.MaxInt64}

// Tightest returns the limit that leaves least.
func Tightest(limits ...Limit) Limit {
	return slices.MinFunc(limits, func(a, b Limit) int { return cmp.Compare(a.Left, b.Left) })
}

// newLimit holds some of what is free in reserve, for the stacks, page tables and
// buffers that a program takes without asking.
func newLimit(name string, size, free int64) Limit {
	return Limit{name, free - min(max(size/16, 8<<20), 256<<20)}
}

// orIdleHeap raises a limit on new mappings to the memory that Go's heap holds idle.
// The runtime never unmaps, so an object goes either there or in a new mapping.
func orIdleHeap(limit Limit) Limit {
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	limit.Left = max(limit.Left, int64(idle[0].Value.Uint64()+idle[1].Value.Uint64()))
	return limit
}
