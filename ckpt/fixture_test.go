package ckpt_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

// testdata/v* are checkpoints that every release must restore. Never write them
// again, and never change what the tests expect of them. A new format version gets
// directories of its own.
var newFixture = flag.String("new-fixture", "", "write a checkpoint of the fixture's program to this `directory`")

type (
	fixtureCell struct {
		ID   int16
		Mass float64
	}
	fixtureRecord struct {
		Title  string
		Scores map[string][]float32
		Parent *fixtureRecord
		When   time.Time
	}
	fixtureState struct {
		Step        int
		Grid        []float64
		Cells       []fixtureCell
		None, Empty []byte
		Record      fixtureRecord
		Source      rand.PCG
	}
)

const fixtureRanks = 3

func fixtureOf(rank int) *fixtureState {
	return &fixtureState{
		Step: 42, Grid: []float64{float64(rank), -0.5, math.Inf(1)}, Cells: []fixtureCell{{-1, 2}, {3, 4}}, Empty: []byte{},
		Record: fixtureRecord{
			Title: fmt.Sprint("rank ", rank), Scores: map[string][]float32{"a": {1.5}, "b": nil},
			Parent: &fixtureRecord{}, When: time.Unix(1e9, 7).UTC(),
		},
		Source: *rand.NewPCG(5, uint64(rank)),
	}
}

// restore makes one communicator before Open and one after it.
func (f *fixtureState) restore(world *mpi.Comm, s *site) (*ckpt.Checkpointer, []*mpi.Comm, error) {
	return f.restoreWith(world, s, (*ckpt.Checkpointer).Register)
}

func (f *fixtureState) restoreWith(world *mpi.Comm, s *site, register func(*ckpt.Checkpointer, string, any)) (cp *ckpt.Checkpointer, _ []*mpi.Comm, _ error) {
	backwards, err := world.Split(world.Rank()%2, -world.Rank())
	if err != nil {
		return nil, nil, err
	}
	if cp, err = ckpt.Open(world, s.opts()...); err != nil {
		return nil, nil, err
	}
	twin, err := world.Dup()
	if err != nil {
		return nil, nil, err
	}
	cp.Require("size", 512)
	for field, value := range reflect.ValueOf(f).Elem().Fields() {
		register(cp, field.Name, value.Addr().Interface())
	}
	_, err = cp.Restore()
	return cp, []*mpi.Comm{world, backwards, twin}, err
}

func writeFixture(s *site) {
	wantError(s, s.run(fixtureRanks, func(world *mpi.Comm) error {
		cp, comms, err := fixtureOf(world.Rank()).restore(world, s)
		if err != nil {
			return err
		}
		for i, c := range comms {
			next := (c.Rank() + 1) % c.Size()
			err = cmp.Or(err,
				mpi.Bsend(c, []int32{int32(i), int32(c.Rank())}, next, math.MaxInt32),
				mpi.SendValue(c, map[string]int{"from": world.Rank()}, next, 0),
				mpi.Bsend(c, []fixtureCell{{int16(i), 0.25}}, next, 1))
		}
		return cmp.Or(err, stop(cp))
	}), ckpt.ErrStopped)
}

func TestEveryVersionRestores(t *testing.T) {
	if *newFixture != "" {
		for suffix, write := range map[string]func(*site){"": writeFixture, "-shared": writeSharedFixture} {
			s := newSite(t)
			write(s)
			must(t, os.CopyFS(*newFixture+suffix, os.DirFS(s.dir))) // which overwrites nothing
		}
	}
	for _, version := range []string{"v1", "v2"} {
		t.Run(version, func(t *testing.T) { restoreFixture(copyOf(t, version)) })
	}
}

func copyOf(t testing.TB, fixture string) *site {
	s := newSite(t)
	must(t, os.CopyFS(s.dir, os.DirFS("testdata/"+fixture)))
	return s
}

// The messages are saved again, unreceived.
func TestAJobGoesOnFromVersion1InTheNewFormat(t *testing.T) {
	s := copyOf(t, "v1")
	wantError(t, s.run(fixtureRanks, func(world *mpi.Comm) error {
		cp, _, err := new(fixtureState).restore(world, s)
		return cmp.Or(err, stop(cp))
	}), ckpt.ErrStopped)
	if version := s.files()[filepath.Join(s.dir, "gen-00000002", "rank-1.shmrun")][8]; version != 2 {
		t.Errorf("the job has saved in format %d", version)
	}
	must(t, os.RemoveAll(filepath.Join(s.dir, "gen-00000001")))
	restoreFixture(s)
}

func restoreFixture(s *site) {
	t := s.TB
	must(t, s.run(fixtureRanks, func(world *mpi.Comm) error {
		got := &fixtureState{None: []byte{1}}
		_, comms, err := got.restore(world, s)
		if want := fixtureOf(world.Rank()); err != nil || !reflect.DeepEqual(got, want) {
			return fmt.Errorf("got %+v, want %+v: %w", got, want, err)
		}
		for i, c := range comms {
			previous := (c.Rank() + c.Size() - 1) % c.Size()
			numbers, status, err1 := mpi.RecvSlice[int32](c, mpi.AnySource, mpi.AnyTag)
			value, _, err2 := mpi.RecvValue[map[string]int](c, previous, mpi.AnyTag)
			cells, _, err3 := mpi.RecvSlice[fixtureCell](c, previous, 1)
			_, more, err4 := mpi.Iprobe[byte](c, mpi.AnySource, mpi.AnyTag)
			if err := errors.Join(err1, err2, err3, err4); err != nil {
				return err
			}
			if status.Source != previous || status.Tag != math.MaxInt32 || !slices.Equal(numbers, []int32{int32(i), int32(previous)}) ||
				value["from"] != c.Translate(previous, world) || !slices.Equal(cells, []fixtureCell{{int16(i), 0.25}}) || more {
				t.Errorf("on communicator %d got %+v, %v, %v, %v and more: %v", i, status, numbers, value, cells, more)
			}
		}
		return nil
	}))
	s.wantRemark("resuming from checkpoint ")
}

// fixtureFiles returns the sections of each of a fixture's rank files.
func fixtureFiles(t testing.TB, fixture string) (files [fixtureRanks][]store.Section) {
	dir, err := store.At("testdata/"+fixture, store.OS{})
	must(t, err)
	survey, err := dir.Survey(store.Choice{})
	must(t, err)
	for rank := range files {
		r, err := dir.Open(survey.Committed[0].Generation, rank)
		must(t, err)
		entries, err := r.Sections()
		must(t, err)
		for _, e := range entries {
			data := make([]byte, e.Size)
			must(t, r.Read(e, data))
			files[rank] = append(files[rank], store.Section{Label: e.Label, Data: data})
		}
		must(t, r.Close())
	}
	return files
}

// forge returns a site in memory whose one checkpoint has the given files.
func forge(t testing.TB, files [fixtureRanks][]store.Section) (*site, *storetest.Mem) {
	disk := storetest.NewMem()
	s := &site{TB: t, dir: "/saved", tuning: "ring=16K,heap=0", options: []ckpt.Option{ckpt.FS(disk)}}
	dir, err := store.At(s.dir, disk)
	must(t, err)
	owner, err := dir.Lock()
	must(t, err)
	g := owner.First(fixtureRanks)
	for rank, sections := range files {
		must(t, dir.Write(g, rank, sections))
	}
	must(t, cmp.Or(owner.Commit(g), owner.Close()))
	return s, disk
}

// FuzzRestore replaces one section of the fixture, under right checksums. Package
// store fuzzes the bytes around sections. Restore must succeed with messages that
// can be received, or refuse on every rank and touch no variable.
func FuzzRestore(f *testing.F) {
	files := fixtureFiles(f, "v1")
	for i, s := range files[0] {
		f.Add(uint8(i), uint8(s.Kind), s.Name, s.Shape, s.Data)
		f.Add(uint8(i), uint8(s.Kind), s.Name, s.Shape|1<<32, s.Data[:len(s.Data)/2])
		f.Add(uint8(i), uint8(s.Kind), "\xff\xff\xff\x7f"+s.Name[min(4, len(s.Name)):], s.Shape, s.Data)
		f.Add(uint8(i+1), uint8(s.Kind), s.Name[:1], s.Shape, s.Data)
	}
	f.Fuzz(func(t *testing.T, index, kind uint8, name string, shape uint64, data []byte) {
		forged := files
		forged[0] = slices.Clone(files[0])
		forged[0][int(index)%len(files[0])] = store.Section{
			Label: store.Label{Kind: store.Kind(kind-1)%store.Selection + 1, Name: name[:min(len(name), store.MaxName)], Shape: shape}, Data: data,
		}
		s, _ := forge(t, forged)

		var refused [fixtureRanks]bool
		must(t, s.run(fixtureRanks, func(world *mpi.Comm) error {
			var state fixtureState
			_, comms, refusal := state.restore(world, s)
			if refused[world.Rank()] = refusal != nil; refusal != nil && !reflect.DeepEqual(state, fixtureState{}) {
				return fmt.Errorf("the state is %+v after %w", state, refusal)
			}
			for _, c := range comms {
				for {
					if _, found, err := mpi.Iprobe[byte](c, mpi.AnySource, mpi.AnyTag); !found {
						if err != nil {
							return err
						}
						break
					}
					if _, _, err := mpi.RecvSlice[byte](c, mpi.AnySource, mpi.AnyTag); err != nil {
						return err
					}
				}
			}
			return nil
		}))
		if slices.Contains(refused[:], !refused[0]) {
			t.Errorf("only some ranks refused: %v", refused)
		}
	})
}
