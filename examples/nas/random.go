package main

// A generator is the state of the benchmarks' random sequence,
// x ← 5¹³·x mod 2⁴⁶. Products may wrap, because 2⁴⁶ divides 2⁶⁴.
type generator uint64

const (
	multiplier = 1220703125
	modulus    = 1 << 46
)

// draw returns the next number, in (0, 1).
func (g *generator) draw() float64 {
	*g = *g * multiplier % modulus
	return float64(*g) / modulus
}

// skip passes over n draws in log n steps, so that a rank can start at its own
// part of the sequence.
func (g *generator) skip(n int) {
	for power := generator(multiplier); n > 0; n /= 2 {
		if n%2 == 1 {
			*g = *g * power % modulus
		}
		power *= power
	}
}
