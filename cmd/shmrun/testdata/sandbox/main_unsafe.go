// Sandbox runs a command under a seccomp filter that imitates another machine.
//
//	sandbox RULE command...
//
// The rules are the keys of the map below.
package main

import (
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	load      = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	ifEqual   = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	ifAtLeast = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
	verdict   = unix.BPF_RET | unix.BPF_K

	number, secondArgument = 0, 24 // offsets in struct seccomp_data
)

var rules = map[string][]unix.SockFilter{
	// Every call from pidfd_send_signal on came with Linux 5.1 or later.
	"linux-5.0":   refuse(ifAtLeast, unix.SYS_PIDFD_SEND_SIGNAL, unix.ENOSYS),
	"no-pidfd":    slices.Concat(refuse(ifEqual, unix.SYS_PIDFD_OPEN, unix.EPERM), refuse(ifEqual, unix.SYS_PIDFD_SEND_SIGNAL, unix.EPERM)),
	"no-affinity": refuse(ifEqual, unix.SYS_SCHED_SETAFFINITY, unix.EPERM),
	"no-waitid":   refuse(ifEqual, unix.SYS_WAITID, unix.EPERM),
	"8192-cpus": {
		{Code: load, K: number},
		{Code: ifEqual, K: unix.SYS_SCHED_GETAFFINITY, Jf: 3},
		{Code: load, K: secondArgument},
		{Code: ifAtLeast, K: 8192 / 8, Jt: 1},
		{Code: verdict, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EINVAL)},
	},
}

func refuse(comparison uint16, call uint32, errno unix.Errno) []unix.SockFilter {
	return []unix.SockFilter{
		{Code: load, K: number},
		{Code: comparison, K: call, Jf: 1},
		{Code: verdict, K: unix.SECCOMP_RET_ERRNO | uint32(errno)},
	}
}

func main() {
	rule, known := rules[os.Args[1]]
	if !known {
		log.Fatalf("no rule %q", os.Args[1])
	}
	path, err := exec.LookPath(os.Args[2])
	check(err)
	filter := append(rule, unix.SockFilter{Code: verdict, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread() // the filter is this thread's
	check(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		log.Fatal(errno)
	}
	check(unix.Exec(path, os.Args[2:], os.Environ()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
