package store_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

// losses are the ways in which a directory's lock stops excluding other jobs.
var losses = map[string]func(t *testing.T, path string){
	"removed":      func(t *testing.T, path string) { check(t, os.RemoveAll(path)) },
	"renamed":      func(t *testing.T, path string) { check(t, os.Rename(path, path+".old")) },
	"lock removed": func(t *testing.T, path string) { check(t, os.Remove(filepath.Join(path, "lock.shmrun"))) },
	"replaced by a copy": func(t *testing.T, path string) {
		check(t, os.Rename(path, path+".old"))
		check(t, os.CopyFS(path, os.DirFS(path+".old")))
	},
}

// afterEachLoss calls test with a job that has resumed, committed g, and lost its lock.
func afterEachLoss(t *testing.T, test func(*testing.T, store.Dir, *store.Owner, store.Generation)) {
	for name, lose := range losses {
		t.Run(name, func(t *testing.T) {
			d := at(t, filepath.Join(t.TempDir(), "saved"), storetest.Disk{})
			run(t, d, 1)
			o := lock(t, d)
			g := o.First(ranks)
			check(t, save(d, o, g))
			lose(t, d.Path())
			test(t, d, o, g)
		})
	}
}

func TestSecondJobInThisProcessIsRefused(t *testing.T) {
	d := at(t, filepath.Join(t.TempDir(), "new", "nested"), storetest.Disk{})
	o := lock(t, d)
	for range 2 { // a refusal must not release the lock
		_, err := d.Lock()
		wantErr(t, err, store.ErrLocked)
	}
	wantErr(t, d.Finish(store.Lineage{}), store.ErrLocked)
	check(t, o.Close())
	lock(t, d)
	if o.Finish() == nil || o.RemoveIncomplete() == nil || o.Prune(1) == nil || o.Abandon(o.First(1)) == nil {
		t.Error("a closed Owner still acts")
	}
}

func TestALostLockIsTakenAgain(t *testing.T) {
	afterEachLoss(t, func(t *testing.T, d store.Dir, o *store.Owner, g store.Generation) {
		check(t, o.Prepare())
		check(t, save(d, o, g.Next()))
		check(t, o.Prune(1))
		wantGens(t, store.OS{}, d, 3)
		_, err := d.Lock()
		wantErr(t, err, store.ErrLocked)
	})
}

func TestAnotherJobsDirectoryIsLeftAlone(t *testing.T) {
	afterEachLoss(t, func(t *testing.T, d store.Dir, o *store.Owner, g store.Generation) {
		refused := func() {
			t.Helper()
			before := tree(t, d)
			_, again := d.Relock(o.Lineage())
			for _, err := range []error{o.Prepare(), o.Commit(g.Next()), o.Abandon(g.Next()), o.RemoveIncomplete(), o.Prune(1), o.Finish(), d.Finish(o.Lineage()), again} {
				wantErr(t, err, store.ErrLocked)
			}
			if !reflect.DeepEqual(before, tree(t, d)) {
				t.Error("the directory has changed")
			}
		}
		other := lock(t, d)
		refused()
		check(t, save(d, other, other.First(ranks)))
		check(t, other.Close())
		refused()

		check(t, os.RemoveAll(d.Path()))
		check(t, o.Prepare())
	})
}

func TestAJobThatSavedNothingKnowsWhatItFound(t *testing.T) {
	d := tempDir(t)
	run(t, d, 1)
	run(t, d, 1)
	o := lock(t, d)
	check(t, o.Close())
	check(t, d.Finish(o.Lineage()))
	wantResume(t, d, 0)

	run(t, d, 1)
	wantErr(t, d.Finish(o.Lineage()), store.ErrLocked)
	wantResume(t, d, 3)
}

func TestARestartReplacesWhatItInheritsNewestFirst(t *testing.T) {
	mem := storetest.NewMem()
	d := at(t, "/saved", mem)
	lineage := store.Lineage{Run: run(t, d, 3).Run}
	for _, wants := range [][][]uint64{{{1, 2, 4}}, {{1, 2, 5}, {1, 5, 6}}, {{1, 5, 7}, {1, 7, 8}, {7, 8, 9}, {8, 9, 10}}} {
		o, err := d.Relock(lineage)
		check(t, err)
		g := o.First(ranks)
		for _, want := range wants {
			check(t, save(d, o, g))
			check(t, o.Prune(3))
			wantGens(t, mem, d, want...)
			g = g.Next()
		}
		lineage = o.Lineage()
		check(t, o.Close())
	}
}
