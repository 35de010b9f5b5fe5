//go:build linux

package launcher

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"sync"

	"github.com/shmrun/shmrun/internal/launcher/relay"
)

// streams connects the ranks to the launcher's input and output.
type streams struct {
	plan    *plan
	null    *os.File
	stdin   *input
	logs    logs
	trace   traceFile
	sinks   [2]*relay.Sink // standard output and error; the same if they share a file
	prompts [2]bool        // whether rank 0's unfinished line could be a prompt that someone waits for
	broken  chan error     // what a sink's writer refused with

	busy       sync.WaitGroup // relays and remarks
	lastRemark chan struct{}  // closed once it is written
}

func openStreams(p *plan) (s *streams, err error) {
	s = &streams{plan: p, stdin: newInput(p.Stdin), logs: logs{plan: p}, trace: traceFile{plan: p}, broken: make(chan error, 2)}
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
	if s.null, err = os.Open(os.DevNull); err == nil {
		err = s.prepareFiles()
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// close rolls back a refused job's setup, while the output directory is locked.
func (s *streams) close() {
	s.plan.setup.rollBack()
	closeAll(append(s.logs.held, s.trace.stream, s.null)...)
}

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

// ownOutput returns the launcher's standard output or error, if that is the file.
func (s *Spec) ownOutput(info fs.FileInfo) *os.File {
	for _, file := range []*os.File{fileOf(s.Stdout), fileOf(s.Stderr)} {
		if own, err := file.Stat(); err == nil && os.SameFile(own, info) {
			return file
		}
	}
	return nil
}

// input returns a rank's standard input for a new attempt.
func (s *streams) input(rank int) *os.File {
	if rank != 0 || s.plan.Stdin == nil {
		return s.null
	}
	if warning := s.stdin.rewind(); warning != "" {
		s.remark("%s\n", warning)
	}
	return s.plan.Stdin
}

// output returns a file for a rank's standard output (0) or error (1), which
// the caller closes. What is written to it is relayed until ctx ends.
func (s *streams) output(ctx context.Context, rank, stream int) (*os.File, error) {
	if s.plan.OutputDir != "" {
		return s.logs.open(rank, stream)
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
