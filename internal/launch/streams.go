package launch

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"github.com/shmrun/shmrun/internal/launch/relay"
)

// streams connects the ranks to the launcher's input and output.
type streams struct {
	plan    *plan
	null    *os.File
	sinks   [2]*relay.Sink // standard output and error; the same if they share a file
	prompts [2]bool        // whether anyone could be waiting to see rank 0's open line
	broken  chan error     // what a sink's writer refused with

	busy       sync.WaitGroup // relays and remarks
	lastRemark chan struct{}  // closed once it is written
}

var outputSuffixes = [2]string{"out", "err"}

func openStreams(p *plan) (s *streams, err error) {
	s = &streams{plan: p, broken: make(chan error, 2)}
	if err := s.createFiles(); err != nil {
		return nil, Usagef("cannot write the ranks' output: %w", err)
	}
	for i, w := range []io.Writer{p.Stdout, p.Stderr} {
		if w == nil {
			w = io.Discard
		}
		s.sinks[i] = relay.NewSink(w, func(err error) { s.broken <- err })
		s.prompts[i] = p.config.Ranks == 1 || interactive(p.Stdin, fileOf(w))
	}
	if sameWriter(p.Stdout, p.Stderr) {
		s.sinks[1] = s.sinks[0]
	}
	if s.null, err = os.Open(os.DevNull); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *streams) close() { closeAll(s.null) }

// fileOf returns a writer that is a file, and nil for any other.
func fileOf(w io.Writer) *os.File {
	file, _ := w.(*os.File)
	return file
}

func sameWriter(a, b io.Writer) bool {
	infoA, _ := fileOf(a).Stat() // nil is the same as no file
	infoB, _ := fileOf(b).Stat()
	return reflect.ValueOf(a).Comparable() && a == b || os.SameFile(infoA, infoB)
}

// createFiles empties every file of the output directory before any rank starts.
func (s *streams) createFiles() error {
	if s.plan.OutputDir == "" {
		return nil
	}
	if _, err := writableDir(s.plan.OutputDir); err != nil {
		return err
	}
	for rank := range s.plan.config.Ranks {
		for stream := range outputSuffixes {
			if err := os.WriteFile(s.path(rank, stream), nil, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *streams) path(rank, stream int) string {
	return filepath.Join(s.plan.OutputDir, fmt.Sprintf("%d.%s", rank, outputSuffixes[stream]))
}

// input returns a rank's standard input.
func (s *streams) input(rank int) *os.File {
	if rank == 0 && s.plan.Stdin != nil {
		return s.plan.Stdin
	}
	return s.null
}

// output returns a file for a rank's standard output (0) or error (1), which
// the caller closes. What is written to it is relayed until ctx ends.
func (s *streams) output(ctx context.Context, rank, stream int) (*os.File, error) {
	if s.plan.OutputDir != "" {
		return os.OpenFile(s.path(rank, stream), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	}
	r, w, err := relay.Pipe()
	if err != nil {
		return nil, err
	}
	source := &relay.Source{Sink: s.sinks[stream], Prompts: rank == 0 && s.prompts[stream]}
	if s.plan.TagOutput {
		source.Tag = fmt.Sprintf("[%d] ", rank)
	}
	s.busy.Go(func() { source.Relay(ctx, r) })
	return w, nil
}

// remark prints lines of the launcher's own, in order, without waiting for the
// writer. Only the launcher's goroutine calls it.
func (s *streams) remark(format string, args ...any) { s.print(remarkf(format, args...)) }

func remarkf(format string, args ...any) string { return "shmrun: " + fmt.Sprintf(format, args...) }

func (s *streams) print(text string) {
	before, done := s.lastRemark, make(chan struct{})
	s.lastRemark = done
	s.busy.Go(func() {
		defer close(done)
		if before != nil {
			<-before
		}
		s.sinks[1].Print(text)
	})
}

// idle returns a channel that is closed when all output so far is written.
// Nothing may be relayed or printed until then.
func (s *streams) idle() <-chan struct{} {
	done := make(chan struct{})
	go func() {
		s.busy.Wait()
		close(done)
	}()
	return done
}
