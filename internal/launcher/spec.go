package launcher

import (
	"io"
	"os"
	"time"
)

// DefaultGrace is the Grace of a job whose user has chosen none.
const DefaultGrace = 5 * time.Second

// A Program is one command and the ranks that run it.
type Program struct {
	Ranks int
	Args  []string // the command first, which is looked up in its own PATH and then this process's
	Env   []string // NAME=VALUE, added to the Spec's
	Dir   string   // the working directory, if it is not the Spec's
	Path  string   // directories, joined by colons, in which to look for the command first
}

// The values of Spec.Reader that are not ranks.
const (
	NoRank    = -1
	EveryRank = -2 // each reads its own copy
)

// A Debugger is the command of one that we know how to start.
type Debugger string

// The debuggers.
const (
	Delve Debugger = "dlv"
	GDB   Debugger = "gdb"
)

// Debug chooses a rank to run under a debugger, which gets the terminal. The job then
// has no timeout, hang report or restart, and a failure does not end the debugger.
type Debug struct {
	Rank     int
	Debugger Debugger // empty means Delve for a Go program, and gdb for any other
}

// A Spec says what to run. It needs a Program, and each Program a command.
type Spec struct {
	Programs []Program // ranks are numbered through them in order
	Env      []string  // nil means this process's; SHMRUN_TUNE and GOMAXPROCS are read from it
	Dir      string    // the ranks' working directory; empty means this process's

	// Reader reads Stdin. The launcher's own remarks go to Stderr. A nil stream
	// is the null device, and one writer may serve as both.
	Stdin          *os.File
	Reader         int // a rank, NoRank or EveryRank
	Stdout, Stderr io.Writer
	TagOutput      bool   // start each line with its rank
	OutputDir      string // write each rank's output to files there instead

	// Dedicated says that this process exists only to launch the job, and that Signals is from
	// [Notify]. It then stops when the job does, and lends the job its terminal.
	Dedicated bool

	// Signals, if set, carries what to pass on to the ranks.
	Signals <-chan os.Signal
	Grace   time.Duration // from a signal or the timeout to KILL
	Timeout time.Duration // for all attempts together; zero means none

	// Started, if set, is called in Run's goroutine each time that all the ranks have been started.
	Started func()

	Bind        bool // pin each rank to its share of the CPUs
	Check       bool
	NoPreload   bool   // leave programs the MPI library that they were built for
	Trace       string // the file for a trace of the last attempt, if any
	ProfileDir  string // where the Go ranks' profiles of the last attempt go, if anywhere
	Debug       *Debug
	MaxRestarts int

	CheckpointDir      string
	CheckpointEvery    time.Duration
	CheckpointKeep     int
	CheckpointContinue bool // resume a job that finished, too
	CheckpointFrom     int  // the checkpoint to resume from; zero for the newest
}
