package soak

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/shmrun/shmrun/coll"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/internal/call"
	"github.com/shmrun/shmrun/internal/test/colltest"
	"github.com/shmrun/shmrun/mpi"
)

const maxRanks = 6

// A setup is a job. Any program suits any setup.
type setup struct {
	ranks   int
	setting string
}

// A program is steps that every rank takes. Numbers in it that choose a rank or a
// communicator count modulo how many there then are.
type program []step

type step interface{ take(*runner) error }

// An exchange is messages, receives and collectives, all in flight together.
type exchange struct {
	messages    []message
	early, late []receive // before and after the sends start; each list is used in rotation
	collectives []collective
	postFirst   bool // every rank posts its early receives before any sends
	sendFirst   bool // every rank starts its sends before any late receive
	wait        waitMode
}

type message struct {
	comm, from, to int // from is a world rank
	tag, length    int
	mode           sendMode
	shared         bool // in memory from Alloc
}

type receive struct {
	comm, safePattern int // which of the promised messages the pattern is made from
	anySource, anyTag bool
	mode              recvMode
	room              int
	shared            bool
	drainFirst        bool // wait for those before it first
}

type collective struct {
	comm int
	colltest.Case
}

// A shift has each member send to the one a distance ahead.
type shift struct {
	comm, distance, length int
	mode                   shiftMode
}

// A derivation makes a communicator. Colours and keys are by world rank.
type derivation struct {
	comm         int
	mode         deriveMode
	colors, keys []int
}

// A release frees a communicator, unless it is the world.
type release struct{ comm int }

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

// evenly draws from [0, n) without rapid's leaning to the ends, so that every mode
// gets its share.
func evenly[T ~int | ~uint8](t *rapid.T, label string, n T) T {
	return T(rapid.Uint64().Draw(t, label) * 0x9e3779b97f4a7c15 >> 33 % uint64(n))
}

func index(t *rapid.T, label string) int { return evenly(t, label, 60) }
func flip(t *rapid.T, label string) bool { return rapid.Bool().Draw(t, label) }

func listOf[T any](t *rapid.T, label string, least, most int, draw func(*rapid.T) T) []T {
	return rapid.SliceOfN(rapid.Custom(draw), least, most).Draw(t, label)
}

// length favours the neighbours of powers of two, where the thresholds are.
func length(t *rapid.T) int {
	if flip(t, "short") {
		return rapid.IntRange(0, 300).Draw(t, "length")
	}
	return 1<<(5+evenly(t, "log length", 13)) + rapid.IntRange(-25, 2).Draw(t, "offset")
}

var setups = rapid.Custom(func(t *rapid.T) setup {
	var items []string
	vary := func(key string, values ...string) {
		if i := evenly(t, key, len(values)+1); i != 0 {
			items = append(items, key+"="+values[i-1])
		}
	}
	vary("ring", "512", "1K", "4K")
	vary("inline", "0", "40", "256")
	vary("eager", "0", "64", "1K", "64K")
	vary("fragment", "64", "1K", "64K")
	vary("fragments", "0", "1", "3")
	vary("budget", "0", "1K", "32K")
	vary("copy", string(tuning.CopyPipeline), string(tuning.CopyKernel))
	vary("chunk", "64", "256", "4K")
	vary("heap", "0", "1M", "64M")
	vary("jitter", "2", "7", "50")
	for kind, key := range tuning.Collectives {
		vary(key, coll.Algorithms(call.Kind(kind))...)
	}
	return setup{1 + (evenly(t, "ranks", 2*maxRanks-1)+1)/2, strings.Join(items, ",")}
})

func (s setup) String() string { return fmt.Sprintf("%d ranks with %q", s.ranks, s.setting) }

var programs = rapid.Custom(func(t *rapid.T) program {
	return listOf(t, "steps", 1, 30, func(t *rapid.T) step {
		switch evenly(t, "step", 11) {
		case 0:
			return release{index(t, "comm")}
		case 1, 2:
			return derivation{
				comm: index(t, "comm"), mode: evenly(t, "mode", deriveModes),
				colors: listOf(t, "colours", maxRanks, maxRanks, func(t *rapid.T) int { return oneOf(t, "colour", 0, 0, 5, 0, mpi.Undefined) }),
				keys:   rapid.SliceOfN(rapid.IntRange(-2, 2), maxRanks, maxRanks).Draw(t, "keys"),
			}
		case 3:
			return shift{index(t, "comm"), index(t, "distance"), length(t), evenly(t, "mode", shiftModes)}
		case 4, 5, 6:
			return trial{index(t, "comm"), evenly(t, "way", len(ways)), length(t), rapid.Uint64().Draw(t, "seed")}
		}
		return exchange{
			messages:    listOf(t, "messages", oneOf(t, "least", 0, 10, 40), 80, drawMessage),
			early:       listOf(t, "early", 0, 10, drawReceive),
			late:        listOf(t, "late", 1, 20, drawReceive),
			collectives: listOf(t, "collectives", 0, 6, drawCollective),
			postFirst:   flip(t, "post first"), sendFirst: flip(t, "send first"), wait: evenly(t, "wait", waitModes),
		}
	})
})

func drawMessage(t *rapid.T) message {
	// Rapid's leaning to small numbers makes long queues between a few ranks.
	few := rapid.IntRange(0, maxRanks-1)
	return message{
		comm: few.Draw(t, "comm"), from: few.Draw(t, "from"), to: few.Draw(t, "to"),
		tag: oneOf(t, "tag", 0, 1, 2, call.MaxTag), length: length(t),
		mode: evenly(t, "mode", sendModes), shared: evenly(t, "shared", 8) == 1,
	}
}

func drawReceive(t *rapid.T) receive {
	return receive{
		comm: index(t, "comm"), safePattern: index(t, "safePattern"), anySource: flip(t, "any source"), anyTag: flip(t, "any tag"),
		mode: evenly(t, "mode", recvModes), room: length(t),
		shared: evenly(t, "shared", 8) == 1, drainFirst: evenly(t, "drainFirst", 6) == 1,
	}
}

func drawCollective(t *rapid.T) collective {
	element := evenly(t, "element", colltest.Elements)
	return collective{index(t, "comm"), colltest.Case{
		Kind: evenly(t, "kind", call.Kinds), Element: element, Count: length(t) / max(element.Size(), 8), Root: index(t, "root"),
		Nonblocking: flip(t, "nonblocking"), InPlace: flip(t, "in place"), Seed: uint64(index(t, "seed")),
	}}
}
