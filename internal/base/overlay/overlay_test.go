package overlay

import (
	"bytes"
	"math"
	"testing"
)

func TestViewsShareTheMemory(t *testing.T) {
	mem := Make(17)
	*At[uint32](mem[4:]) = 0x01010101
	words := Slice[uint64](mem, 2)
	words[1] = 0x0202020202020202
	if want := []byte{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 0}; !bytes.Equal(mem, want) || cap(words) != 2 {
		t.Errorf("the memory is %v under %d words, want %v under 2", mem, cap(words), want)
	}
	if got := Borrow(Address(mem)+7, 2); &got[0] != &mem[7] || cap(got) != 2 {
		t.Errorf("borrowed %d bytes at %p, want 2 at %p", cap(got), got, &mem[7])
	}
	if got := Slice[uint64](nil, 0); len(got) != 0 {
		t.Errorf("no memory holds %v", got)
	}
}

func TestUnfitMemoryPanics(t *testing.T) {
	mem := Make(16)
	for name, cast := range map[string]func(){
		"none":        func() { At[byte](nil) },
		"short":       func() { Slice[uint64](mem[:15], 2) },
		"misaligned":  func() { At[uint32](mem[2:]) },
		"negative":    func() { Slice[uint64](mem, -1) },
		"overflowing": func() { Slice[uint64](mem, math.MaxInt/4+1) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != "overlay: memory is too short or misaligned" {
					t.Errorf("panicked with %v", got)
				}
			}()
			cast()
		})
	}
}

func TestMakeStartsOnAPairOfLines(t *testing.T) {
	for n := 1; n < 1000; n++ {
		if mem := Make(n); len(mem) != n || cap(mem) != n || Address(mem)%(2*Line) != 0 {
			t.Fatalf("Make(%d) gave %d of %d bytes at %#x", n, len(mem), cap(mem), Address(mem))
		}
	}
}

func TestRoundUp(t *testing.T) {
	for _, c := range [][3]int{{0, 64, 0}, {1, 64, 64}, {64, 64, 64}, {65, 64, 128}, {7, 1, 7}} {
		if got := RoundUp(c[0], c[1]); got != c[2] {
			t.Errorf("RoundUp(%d, %d) = %d, want %d", c[0], c[1], got, c[2])
		}
	}
}
