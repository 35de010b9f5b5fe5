package fault

import (
	"errors"
	"fmt"
	"runtime/debug"
)

var errExited = errors.New("the function ended its goroutine without returning")

// Isolate calls a function of the user's in the middle of the library's own work, such
// as a completion hook in some goroutine's wait. It returns an error unless f returned.
//
// The caller may be the rank's poller, or be half way through a collective, and must go
// on whatever f does. A panic could be recovered in place, but runtime.Goexit cannot,
// and that is how a test's Fatal ends, and mpi.Abort among goroutine ranks. So f gets a
// goroutine of its own.
func Isolate(f func()) error {
	ended := make(chan error, 1)
	go func() {
		err := errExited
		defer func() {
			if cause := recover(); cause != nil {
				err = &Panic{cause, debug.Stack()}
			}
			ended <- err
		}()
		f()
		err = nil
	}()
	return <-ended
}

// A Panic is the error of a function that panicked.
type Panic struct {
	Cause any
	Stack []byte
}

// Headline is Error without the stack.
func (p *Panic) Headline() string { return fmt.Sprintf("panic: %v", p.Cause) }

func (p *Panic) Error() string { return fmt.Sprintf("%s\n\n%s", p.Headline(), p.Stack) }

// Unwrap returns the panic's value, if that is an error.
func (p *Panic) Unwrap() error {
	err, _ := p.Cause.(error)
	return err
}
