package coll

import (
	"structs"
	"sync/atomic"

	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/overlay"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/job"
)

const (
	slots       = 32 // how many steps a member may be ahead of the slowest
	buffers     = 4  // the same, for steps whose data does not fit a slot
	inlineBytes = 2*overlay.Line - 40
)

type boardHeader struct {
	_      structs.HostLayout
	broken atomic.Uint32 // a member on which a collective failed stores its rank plus one
	left   atomic.Uint32 // members add as they free the communicator
	_      [2*overlay.Line - 8]byte
}

type station struct {
	_        structs.HostLayout
	sleepers job.Set // those who wait for the owner add themselves; it removes them
	slots    [slots]slot
	causeLen uint64 // the owner writes this and the cause before it sets broken
	cause    [8*overlay.Line - 8]byte
}

// A slot is one post. The station's owner writes it, the stamp last.
type slot struct {
	_         structs.HostLayout
	stamp     atomic.Uint64 // the step, above the signature's hash
	signature signature
	horizon   int64
	inline    [inlineBytes]byte
}

// boardSize returns the memory that a board needs: the header, the stations, and
// then each member's buffers.
func boardSize(members, chunk int) int {
	return overlay.Size[boardHeader]() + members*(overlay.Size[station]()+buffers*chunk)
}

// A board is one member's view of its communicator's stations. It never waits;
// it says what to wait for.
type board struct {
	header   *boardHeader
	stations []station
	bulk     []byte
	chunk    int
	rank     int

	step    int64 // our latest post. The first is 1.
	horizon int64 // every member has posted this step
}

func newBoard(mem []byte, rank, members, chunk int) *board {
	stations := mem[overlay.Size[boardHeader]():]
	return &board{
		header:   overlay.At[boardHeader](mem),
		stations: overlay.Slice[station](stations, members),
		bulk:     stations[members*overlay.Size[station]():],
		chunk:    chunk,
		rank:     rank,
	}
}

func (b *board) slot(member int, step int64) *slot {
	return &b.stations[member].slots[uint64(step)%slots]
}

// data returns the n bytes that go with a member's post.
func (b *board) data(member int, step int64, n int) []byte {
	if n <= inlineBytes {
		return b.slot(member, step).inline[:n]
	}
	return b.bulk[(member*buffers+int(uint64(step)%buffers))*b.chunk:][:n]
}

// flag is raised when the member has posted the step.
func (b *board) flag(member int, step int64) job.Flag {
	return job.Flag{Word: &b.slot(member, step).stamp, Want: uint64(step) << hashBits, Sleepers: &b.stations[member].sleepers}
}

func (b *board) posted(member int, step int64) bool {
	// order(post): pairs with the store in publish.
	return int64(b.slot(member, step).stamp.Load()-uint64(step)<<hashBits) >= 0
}

// breakFor tells the members that a collective has failed here, for a packed cause.
// It is called at most once.
func (b *board) breakFor(cause []byte) {
	own := &b.stations[b.rank]
	own.causeLen = uint64(copy(own.cause[:], cause))
	// order(broken): the cause is written before the word that names its station.
	b.header.broken.CompareAndSwap(0, uint32(b.rank)+1)
}

// brokenBy returns the first member on which a collective failed and why, or -1.
func (b *board) brokenBy() (member int, cause error) {
	// order(broken): see breakFor.
	if member = int(b.header.broken.Load()) - 1; member < 0 || member >= len(b.stations) {
		return -1, nil
	}
	theirs := &b.stations[member]
	return member, fault.Unpack(theirs.cause[:min(theirs.causeLen, call.MaxCause)])
}

// publish posts the next step, whose data is in place.
func (b *board) publish(s signature, digest uint64) {
	b.step++
	own := b.slot(b.rank, b.step)
	own.signature, own.horizon = s, b.horizon
	// order(post): the data and the rest of the slot are written before the stamp.
	own.stamp.Store(uint64(b.step)<<hashBits | hash(digest))
}

// compare checks a member's post of our latest step, which it has made.
func (b *board) compare(member int, ours signature) *disagreement {
	theirs := b.slot(member, b.step)
	if s := theirs.signature; !ours.agrees(s) {
		return &disagreement{ours, s, member}
	}
	b.learn(theirs)
	return nil
}

// learn takes the horizon from a post that agrees with ours.
func (b *board) learn(theirs *slot) { b.horizon = max(b.horizon, min(theirs.horizon, b.step)) }

// roomy reports whether n bytes are known to be free for the next step.
func (b *board) roomy(n int) bool { return b.horizon >= b.needed(n) }

// needed returns the horizon at which n bytes are free for the next step.
func (b *board) needed(n int) int64 {
	if n <= inlineBytes {
		return b.step + 2 - slots
	}
	return b.step + 2 - buffers
}

// survey tries to advance the horizon far enough for n bytes. If it cannot, it
// returns a member that is behind, and the next step that it will post.
func (b *board) survey(n int) (member int, step int64, d *disagreement) {
	least := b.step
	for member := range b.stations {
		latest, d := b.track(member, b.step)
		if d != nil {
			return member, 0, d
		}
		if latest < b.needed(n) {
			return member, latest + 1, nil
		}
		least = min(least, latest)
	}
	b.horizon = least
	return 0, 0, nil
}

// track returns a member's latest post, up to a limit, and checks it. One that is
// behind because it was in another collective may never come, so whoever waits
// for a member tracks it, and waits for only one step at a time.
func (b *board) track(member int, limit int64) (latest int64, d *disagreement) {
	latest = limit
	for latest > b.horizon && !b.posted(member, latest) {
		latest--
	}
	return latest, b.comparePast(member, latest)
}

// comparePast checks a post that its author may be overwriting. The verdict
// rests on the stamps alone; the signature only words the error.
//
//go:norace
func (b *board) comparePast(member int, step int64) *disagreement {
	ours, theirs := b.slot(b.rank, step), b.slot(member, step)
	if differ := ours.stamp.Load() ^ theirs.stamp.Load(); differ == 0 || differ>>hashBits != 0 {
		return nil
	}
	return &disagreement{ours.signature, theirs.signature, member}
}
