package ckpt_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/mpi"
)

type (
	particle struct {
		mass  float32
		where [3]float64
	}
	base  struct{ Epoch int }
	model struct {
		base
		Name    string
		Weights []float64
		Rows    [][]int
		Pair    [2]*int
		ByName  map[string]*int
		Next    *model
		When    time.Time
	}
)

// roundTrip saves the first variable of each pair, and restores over the second.
func roundTrip(t *testing.T, pairs ...[2]any) {
	t.Helper()
	register := func(side int) func(*ckpt.Checkpointer) {
		return func(cp *ckpt.Checkpointer) {
			cp.Require("not a number", math.NaN())
			cp.Require("a map", map[int]int{1: 1, 2: 2, 3: 3, 4: 4})
			for i, pair := range pairs {
				cp.Register(string(rune('a'+i)), pair[side])
			}
		}
	}
	s := newSite(t)
	s.save(1, register(0))
	must(t, s.restore(1, register(1)))
	for _, pair := range pairs {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("saved %#v, restored %#v", reflect.ValueOf(pair[0]).Elem(), reflect.ValueOf(pair[1]).Elem())
		}
	}
}

func TestRestoredEqualsSaved(t *testing.T) {
	full := func() *model {
		return &model{base{1}, "x", []float64{1, 2}, [][]int{{1}, {2}}, [2]*int{new(1)}, map[string]*int{"a": new(1), "b": nil}, &model{}, time.Unix(5, 0).UTC()}
	}
	roundTrip(t,
		[2]any{new(0), new(7)},
		[2]any{new(""), new("live")},
		[2]any{new([]int(nil)), &[]int{1}},
		[2]any{&[]int{}, new([]int)},
		[2]any{&[]int{1}, &[]int{4, 5, 6}},
		[2]any{&[]int{1, 2, 3}, &[]int{4}},
		[2]any{&[]particle{{1, [3]float64{2, 3, 4}}}, new([]particle)},
		[2]any{&[]struct{}{{}, {}}, new([]struct{})},
		[2]any{&[]string{"a"}, &[]string{"b", "c"}},
		[2]any{&map[int]int{1: 0}, &map[int]int{1: 1, 2: 2}},
		[2]any{&model{}, full()},
		[2]any{full(), &model{}},
		[2]any{&model{Weights: []float64{3, 4, 5}}, full()},
		[2]any{&model{Rows: [][]int{{}, nil, {3, 4}}, ByName: map[string]*int{"a": new(0), "c": new(2)}}, full()},
	)
}

func TestRestoreFillsInPlace(t *testing.T) {
	grid, source := make([]int, 1, 4), rand.NewPCG(0, 0)
	backing, counter, named := make([]int, 4), 0, 0
	weights, inner := make([]float64, 2), &model{}
	live := model{Weights: weights, Rows: [][]int{backing[:2], backing[2:]}, Pair: [2]*int{&counter}, ByName: map[string]*int{"n": &named}, Next: inner}
	saved := model{Weights: []float64{1, 2}, Rows: [][]int{{1, 2}, {3, 4}}, Pair: [2]*int{new(5)}, ByName: map[string]*int{"n": new(6)}, Next: &model{Name: "inner"}}
	tail, random := grid[2:4], rand.New(source)

	roundTrip(t, [2]any{&[]int{1, 2, 3, 4}, &grid}, [2]any{new(rand.NewPCG(8, 9)), new(source)}, [2]any{&saved, &live})
	if !slices.Equal(tail, []int{3, 4}) || !slices.Equal(backing, []int{1, 2, 3, 4}) || weights[1] != 2 || counter != 5 || named != 6 || inner.Name != "inner" {
		t.Errorf("the old memory holds %v %v %v %v %v %q", tail, backing, weights, counter, named, inner.Name)
	}
	if random.Uint64() != rand.NewPCG(8, 9).Uint64() {
		t.Error("the generator does not follow its source")
	}
}

// The program starts with best := current, and they had parted when it saved.
func TestVariablesThatShareMemoryAtTheStart(t *testing.T) {
	memory, n := []int{0, 0}, 0
	current, best, row := memory, memory, memory[1:]
	nested := model{Rows: [][]int{memory, memory}, Pair: [2]*int{&n, &n}}
	roundTrip(t,
		[2]any{&[]int{1, 2}, &current}, [2]any{&[]int{3, 4}, &best}, [2]any{&[]int{4}, &row},
		[2]any{&model{Rows: [][]int{{5, 6}, {7, 8}}, Pair: [2]*int{new(1), new(3)}}, &nested}, [2]any{new(3), &n},
	)
	if &row[0] != &best[1] || nested.Pair[1] != &n {
		t.Error("variables that agreed no longer share memory")
	}
}

func TestSharedMemoryIsFilledInPlace(t *testing.T) {
	s := newSite(t)
	s.save(1, func(cp *ckpt.Checkpointer) { cp.Register("grid", &[]float64{1, 2}) })
	must(t, s.open(1, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
		grid, err := mpi.Alloc[float64](world, 2)
		if err != nil {
			return err
		}
		cp.Register("grid", &grid)
		if _, err := cp.Restore(); err != nil || grid[1] != 2 {
			t.Errorf("got %v, %v", grid, err)
		}
		return mpi.Free(world, grid) // which takes nothing else
	}))
}

func TestACycleFailsTheCheckpoint(t *testing.T) {
	must(t, newSite(t).open(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		var m model
		cp.Register("model", &m)
		_, err := cp.Restore()
		m.Next = &m
		wantError(t, cp.Save(), mpi.ErrType, `"model"`)
		return err
	}))
}

// At the start a pointer or slice leads into another value, and by the save it led
// elsewhere.
func TestReferencesIntoOtherValues(t *testing.T) {
	type (
		buffers struct {
			Before *int
			A, B   int
			After  *int
			Array  [2]int
			Window []int
		}
		pool struct {
			Best  *int
			All   []int
			Worst *int
		}
	)
	var b buffers
	b.Before, b.After, b.Window = &b.A, &b.B, b.Array[:]
	grid, all, array := []int{0, 0}, []int{0, 0}, [2]int{}
	first, second, window, agreeing := &grid[0], &grid[1], array[:1], array[1:]
	roundTrip(t,
		[2]any{&buffers{new(1), 2, 3, new(4), [2]int{5, 6}, []int{7, 8}}, &b},
		[2]any{&pool{new(1), []int{2, 3}, new(4)}, &pool{&all[0], all, &all[1]}},
		[2]any{&[]int{1, 2}, &grid}, [2]any{new(new(3)), &first}, [2]any{new(new(2)), &second},
		[2]any{&[2]int{1, 2}, &array}, [2]any{&[]int{3}, &window}, [2]any{&[]int{2}, &agreeing},
	)
	if second != &grid[1] || &agreeing[0] != &array[1] {
		t.Error("references that agreed no longer lead into the value")
	}
}
