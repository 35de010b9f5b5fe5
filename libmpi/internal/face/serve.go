//go:build linux

package face

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/site"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/libmpi/internal/program"
)

// A frame is the start of the front's struct shmrun_frame.
type frame struct {
	number int
	args   address
	caller address
	result int

	handler      address
	object, code int
}

// arguments has room for those of the call that has the most. Only a call's own may be read.
type arguments [16]int

// An entry describes a call. Its errors go to the handler of one of its arguments.
type entry struct {
	name    string
	subject int
	kind    string // of that argument, as in the table; empty if there is none

	collective bool
}

// services is the front's struct shmrun_services.
type services struct{ current, joined, initialized, cacheComm, finalized, flush, combine, noteVector, stop address }

var front *services

// Words are the arguments of a C function.
type Words [8]uintptr

var callC func(function uintptr, args Words) uintptr

// Start connects the face to the front's services, and to a way of calling C.
func Start(servicesAt uintptr, call func(function uintptr, args Words) uintptr) {
	front, callC, site.Foreign = at[services](address(servicesAt)), call, cProgram{}
}

// call calls the C function at an address, and returns its result as an int.
func (a address) call(args ...address) int {
	var words Words
	for i, arg := range args {
		words[i] = uintptr(arg)
	}
	return int(int32(callC(uintptr(a), words)))
}

// Serve carries out the call that a frame describes.
func Serve(frameAt uintptr) {
	f := at[frame](address(frameAt))
	defer func() {
		if cause := recover(); cause != nil {
			f.fail(cause)
		}
	}()
	debug.SetPanicOnFault(true)
	if serve := servers[f.number]; serve != nil {
		serve(at[arguments](f.args))
	} else {
		raise(abi.ErrUnsupportedOperation, "shmrun does not support this call")
	}
}

// fail ends a call that has panicked. Only a failure is sure to have left no lock held, so
// after anything else the rank must end.
func (f *frame) fail(cause any) {
	if err := fault.BadAddress(cause); err != nil {
		die(fault.ExitBadAddress, fmt.Errorf("%s: %w", f, err))
	}
	if cause == any(stopJob{}) { // the program's exit handlers must run outside Go
		f.handler, f.code = front.stop, fault.ExitStopped
		return
	}
	e, ok := cause.(*failure)
	if !ok {
		panic(cause)
	}
	if call := entries[f.number]; call.collective && !e.fromCore {
		refuseCollective(call.name, at[arguments](f.args)[call.subject], e)
	}
	if e.subject == nil {
		e.subject = f.subject()
	}
	if f.result = e.code; e.requested {
		f.result = abi.Success
	}
	switch text, handler := f.describe(e), e.subject.errhandler(); {
	case handler.function != 0:
		f.handler, f.object, f.code = handler.function, e.subject.handle, e.code
	case handler.handle != abi.ErrorsReturn:
		die(classOf(e.code), fmt.Errorf("%s: %s", f, text))
	}
	if call := entries[f.number]; call.kind == "file" && !e.fromCore { // it may wait, so a fatal error comes first
		refuseFileCall(call.name, at[arguments](f.args)[call.subject], e)
	}
}

// String names the call, which is the calling thread's, and where it was made.
func (f *frame) String() string {
	return entries[f.number].name + " at " + program.Line(cProgram{}.Current().Return)
}

// describe words a failure, and keeps that for MPI_Error_string.
func (f *frame) describe(e *failure) string {
	text := describeCode(e.code) + ": " + e.detail
	noteLatest(e.code, entries[f.number].name+": "+text)
	return text
}

// subject returns the object whose handler gets the call's errors.
func (f *frame) subject() *object {
	e := entries[f.number]
	if e.kind == "" {
		return defaultSubject()
	}
	h := at[arguments](f.args)[e.subject]
	kind, indirect := strings.CutPrefix(e.kind, "*")
	if indirect && address(h) >= firstPage {
		h = ref{address(h), kind == "file"}.get()
	}
	switch kind {
	case "comm":
		if c := comms.find(h); c != nil {
			return &c.object
		}
	case "message":
		if m := messages.find(h); m != nil {
			return &m.comm.object
		}
	case "win":
		if w := wins.find(h); w != nil {
			return &w.object
		}
	case "session":
		if s := sessions.find(h); s != nil {
			return &s.object
		}
	case "file":
		if open := files.find(h); open != nil {
			return &open.object
		}
		return &nullFile
	case "no file":
		return &nullFile
	case "errhandler":
		if handler := errhandlers.find(h); handler != nil {
			return &object{handler: handler}
		}
	}
	return defaultSubject()
}

// cProgram tells the engine's reports about the program's calls.
type cProgram struct{}

func (cProgram) Line(ret uintptr) string { return program.Line(ret) }

func (cProgram) Current() site.ForeignCall {
	current := address(callC(uintptr(front.current), Words{}))
	if current == 0 {
		return site.ForeignCall{}
	}
	f := at[frame](current)
	return site.ForeignCall{Name: entries[f.number].name, Return: uintptr(f.caller)}
}
