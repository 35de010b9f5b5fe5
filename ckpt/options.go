package ckpt

import (
	"time"

	"github.com/shmrun/shmrun/internal/checkpoint"
)

// An Option is a setting for Open. Where shmrun has been given the matching flag,
// the flag wins.
type Option struct{ apply func(*checkpoint.Options) }

func gather(opts []Option) checkpoint.Options {
	o := checkpoint.Defaults()
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&o)
		}
	}
	return o
}

// Dir keeps checkpoints in a directory, which is made if need be, like --ckpt-dir.
// The empty path means none.
func Dir(path string) Option { return Option{func(o *checkpoint.Options) { o.Dir = path }} }

// Every requests a checkpoint each time that d has passed since the last one, like
// --ckpt-every. Zero means never. It does nothing without a directory.
func Every(d time.Duration) Option { return Option{func(o *checkpoint.Options) { o.Every = d }} }

// Keep keeps the newest n checkpoints instead of two, like --ckpt-keep. The least
// is 1.
func Keep(n int) Option { return Option{func(o *checkpoint.Options) { o.Keep = n }} }

// Continue resumes from the newest checkpoint even if the job that took it finished, like
// --ckpt-continue. A job that calls Save after its last step can so be given more steps.
func Continue() Option { return Option{func(o *checkpoint.Options) { o.Continue = true }} }

// OnError has f called, instead of a line being written to standard error, for
// trouble that the job survives: a requested checkpoint that failed, or a damaged
// one that Restore passed over. Each is reported once, on one rank, and perhaps on
// another goroutine. Of the Checkpointer's methods, f may call only Request. A nil
// f keeps the line on standard error.
func OnError(f func(error)) Option { return Option{func(o *checkpoint.Options) { o.OnError = f }} }
