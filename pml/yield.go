package pml

import (
	"runtime"
	"time"

	"go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/base/host"
	"github.com/shmrun/shmrun/internal/job"
)

// A yield is the cheapest way to pass a CPU among the ranks of a job, and keeps that CPU
// from going idle. But a stranger, which is anything that computes without waiting for us,
// keeps the CPU for a whole time slice, whereas a sleeper is woken ahead of it. So the
// ranks on a CPU stop yielding it for a while when a stranger has held it, and for longer
// each time that it happens again.
const (
	longYield  = time.Millisecond
	minPenalty = time.Millisecond
	maxPenalty = time.Second
	// A rank that has computed for this long for each rank on its CPU counts as a stranger.
	// It may as well be blocked in a system call, and hide a real one.
	longTurn = 10 * time.Millisecond
	// Asking which CPU we are on costs a tenth of a yield, so the answer is kept this long.
	locateEvery = 200 * time.Microsecond
)

// A yielder gives up the rank's CPU. Any goroutine may use it.
type yielder struct {
	self     *job.Member
	job      *job.Job
	gosched  bool // other goroutines may be waiting for our P
	longWork time.Duration
	home     preferredCPU

	cpu     atomic.Int32
	located atomic.Duration // when cpu was found
}

func (y *yielder) init(self *job.Member) {
	j := self.Job()
	y.self, y.job = self, j
	y.gosched = j.InProcess() || runtime.GOMAXPROCS(0) == 1
	// Go's scheduler leaves no P idle beside a runnable goroutine, so goroutine ranks lose
	// nothing by sleeping, and take any long yield for a stranger's.
	if !j.InProcess() {
		y.longWork = longTurn * time.Duration((j.Config.Ranks-1)/max(j.Config.CPUs, 1))
	}
	y.home.init(self)
	y.resume()
}

// yield lets another goroutine or rank run.
func (y *yielder) yield() {
	if y.gosched {
		host.Gosched()
	}
	if !y.job.InProcess() {
		host.Yield()
	}
}

// tryYield yields and advances *now, unless a stranger has lately held the CPU.
func (y *yielder) tryYield(now *time.Duration) bool {
	before := *now
	if before < time.Duration(y.job.CPU(y.locate(before)).Avoided.Load()) {
		return false
	}
	y.home.moveBack(y.job, before)
	y.release(before)
	y.yield()
	*now = host.SystemClock()
	cpu := y.locate(*now)
	if *now-before > longYield {
		y.judge(cpu, *now)
	}
	y.self.MarkWorking(cpu, *now)
	return true
}

// sleep blocks the poller; see job.Member.Sleep.
func (y *yielder) sleep(timeout time.Duration) {
	y.release(host.SystemClock())
	y.self.Sleep(timeout)
	y.resume()
}

func (y *yielder) resume() {
	now := host.SystemClock()
	y.self.MarkWorking(y.locate(now), now)
}

func (y *yielder) release(now time.Duration) {
	y.self.MarkResting()
	y.job.CPU(int(y.cpu.Load())).Released.Store(int64(now))
}

// judge follows a long yield. Ranks have had the CPU meanwhile if one has only just
// released it, or if one was preempted at its work or is still starting.
func (y *yielder) judge(cpu int, now time.Duration) {
	c := y.job.CPU(cpu)
	if now-time.Duration(c.Released.Load()) < longYield || y.job.WorksOn(cpu, now-y.longWork) {
		return
	}
	penalty := time.Duration(c.Penalty.Load())
	if time.Duration(c.Released.Load()-c.Avoided.Load()) > 8*longYield+penalty {
		penalty = 0
	}
	penalty = min(max(4*penalty, minPenalty), maxPenalty)
	c.Penalty.Store(int64(penalty))
	c.Avoided.Store(int64(now + penalty))
}

// locate returns the CPU that the rank was lately on.
func (y *yielder) locate(now time.Duration) int {
	if now-y.located.Load() > locateEvery {
		y.located.Store(now)
		y.cpu.Store(int32(host.CurrentCPU()))
	}
	return int(y.cpu.Load())
}
