package launch

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/trace"
)

// A tracer makes the trace of each attempt in turn.
type tracer struct {
	file *os.File
	dir  string // of the ranks' parts
}

// openTracer empties the trace's file before any rank starts.
func openTracer(path string) (t *tracer, err error) {
	t = &tracer{}
	if t.dir, err = os.MkdirTemp("", "shmrun-trace"); err == nil {
		t.dir, err = writableDir(t.dir)
	}
	if err != nil {
		return nil, Usagef("cannot record a trace: %w", err)
	}
	if t.file, err = os.Create(path); err != nil {
		t.close()
		return nil, Usagef("cannot write the trace: %w", err)
	}
	return t, nil
}

// restart drops what an earlier attempt left.
func (t *tracer) restart() error {
	if t.file.Truncate(0) == nil { // it may be a pipe
		if _, err := t.file.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	return errors.Join(os.RemoveAll(t.dir), os.Mkdir(t.dir, 0o700))
}

func (t *tracer) close() {
	closeAll(t.file)
	_ = os.RemoveAll(t.dir) // the job's result matters more
}

// writeTrace returns what to say of the trace once the ranks' output has ended.
func (a *attempt) writeTrace() (remark string) {
	if a.tracer == nil {
		return ""
	}
	summary, err := trace.Merge(a.tracer.file, a.tracer.dir, a.config.Ranks)
	if err == nil {
		return remarkf("the trace is in %s; open it at https://ui.perfetto.dev\n%s", a.Trace, summary)
	}
	if failure := errorf(ExitFailure, job.Outside, "cannot write the trace: %w", err); !a.decide(failure) {
		return remarkf("%v\n", failure)
	}
	return ""
}

func (a *attempt) reviewSetup() {}

func (a *attempt) finishFiles(context.Context) (remark string) { return "" }
