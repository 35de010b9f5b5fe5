//go:build linux

package shm_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/shm"
)

// A denial makes a system call fail with errno: always if second is anything, or
// else when that is its second argument.
type denial struct {
	call   uint32
	second int64
	errno  unix.Errno
}

const anything = -1

// during runs f on a thread of its own, under a seccomp filter that ends with it.
func (d denial) during(t *testing.T, f func()) {
	t.Helper()
	const load, ifEqual, verdict = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	filter := []unix.SockFilter{
		{Code: load}, // the call's number
		{Code: ifEqual, K: d.call, Jf: 3},
		{Code: load, K: 24}, // the low half of its second argument
		{Code: ifEqual, K: uint32(d.second), Jf: 1},
		{Code: verdict, K: unix.SECCOMP_RET_ERRNO | uint32(d.errno)},
		{Code: verdict, K: unix.SECCOMP_RET_ALLOW},
	}
	if d.second == anything {
		filter[3].Jf = 0
	}
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) // if it fails, so does the next
		if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
			done <- errno
			return
		}
		f()
		done <- nil
	}()
	select {
	case err := <-done:
		if err != nil {
			t.Skipf("cannot install a seccomp filter: %v", err)
		}
	case <-time.After(patience):
		t.Fatalf("no return under %+v", d)
	}
}

func TestCommitAndDiscardDoWithoutFallocate(t *testing.T) {
	const n = 6 << 20 // in whole huge pages
	for _, errno := range []unix.Errno{unix.EOPNOTSUPP, unix.ENOSYS, unix.EPERM, unix.EINTR} {
		s := create(t, 2*n)
		copy(s.Bytes(), "abcd")
		denial{unix.SYS_FALLOCATE, anything, errno}.during(t, func() {
			if err := s.Commit(1, n-1); err != nil || resident(t, s) != n {
				t.Errorf("%v: Commit gave %v and %d bytes of memory, want %d", errno, err, resident(t, s), n)
			}
			if err := s.Discard(1, 2); err != nil || !bytes.HasPrefix(s.Bytes(), []byte("a\x00\x00d")) {
				t.Errorf("%v: Discard gave %v and left %q", errno, err, s.Bytes()[:4])
			}
		})
	}
}

func TestCommitReportsAShortage(t *testing.T) {
	s := create(t, 1)
	for _, errno := range []unix.Errno{unix.ENOMEM, unix.ENOSPC} {
		denial{unix.SYS_FALLOCATE, anything, errno}.during(t, func() {
			if err := s.Commit(0, 1); !errors.Is(err, errno) || !strings.Contains(err.Error(), "no memory") {
				t.Errorf("got %v, want %v", err, errno)
			}
		})
	}
}

func TestCreateSuitsOldAndStrictKernels(t *testing.T) {
	const flags = unix.MFD_CLOEXEC | unix.MFD_ALLOW_SEALING
	for _, d := range []denial{
		{unix.SYS_MEMFD_CREATE, flags | unix.MFD_NOEXEC_SEAL, unix.EINVAL},
		{unix.SYS_MEMFD_CREATE, flags, unix.EACCES},
	} {
		if fd, err := unix.MemfdCreate("probe", flags|unix.MFD_NOEXEC_SEAL); err == nil {
			_ = unix.Close(fd)
		} else if d.errno == unix.EACCES {
			continue // this kernel is too old to be strict
		}
		d.during(t, func() {
			if s, err := shm.Create("test", 1); err != nil || s.Close() != nil {
				t.Errorf("under %+v: %v", d, err)
			}
		})
	}
}

func TestCreateNamesWhatWasDenied(t *testing.T) {
	for want, d := range map[string]denial{
		"memfd_create: function not implemented (a sandbox": {unix.SYS_MEMFD_CREATE, anything, unix.ENOSYS},
		"too many open files (ulimit -n allows":             {unix.SYS_MEMFD_CREATE, anything, unix.EMFILE},
		"fchmod: operation not permitted (a sandbox":        {unix.SYS_FCHMOD, anything, unix.EPERM},
		"sealing a segment: fcntl":                          {unix.SYS_FCNTL, unix.F_ADD_SEALS, unix.EPERM},
		"reading the seals of memfd:test: fcntl":            {unix.SYS_FCNTL, unix.F_GET_SEALS, unix.EPERM},
	} {
		d.during(t, func() {
			if _, err := shm.Create("test", 1); !errors.Is(err, d.errno) || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestSleepDoesNotSpinWithoutAFutex(t *testing.T) {
	const futexWait = 0 // Go's own futexes are private, and go on working
	denial{unix.SYS_FUTEX, futexWait, unix.ENOSYS}.during(t, func() {
		const sleeps = 20
		var before, after unix.Rusage
		_ = unix.Getrusage(unix.RUSAGE_THREAD, &before)
		for range sleeps {
			shm.Sleep(new(atomic.Uint32), 0, 0)
		}
		if _ = unix.Getrusage(unix.RUSAGE_THREAD, &after); after.Nvcsw-before.Nvcsw < sleeps/2 {
			t.Errorf("%d sleeps gave up the CPU %d times", sleeps, after.Nvcsw-before.Nvcsw)
		}
	})
}

func TestClosedSegmentSaysSo(t *testing.T) {
	s := must(shm.Create("test", 1))
	if err := s.Close(); err != nil || !errors.Is(s.Commit(0, 1), os.ErrClosed) || !errors.Is(s.Discard(0, 1), os.ErrClosed) {
		t.Errorf("Close gave %v, and then Commit %v", err, s.Commit(0, 1))
	}
}
