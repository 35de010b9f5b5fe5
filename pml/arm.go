package pml

import (
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/base/progress"
)

// A watch is a shared word, and the value that it had when there was nothing to do.
type watch struct {
	word *atomic.Uint64
	seen uint64
}

func watchFor(word *atomic.Uint64) watch { return watch{word, word.Load()} }

// changed needs no lock. The load is racy: another goroutine may have drained the ring
// that holds the word, and the sender may be writing a payload over it.
func (w watch) changed() bool { return overlay.RacyLoad(w.word) != w.seen }

// arm prepares the next idle: it picks the stage, and lists the words to watch. With
// fresh, something has happened since the last idle, so the stages start over.
func (e *Engine) arm(fresh bool) progress.Pause {
	d := &e.idler
	if fresh {
		e.self.MarkAwake()
		d.stage, d.yields, d.timeout, d.patientUntil = yielding, 0, 0, 0
		if d.spins() {
			d.stage = spinning
		}
	}
	if d.interrupted.Load() {
		d.interrupted.Store(false)
	}
	if d.stage == yielding && d.yields == yieldsBeforeWake {
		e.wakePeers(true)
	}
	if d.stage == sleeping && d.timeout == 0 && d.yieldsOn() && !e.needsPeers() {
		d.stage, d.yields = yielding, yieldsBeforeWake+1
	}
	d.holdOff = min(e.pool.Need()-1, maxHoldOff)
	if d.stage != sleeping {
		if !e.watchAll() {
			return progress.NoPause
		}
		return progress.ShortPause
	}
	// order(wake): we mark the rank asleep, then look for work once more.
	e.self.MarkAsleep()
	if !e.recheck() {
		e.self.MarkAwake()
		return progress.NoPause
	}
	d.timeout = e.wakeBeforeSleep(d.timeout)
	return progress.LongPause
}

// recheck follows MarkAsleep or MarkAway. It asks to be woken by flags as well as by
// records, and reports whether there is still nothing to do.
func (e *Engine) recheck() bool {
	e.jitter()
	for _, o := range e.flagWaits[e.unpolled:] {
		o.flag.Sleepers.Add(o.Group.Rank) // order(flag)
	}
	quiet := e.watchAll()
	if quiet && len(e.flagWaits) > fewFlags {
		// Whoever raises one of these flags will now send us an event, so they need no
		// polling until one comes.
		e.unpolled = len(e.flagWaits)
	}
	return quiet
}

// fewFlags is how many flags are cheap enough to poll.
const fewFlags = 16

// watchAll lists the words whose change would give a poll something to do, and reports
// false if there is work already. It loads each word before it tests for the work that
// the word signals, so no change can fall between the two.
func (e *Engine) watchAll() bool {
	list := e.idler.watches[:0]
	list = append(list, watch{e.events, e.seenEvents})
	quiet := e.events.Load() == e.seenEvents
	if e.failure == nil {
		for _, p := range e.polled {
			list = append(list, watchFor(p.in.Signal()))
			quiet = quiet && !p.in.Ready()
		}
		for _, p := range e.blocked {
			list = append(list, watchFor(p.out.Signal()))
			quiet = quiet && p.out.Reserve(p.out.MaxPayload()) == nil
		}
		for _, o := range e.copies {
			w := watchFor(o.shared.cell)
			list = append(list, w)
			quiet = quiet && !o.shared.finished(w.seen) && !o.shared.open(w.seen)
		}
		for _, o := range e.flagWaits[e.unpolled:] {
			list = append(list, watchFor(o.flag.Word))
			quiet = quiet && !o.flag.Raised()
		}
	}
	e.idler.watches = list
	return quiet
}
