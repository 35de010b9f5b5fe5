package checkpoint

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
)

// settings are what all ranks must agree on.
type settings struct {
	Dir      string
	Every    time.Duration
	Keep     int
	Continue bool
	From     uint64
}

// Options are what a program gives to Open.
type Options struct {
	settings
	OnError func(error)

	// Only tests change these.
	FS         store.FS
	Remarks    io.Writer     // for the lines that go to standard error
	StuckAfter time.Duration // how long every rank must sleep for a cut to be given up
	MaxWait    time.Duration // how long parked ranks wait for a busy one; it doubles
	LockWait   time.Duration // how long the directory's last user may take to die
}

// Defaults returns the options of a program that gives none.
func Defaults() Options {
	return Options{
		settings: settings{Keep: store.DefaultKeep},
		FS:       store.OS{}, Remarks: os.Stderr,
		StuckAfter: time.Second, MaxWait: 30 * time.Second, LockWait: 2 * time.Second,
	}
}

// with returns the options as the launcher's flags override them.
func (o Options) with(flags job.Config) Options {
	o.settings = settings{
		cmp.Or(flags.CheckpointDir, o.Dir), cmp.Or(flags.CheckpointEvery, o.Every), cmp.Or(flags.CheckpointKeep, o.Keep),
		flags.CheckpointContinue || o.Continue, flags.CheckpointFrom,
	}
	if o.OnError == nil {
		o.OnError = func(err error) { fmt.Fprintln(o.Remarks, err) }
	}
	return o
}
