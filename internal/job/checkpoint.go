package job

import (
	"errors"
	"fmt"
	"runtime"
	"structs"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/base/overlay"
)

// A Phase is how far a job is with a checkpoint.
type Phase uint8

// The phases, in order. Only Stopped does not lead back to Idle.
const (
	Idle     Phase = iota
	Choosing       // a rank is picking the Point to stop at
	Armed          // ranks park as they reach that Point
	Cutting        // all have parked, and are saving their state
	Writing        // they have gone on, and the checkpoint is not yet over
	Stopped        // a checkpoint is durable, and the ranks are to exit
)

// A Plan is a Phase and, when that is Armed or Cutting, which call of Point it
// is about. The zero Plan is Idle.
type Plan uint64

// Phase returns the plan's phase.
func (p Plan) Phase() Phase { return Phase(p) }

// At returns the plan that is in this phase for a call of Point.
func (p Phase) At(point uint64) Plan { return Plan(point<<8) | Plan(p) }

// checkpointHeader is the checkpoint state that belongs to the whole job. Requests are
// numbered from 1, in the order in which they are made.
type checkpointHeader struct {
	_ structs.HostLayout

	// Read by every Point, and rarely written.
	plan   atomic.Uint64 // ranks swap
	asked  atomic.Uint64 // anyone swaps; the newest request's number, above stopBit
	served atomic.Uint64 // the newest request answered; the rank that ends a checkpoint stores
	_      [pair - 24]byte

	succeeded  atomic.Uint64 // ranks add
	saved      atomic.Uint64 // the newest request answered with a checkpoint; rank 0 stores
	generation atomic.Uint64 // the number of that checkpoint; rank 0 stores
	dirLen     atomic.Uint64 // rank 0 stores
	lineage    Lineage       // the launcher stores before any rank starts, and then rank 0

	Opened      atomic.Bool // a rank has called ckpt.Open; ranks store
	TermSeen    atomic.Bool // a rank that defers SIGTERM has had one; ranks store
	TermIsFatal atomic.Bool // ranks must stop deferring it; the launcher stores
	_           [pair - 68]byte
	dir         [4096]byte // rank 0 writes
}

// stopBit is set while a request to stop has not been taken.
const stopBit = 1

// A CheckpointStatus is how far one rank has got. Only that rank stores.
type CheckpointStatus struct {
	_          structs.HostLayout
	Points     atomic.Uint64 // its calls of Point since the last Save
	Parked     atomic.Uint64 // the last of those at which it parked
	Saves      atomic.Uint64 // its calls of Save
	Left       atomic.Bool   // it will call neither again
	DefersTerm atomic.Bool   // SIGTERM sets TermSeen instead of ending it
	_          [pair - 32]byte
}

func checkpointSize(ranks int) int {
	return overlay.Size[checkpointHeader]() + ranks*overlay.Size[CheckpointStatus]()
}

// Checkpoints is the part of the segment in which checkpoints are requested, and in
// which ranks agree on when to take one. Package checkpoint has the protocol. Processes
// other than ranks only post requests and read, so one that dies holds up nobody.
type Checkpoints struct {
	*checkpointHeader
	Ranks []CheckpointStatus
	job   *Job
}

// Checkpoints returns the job's checkpoint state.
func (j *Job) Checkpoints() *Checkpoints {
	mem := j.part(j.layout.checkpoints)
	return &Checkpoints{overlay.At[checkpointHeader](mem), overlay.Slice[CheckpointStatus](mem[overlay.Size[checkpointHeader]():], j.Config.Ranks), j}
}

// SetDir announces that the job can now take checkpoints, and where.
func (c *Checkpoints) SetDir(dir string) error {
	if len(dir) > len(c.dir) {
		return fmt.Errorf("the directory's path has %d bytes; the limit is %d", len(dir), len(c.dir))
	}
	// order(dir): the text is written before its length; Dir loads the length first.
	c.dirLen.Store(uint64(copy(c.dir[:], dir)))
	return nil
}

// Dir returns what SetDir was given, or "".
func (c *Checkpoints) Dir() string {
	// order(dir): see SetDir.
	if n := c.dirLen.Load(); n <= uint64(len(c.dir)) {
		return string(c.dir[:n])
	}
	return ""
}

// A Lineage is a store.Lineage, which tells this job's checkpoints from another job's.
type Lineage struct{ Run, FoundRun, FoundNumber uint64 }

// SetLineage records the lineage, for whoever finishes or restarts the job.
func (c *Checkpoints) SetLineage(lineage Lineage) { c.lineage = lineage }

// Lineage returns what SetLineage was given. The two must not run at the same time.
func (c *Checkpoints) Lineage() Lineage { return c.lineage }

// Unused returns an error if the program has not made the calls that a checkpoint
// needs. The error names the first that is missing.
func (c *Checkpoints) Unused() error {
	for rank := range c.Ranks {
		// Save clears Points after it has added to Saves.
		if a := &c.Ranks[rank]; a.Points.Load() != 0 || a.Saves.Load() != 0 {
			return nil
		}
	}
	switch {
	case !c.Opened.Load():
		return errors.New("the program has not called ckpt.Open")
	case c.Dir() == "":
		return errors.New("the program has not completed Restore")
	}
	return errors.New("the program has called neither Point nor Save")
}

// Ask requests a checkpoint, and perhaps a stop after it. It returns the request's
// number, for Answer.
func (c *Checkpoints) Ask(stop bool) (seq uint64) {
	var wish uint64
	if stop {
		wish = stopBit
	}
	for {
		if old := c.asked.Load(); c.asked.CompareAndSwap(old, old+2|wish) {
			return old>>1 + 1
		}
	}
}

// Wanted reports whether a request is unanswered.
func (c *Checkpoints) Wanted() bool { return c.asked.Load()>>1 > c.served.Load() }

// Take returns the newest request's number, for Serve, and whether any request since
// the last Take asked for a stop.
func (c *Checkpoints) Take() (seq uint64, stop bool) {
	asked := c.asked.And(^uint64(stopBit))
	return asked >> 1, asked&stopBit != 0
}

// Serve answers the requests up to number seq with the number of a durable
// checkpoint, or with zero for a failure.
func (c *Checkpoints) Serve(seq, generation uint64) {
	if generation != 0 {
		c.generation.Store(generation)
		c.saved.Store(seq)
	}
	c.served.Store(seq)
}

// Answer reports whether a request has been answered, and gives the number of a
// durable checkpoint that is newer than the request, or zero.
func (c *Checkpoints) Answer(seq uint64) (generation uint64, answered bool) {
	answered = c.served.Load() >= seq
	if c.saved.Load() >= seq {
		return c.generation.Load(), true
	}
	return 0, answered
}

// Plan returns the present plan.
func (c *Checkpoints) Plan() Plan { return Plan(c.plan.Load()) }

// AwaitChoice returns the plan once nobody is choosing, or the job has failed.
func (c *Checkpoints) AwaitChoice() Plan {
	for {
		if plan := c.Plan(); plan.Phase() != Choosing || c.job.Failed() {
			return plan
		}
		// The chooser may be waiting for this CPU, as a goroutine or as a process.
		runtime.Gosched()
		host.Yield()
	}
}

// Choose arms a checkpoint, if one is wanted and none is under way, for the first
// Point that no rank can miss. A caller that is in Point, and has yet to look at
// the plan, gives its rank; any other gives Outside.
func (c *Checkpoints) Choose(inPoint int) {
	if !c.Wanted() || !c.plan.CompareAndSwap(uint64(Idle), uint64(Choosing)) {
		return
	}
	if !c.Wanted() { // a whole checkpoint came between our look and our swap
		c.plan.Store(uint64(Idle))
		return
	}
	// order(point): we swap the plan, then load the counts; Point stores its
	// count, then loads the plan. One of us sees the other.
	var point uint64
	for rank := range c.Ranks {
		next := c.Ranks[rank].Points.Load()
		if rank != inPoint {
			next++
		}
		point = max(point, next)
	}
	c.plan.Store(uint64(Armed.At(point)))
}

// Decide replaces the plan unless it has changed, and wakes the ranks to see it.
func (c *Checkpoints) Decide(from, to Plan) bool {
	if !c.plan.CompareAndSwap(uint64(from), uint64(to)) {
		return false
	}
	c.WakeAll()
	return true
}

// Enter moves on from Cutting or Writing. No rank waits for those phases to end or
// competes to end them, so it needs neither a swap nor a wake-up.
func (c *Checkpoints) Enter(p Phase) { c.plan.Store(uint64(p)) }

// WakeAll wakes every waiting rank, to read the plan and the statuses again.
func (c *Checkpoints) WakeAll() {
	for rank := range c.job.members {
		c.job.members[rank].Notify()
	}
}

// Succeed counts a rank that has succeeded, and reports whether all now have.
func (c *Checkpoints) Succeed() bool { return int(c.succeeded.Add(1)) == len(c.Ranks) }
