package mpi

import (
	"fmt"
	"os"
	"time"

	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/pml"
)

// An Option is a setting for Main, Init, Run or RunContext. The zero Option sets nothing.
type Option struct{ apply func(*core.Options) }

func gather(opts []Option) *core.Options {
	o := &core.Options{StuckAfter: 10 * time.Second, OnStuck: func(report string) {
		fmt.Fprint(os.Stderr, "mpi: every rank has been blocked for 10s with nothing in flight; still waiting\n"+report)
	}}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(o)
		}
	}
	return o
}

// Wrap puts a wrapper around the transport, through which the rank's operations
// then pass. Each rank calls wrap once. Of several wrappers the first is the
// outermost, and none can lose an error from below it. A nil wrap adds none.
func Wrap(wrap func(below pml.Transport) pml.Transport) Option {
	if wrap == nil {
		return Option{}
	}
	return Option{func(o *core.Options) { o.Wrappers = append(o.Wrappers, wrap) }}
}

// Tune changes thresholds and forces algorithms, with a setting such as
// "eager=4K,barrier=flat". It is for Run. Main and Init refuse it, because their
// ranks must agree and so all take the launcher's SHMRUN_TUNE.
func Tune(setting string) Option {
	return Option{func(o *core.Options) { o.Tuning += "," + setting }}
}

// OnStuck has Run call f, instead of writing to standard error, with its report
// of who waits for whom, when every rank has been blocked for the given time
// instead of ten seconds. A nil f turns the report off. Main and Init ignore it,
// since their launcher does the reporting.
func OnStuck(after time.Duration, f func(report string)) Option {
	return Option{func(o *core.Options) { o.StuckAfter, o.OnStuck = after, f }}
}

// Check looks for mistakes at the cost of speed, as shmrun --check does. Sends
// wait for their receives, and collectives compare their arguments with every
// rank's. The job fails, naming the call's file and line, if a request is never
// waited for, a message is never received, or a send buffer changes in flight.
// It fails as a deadlock once every rank has been blocked for four seconds, and
// no goroutine that a rank started is computing, in time.Sleep or doing I/O.
//
// If one rank gives Check to Main or Init, all must.
func Check() Option { return Option{func(o *core.Options) { o.Check = true }} }
