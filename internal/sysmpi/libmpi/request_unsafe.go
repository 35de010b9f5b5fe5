//go:build mpi

package libmpi

/*
#cgo CFLAGS: -O2
#include "shim.h"
*/
import "C"

import (
	"time"
	"unsafe"
)

// A Token is the caller's name for a request.
type Token int32

// A Request is the library's handle for one. It is valid until Poll reports it complete.
type Request C.uintptr_t

// An Event is the state of a request: pending, or complete with its status.
type Event struct{ c C.shim_event }

// Token returns the name that the request was started with.
func (e *Event) Token() Token { return Token(e.c.token) }

// Pending reports that the request is not complete, or that there is no message.
func (e *Event) Pending() bool { return e.c.pending != 0 }

// Request returns the request, if it is pending.
func (e *Event) Request() Request { return Request(e.c.request) }

// Err returns why the request failed: nil or an *Error.
func (e *Event) Err() error { return errorOf(e.c.error) }

// Canceled reports whether Cancel came before any message.
func (e *Event) Canceled() bool { return e.c.canceled != 0 }

// Message describes what was received or probed. Its length is known only up to
// 2 GiB.
func (e *Event) Message() (source, tag, bytes int) {
	return int(e.c.source), int(e.c.tag), int(e.c.bytes)
}

// address gives C a pinned buffer as an integer, which spares each call cgo's
// search of it for pointers. An empty buffer is NULL.
func address(buf []byte) C.uintptr_t {
	if len(buf) == 0 {
		return 0
	}
	return C.uintptr_t(uintptr(unsafe.Pointer(&buf[0])))
}

// Alloc returns n bytes that need no pinning and are never freed.
func Alloc(n int) []byte { return unsafe.Slice((*byte)(C.malloc(C.size_t(n))), n) }

var last = (*Event)(unsafe.Pointer(&C.shim_last))

// Send starts a send, of any length. Its result, like Recv's, is good until the next
// call of either.
func (c Comm) Send(t Token, buf []byte, dest, tag int, sync bool) *Event {
	var mode C.int
	if sync {
		mode = 1
	}
	C.shim_send(C.int(t), C.uintptr_t(c), address(buf), C.int64_t(len(buf)), C.int(dest), C.int(tag), mode)
	return last
}

// Recv starts a receive, of any length, and tests it for up to spin. A negative source
// or tag is a wildcard.
func (c Comm) Recv(t Token, buf []byte, source, tag int, spin time.Duration) *Event {
	C.shim_recv(C.int(t), C.uintptr_t(c), address(buf), C.int64_t(len(buf)), C.int(source), C.int(tag), C.int64_t(spin))
	return last
}

// Probe describes the message that Recv would get now.
func (c Comm) Probe(source, tag int) Event {
	return Event{C.shim_probe(C.uintptr_t(c), C.int(source), C.int(tag))}
}

// Take receives the first message that has arrived from source, whatever its tag.
// It is only for messages so small that they arrive whole.
func (c Comm) Take(buf []byte, source int) Event {
	return Event{C.shim_take(C.uintptr_t(c), address(buf), C.int(len(buf)), C.int(source))}
}

// Cancel asks for a receive to be withdrawn. Poll still reports its end.
func (r Request) Cancel() error { return errorOf(C.shim_cancel(C.uintptr_t(r))) }

// Poll advances the library, and appends the requests that have completed.
func Poll(events []Event) ([]Event, error) {
	batch := C.shim_poll()
	return append(events, unsafe.Slice((*Event)(unsafe.Pointer(batch.events)), batch.count)...), errorOf(batch.error)
}
