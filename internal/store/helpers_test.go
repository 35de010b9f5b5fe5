package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

const ranks = 2

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantErr(t testing.TB, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got error %v, want %v", err, target)
	}
}

func at(t testing.TB, path string, fsys store.FS) store.Dir {
	t.Helper()
	d, err := store.At(path, fsys)
	check(t, err)
	return d
}

func tempDir(t testing.TB) store.Dir { return at(t, t.TempDir(), storetest.Disk{}) }

func lock(t testing.TB, d store.Dir) *store.Owner {
	t.Helper()
	o, err := d.Lock()
	check(t, err)
	t.Cleanup(func() { check(t, o.Close()) })
	return o
}

// state is what a rank saves in a generation.
func state(number uint64, rank int) []store.Section {
	return []store.Section{
		{Label: store.Label{Kind: store.Raw, Name: "grid", Type: "[]uint8", Shape: 7}, Data: fmt.Appendf(nil, "%d/%d", number, rank)},
		{Label: store.Label{Kind: store.Message, Name: "\x00\xff"}, Data: []byte{}},
		{Label: store.Label{Kind: store.Encoded, Name: "m", Type: "map[int]int", Shape: 1 << 63}, Data: []byte{1, 2}},
	}
}

func save(d store.Dir, o *store.Owner, g store.Generation) error {
	for rank := range g.Ranks {
		if err := d.Write(g, rank, state(g.Number, rank)); err != nil {
			return err
		}
	}
	return o.Commit(g)
}

// run is a job that commits n generations and prunes nothing. It returns the last.
func run(t testing.TB, d store.Dir, n int) (last store.Generation) {
	t.Helper()
	o := lock(t, d)
	for g := o.First(ranks); n > 0; g, n = g.Next(), n-1 {
		check(t, save(d, o, g))
		last = g
	}
	check(t, o.Close())
	return last
}

// load reads a rank's file without calling Verify.
func load(d store.Dir, g store.Generation, rank int) (sections []store.Section, err error) {
	r, err := d.Open(g, rank)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	entries, err := r.Sections()
	if err != nil {
		return nil, err
	}
	sections = make([]store.Section, len(entries))
	for i, e := range entries {
		sections[i] = store.Section{Label: e.Label, Data: make([]byte, e.Size)}
		if err := r.Read(e, sections[i].Data); err != nil {
			return nil, err
		}
	}
	return sections, nil
}

func sameSections(a, b []store.Section) bool {
	return slices.EqualFunc(a, b, func(a, b store.Section) bool {
		return a.Label == b.Label && bytes.Equal(a.Data, b.Data)
	})
}

// resume returns the generation that a job would restore, or 0 for a fresh
// start, having checked its contents.
func resume(d store.Dir) (uint64, error) {
	s, err := d.Survey(store.Choice{})
	if err != nil || len(s.Committed) == 0 {
		return 0, err
	}
	var causes []error
	for _, c := range s.Committed {
		err := c.Err
		if err == nil {
			err = d.Verify(c.Generation)
		}
		if err != nil {
			causes = append(causes, err)
			continue
		}
		for rank := range c.Ranks {
			if got, err := load(d, c.Generation, rank); err != nil || !sameSections(got, state(c.Number, rank)) {
				return 0, errors.Join(fmt.Errorf("generation %d, rank %d holds %v", c.Number, rank, got), err)
			}
		}
		return c.Number, nil
	}
	return 0, d.NoneWhole(store.Choice{}, causes)
}

func wantResume(t testing.TB, d store.Dir, want uint64) {
	t.Helper()
	if got, err := resume(d); got != want || err != nil {
		t.Fatalf("resumed generation %d (error %v), want %d", got, err, want)
	}
}

// file returns the path of a file in a generation.
func file(d store.Dir, number uint64, name string) string {
	return filepath.Join(d.Path(), fmt.Sprintf("gen-%08d", number), name)
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	b, err := os.ReadFile(path)
	check(t, err)
	return b
}

func write(t testing.TB, path string, b []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, b, 0o666))
}

// spoil flips a bit in the data of rank 1.
func spoil(t testing.TB, d store.Dir, number uint64) {
	t.Helper()
	path := file(d, number, "rank-1.shmrun")
	b := read(t, path)
	b[64] ^= 1
	write(t, path, b)
}

// tree returns the name, time and contents of everything in d.
func tree(t testing.TB, d store.Dir) map[string]string {
	t.Helper()
	all := map[string]string{}
	check(t, filepath.WalkDir(d.Path(), func(path string, e fs.DirEntry, err error) error {
		check(t, err)
		info, err := e.Info()
		check(t, err)
		if all[path] = info.ModTime().String(); e.Type().IsRegular() {
			all[path] += string(read(t, path))
		}
		return nil
	}))
	return all
}

// wantRefusal checks that a job is refused, and that it changes nothing.
func wantRefusal(t testing.TB, d store.Dir, target error) {
	t.Helper()
	before := tree(t, d)
	o := lock(t, d)
	_, err := resume(d)
	wantErr(t, err, target)
	check(t, o.Close())
	if after := tree(t, d); !reflect.DeepEqual(before, after) {
		t.Fatalf("refusing changed the directory from\n%q\nto\n%q", before, after)
	}
}

func names(t testing.TB, fsys store.FS, path string) (list []string) {
	t.Helper()
	entries, err := fsys.ReadDir(path)
	check(t, err)
	for _, e := range entries {
		list = append(list, e.Name())
	}
	return list
}

// wantGens checks that d holds its lock file, these generations and no more.
func wantGens(t testing.TB, fsys store.FS, d store.Dir, numbers ...uint64) {
	t.Helper()
	var want []string
	for _, n := range numbers {
		want = append(want, fmt.Sprintf("gen-%08d", n))
	}
	if got := names(t, fsys, d.Path()); !slices.Equal(got, append(want, "lock.shmrun")) {
		t.Fatalf("the directory holds %v, want %v and the lock", got, want)
	}
}
