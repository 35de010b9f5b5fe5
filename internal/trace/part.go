package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"structs"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/overlay"
)

// MaxCalls is how many calls a trace lists, in equal shares for the ranks. It
// bounds the launcher's memory, and keeps the file to a few hundred megabytes.
const MaxCalls = 1_000_000

// A part is a header, a traffic for each rank, and then records. Its times are
// those of CLOCK_MONOTONIC, which all processes share.
type header struct {
	_            structs.HostLayout
	began, ended time.Duration // ended is zero until the rank has finished
	waited       time.Duration // with some goroutine in a blocking call
	waitingSince time.Duration // if one is now; not yet in waited
	listed       int64         // records
	unlisted     int64
}

// traffic is what a rank has sent to another.
type traffic struct {
	_               structs.HostLayout
	messages, bytes int64
}

// A record is one call.
type record struct {
	_          structs.HostLayout
	start, end time.Duration // end is zero until the call returns
	done       time.Duration // when a nonblocking call's operation completed
	comm       uint64
	bytes      int64
	peer, tag  int32 // a world rank; for a receive that has matched, the message's
	lane       int32 // no two calls in a lane overlap
	flags      flags
	name       label
	commName   label
}

type flags uint32

const (
	blocks   flags = 1 << iota // the call waits for its operation
	sends                      // it has a destination
	receives                   // it has a source
	takes                      // what it finds, no other receive can have
	matched                    // it sent or took a message, and so has a place in their order
	failed
	half // it is part of a call that has its own record
)

// A label is text, cut to fit.
type label [20]byte

func labelOf(text string) (l label) {
	if copy(l[:], text) < len(text) {
		copy(l[len(l)-3:], "...")
	}
	return l
}

func (l *label) String() string { return string(bytes.TrimRight(l[:], "\x00")) }

func partPath(dir string, rank int) string { return filepath.Join(dir, strconv.Itoa(rank)) }

// recordsAt returns the offset of a part's first record.
func recordsAt(ranks int) int { return overlay.Size[header]() + ranks*overlay.Size[traffic]() }

// A reading is a part whose records are still on disk.
type reading struct {
	header
	path  string
	ranks int
	sent  []traffic
}

// readPart returns an empty reading for a rank that never began to record.
func readPart(dir string, rank, ranks int) (*reading, error) {
	p := &reading{path: partPath(dir, rank), ranks: ranks}
	mem := overlay.Make(recordsAt(ranks))
	err := p.with(func(file *os.File) error {
		_, err := file.ReadAt(mem, 0)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, io.EOF) {
		return nil, err
	}
	p.header = *overlay.At[header](mem)
	p.listed = min(p.listed, int64(MaxCalls/ranks))
	p.sent = overlay.Slice[traffic](mem[overlay.Size[header]():], ranks)
	return p, nil
}

func (p *reading) with(f func(*os.File) error) error {
	file, err := os.OpenFile(p.path, os.O_RDONLY|unix.O_NONBLOCK, 0) // a pipe in its place must not hold us up
	if err != nil {
		return err
	}
	return errors.Join(f(file), file.Close())
}

// each calls f with every record, in order. The record is only lent.
func (p *reading) each(f func(*record)) error {
	if p.listed <= 0 {
		return nil
	}
	return p.with(func(file *os.File) error {
		mem := overlay.Make(overlay.Size[record]())
		in := bufio.NewReaderSize(io.NewSectionReader(file, int64(recordsAt(p.ranks)), p.listed*int64(len(mem))), 64<<10)
		for range p.listed {
			if _, err := io.ReadFull(in, mem); err != nil {
				return fmt.Errorf("read %s: %w", p.path, err)
			}
			f(overlay.At[record](mem))
		}
		return nil
	})
}
