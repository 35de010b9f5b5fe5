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
	slots       = 32 // how many steps a member may run ahead of the slowest
	buffers     = 4  // the same, for steps whose data does not fit a slot
	inlineBytes = 2*overlay.Line - 40
)

type areaHeader struct {
	_      structs.HostLayout
	broken atomic.Uint32 // a member on which a collective failed stores its rank plus one
	left   atomic.Uint32 // each member adds one as it frees the communicator
	_      [2*overlay.Line - 8]byte
}

type memberSlots struct {
	_        structs.HostLayout
	sleepers job.Set // members that sleep waiting for the owner add themselves; it removes them
	slots    [slots]slot
	causeLen uint64 // the owner writes this and the cause before it sets broken
	cause    [8*overlay.Line - 8]byte
}

// A slot holds one step of one member. Only that member writes it, and it stores the
// stamp last.
type slot struct {
	_         structs.HostLayout
	stamp     atomic.Uint64 // the step's number, above hashBits of the signature's hash
	signature signature
	minStep   int64
	inline    [inlineBytes]byte
}

// areaSize returns the memory that a collective area needs: the header, each member's
// slots, and then each member's buffers.
func areaSize(members, chunk int) int {
	return overlay.Size[areaHeader]() + members*(overlay.Size[memberSlots]()+buffers*chunk)
}

// An area is one member's view of its communicator's collective area. Its methods never
// wait; they say what to wait for.
type area struct {
	header  *areaHeader
	members []memberSlots
	bulk    []byte
	chunk   int
	rank    int

	step    int64 // the latest step that we have published; the first is 1
	minStep int64 // every member is known to have published this step
}

func openArea(mem []byte, rank, members, chunk int) *area {
	rest := mem[overlay.Size[areaHeader]():]
	return &area{
		header:  overlay.At[areaHeader](mem),
		members: overlay.Slice[memberSlots](rest, members),
		bulk:    rest[members*overlay.Size[memberSlots]():],
		chunk:   chunk,
		rank:    rank,
	}
}

func (a *area) slot(member int, step int64) *slot {
	return &a.members[member].slots[uint64(step)%slots]
}

// data returns the n bytes that go with a member's step.
func (a *area) data(member int, step int64, n int) []byte {
	if n <= inlineBytes {
		return a.slot(member, step).inline[:n]
	}
	return a.bulk[(member*buffers+int(uint64(step)%buffers))*a.chunk:][:n]
}

// flag returns the flag that is raised when the member has published the step.
func (a *area) flag(member int, step int64) job.Flag {
	return job.Flag{Word: &a.slot(member, step).stamp, Want: uint64(step) << hashBits, Sleepers: &a.members[member].sleepers}
}

func (a *area) published(member int, step int64) bool {
	// order(post): pairs with the store in publish.
	return int64(a.slot(member, step).stamp.Load()-uint64(step)<<hashBits) >= 0
}

// markBroken tells the members that a collective has failed on this one. cause comes
// from fault.Pack. It is called at most once.
func (a *area) markBroken(cause []byte) {
	own := &a.members[a.rank]
	own.causeLen = uint64(copy(own.cause[:], cause))
	// order(broken): the cause is written before the word that says whose cause to read.
	a.header.broken.CompareAndSwap(0, uint32(a.rank)+1)
}

// brokenBy returns the first member on which a collective failed and why, or -1.
func (a *area) brokenBy() (member int, cause error) {
	// order(broken): see markBroken.
	if member = int(a.header.broken.Load()) - 1; member < 0 || member >= len(a.members) {
		return -1, nil
	}
	theirs := &a.members[member]
	return member, fault.Unpack(theirs.cause[:min(theirs.causeLen, call.MaxCause)])
}

// publish makes our next step visible. Its data must already be in place.
func (a *area) publish(s signature, digest uint64) {
	a.step++
	own := a.slot(a.rank, a.step)
	own.signature, own.minStep = s, a.minStep
	// order(post): the data and the rest of the slot are written before the stamp.
	own.stamp.Store(uint64(a.step)<<hashBits | hash(digest))
}

// compare checks a member's signature for our latest step, which the member must have
// published.
func (a *area) compare(member int, ours signature) *disagreement {
	theirs := a.slot(member, a.step)
	if s := theirs.signature; !ours.agrees(s) {
		return &disagreement{ours, s, member}
	}
	a.learnMinStep(theirs)
	return nil
}

// learnMinStep adopts the minStep in another member's slot, whose signature agrees with
// ours.
func (a *area) learnMinStep(theirs *slot) { a.minStep = max(a.minStep, min(theirs.minStep, a.step)) }

// noteAllPublished records that every member has published our latest step, in a collective of
// blocks of n bytes. If those fit the stamp's cache line it also prefetches that line of our next
// slot, which the members hold from its last use, so that a next step like this one need not wait
// for it. While longer data was written, a waiting member would only take the line again.
func (a *area) noteAllPublished(n int) {
	if a.minStep = a.step; n <= inlineBytes-overlay.Line {
		overlay.Own(a.slot(a.rank, a.step+1).inline[:1])
	}
}

// hasRoom reports whether n bytes are known to be free for the next step.
func (a *area) hasRoom(n int) bool { return a.minStep >= a.minStepFor(n) }

// minStepFor returns the minStep at which n bytes are free for the next step.
func (a *area) minStepFor(n int) int64 {
	if n <= inlineBytes {
		return a.step + 2 - slots
	}
	return a.step + 2 - buffers
}

// advanceMinStep reads every member's slots to advance minStep far enough for n bytes.
// If it cannot, it returns a member that is behind, and the next step that the member
// will publish. Otherwise that step is zero.
func (a *area) advanceMinStep(n int) (member int, step int64, d *disagreement) {
	least := a.step
	for member := range a.members {
		latest, d := a.latestStep(member, a.step)
		if d != nil {
			return member, 0, d
		}
		if latest < a.minStepFor(n) {
			return member, latest + 1, nil
		}
		least = min(least, latest)
	}
	a.minStep = least
	return 0, 0, nil
}

// latestStep returns the last step that a member has published, up to a limit, and
// compares its signature with ours. A member that is behind because it called a
// different collective may never catch up. So whoever waits for a member waits for only
// one step at a time, and calls this after each.
func (a *area) latestStep(member int, limit int64) (latest int64, d *disagreement) {
	latest = limit
	for latest > a.minStep && !a.published(member, latest) {
		latest--
	}
	return latest, a.comparePast(member, latest)
}

// comparePast checks an earlier step, whose slot its writer may be overwriting. The
// answer depends only on the stamps, which are atomic. The racy load of the signature
// affects only the text of the error.
//
//go:norace
func (a *area) comparePast(member int, step int64) *disagreement {
	ours, theirs := a.slot(a.rank, step), a.slot(member, step)
	if differ := ours.stamp.Load() ^ theirs.stamp.Load(); differ == 0 || differ>>hashBits != 0 {
		return nil
	}
	return &disagreement{ours.signature, theirs.signature, member}
}
