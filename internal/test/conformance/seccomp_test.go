//go:build linux

package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/job/join"
	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
	"github.com/shmrun/shmrun/shm"
)

// denyKernelCopy makes process_vm_readv and process_vm_writev fail in this
// process from now on, as a container's profile may. Only a rank's own process
// may call it.
func denyKernelCopy(t testing.TB) {
	const ifEqual, verdict = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_RET | unix.BPF_K
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the call's number
		{Code: ifEqual, K: unix.SYS_PROCESS_VM_READV, Jt: 2},
		{Code: ifEqual, K: unix.SYS_PROCESS_VM_WRITEV, Jt: 1},
		{Code: verdict, K: unix.SECCOMP_RET_ALLOW},
		{Code: verdict, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	check(t, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		t.Skipf("cannot install a seccomp filter: %v", errno)
	}
	wantError(t, shm.Process(os.Getpid()).Read([]byte{0}, 0), unix.EPERM)
}

// wantSilence fails the test if this process writes to standard error.
func wantSilence(t testing.TB) {
	noise, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	check(t, err)
	stderr, err := unix.Dup(unix.Stderr)
	check(t, err)
	check(t, debug.SetCrashOutput(os.Stdout, debug.CrashOptions{}))
	check(t, unix.Dup3(int(noise.Fd()), unix.Stderr, 0))
	t.Cleanup(func() {
		check(t, unix.Dup3(stderr, unix.Stderr, 0))
		written, err := os.ReadFile(noise.Name())
		check(t, err)
		wantSame(t, "standard error", string(written), "")
	})
}

func TestLargeMessagesArriveWhenKernelCopyIsDenied(t *testing.T) {
	needs(t, sharedMemory, ownProcess)
	const size, inFlight = 2 << 20, 4
	for _, denied := range [][]int{{0, 1}, {0}, {1}} {
		for _, when := range []string{"before joining", "after use", "in flight"} {
			t.Run(fmt.Sprint("ranks ", denied, " ", when), func(t *testing.T) {
				rank, err := strconv.Atoi(os.Getenv(join.EnvRank))
				isDenied := err == nil && os.Getenv(join.EnvJob) != "" && slices.Contains(denied, rank)
				deny := func(t testing.TB, now string) {
					if isDenied && now == when {
						denyKernelCopy(t)
					}
				}
				deny(t, "before joining")
				run(t, 2, func(t testing.TB, world *mpi.Comm) {
					wantSilence(t)
					buf := make([]byte, size+2)
					thereAndBack(t, world, buf, size)
					deny(t, "after use")
					var rs []mpi.Request
					got := make([][]byte, inFlight)
					for id := range got {
						got[id] = blank(size)
						rs = append(rs, mpi.Irecv(world, got[id], 1-rank, 1), mpi.Isend(world, payload(id, size), 1-rank, 1))
					}
					waitOK(t, rs[0])
					deny(t, "in flight")
					check(t, mpi.WaitAll(rs...))
					for id := range got {
						wantPayload(t, got[id], id)
					}
					thereAndBack(t, world, buf, size-1)
				}, mpitest.Tune("copy=kernel"))
			})
		}
	}
}
