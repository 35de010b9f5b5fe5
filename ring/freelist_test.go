package ring

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/shmrun/shmrun/internal/base/overlay"
)

// takeAll empties the list, and returns the indices in the order taken.
func takeAll(t *testing.T, f *FreeList) (indices []int) {
	t.Helper()
	for {
		fragment, index, err := f.Take()
		if err != nil || slices.Contains(indices, index) && fragment != nil {
			t.Fatalf("after %v, Take gave %d and %v", indices, index, err)
		}
		if fragment == nil {
			return indices
		}
		indices = append(indices, index)
	}
}

func TestFragmentsDoNotOverlap(t *testing.T) {
	const count, size = 5, 2 * line
	mem, checkFences := guarded(t, FreeListSize(count, size))
	f := must(NewFreeList(mem, count, size))
	fill := func(index int) []byte { return bytes.Repeat([]byte{0xf0 + byte(index)}, size) }
	for _, index := range takeAll(t, f) {
		copy(must(f.Fragment(index)), fill(index))
		f.Return(index)
	}
	for index := range count {
		if fragment := must(f.Fragment(index)); !bytes.Equal(fragment, fill(index)) || cap(fragment) != size {
			t.Errorf("fragment %d has room for %d and holds % x", index, cap(fragment), fragment)
		}
	}
	if got := takeAll(t, f); len(got) != count {
		t.Errorf("took %v, want all %d", got, count)
	}
	checkFences()
}

func TestUsedFragmentsComeFirst(t *testing.T) {
	f := must(NewFreeList(overlay.Make(FreeListSize(4, line)), 4, line))
	_, first, _ := f.Take()
	_, second, _ := f.Take()
	f.Return(first)
	f.Return(second)
	if got, want := takeAll(t, f), []int{second, first, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("took %v, want %v", got, want)
	}
}

func TestFreeListOfNone(t *testing.T) {
	if got := takeAll(t, must(NewFreeList(overlay.Make(FreeListSize(0, line)), 0, line))); got != nil {
		t.Errorf("took %v", got)
	}
}

func TestUnfitFreeListIsRefused(t *testing.T) {
	mem := overlay.Make(4096)
	for _, c := range []struct {
		mem         []byte
		count, size int
		want        string
	}{
		{mem, -1, line, "-1 fragments"},
		{mem, 1, 0, "positive multiple"},
		{mem, 1, line + 1, "positive multiple"},
		{nil, 0, line, "too few"},
		{mem[:FreeListSize(3, line)-1], 3, line, "too few"},
		{mem, math.MaxInt, line, "too few"},
		{mem, 1, math.MaxInt - line + 1, "too few"},
		{mem[8:], 1, line, "64-byte line"},
	} {
		if _, err := NewFreeList(c.mem, c.count, c.size); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d fragments of %d in %d bytes: got %v, want an error with %q", c.count, c.size, len(c.mem), err, c.want)
		}
	}
}

func TestImpossibleFragmentIsAnError(t *testing.T) {
	const count = 4
	for _, index := range []int{-1, 1, count, math.MaxInt32} {
		f := must(NewFreeList(overlay.Make(FreeListSize(count, line)), count, line))
		if _, err := f.Fragment(index); (err == nil) != (index == 1) {
			t.Errorf("Fragment(%d): %v", index, err)
		}
		if index >= 0 {
			_, _, _ = f.Take()
			f.returned.next.Store(uint32(index) + 1)
			if fragment, _, err := f.Take(); fragment != nil || err == nil {
				t.Errorf("fragment %d came back without having been taken, and Take gave %v", index, err)
			}
		}
	}
}

// In the lending test, the owner names each loan to a borrower in a ring.
const (
	borrowers = 3
	loans     = 1000 // to each
	fragments = 8
)

func lendingSize() int { return line + borrowers*Size(minCapacity) + FreeListSize(fragments, line) }

func lendingParts(mem []byte) (arrived *atomic.Uint32, rings [][]byte, f *FreeList) {
	end := line + borrowers*Size(minCapacity)
	rings = slices.Collect(slices.Chunk(mem[line:end], Size(minCapacity)))
	return overlay.At[atomic.Uint32](mem), rings, must(NewFreeList(mem[end:], fragments, line))
}

func loan(borrower, i int) []byte { return fmt.Appendf(nil, "%032d%032d", borrower, i) }

func borrow(ctx context.Context, mem []byte) error {
	arrived, rings, f := lendingParts(mem)
	self := int(arrived.Add(1)) - 1
	in := must(NewConsumer(rings[self]))
	for i := range loans {
		for !in.Ready() {
			if err := pause(ctx); err != nil {
				return err
			}
		}
		_, index, _ := in.Peek()
		// Release first, so that only Return orders our reading of the fragment.
		in.Release()
		if got := must(f.Fragment(int(index))); !bytes.Equal(got, loan(self, i)) {
			return fmt.Errorf("loan %d to borrower %d holds %s", i, self, got)
		}
		f.Return(int(index))
	}
	return nil
}

func TestEveryLoanComesBack(t *testing.T) {
	onBothStages(t, lendingSize(), func(t *testing.T, s stage) {
		_, rings, f := lendingParts(s.mem)
		var outs []*Producer
		var waits []func()
		for _, mem := range rings {
			outs, waits = append(outs, must(NewProducer(mem))), append(waits, s.start("borrow"))
		}
		for i := 0; i < loans*borrowers; {
			var fragment []byte
			var index int
			var err error
			out := outs[i%borrowers]
			if out.Reserve(0) != nil {
				fragment, index, err = f.Take()
			}
			if fragment == nil && err == nil {
				err = pause(s.ctx)
			}
			if err != nil {
				t.Fatalf("after %d loans: %v", i, err)
			}
			if fragment != nil {
				copy(fragment, loan(i%borrowers, i/borrowers))
				out.Commit(uint8(index))
				i++
			}
		}
		for _, wait := range waits {
			wait()
		}
		if got := takeAll(t, f); len(got) != fragments {
			t.Errorf("afterwards the list has %v, want all %d", got, fragments)
		}
	})
}
