//go:build linux

package shm_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/shm"
)

// exposedBytes takes several system calls to copy, of which the last is short.
const exposedBytes = 5 << 19

func noise(seed byte) []byte {
	buf := make([]byte, exposedBytes)
	must(rand.NewChaCha8([32]byte{seed}).Read(buf))
	return buf
}

// expose gives out the address of private memory that ends in a page that cannot
// be touched, and in the end expects to find it overwritten.
func expose(s *shm.Segment) error {
	mem := must(unix.Mmap(-1, 0, exposedBytes+os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON))
	if err := unix.Mprotect(mem[exposedBytes:], unix.PROT_NONE); err != nil {
		return err
	}
	copy(mem, noise(1))
	binary.NativeEndian.PutUint64(s.Bytes()[8:], overlay.Address(mem))
	turnOf(s).pass(1)
	if turnOf(s).await(2); !bytes.Equal(mem[:exposedBytes], noise(2)) {
		return errors.New("the parent's write did not arrive")
	}
	return nil
}

func skipIfDenied(t *testing.T, err error) {
	if errors.Is(err, unix.EPERM) || errors.Is(err, unix.ENOSYS) {
		t.Skipf("this system denies kernel copies: %v", err)
	}
}

func TestCopyWithAChild(t *testing.T) {
	s := create(t, 4096)
	pid, wait := start(t, "expose", s)
	turnOf(s).await(1)
	child, address := shm.Process(pid), uintptr(binary.NativeEndian.Uint64(s.Bytes()[8:]))

	got, want := make([]byte, exposedBytes), noise(1)
	err := child.Read(got, address)
	if skipIfDenied(t, err); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("Read gave %v, or other bytes than the child has", err)
	}
	if err := child.Read(got[:3], address+4095); err != nil || !bytes.Equal(got[:3], want[4095:4098]) {
		t.Errorf("a Read across pages gave %v and % x", err, got[:3])
	}
	if err := errors.Join(child.Read(nil, 0), child.Write(nil, 0)); err != nil {
		t.Errorf("copying nothing: %v", err)
	}

	// The kernel reports a copy that meets the bad page as a short success. The
	// error must come from a second call, for just what was left.
	rest := fmt.Sprintf("30 bytes at %#x in process %d", address+exposedBytes, pid)
	for _, move := range []func([]byte, uintptr) error{child.Read, child.Write} {
		if err := move(got[:100], address+exposedBytes-70); !errors.Is(err, unix.EFAULT) || !strings.Contains(err.Error(), rest) {
			t.Errorf("got %v, want EFAULT for %s", err, rest)
		}
	}

	if err := child.Write(noise(2), address); err != nil {
		t.Error(err)
	}
	if allocs := testing.AllocsPerRun(10, func() { _ = child.Read(got[:8], address) }); allocs != 0 {
		t.Errorf("%v allocations a copy", allocs)
	}
	turnOf(s).pass(2)

	// Until the child is reaped, its ID can name no other process.
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		err = unix.Waitid(unix.P_PID, pid, new(unix.Siginfo), unix.WEXITED|unix.WNOWAIT, nil)
	}
	if err := child.Read(got, address); !errors.Is(err, unix.ESRCH) {
		t.Errorf("reading from a dead child: %v, want ESRCH", err)
	}
	wait()
}
