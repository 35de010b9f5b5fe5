package ckpt

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/store"
)

// An Option is a setting for Open. Where shmrun has been given the matching flag,
// the flag wins.
type Option struct{ apply func(*options) }

// settings are what all ranks must agree on.
type settings struct {
	Dir   string
	Every time.Duration
	Keep  int
}

type options struct {
	settings
	onError func(error)

	// Only tests change these.
	fs         store.FS
	remarks    io.Writer     // for the lines that go to standard error
	stuckAfter time.Duration // how long every rank must sleep for a cut to be given up
	maxWait    time.Duration // how long parked ranks wait for a busy one; it doubles
	lockWait   time.Duration // how long the directory's last user may take to die
}

func gather(flags job.Config, opts []Option) options {
	o := options{
		settings: settings{Keep: store.DefaultKeep},
		fs:       store.OS{}, remarks: os.Stderr,
		stuckAfter: time.Second, maxWait: 30 * time.Second, lockWait: 2 * time.Second,
	}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&o)
		}
	}
	o.settings = settings{cmp.Or(flags.CheckpointDir, o.Dir), cmp.Or(flags.CheckpointEvery, o.Every), cmp.Or(flags.CheckpointKeep, o.Keep)}
	if o.onError == nil {
		o.onError = func(err error) { fmt.Fprintln(o.remarks, err) }
	}
	return o
}

// Dir keeps checkpoints in a directory, which is made if need be, like --ckpt-dir.
// The empty path means none.
func Dir(path string) Option { return Option{func(o *options) { o.Dir = path }} }

// Every requests a checkpoint each time that d has passed since the last one, like
// --ckpt-every. Zero means never. It does nothing without a directory.
func Every(d time.Duration) Option { return Option{func(o *options) { o.Every = d }} }

// Keep keeps the newest n checkpoints instead of two, like --ckpt-keep. The least
// is 1.
func Keep(n int) Option { return Option{func(o *options) { o.Keep = n }} }

// OnError has f called, instead of a line being written to standard error, for
// trouble that the job survives: a requested checkpoint that failed, or a damaged
// one that Restore passed over. Each is reported once, on one rank, and perhaps on
// another goroutine. Of the Checkpointer's methods, f may call only Request. A nil
// f keeps the line on standard error.
func OnError(f func(error)) Option { return Option{func(o *options) { o.onError = f }} }
