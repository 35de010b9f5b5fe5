// Package usercode runs a function of the user's in the middle of the library's
// own work, such as a completion hook in some goroutine's wait.
//
// That goroutine may be the rank's poller, or be half way through a collective, and
// must go on whatever the function does. A panic could be recovered in place, but
// runtime.Goexit cannot, and that is how a test's Fatal ends, and mpi.Abort among
// goroutine ranks. So the function gets a goroutine of its own.
package usercode

import (
	"errors"
	"fmt"
	"runtime/debug"
)

var errExited = errors.New("the function ended its goroutine without returning")

// Run calls f and waits for it to end. It returns an error unless f returned.
func Run(f func()) error {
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

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v\n%s", p.Cause, p.Stack) }
