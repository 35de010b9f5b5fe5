//go:build !linux

package checkpoint

// An arena holds the copy of a rank's state while it is written. It is kept from
// one checkpoint to the next, because fresh pages cost more than the copy.
type arena struct{ mem []byte }

// take returns size bytes, which are valid until the next call or free.
func (a *arena) take(size int) ([]byte, error) {
	a.prepare(size)
	return a.mem[:size], nil
}

// prepare makes room for size bytes, and for state that grows by a quarter.
func (a *arena) prepare(size int) {
	if size > len(a.mem) {
		a.mem = make([]byte, size+size/4)
	}
}

func (a *arena) free() error {
	a.mem = nil
	return nil
}
