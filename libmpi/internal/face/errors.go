//go:build linux

package face

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
)

// A failure is an error on its way from raise to a handler.
type failure struct {
	code      int // a class, or what the program has supplied
	detail    string
	subject   *object // whose handler gets it; nil for that of the call's argument
	requested bool    // the program has asked for the handler to be called
	fromCore  bool
}

func (e *failure) Error() string { return e.detail }

// raise ends the call with an error.
func raise(class int, format string, args ...any) {
	panic(&failure{code: class, detail: fmt.Sprintf(format, args...)})
}

// raise is for a call that names c, which may be nil, only by way of a request.
func (c *comm) raise(class int, format string, args ...any) {
	e := &failure{code: class, detail: fmt.Sprintf(format, args...)}
	if c != nil {
		e.subject = &c.object
	}
	panic(e)
}

// check ends the call with one of the core's errors, unless that is nil.
func check(err error) {
	if err != nil {
		panic(failureOf(err))
	}
}

// must returns a result that came with no error.
func must[T any](result T, err error) T {
	check(err)
	return result
}

// checkCallback ends the call if one of the program's functions has returned an error.
func checkCallback(code int, which string) {
	if code != abi.Success {
		raise(code, "%s returned %d", which, code)
	}
}

var classes = []struct {
	kind  error
	class int
}{
	{fault.ErrTruncated, abi.ErrTruncate}, {fault.ErrType, abi.ErrType}, {fault.ErrArgument, abi.ErrArg},
	{fault.ErrMismatch, abi.ErrNotSame}, {fault.ErrNoMemory, abi.ErrNoMem},
}

// failureOf gives one of the core's errors its class. If the job has been aborted, the rank
// ends instead, whatever its handlers: the launcher reports the first cause.
func failureOf(err error) *failure {
	if e, ok := errors.AsType[*failure](err); ok {
		return e
	}
	if errors.Is(err, fault.ErrAborted) {
		die(abi.ErrProcAborted, err)
	}
	kind, detail := fault.Split(err)
	for _, c := range classes {
		if errors.Is(kind, c.kind) {
			return &failure{code: c.class, detail: detail.Error(), fromCore: true}
		}
	}
	return &failure{code: abi.ErrOther, detail: detail.Error(), fromCore: true}
}

// The codes that the library returns are the classes themselves, since programs compare them
// so. The string of a class tells of its latest error.
var (
	latest    [len(abi.Errors)]string
	added     = map[int]*addedError{}
	lastAdded = int32(abi.ErrLastcode) // the value of MPI_LASTUSEDCODE
)

// An addedError is a class or a code of the program's own.
type addedError struct {
	class int
	text  string
}

func isPredefined(code int) bool { return uint(code) < uint(len(abi.Errors)) }

func noteLatest(code int, text string) {
	defer locked()()
	if isPredefined(code) && code != abi.Success {
		latest[code] = text
	}
}

// lookUp returns what is known of a code.
func lookUp(code int) (e addedError, known bool) {
	defer locked()()
	if isPredefined(code) {
		return addedError{code, cmp.Or(latest[code], abi.Errors[code], "error in the tool interface")}, true
	}
	if found := added[code]; found != nil {
		return *found, true
	}
	return addedError{abi.ErrUnknown, fmt.Sprintf("error code %d", code)}, false
}

func classOf(code int) int {
	e, _ := lookUp(code)
	return e.class
}

// describeCode returns the words for any code.
func describeCode(code int) string {
	if isPredefined(code) {
		return abi.Errors[code]
	}
	e, _ := lookUp(code)
	return e.text
}

func errorClass(code int, class ref) { class.set(classOf(code)) }

func errorString(code int, out text, length ref) {
	e, _ := lookUp(code)
	length.set(out.put(abi.MaxErrorString, e.text))
}

func addErrorClass(class ref) {
	defer locked()()
	lastAdded++
	added[int(lastAdded)] = &addedError{class: int(lastAdded)}
	class.set(int(lastAdded))
}

func addErrorCode(class int, code ref) {
	if e, known := lookUp(class); !known || e.class != class {
		raise(abi.ErrArg, "%d is no error class", class)
	}
	defer locked()()
	lastAdded++
	added[int(lastAdded)] = &addedError{class: class}
	code.set(int(lastAdded))
}

// own returns a code that the program has added. It needs the details lock.
func own(code int) *addedError {
	if added[code] == nil {
		raise(abi.ErrArg, "%d is not an error code or class that the program has added", code)
	}
	return added[code]
}

func addErrorString(code int, text string) {
	defer locked()()
	own(code).text = text
}

func removeErrorString(code int) { addErrorString(code, "") }

func removeErrorCode(code int) {
	defer locked()()
	if own(code).class == code {
		raise(abi.ErrArg, "%d is an error class", code)
	}
	delete(added, code)
}

func removeErrorClass(class int) {
	defer locked()()
	if own(class).class != class {
		raise(abi.ErrArg, "%d is no error class", class)
	}
	for code, e := range added {
		if e.class == class && code != class {
			raise(abi.ErrArg, "error class %d still has the code %d", class, code)
		}
	}
	delete(added, class)
}
