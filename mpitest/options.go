package mpitest

import (
	"time"

	"github.com/shmrun/shmrun/mpi"
)

// An Option is a setting for [Run]. The zero Option changes nothing.
type Option struct{ apply func(*trial) }

// Processes makes each rank a process; see the package's description. It is for
// tests, not benchmarks. The test is skipped on systems other than Linux, and where
// the test binary cannot execute itself, as under some emulators.
func Processes() Option {
	return Option{func(tr *trial) { tr.start = startProcesses }}
}

// Tune is [mpi.Tune] for goroutines and processes alike. SHMRUN_TUNE is ignored.
func Tune(setting string) Option {
	return Option{func(tr *trial) { tr.tuning += "," + setting }}
}

// With gives options, such as [mpi.Wrap], to every rank. Processes refuse
// [mpi.Tune]; use [Tune].
func With(opts ...mpi.Option) Option {
	return Option{func(tr *trial) { tr.options = append(tr.options, opts...) }}
}

// Timeout fails a job that takes longer than d, and reports what each rank was
// waiting for. The default is two minutes. Either is cut short so as to come
// before the timeout of "go test".
func Timeout(d time.Duration) Option {
	return Option{func(tr *trial) { tr.timeout = d }}
}

// Check fails the test for the mistakes that [mpi.Check] finds.
func Check() Option { return With(mpi.Check()) }
