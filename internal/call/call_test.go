package call

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/base/datatype"
	"github.com/shmrun/shmrun/internal/base/fault"
	"github.com/shmrun/shmrun/internal/base/tuning"
	"github.com/shmrun/shmrun/request"
)

func TestKindsAreInTheOrderOfTheirTuningKeys(t *testing.T) {
	var keys []string
	for kind := range Kinds {
		keys = append(keys, strings.ToLower(kind.String()))
	}
	if !slices.Equal(keys, tuning.Collectives) {
		t.Errorf("the kinds are %v, but the keys are %v", keys, tuning.Collectives)
	}
	if got := Kinds.String(); got != "an unknown collective" {
		t.Errorf("a kind that a corrupt peer wrote reads %q", got)
	}
}

func TestGroupTranslatesBothWays(t *testing.T) {
	members := []int{5, 0, 1023, 2}
	g := NewGroup(9, "some", 2, members)
	if g.Size() != 4 || g.Self() != 1023 {
		t.Errorf("%d members, of which we are world rank %d", g.Size(), g.Self())
	}
	for world := range 1030 {
		want := slices.Index(members, world)
		if want < 0 {
			want = request.Undefined
		} else if got := g.WorldRank(want); got != world {
			t.Errorf("WorldRank(%d) = %d, want %d", want, got, world)
		}
		if got := g.RankOf(world); got != want {
			t.Errorf("RankOf(%d) = %d, want %d", world, got, want)
		}
	}
	if w := World(1, 3); w.Name != "world" || w.Size() != 3 || w.Self() != 1 || w.RankOf(2) != 2 {
		t.Errorf("the world is %+v", w)
	}
}

func TestGroupsAndLanesHaveContextsOfTheirOwn(t *testing.T) {
	seen := map[uint64]bool{}
	for id := range uint64(4) {
		for _, lane := range []Lane{UserLane, CollectiveLane} {
			seen[(&Message{Group: &Group{ID: id}, Lane: lane}).Context()] = true
		}
	}
	if len(seen) != 8 {
		t.Errorf("four groups have the contexts %v", seen)
	}
}

func TestAccept(t *testing.T) {
	bytes, ints, floats, triples := datatype.Of[byte](), datatype.Of[int32](), datatype.Of[float32](), datatype.Of[[3]int32]()
	const room = 24
	for _, c := range []struct {
		name         string
		sent, wanted *datatype.Type
		size         int
		grows        bool
		taken, count int
		err          error
		text         string
	}{
		{name: "nothing", sent: ints, wanted: ints},
		{name: "less than fits", sent: ints, wanted: ints, size: 8, taken: 8, count: 2},
		{name: "all that fits", sent: triples, wanted: triples, size: room, taken: room, count: 2},
		{name: "bytes as anything", sent: bytes, wanted: floats, size: 8, taken: 8, count: 2},
		{name: "anything as bytes", sent: floats, wanted: bytes, size: 8, taken: 8, count: 8},
		{name: "a buffer that grows", sent: ints, wanted: ints, size: 40, grows: true, taken: 40, count: 10},
		{name: "too long", sent: ints, wanted: ints, size: 28, taken: room, count: 6, err: fault.ErrTruncated, text: "7 elements, but the buffer holds 6"},
		{name: "another type", sent: floats, wanted: ints, size: 8, grows: true, err: fault.ErrType, text: "float32, not int32"},
		{name: "part of an element", sent: bytes, wanted: ints, size: 6, err: fault.ErrType, text: "6 bytes"},
		{name: "part of an odd element", sent: bytes, wanted: triples, size: 16, err: fault.ErrType, text: "16 bytes"},
	} {
		m := Message{Name: "Recv", Group: NewGroup(1, "pair", 0, []int{4, 2}), Type: c.wanted, Buf: make([]byte, room)}
		if c.grows {
			m.Grow = func(n int) []byte { return make([]byte, n) }
		}
		dst, status, err := m.Accept(1, 7, c.sent.ID, c.size)
		if len(dst) != c.taken || status != (request.Status{Source: 1, Tag: 7, Count: c.count}) || !errors.Is(err, c.err) {
			t.Errorf("%s: took %d bytes with %+v and %v; want %d, a count of %d and %v", c.name, len(dst), status, err, c.taken, c.count, c.err)
		}
		for _, want := range []string{"rank 4: Recv", "from rank 1 with tag 7", c.text} {
			if err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %q lacks %q", c.name, err, want)
			}
		}
	}
}

func TestCanceledWrapsTheContextsErrorAndCause(t *testing.T) {
	for _, cause := range []error{context.Canceled, errors.New("enough")} {
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(cause)
		err := (&Message{Name: "Send", Group: World(0, 1), Ctx: ctx}).Canceled()
		if !errors.Is(err, fault.ErrCanceled) || !errors.Is(err, context.Canceled) || !errors.Is(err, cause) ||
			strings.Count(err.Error(), "context canceled") != 1 {
			t.Errorf("for the cause %q, got %v", cause, err)
		}
	}
}
