package ckpt_test

import (
	"slices"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

// across runs a program twice. The first run changes its state and stops, and the
// second restores it. program registers, and returns the change and a check.
func across(t *testing.T, program func(*ckpt.Checkpointer) (change func(), right func() bool)) *site {
	t.Helper()
	s := newSite(t)
	for run := range 2 {
		wantError(t, s.open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
			change, right := program(cp)
			restored, err := cp.Restore()
			if err != nil {
				return err
			}
			if !restored {
				change()
			}
			if !right() || restored != (run == 1) {
				t.Errorf("the state is wrong in run %d (restored: %v)", run, restored)
			}
			return stop(cp)
		}), ckpt.ErrStopped)
	}
	return s
}

type cell struct {
	Name    string
	Mass    float64
	Weights []float64
}

func TestValuesShareMemoryAsWhenTheyWereSaved(t *testing.T) {
	for name, program := range map[string]func(*ckpt.Checkpointer) (func(), func() bool){
		"growth": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			all := make([]int, 1, 2)
			own := all[:1]
			cp.Register("own", &own)
			cp.Register("all", &all)
			return func() { all = append(all, 1, 2, 3); own = all[:1] },
				func() bool { return &own[0] == &all[0] && len(own) == 1 && slices.Equal(all, []int{0, 1, 2, 3}) }
		},
		"a window that moves in memory that stays": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			var memory [4]int
			all := memory[:]
			window := all[:2]
			cp.Register("all", &all)
			cp.Register("window", &window)
			return func() { memory, window = [4]int{1, 2, 3, 4}, all[1:3:3] },
				func() bool {
					return &window[0] == &memory[1] && cap(window) == 2 && &all[0] == &memory[0] && all[3] == 4
				}
		},
		"rows that are made later": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			var grid struct {
				Rows [][]int
				Flat []int
			}
			cp.Register("grid", &grid)
			return func() { grid.Flat = []int{1, 2, 3, 4}; grid.Rows = [][]int{grid.Flat[:2], grid.Flat[2:]} },
				func() bool { return &grid.Rows[0][0] == &grid.Flat[0] && &grid.Rows[1][1] == &grid.Flat[3] }
		},
		"elements with pointers": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			var (
				all, own []cell
				best     *cell
				mass     *float64
				tail     []float64
			)
			cp.Register("tail", &tail)
			cp.Register("best", &best)
			cp.Register("own", &own)
			cp.Register("all", &all)
			cp.Register("mass", &mass)
			return func() {
					all = []cell{{"a", 1, nil}, {"b", 2, []float64{3, 4}}, {"c", 5, nil}}
					own, best, mass, tail = all[1:], &all[1], &all[2].Mass, all[1].Weights[1:]
				}, func() bool {
					return &own[0] == &all[1] && best == &all[1] && mass == &all[2].Mass && &tail[0] == &all[1].Weights[1] && tail[0] == 4
				}
		},
		"a copy that is equal": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			current := []int{0}
			best := current
			cp.Register("current", &current)
			cp.Register("best", &best)
			return func() { current[0] = 1; best = slices.Clone(current) },
				func() bool { return &best[0] != &current[0] && best[0] == 1 && current[0] == 1 }
		},
		"two buffers in turn": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			var a, b [2]int
			front, rest := &a, a[1:]
			cp.Register("front", &front)
			cp.Register("rest", &rest)
			cp.Register("a", &a)
			cp.Register("b", &b)
			return func() { front, rest = &b, b[1:] }, func() bool { return front == &b && &rest[0] == &b[1] }
		},
		"two pointers to one value": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			var pair [2]*cell
			cp.Register("pair", &pair)
			return func() { pair[0] = &cell{Mass: 1}; pair[1] = pair[0] }, func() bool { return pair[0] == pair[1] && pair[0].Mass == 1 }
		},
		"a partial overlap that stays": func(cp *ckpt.Checkpointer) (func(), func() bool) {
			memory := make([]int, 3)
			low, high := memory[:2], memory[1:]
			cp.Register("low", &low)
			cp.Register("high", &high)
			return func() { memory[1] = 1 }, func() bool { return &low[1] == &high[0] && memory[1] == 1 }
		},
	} {
		t.Run(name, func(t *testing.T) {
			if s := across(t, program); len(s.warnings) != 0 {
				t.Errorf("warned of %q", s.warnings)
			}
		})
	}
}

func TestSharingThatCannotBeRestoredDrawsAWarning(t *testing.T) {
	across(t, func(cp *ckpt.Checkpointer) (func(), func() bool) {
		var low, high []int
		cp.Register("low", &low)
		cp.Register("high", &high)
		memory := []int{1, 2, 3}
		return func() { low, high = memory[:2], memory[1:] }, func() bool { return slices.Equal(slices.Concat(low, high), []int{1, 2, 2, 3}) }
	}).wantWarning(nil, `"high" overlapped "low"`)
}

// The values that are saved share no memory, so the checkpoint has no list of aliases.
func TestGrowthInACheckpointThatListsNoAliases(t *testing.T) {
	all := []int{0}
	own, best, stale, first := all[:1], all, all[:1], &all[0]
	roundTrip(t, [2]any{&[]int{1, 2}, &all}, [2]any{&[]int{1}, &own}, [2]any{&[]int{1, 2}, &best}, [2]any{&[]int{7}, &stale}, [2]any{new(new(1)), &first})
	if &own[0] != &all[0] || first != &all[0] || &best[0] == &all[0] {
		t.Error("a part must lie in the whole, and a copy must not")
	}
}

func TestALongListIsRestoredOverAnother(t *testing.T) {
	type node struct {
		Value int
		Next  *node
	}
	const length = 2_000_000
	list := func(value int) (head *node) {
		for range length {
			head = &node{value, head}
		}
		return head
	}
	s, head := newSite(t), list(1)
	register := func(cp *ckpt.Checkpointer) { cp.Register("list", &head) }
	s.save(1, register)
	head = list(0)
	must(t, s.restore(1, register))
	sum := 0
	for n := head; n != nil; n = n.Next {
		sum += n.Value
	}
	if sum != length {
		t.Errorf("restored %d of %d nodes", sum, length)
	}
}
