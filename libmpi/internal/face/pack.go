//go:build linux

package face

import "github.com/shmrun/shmrun/libmpi/internal/abi"

// advance returns the next bytes of a buffer of packed data, and moves its position past them.
func advance(packed address, size int, position ref, bytes int) []byte {
	offset := nonNegative(abi.ErrArg, "position", position.get())
	if bytes == 0 {
		return nil
	}
	if bytes > size-offset {
		raise(abi.ErrTruncate, "%d bytes from position %d do not fit in a buffer of %d", bytes, offset, size)
	}
	next := required(packed, "the buffer of packed data").plus(offset).bytes(bytes)
	position.set(offset + bytes)
	return next
}

func pack(d data, packed address, size int, position ref, _ *comm) {
	b := d.buffer()
	b.Type.Load(advance(packed, size, position, b.Count), b.Bytes(), b.Bytes())
}

// unpack takes a buffer that ends early, but between two of the type's leaves, for a shorter
// message, as MPICH does. In a checked job that is an error too.
func unpack(packed address, size int, position ref, d data, _ *comm) {
	b := d.buffer()
	n := min(b.Count, max(size-position.get(), 0))
	if _, whole := types.get(d.handle).LeavesIn(n); n == 0 || !whole || process.checked {
		n = b.Count
	}
	b.Type.Store(b.Bytes(), b.Bytes(), advance(packed, size, position, n))
}

func packSize(count int, t *dataType, c *comm, size ref) {
	c.cached() // so that the front can answer next time
	_, bytes := data{count: count, handle: t.handle, name: "the data"}.measure()
	size.set(bytes)
}
