//go:build mpi

package libmpi

// #include "shim.h"
import "C"

import (
	"errors"
	"strings"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// An Error is a failure that the library reported.
type Error struct {
	Kind error // the nearest of our sentinels
	text string
}

func (e *Error) Error() string { return "the MPI library reports: " + e.text }

// kinds gives the sentinel for an error class. After any other, the library
// promises nothing, so the job cannot go on.
var kinds = map[C.int]error{
	C.MPI_ERR_ARG:                   fault.ErrArgument,
	C.MPI_ERR_BUFFER:                fault.ErrArgument,
	C.MPI_ERR_COUNT:                 fault.ErrArgument,
	C.MPI_ERR_OP:                    fault.ErrArgument,
	C.MPI_ERR_RANK:                  fault.ErrArgument,
	C.MPI_ERR_ROOT:                  fault.ErrArgument,
	C.MPI_ERR_TAG:                   fault.ErrArgument,
	C.MPI_ERR_TYPE:                  fault.ErrType,
	C.MPI_ERR_TRUNCATE:              fault.ErrTruncated,
	C.MPI_ERR_NO_MEM:                fault.ErrNoMemory,
	C.MPI_ERR_UNSUPPORTED_OPERATION: errors.ErrUnsupported,
}

// errorOf returns nil or an *Error.
func errorOf(code C.int) error {
	if code == C.MPI_SUCCESS {
		return nil
	}
	return describe(code)
}

func describe(code C.int) *Error {
	var (
		text          [C.MPI_MAX_ERROR_STRING]C.char
		class, length C.int
	)
	C.MPI_Error_class(code, &class)
	C.MPI_Error_string(code, &text[0], &length)
	kind, ok := kinds[class]
	if !ok {
		kind = fault.ErrAborted
	}
	return &Error{kind, strings.Join(strings.Fields(C.GoStringN(&text[0], length)), " ")}
}
