// Package site finds the line of the user's program that made a call.
package site

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

const module = "github.com/shmrun/shmrun/"

// entry is the function that calls a rank's body. What lies beyond it started
// the job rather than the call.
const entry = module + "mpi.enter"

var library = []string{"mpi.", "coll.", "pml.", "request.", "ckpt.", "internal/check.", "internal/trace.", "internal/sysmpi."}

// A Stack is a goroutine's innermost frames. The zero Stack is no place.
type Stack struct {
	pcs [24]uintptr
	n   int
}

// Capture records the caller's stack. It takes about a microsecond and does
// not allocate.
func (s *Stack) Capture() { s.n = runtime.Callers(2, s.pcs[:]) }

// String returns the file and line of the outermost call into the library, so
// that a user's wrapper in between is passed over, or "" if there is none.
func (s *Stack) String() string {
	found, inside := "", true
	for frames, more := runtime.CallersFrames(s.pcs[:s.n]), s.n > 0; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == entry {
			break
		}
		name, ours := strings.CutPrefix(frame.Function, module)
		ours = ours && slices.ContainsFunc(library, func(pkg string) bool { return strings.HasPrefix(name, pkg) })
		if inside && !ours && !strings.HasPrefix(frame.Function, "runtime.") {
			found = fmt.Sprintf("%s:%d", frame.File, frame.Line)
		}
		inside = ours
	}
	return found
}
