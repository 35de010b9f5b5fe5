package request

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/shmrun/shmrun/internal/base/fault"
)

// failures collects the errors of a list of requests.
type failures struct {
	errs    []error
	aborted bool    // one of errs gives the job's failure
	repeats repeats // the others that do
}

func (f *failures) note(index int, err error) {
	switch {
	case err == nil:
	case f.aborted && errors.Is(err, fault.ErrAborted):
		f.repeats = repeats{append(f.repeats.indices, strconv.Itoa(index)), append(f.repeats.errs, err)}
	default:
		f.errs = append(f.errs, fmt.Errorf("request %d: %w", index, err))
		f.aborted = f.aborted || errors.Is(err, fault.ErrAborted)
	}
}

func (f *failures) join() error {
	if len(f.repeats.errs) != 0 {
		return errors.Join(append(f.errs, f.repeats)...)
	}
	return errors.Join(f.errs...)
}

// repeats holds the errors of requests that would only say again why the job failed.
type repeats struct {
	indices []string
	errs    []error
}

func (e repeats) Error() string {
	return "the job's failure also ended request " + strings.Join(e.indices, ", ")
}

func (e repeats) Unwrap() []error { return e.errs }
