package pml

import (
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"time"

	private "go.uber.org/atomic"

	"github.com/shmrun/shmrun/internal/host"
	"github.com/shmrun/shmrun/internal/job"
	"github.com/shmrun/shmrun/internal/overlay"
	"github.com/shmrun/shmrun/request"
)

// How a goroutine waits. Each stage costs more to leave and less to stay in.
const (
	// Spinning answers within a cache miss. It is skipped when the ranks that
	// are awake outnumber the CPUs, since the peer may need this one.
	glanceSpins = 64
	spinFor     = 5 * time.Microsecond
	// A wait for many things first pauses once for each, which is less than they
	// take to come. Polling right behind a sender would stall its every store.
	maxHoldOff = 48
	// Yielding answers within a system call, and lets a peer on this CPU run.
	glanceYields = 8
	patience     = 48 // then the peers that we need may be computing, so we wake their helpers
	maxYields    = 256
	// A yield this long went to something that computes, and cost us its whole
	// time slice. A sleeper would have been woken ahead of it, so we stop
	// yielding for a while, and for longer each time that it happens again.
	longYield  = time.Millisecond
	turn       = 250 * time.Microsecond // for each rank on this CPU, if that is more
	minPenalty = time.Millisecond
	maxPenalty = time.Second
	// A sleeper that needs a peer nudges it again after these.
	minNap = time.Millisecond
	maxNap = 100 * time.Millisecond
)

type stage uint8

const (
	spinning stage = iota
	yielding
	sleeping
)

// A watch is a word, and the value that it had when there was nothing to do.
type watch struct {
	word *atomic.Uint64
	seen uint64
}

func watchFor(word *atomic.Uint64) watch { return watch{word, word.Load()} }

// changed needs no lock. By now another goroutine may have drained the ring that
// the word lies in, and the sender may be writing a payload over it.
func (w watch) changed() bool { return overlay.Glimpse(w.word) != w.seen }

// An idler is how the poller passes time without the lock. Its fields, but for
// the atomic ones and those that never change, are the poller's.
type idler struct {
	self      *job.Member
	job       *job.Job
	roomy     bool // there is a CPU for every rank
	longYield time.Duration
	inProcess bool
	soleP     bool // other goroutines run only if we let them

	home home

	stage   stage
	holdOff int // pauses before the first look
	watches []watch
	kicked  private.Bool
	nap     time.Duration // the timeout of the next sleep, or 0

	yields   int
	noYields private.Duration // until when
	penalty  private.Duration
}

func (d *idler) init(self *job.Member) {
	j := self.Job()
	d.self, d.inProcess = self, j.InProcess()
	d.home.init(self)
	d.soleP = runtime.GOMAXPROCS(0) == 1
	d.job, d.roomy = j, !j.Crowded() && j.Config.Ranks > 1
	d.longYield = max(longYield, turn*time.Duration(j.Config.Ranks/max(j.Config.CPUs, 1)))
}

// spins reports whether the peer that we wait for is likely to have a CPU.
func (d *idler) spins() bool {
	return d.roomy || d.job.Config.CPUs > 1 && d.job.Config.Ranks > 1 && d.job.Active() <= d.job.Config.CPUs
}

// arm prepares the next idle.
func (e *Engine) arm(fresh bool) request.Pause {
	d := &e.idler
	if fresh {
		e.self.Wake()
		d.stage, d.yields, d.nap = yielding, 0, 0
		if d.spins() {
			d.stage = spinning
		}
	}
	if d.kicked.Load() {
		d.kicked.Store(false)
	}
	if d.stage == yielding && d.yields == patience {
		e.nudgePeers(0)
	}
	d.holdOff = min(e.pool.Need()-1, maxHoldOff)
	if d.stage != sleeping {
		if !e.watchAll() {
			return request.NoPause
		}
		return request.ShortPause
	}
	// order(wake): announce, then look.
	e.self.Doze()
	if !e.settle() {
		e.self.Wake()
		return request.NoPause
	}
	d.nap = e.nudgePeers(d.nap)
	return request.LongPause
}

// settle follows the announcement that a rank no longer polls. It asks to be
// rung for flags as well, and reports whether there is still nothing to do.
func (e *Engine) settle() bool {
	e.jitter()
	for _, o := range e.watches {
		o.flag.Sleepers.Add(o.Group.Rank) // order(flag)
	}
	return e.watchAll()
}

// watchAll lists the words whose change would give a poll something to do, and
// reports false if there is something already. Each is loaded before the test
// of what it stands for, so no change falls in between.
func (e *Engine) watchAll() bool {
	list := e.idler.watches[:0]
	list = append(list, watch{e.newsWord, e.news})
	quiet := e.newsWord.Load() == e.news
	if e.failure == nil {
		for _, p := range e.polled {
			list = append(list, watchFor(p.in.Signal()))
			quiet = quiet && !p.in.Ready()
		}
		for _, p := range e.blocked {
			list = append(list, watchFor(p.out.Signal()))
			quiet = quiet && p.out.Reserve(p.out.MaxPayload()) == nil
		}
		for _, o := range e.shares {
			w := watchFor(o.share.cell)
			list = append(list, w)
			quiet = quiet && !o.share.over(w.seen) && !o.share.open(w.seen)
		}
		for _, o := range e.watches {
			list = append(list, watchFor(o.flag.Word))
			quiet = quiet && !o.flag.raised()
		}
	}
	e.idler.watches = list
	return quiet
}

func (d *idler) interrupt() {
	d.kicked.Store(true)
	d.self.Ring()
}

func (d *idler) stirred() bool {
	for _, w := range d.watches {
		if w.changed() {
			return true
		}
	}
	return d.kicked.Load()
}

// idle returns when something has changed or its stage is over.
func (d *idler) idle() {
	switch d.stage {
	case spinning:
		if !d.spin() {
			d.stage = yielding
		}
	case yielding:
		if !d.keepYielding() {
			d.stage = sleeping
		}
	case sleeping:
		d.self.Sleep(d.nap)
		d.self.Wake()
	}
}

// glance waits a moment for one word to change, and reports whether it did. Most
// waits end here, before they have cost a request. Any goroutine may call it.
func (d *idler) glance(w watch) bool {
	if !d.spins() {
		now := host.Now()
		for i := 0; i < glanceYields && !w.changed() && d.timedYield(&now); {
			i++
		}
		return w.changed()
	}
	for range glanceSpins {
		if w.changed() {
			return true
		}
		host.Pause()
	}
	return false
}

func (d *idler) spin() bool {
	for range d.holdOff {
		host.Pause()
	}
	for deadline := time.Duration(0); ; {
		for range 16 {
			if d.stirred() {
				return true
			}
			host.Pause()
		}
		if now := host.Now(); deadline == 0 {
			deadline = now + spinFor
		} else if now > deadline {
			return false
		}
	}
}

func (d *idler) keepYielding() bool {
	for now := host.Now(); d.yields < maxYields && d.timedYield(&now); {
		if d.yields++; d.stirred() || d.yields == patience {
			return true
		}
	}
	return false
}

// timedYield yields and advances *now, unless yields have lately been long. Any
// goroutine may call it.
func (d *idler) timedYield(now *time.Duration) bool {
	before, since := *now, *now-d.noYields.Load()
	if since < 0 {
		return false
	}
	d.home.visit(d.job, before)
	d.yield()
	if *now = host.Now(); *now-before > d.longYield {
		penalty := d.penalty.Load()
		if since > 8*d.longYield+penalty {
			penalty = 0
		}
		penalty = min(max(4*penalty, minPenalty), maxPenalty)
		d.penalty.Store(penalty)
		d.home.avoid(*now + penalty)
		d.noYields.Store(*now + penalty)
	}
	return true
}

// yield may be called by any goroutine.
func (d *idler) yield() {
	if d.inProcess || d.soleP {
		runtime.Gosched()
	}
	if !d.inProcess {
		host.Yield()
	}
}

// missed gives a loop of tests the manners of a wait: it nudges the peers that
// it needs, and reports whether it should yield. Tests that have real work
// between them never yield.
func (e *Engine) missed() bool {
	const (
		tightLoop  = 5 * time.Microsecond
		nudgeEvery = 200 * time.Microsecond
	)
	t, now := &e.tester, host.Now()
	if now-t.lastNudge > nudgeEvery {
		t.lastNudge = now
		e.nudgePeers(0)
	}
	if t.misses++; now-t.lastMiss > tightLoop {
		t.misses = 0
	}
	t.lastMiss = now
	return t.misses > glanceSpins || !e.idler.spins() && t.misses > 1
}

// A tester is the recent history of tests that failed.
type tester struct {
	misses              int // in quick succession
	lastMiss, lastNudge time.Duration
}

// jitter, in tests, widens the gaps between the steps of a protocol.
func (e *Engine) jitter() {
	if e.tuning.Jitter != 0 {
		e.stumble()
	}
}

func (e *Engine) stumble() {
	if rand.IntN(e.tuning.Jitter) == 0 {
		e.idler.yield()
	}
}
