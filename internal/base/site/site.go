// Package site finds the call that the user's program made, and its line.
package site

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

const module = "github.com/shmrun/shmrun/"

// entry is the function that calls a rank's body. The frames outside it belong to
// whatever started the job, and are ignored.
const entry = module + "internal/core.enter"

var library = []string{"mpi.", "coll.", "pml.", "request.", "ckpt.", "internal/checkpoint.", "internal/core.", "internal/tools/check.", "internal/tools/trace.", "internal/sysmpi."}

// InLibrary reports whether a function, by its full name, is in a package that serves calls.
func InLibrary(function string) bool {
	name, ours := strings.CutPrefix(function, module)
	return ours && slices.ContainsFunc(library, func(pkg string) bool { return strings.HasPrefix(name, pkg) })
}

// maxFrames bounds the frames in a Stack. It allows for many layers of wrappers.
const maxFrames = 1024

// A Stack is a goroutine's frames, innermost first. The zero Stack has none.
type Stack struct {
	shallow [32]uintptr
	deep    []uintptr // has the frames instead, if they are more
	n       int
	foreign ForeignCall // stands for the frames, in a program that is not Go
}

// A ForeignCall is a call from another language.
type ForeignCall struct {
	Name   string  // empty if there is no call
	Return uintptr // the address that it returns to
}

// A Program is one in another language. Go cannot see its frames.
type Program interface {
	// Current returns the call that the calling goroutine serves.
	Current() ForeignCall
	// Line returns the source line of the call that returns to an address.
	Line(ret uintptr) string
}

// Foreign is this process's program, unless that is Go. It is set before the rank starts.
var Foreign Program

// Capture records the caller's stack. It takes about a microsecond, and allocates
// only for a stack that is deep, and deeper than any that s has held.
func (s *Stack) Capture() {
	if Foreign != nil {
		s.foreign = Foreign.Current()
		return
	}
	s.n = runtime.Callers(2, s.shallow[:])
	for room := len(s.shallow); s.n == room && room < maxFrames; {
		room = max(4*room, len(s.deep))
		s.deep = slices.Grow(s.deep[:0], room)[:room]
		s.n = runtime.Callers(2, s.deep)
	}
}

// PCs returns the stack's program counters, which are valid until the next Capture.
func (s *Stack) PCs() []uintptr {
	if s.n >= len(s.shallow) {
		return s.deep[:s.n]
	}
	return s.shallow[:s.n]
}

// A Call is the outermost call into the library, so that a user's wrapper in
// between is passed over.
type Call struct {
	Name      string // of the function or method, such as "OpenFile"; or ""
	Line      string // the caller's file and line; or ""
	Unwinding bool   // a panic or runtime.Goexit is running the caller's deferred calls
}

// Leaving reports whether the call is probably a deferred one, which delays the report
// of an error or a panic. An ordinary return leaves no sign on the stack, so Close, Sync
// and a window's Free, the collectives that programs usually defer, always count.
func (c Call) Leaving() bool {
	return c.Unwinding || c.Name == "Close" || c.Name == "Sync" || c.Name == "Free"
}

// Call returns the call that the stack is in.
func (s *Stack) Call() (found Call) {
	if s.foreign.Name != "" {
		return Call{Name: s.foreign.Name, Line: Foreign.Line(s.foreign.Return)}
	}
	callee, inside := "", true
	for frames, more := runtime.CallersFrames(s.PCs()), s.n > 0; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == entry {
			break
		}
		switch name := frame.Function; {
		case InLibrary(name):
			callee, inside = name, true
		case strings.HasPrefix(name, "runtime.") || strings.HasPrefix(name, "sync."):
			found.Unwinding = found.Unwinding || name == "runtime.gopanic" || name == "runtime.Goexit"
		case inside:
			found.Name, found.Line, inside = exported(callee), fmt.Sprintf("%s:%d", frame.File, frame.Line), false
		}
	}
	return found
}

// exported returns the last element of a function's full name if it is exported, or "".
func exported(function string) string {
	function = strings.TrimSuffix(function, "[...]")
	if name := function[strings.LastIndexByte(function, '.')+1:]; name != "" && 'A' <= name[0] && name[0] <= 'Z' {
		return name
	}
	return ""
}

// String returns the line of the stack's Call.
func (s *Stack) String() string { return s.Call().Line }
