//go:build linux

package shm_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/shm"
)

func greet(s *shm.Segment) error {
	if mem := s.Bytes(); len(mem) != 100 || !bytes.HasPrefix(mem, []byte("ping")) {
		return fmt.Errorf("the segment holds %q", mem)
	}
	copy(s.Bytes()[96:], "pong")
	return nil
}

func TestProcessesSeeOneMemory(t *testing.T) {
	s := create(t, 100)
	if mem := s.Bytes(); !bytes.Equal(mem, make([]byte, 100)) || overlay.Address(mem)%uint64(os.Getpagesize()) != 0 {
		t.Fatalf("a new segment at %#x holds % x", overlay.Address(mem), mem)
	}
	copy(s.Bytes(), "ping")
	_, wait := start(t, "greet", s)
	if wait(); string(s.Bytes()[96:]) != "pong" {
		t.Errorf("the child left %q", s.Bytes())
	}
}

func TestSegmentIsSealedAndPrivate(t *testing.T) {
	file := create(t, 8192).File()
	if err := file.Truncate(4096); !errors.Is(err, unix.EPERM) {
		t.Errorf("shrinking: %v, want EPERM", err)
	}
	if _, err := unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_FUTURE_WRITE); !errors.Is(err, unix.EPERM) {
		t.Errorf("sealing out later ranks: %v, want EPERM", err)
	}
	if mode := must(file.Stat()).Mode().Perm(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
	if must(unix.FcntlInt(file.Fd(), unix.F_GETFD, 0))&unix.FD_CLOEXEC == 0 {
		t.Error("every child would inherit the segment")
	}
}

func openFiles() int { return len(must(os.ReadDir("/proc/self/fd"))) }

func TestImpossibleSegmentIsRefusedWithoutALeak(t *testing.T) {
	before := openFiles()
	for _, size := range []int{0, -1, math.MaxInt} {
		if _, err := shm.Create("test", size); err == nil || !strings.Contains(err.Error(), fmt.Sprint(size)) {
			t.Errorf("got %v, want an error that names %d", err, size)
		}
	}
	if _, err := shm.Create(strings.Repeat("n", 300), 1); !errors.Is(err, unix.EINVAL) {
		t.Errorf("a long name: %v, want EINVAL", err)
	}
	if after := openFiles(); after > before {
		t.Errorf("%d files were open, and now %d are", before, after)
	}
}

func TestAttachRefusesWhatCouldShrink(t *testing.T) {
	unsealed := os.NewFile(uintptr(must(unix.MemfdCreate("unsealed", unix.MFD_CLOEXEC))), "unsealed")
	for _, file := range []*os.File{unsealed, must(os.CreateTemp(t.TempDir(), "plain"))} {
		must(file.WriteString("some bytes"))
		if _, err := shm.Attach(file); err == nil || !strings.Contains(err.Error(), file.Name()+" is not a segment") {
			t.Errorf("%s: %v", file.Name(), err)
		}
		if err := file.Close(); err != nil {
			t.Errorf("the file should still be ours: %v", err)
		}
	}
}

func resident(t *testing.T, s *shm.Segment) int {
	var stat unix.Stat_t
	if err := unix.Fstat(int(s.File().Fd()), &stat); err != nil {
		t.Fatal(err)
	}
	return int(stat.Blocks) * 512
}

func TestCommitAndDiscard(t *testing.T) {
	const off, n = 2 << 20, 10 << 20 // several steps, in whole huge pages
	s := create(t, 1<<30)
	if got := resident(t, s); got != 0 {
		t.Fatalf("a new segment takes %d bytes", got)
	}
	if err := s.Commit(off, n); err != nil || resident(t, s) != n {
		t.Fatalf("after Commit: %v, and %d bytes of memory, want %d", err, resident(t, s), n)
	}
	copy(s.Bytes()[off:], "abcd")
	if err := s.Discard(off+1, 2); err != nil || string(s.Bytes()[off:][:4]) != "a\x00\x00d" {
		t.Errorf("after discarding two bytes: %v and %q", err, s.Bytes()[off:][:4])
	}
	if err := s.Discard(off, n); err != nil || resident(t, s) != 0 || s.Bytes()[off] != 0 {
		t.Errorf("after Discard: %v, and %d bytes of memory", err, resident(t, s))
	}
}

func TestRangeOutsideIsRefusedWhole(t *testing.T) {
	const size = 8 << 20
	s := create(t, size)
	for _, r := range [][2]int{{-1, 1}, {0, -1}, {0, size + 1}, {size + 1, 0}, {1, math.MaxInt}, {math.MaxInt, 1}} {
		if s.Commit(r[0], r[1]) == nil || s.Discard(r[0], r[1]) == nil || resident(t, s) != 0 {
			t.Errorf("%d bytes at %d were not refused, or left %d in memory", r[1], r[0], resident(t, s))
		}
	}
	if err := errors.Join(s.Commit(size, 0), s.Discard(size, 0)); err != nil {
		t.Errorf("nothing, at the end: %v", err)
	}
}

func TestCloseLeavesNothing(t *testing.T) {
	s := must(shm.Create("closing", 1))
	mapped := func() bool { return bytes.Contains(must(os.ReadFile("/proc/self/maps")), []byte("memfd:closing")) }
	if was, err := mapped(), s.Close(); !was || err != nil || mapped() {
		t.Errorf("mapped %v; Close gave %v; mapped %v", was, err, mapped())
	}
	if err := s.Close(); !errors.Is(err, os.ErrClosed) {
		t.Errorf("a second Close: %v", err)
	}
}
