package store_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
)

func TestLossIsNeverAFreshStart(t *testing.T) {
	for name, lose := range map[string]func(d store.Dir, n uint64){
		"manifest deleted":  func(d store.Dir, n uint64) { check(t, os.Remove(file(d, n, "manifest.shmrun"))) },
		"manifest emptied":  func(d store.Dir, n uint64) { write(t, file(d, n, "manifest.shmrun"), nil) },
		"rank file deleted": func(d store.Dir, n uint64) { check(t, os.Remove(file(d, n, "rank-1.shmrun"))) },
		"bit flipped":       func(d store.Dir, n uint64) { spoil(t, d, n) },
	} {
		t.Run(name, func(t *testing.T) {
			d := tempDir(t)
			run(t, d, 2)
			lose(d, 2)
			wantResume(t, d, 1)
			lose(d, 1)
			wantRefusal(t, d, store.ErrDamaged)
		})
	}
}

func TestCommitRefusals(t *testing.T) {
	d := tempDir(t)
	old := run(t, d, 1)
	o := lock(t, d)
	g := o.First(ranks)
	check(t, d.Write(g, 0, state(g.Number, 0)))
	wantErr(t, o.Commit(g), store.ErrDamaged)
	wantResume(t, d, 1)

	g = g.Next()
	check(t, save(d, o, g))
	if o.Commit(g) == nil || o.Commit(old) == nil || o.Abandon(g) == nil || o.Abandon(old) == nil || o.Prune(0) == nil {
		t.Error("acted on a committed generation")
	}
	wantGens(t, store.OS{}, d, 1, 2, 3)
}

func TestPruneKeepsTheNewest(t *testing.T) {
	for keep, want := range map[int][]uint64{1: {5}, store.DefaultKeep: {4, 5}, 3: {3, 4, 5}, 9: {1, 2, 3, 4, 5}} {
		d := tempDir(t)
		run(t, d, 2)
		o := lock(t, d)
		check(t, o.Prune(keep))
		wantGens(t, store.OS{}, d, 1, 2)
		for g := o.First(ranks); g.Number <= 5; g = g.Next() {
			check(t, save(d, o, g))
			check(t, o.Prune(keep))
		}
		wantGens(t, store.OS{}, d, want...)
	}
}

func TestDamagedGenerationIsNotCounted(t *testing.T) {
	d := tempDir(t)
	run(t, d, 3)
	spoil(t, d, 2)
	check(t, os.Remove(file(d, 3, "manifest.shmrun")))
	o := lock(t, d)
	g := o.First(ranks)
	step := func(want ...uint64) {
		t.Helper()
		check(t, save(d, o, g))
		check(t, o.Prune(2))
		wantGens(t, store.OS{}, d, want...)
		g = g.Next()
	}
	step(1, 2, 3, 4)
	spoil(t, d, 4) // this run's own
	step(1, 2, 3, 4, 5)
	step(5, 6)

	check(t, os.Truncate(file(d, 6, "rank-0.shmrun"), 70))
	check(t, o.Prune(1))
	wantResume(t, d, 5)
}

func TestPruneSparesWritesInProgress(t *testing.T) {
	d := tempDir(t)
	o := lock(t, d)
	g := o.First(ranks)
	check(t, d.Write(g, 0, nil)) // never committed or abandoned
	g = g.Next()
	check(t, save(d, o, g))
	check(t, d.Write(g.Next(), 0, nil))
	check(t, o.Prune(1))
	wantGens(t, store.OS{}, d, 2, 3)
}

func TestOnlyOurFilesAreDeleted(t *testing.T) {
	d := tempDir(t)
	g := run(t, d, 3)
	check(t, d.Write(g.Next(), 0, nil)) // incomplete
	theirs := []string{
		file(d, 1, "notes.txt"), file(d, 1, "rank-0.shmrun.bak"), file(d, 1, "rank-00.shmrun"),
		file(d, 1, "copy/rank-0.shmrun"), file(d, 4, "manifest"), file(d, 5, "rank-0"),
		filepath.Join(d.Path(), "gen-1/rank-0.shmrun"), filepath.Join(d.Path(), "gen-00000006"),
		filepath.Join(d.Path(), "gen-00000001.bak/manifest.shmrun"), filepath.Join(d.Path(), "finished-9.shmrun"),
	}
	for _, path := range theirs {
		write(t, path, []byte("mine"))
	}
	// The user has moved generation 3 elsewhere, and left a link.
	archive := filepath.Join(t.TempDir(), "archive")
	check(t, os.Rename(file(d, 3, ""), archive))
	check(t, os.Symlink(archive, file(d, 3, "")))
	wantResume(t, d, 3)

	o := lock(t, d)
	check(t, o.RemoveIncomplete())
	check(t, save(d, o, o.First(ranks)))
	check(t, o.Prune(1))
	for _, path := range theirs {
		if string(read(t, path)) != "mine" {
			t.Errorf("%s changed", path)
		}
	}
	for path, want := range map[string][]string{
		file(d, 1, ""): {"copy", "notes.txt", "rank-0.shmrun.bak", "rank-00.shmrun"},
		file(d, 3, ""): {"manifest.shmrun", "rank-0.shmrun", "rank-1.shmrun"},
		file(d, 4, ""): {"manifest"},
	} {
		if got := names(t, store.OS{}, path); !slices.Equal(got, want) {
			t.Errorf("%s holds %v, want %v", path, got, want)
		}
	}
	if s, err := d.Survey(store.Choice{}); err != nil || len(s.Committed) != 2 {
		t.Errorf("found %v (error %v), want generations 7 and 3", s, err)
	}
}

func TestFinishedJobIsNotResumed(t *testing.T) {
	d := tempDir(t)
	wantFresh := func(finished bool) {
		t.Helper()
		if s, err := d.Survey(store.Choice{}); err != nil || len(s.Committed) > 0 || s.Finished != finished {
			t.Fatalf("found %+v (error %v), want a fresh start with Finished %v", s, err, finished)
		}
	}
	run(t, d, 0)
	wantFresh(false)
	check(t, d.Finish(store.Lineage{})) // a job too short for any checkpoint
	wantFresh(true)
	run(t, d, 2)
	wantResume(t, d, 2)
	spoil(t, d, 2)
	for range 2 {
		check(t, d.Finish(store.Lineage{}))
		wantFresh(true)
	}

	run(t, d, 1)
	spoil(t, d, 3)
	wantRefusal(t, d, store.ErrDamaged) // and no falling back to 1

	o := lock(t, d)
	check(t, save(d, o, o.First(ranks)))
	check(t, o.Prune(5))
	wantGens(t, store.OS{}, d, 3, 4)
}

func TestMarkOutlivesWhatCannotBePruned(t *testing.T) {
	d := tempDir(t)
	run(t, d, 1)
	check(t, d.Finish(store.Lineage{}))
	write(t, file(d, 1, "manifest.shmrun"), preamble("SHMRUNMF", 3))
	o := lock(t, d)
	check(t, save(d, o, o.First(ranks)))
	check(t, o.Prune(1))
	read(t, file(d, 1, "rank-0.shmrun"))
	wantResume(t, d, 2)
}

func TestFinishLeavesOtherDirectoriesAlone(t *testing.T) {
	d := tempDir(t)
	check(t, d.Finish(store.Lineage{}))
	missing := at(t, filepath.Join(d.Path(), "missing"), store.OS{})
	check(t, missing.Finish(store.Lineage{}))
	if got := names(t, store.OS{}, d.Path()); got != nil {
		t.Errorf("left %v", got)
	}
	_, err := missing.Survey(store.Choice{})
	wantErr(t, err, fs.ErrNotExist)
}
