//go:build linux

package face

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/core"
	"github.com/shmrun/shmrun/libmpi/internal/abi"
	"github.com/shmrun/shmrun/libmpi/internal/program"
)

// process is this process's part in its job. It joins at MPI_Init or its first session. It
// leaves at MPI_Finalize if no session is open then, and otherwise as it exits, since another
// session may begin at any time.
var process struct {
	world      *core.Comm // nil until it joins
	rank       *core.Rank
	checked    bool
	attributes [6]int32 // what environment refers to

	mu                           sync.Mutex
	initialized, finalized, left bool
	sessions                     int
	threadLevel                  int
}

// joinJob joins the job, unless the process has. It needs process.mu.
func joinJob() {
	switch {
	case process.left:
		raise(abi.ErrOther, "MPI_Finalize has been called, and the rank has left its job")
	case process.world != nil:
		return
	}
	world := must(core.Init(&core.Options{Foreign: program.Activity}))
	process.world, process.rank, process.checked = world, world.Owner(), world.Owner().Checked()
	process.rank.OnExit(func(outcome error) error {
		if outcome != nil {
			front.flush.call(1)
		}
		return nil
	})
	for i, a := range [len(process.attributes)]struct{ key, value int }{
		{abi.TagUb, call.MaxTag}, {abi.Host, abi.ProcNull}, {abi.Io, abi.AnySource}, {abi.WtimeIsGlobal, 1},
		{abi.UniverseSize, world.Size()}, {abi.Appnum, process.rank.App()},
	} {
		process.attributes[i], environment[a.key] = int32(a.value), ref{at: addressOf(&process.attributes[i])}
	}
	front.joined.call()
}

// self returns the rank, which must have joined its job.
func self() *core.Rank {
	if process.rank == nil {
		raise(abi.ErrOther, "MPI_Init has not been called")
	}
	return process.rank
}

func initWorld(_, _ address) { initialize(abi.ThreadSingle) }

func initThread(_, _ address, required int, provided ref) {
	level := min(max(required, abi.ThreadSingle), abi.ThreadMultiple)
	initialize(level)
	provided.set(level)
}

func initialize(threadLevel int) {
	process.mu.Lock()
	defer process.mu.Unlock()
	if process.initialized {
		raise(abi.ErrOther, "MPI_Init has already been called")
	}
	joinJob()
	world := process.world
	alone := must(process.rank.Among([]int{world.Rank()}, "self", "self"))
	for handle, c := range map[int]*comm{abi.CommWorld: newComm(world), abi.CommSelf: newComm(alone)} {
		c.handle, c.name = handle, "MPI_COMM_"+strings.ToUpper(c.core.Group().Name)
		comms.define(handle, c)
	}
	process.initialized, process.threadLevel = true, threadLevel
	front.initialized.call()
}

func queryThread(provided ref) { provided.set(process.threadLevel) }

var predefinedComms = []int{abi.CommSelf, abi.CommWorld}

func finalize() {
	for _, handle := range predefinedComms {
		commOf(handle).discardAttributes()
	}
	process.mu.Lock()
	defer process.mu.Unlock()
	if process.sessions == 0 {
		check(leaveJob())
	}
	for _, handle := range predefinedComms {
		comms.define(handle, nil)
		uncache(handle)
	}
	process.finalized = true
	front.finalized.call()
}

// leaveJob returns when every rank has called it.
func leaveJob() error {
	front.flush.call(0)
	process.left = true
	return process.rank.Finalize()
}

// Exit is called as a process that has joined its job exits with success, or because a
// checkpoint has stopped it.
func Exit() {
	if !process.mu.TryLock() {
		return // another thread is finalizing
	}
	defer process.mu.Unlock()
	if !process.left && (checkpoints.stopped || process.sessions == 0 && process.initialized == process.finalized) {
		if err := leaveJob(); err != nil {
			die(1, err)
		}
	}
	if checkpoints.stopped {
		process.rank.Engine.Member().Record(fault.ExitStopped, fault.ErrStopped.Error())
	}
}

// abort ends the whole job, whatever the communicator, and even before MPI_Init.
func abort(_ address, code int) { die(code, fmt.Errorf("called MPI_Abort with code %d", code)) }

// die ends the job with an exit code and one line of explanation.
func die(code int, cause error) {
	front.flush.call(0)
	if process.rank != nil {
		process.rank.Die(code, cause)
	}
	fmt.Fprintln(os.Stderr, "shmrun:", cause)
	os.Exit(cmp.Or(code&0xff, 1))
}

func libraryVersion(out text, length ref) {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	length.set(out.put(abi.MaxLibraryVersionString, "shmrun "+version+", with MPICH's ABI"))
}

func processorName(out text, length ref) {
	length.set(out.put(abi.MaxProcessorName, must(os.Hostname())))
}
