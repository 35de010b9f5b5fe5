package kernel

import "reflect"

type (
	integer interface {
		int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr
	}
	float         interface{ float32 | float64 }
	complexNumber interface{ complex64 | complex128 }
)

// twins returns every kernel in its Go form.
func twins() *table {
	return &table{
		reflect.Int:        integerTwins[int](),
		reflect.Int8:       integerTwins[int8](),
		reflect.Int16:      integerTwins[int16](),
		reflect.Int32:      integerTwins[int32](),
		reflect.Int64:      integerTwins[int64](),
		reflect.Uint:       integerTwins[uint](),
		reflect.Uint8:      integerTwins[uint8](),
		reflect.Uint16:     integerTwins[uint16](),
		reflect.Uint32:     integerTwins[uint32](),
		reflect.Uint64:     integerTwins[uint64](),
		reflect.Uintptr:    integerTwins[uintptr](),
		reflect.Float32:    floatTwins[float32](),
		reflect.Float64:    floatTwins[float64](),
		reflect.Complex64:  {Sum: sum[complex64](), Prod: complexProd[complex64]()},
		reflect.Complex128: {Sum: sum[complex128](), Prod: complexProd[complex128]()},
	}
}

func integerTwins[T integer]() [Xor + 1]Func {
	return [...]Func{Sum: sum[T](), Prod: prod[T](), Min: minimum[T](), Max: maximum[T](), And: and[T](), Or: or[T](), Xor: xor[T]()}
}

func floatTwins[T float]() [Xor + 1]Func {
	return [Xor + 1]Func{Sum: sum[T](), Prod: prod[T](), Min: minimum[T](), Max: maximum[T]()}
}

// The loops are written out because Of would make a call for each element.
// They are closures because a generic function used as a value is called
// through a wrapper, with one argument more than amd64 has registers for.
// Their constructors are not inlined, since a copied closure would call
// elements instead of inlining it. Reslicing x and y removes bounds checks.

//go:noinline
func sum[T integer | float | complexNumber]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = x[i] + y[i]
		}
	}
}

//go:noinline
func prod[T integer | float]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = x[i] * y[i]
		}
	}
}

//go:noinline
func minimum[T integer | float]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = min(x[i], y[i])
		}
	}
}

//go:noinline
func maximum[T integer | float]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = max(x[i], y[i])
		}
	}
}

//go:noinline
func and[T integer]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = x[i] & y[i]
		}
	}
}

//go:noinline
func or[T integer]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = x[i] | y[i]
		}
	}
}

//go:noinline
func xor[T integer]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			d[i] = x[i] ^ y[i]
		}
	}
}

// complexProd multiplies in double precision, as Go does for both complex
// types. The float64 conversions round each product, which forbids the fused
// multiply-add that the compiler would use on some CPUs and not on others.
//
//go:noinline
func complexProd[T complexNumber]() Func {
	return func(dst, a, b []byte) {
		d, x, y := elements[T](dst), elements[T](a), elements[T](b)
		x, y = x[:len(d)], y[:len(d)]
		for i := range d {
			p, q := complex128(x[i]), complex128(y[i])
			re := float64(real(p)*real(q)) - float64(imag(p)*imag(q))
			im := float64(real(p)*imag(q)) + float64(imag(p)*real(q))
			d[i] = T(complex(re, im))
		}
	}
}
