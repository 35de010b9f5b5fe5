package ckpt_test

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/shmrun/shmrun/ckpt"
	"github.com/shmrun/shmrun/ckpt/internal/relay"
	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
	"github.com/shmrun/shmrun/mpi"
)

func hooked(before func(storetest.Op) error) ckpt.Option {
	return ckpt.FS(storetest.Hook(storetest.Disk{}, before))
}

func holdWrites(until <-chan struct{}) ckpt.Option {
	return hooked(func(op storetest.Op) error {
		if op.Name == "mkdir" && strings.Contains(op.Path, "gen-") {
			<-until
		}
		return nil
	})
}

var small = relay.Job{Steps: 8, Large: 17 << 10}

// twoGenerations leaves checkpoints 1 and 2, of steps 2 and 4.
func twoGenerations(t *testing.T) *site {
	s, job := newSite(t), small
	job.AtStep = savesAt(2, 4)
	_, _, err := s.relay(3, job)
	wantError(t, err, ckpt.ErrStopped)
	return s
}

var damages = map[string]func(path string) error{
	"missing":   os.Remove,
	"truncated": func(path string) error { return os.Truncate(path, 20) },
	"flipped": func(path string) error {
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		data[len(data)/2] ^= 4
		return os.WriteFile(path, data, 0o666)
	},
}

func TestDamageFallsBackOrRefuses(t *testing.T) {
	want := unbroken(t, 3, small)
	for name, damage := range damages {
		for _, file := range []string{"manifest.shmrun", "rank-0.shmrun", "rank-2.shmrun"} {
			t.Run(name+"/"+file, func(t *testing.T) {
				s := twoGenerations(t)
				must(t, damage(filepath.Join(s.dir, "gen-00000002", file)))

				both := newSite(t)
				must(t, os.CopyFS(both.dir, os.DirFS(s.dir)))
				must(t, damage(filepath.Join(both.dir, "gen-00000001", "rank-1.shmrun")))
				both.unchanged(func() {
					_, _, err := both.relay(3, small)
					wantError(t, err, nil, "is whole", filepath.Join("gen-00000002", file), filepath.Join("gen-00000001", "rank-1"))
				})

				got, began, err := s.relay(3, small)
				if must(t, err); got != want || began != 2 {
					t.Errorf("got %s from step %d, want %s from step 2", got, began, want)
				}
				s.wantWarning(nil, "checkpoint 2", file, "damaged")
				s.wantRemark("resuming from checkpoint 1 ")
			})
		}
	}
}

// Falling back would discard the work of the release that wrote it.
func TestANewerFormatIsRefusedWhereverItIsFound(t *testing.T) {
	for _, file := range []string{"manifest.shmrun", "rank-0.shmrun", "rank-2.shmrun"} {
		s := twoGenerations(t)
		path := filepath.Join(s.dir, "gen-00000002", file)
		data, err := os.ReadFile(path)
		must(t, err)
		binary.LittleEndian.PutUint32(data[8:], 1000)
		binary.LittleEndian.PutUint32(data[12:], crc32.Checksum(data[:12], crc32.MakeTable(crc32.Castagnoli)))
		must(t, os.WriteFile(path, data, 0o666))
		s.unchanged(func() {
			_, _, err := s.relay(3, small)
			wantError(t, err, store.ErrVersion, file, "version 1000")
		})
	}
}

func TestAnotherProgramIsRefused(t *testing.T) {
	type point struct{ X, Y int }
	s := newSite(t)
	s.save(2, func(cp *ckpt.Checkpointer) {
		cp.Register("first", &[]int{1})
		cp.Register("second", new("saved"))
		cp.Require("size", 512)
		cp.Register("grid", &[]float64{1})
		cp.Register("at", &point{})
	})
	type program map[string]any
	for want, test := range map[string]struct {
		ranks   int
		changes program
	}{
		"taken by 2 ranks, but this job has 3":          {3, nil},
		`requires "size" to be 512, but that is 256`:    {2, program{"size": 256}},
		`"size" was saved as "int"`:                     {2, program{"size": "512"}},
		`"size" was required in one run and registered`: {2, program{"size": new(512)}},
		`it has "grid"`:           {2, program{"grid": nil}},
		`it lacks "extra"`:        {2, program{"extra": new(1)}},
		"this program's []int64":  {2, program{"grid": &[]int64{}}},
		"this program's []string": {2, program{"grid": &[]string{}}},
		`"at" was saved as`:       {2, program{"at": &struct{ Y, X int }{}}},
	} {
		s.unchanged(func() {
			must(t, s.open(test.ranks, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
				first, second := []int{0}, "live"
				p := program{"first": &first, "second": &second, "size": 512, "grid": &[]float64{}, "at": &point{}}
				for name, value := range test.changes {
					if world.Rank() == 1 { // and rank 0 must leave its variables alone too
						p[name] = value
					}
				}
				for name, value := range p {
					switch value.(type) {
					case nil:
					case int, string:
						cp.Require(name, value)
					default:
						cp.Register(name, value)
					}
				}
				_, err := cp.Restore()
				if wantError(t, err, nil, want, s.dir); first[0] != 0 || second != "live" {
					t.Errorf("the variables have become %v and %q", first, second)
				}
				return nil // which must not mark the directory finished
			}))
		})
	}
}

func TestMessagesNeedTheSameCommunicator(t *testing.T) {
	s := newSite(t)
	job := func(color, order int) error {
		return s.open(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			c, err := world.Split(color, order*world.Rank())
			if err == nil {
				_, err = cp.Restore()
			}
			if err != nil {
				return err
			}
			return cmp.Or(mpi.Send(c, []int{1}, 0, 0), stop(cp))
		})
	}
	wantError(t, job(0, 1), ckpt.ErrStopped)
	s.unchanged(func() {
		wantError(t, job(1, 1), nil, "not made before Restore")
		wantError(t, job(0, -1), nil, "other members")
	})
}

func TestASecondJobIsRefused(t *testing.T) {
	s := newSite(t)
	must(t, s.started(1, func(_ *mpi.Comm, cp *ckpt.Checkpointer) error {
		second := &site{TB: t, dir: s.dir, options: []ckpt.Option{ckpt.LockWait(0)}}
		nothing := func(*mpi.Comm, *ckpt.Checkpointer) error { return nil }
		wantError(t, second.open(2, nothing), nil, "in use by another job")

		// Unless the first lets go a moment later.
		tries := 0
		second.options = []ckpt.Option{ckpt.LockWait(patience), hooked(func(op storetest.Op) error {
			if op.Name == "lock" {
				if tries++; tries == 3 {
					return cp.Close()
				}
			}
			return nil
		})}
		return second.open(2, nothing)
	}))
}

func TestAFullDisk(t *testing.T) {
	var full atomic.Bool
	s := newSite(t, hooked(func(op storetest.Op) error {
		if full.Load() && op.Name == "write" && strings.HasSuffix(op.Path, "rank-1.shmrun") {
			return syscall.ENOSPC
		}
		return nil
	}))
	for _, stops := range []bool{false, true} {
		full.Store(false)
		must(t, os.RemoveAll(s.dir))
		wantError(t, s.started(2, func(world *mpi.Comm, cp *ckpt.Checkpointer) error {
			err := cmp.Or(cp.Save(), cp.Save())
			full.Store(true)
			wantError(t, cp.Save(), syscall.ENOSPC, "rank 1")
			if cp.AwaitWrite(); world.Rank() == 0 {
				err = cmp.Or(err, cp.Request(stops))
			}
			// A requested checkpoint fails, and the job goes on.
			return cmp.Or(err, mpi.Barrier(world), cp.Point(), cp.Close(), mpi.Barrier(world), io.EOF)
		}), io.EOF)
		s.wantWarning(syscall.ENOSPC, "checkpoint 4 failed")
		s.wantGenerations("gen-00000001", "gen-00000002")
		must(t, s.restore(2, func(*ckpt.Checkpointer) {}))
	}
}

// A job that resumes, saves in both ways and finishes has its k-th file operation
// fail, alone or with all that follow. The next job must lose nothing that was
// reported durable, even after a power cut.
func TestFailEveryFileOperation(t *testing.T) {
	const ranks = 2
	want, s, disk := unbroken(t, ranks, small), newSite(t), storetest.NewMem()
	on := func(fsys store.FS, job relay.Job) (string, int, error) {
		s.options = []ckpt.Option{ckpt.FS(fsys)}
		return s.relay(ranks, job)
	}
	job := small
	job.AtStep = savesAt(1, 2)
	_, _, err := on(disk, job)
	wantError(t, err, ckpt.ErrStopped)

	for _, crash := range []bool{false, true} {
		for k := 1; ; k++ {
			var durable struct {
				sync.Mutex
				step int
			}
			durable.step = 1 // a failed read may cost the newest, with a warning
			job.AtStep = func(cp *ckpt.Checkpointer, rank, step int) error {
				if step == 3 && cp.Save() == nil {
					durable.Lock()
					defer durable.Unlock()
					durable.step = step
				}
				if step == 4 && rank == 0 {
					cp.AwaitWrite()
					return cp.Request(false)
				}
				return nil
			}
			mem, fault := disk.AfterKill(), &storetest.Fault{At: k, Crash: crash}
			got, began, failure := on(storetest.Hook(mem, fault.Before), job)
			if failure == nil && (got != want || began < 1) || failure != nil && !errors.Is(failure, syscall.ENOSPC) {
				t.Fatalf("operation %d: got %s from step %d, %v", k, got, began, failure)
			}
			if !fault.Fired() {
				if must(t, failure); k < 100 {
					t.Errorf("the job made only %d file operations", k)
				}
				break
			}
			after := mem.AfterKill()
			if crash {
				after = mem.AfterPowerCut(rand.New(rand.NewPCG(1, uint64(k))))
			}
			got, began, err := on(after, small)
			finished := failure == nil && strings.Contains(s.remarks.String(), "finished")
			if err != nil || got != want || began < durable.step && !finished || len(s.warnings) != 0 {
				t.Fatalf("after operation %d (crash: %v), with step %d durable: got %s from step %d, %v, %q",
					k, crash, durable.step, got, began, err, s.warnings)
			}
		}
	}
}
