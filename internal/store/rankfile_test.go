package store_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

func raw(size int) store.Section {
	s := store.Section{Label: store.Label{Kind: store.Raw, Name: "grid"}, Data: make([]byte, size)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.Data)
	return s
}

func messages(n int) []store.Section {
	data := raw(8 * n).Data
	all := make([]store.Section, n)
	for i := range all {
		all[i] = store.Section{Label: store.Label{Kind: store.Message, Name: "envelope", Shape: uint64(i)}, Data: data[8*i:][:8]}
	}
	return all
}

func TestRoundTrip(t *testing.T) {
	long := store.Label{Kind: store.Communicator, Name: strings.Repeat("n", store.MaxName), Type: strings.Repeat("t", store.MaxName)}
	for name, sections := range map[string][]store.Section{
		"no sections":  nil,
		"no data":      {raw(0)},
		"buffer edges": {raw(256<<10 - 65), raw(1), raw(256 << 10), raw(0), raw(1<<20 + 1)},
		"longest text": {{Label: long}, {Label: long}, {Label: long}, raw(1)},
		"many":         messages(20_000),
	} {
		d := tempDir(t)
		g := store.Generation{Number: 1, Ranks: 1}
		check(t, d.Write(g, 0, sections))
		check(t, d.Verify(g))
		if got, err := load(d, g, 0); err != nil || !sameSections(got, sections) {
			t.Errorf("%s: read back something else (error %v)", name, err)
		}
	}
}

func TestRanksWriteAtOnce(t *testing.T) {
	d := tempDir(t)
	o := lock(t, d)
	g := o.First(8)
	errs := make([]error, g.Ranks)
	var wg sync.WaitGroup
	for rank := range g.Ranks {
		wg.Go(func() { errs[rank] = d.Write(g, rank, state(g.Number, rank)) })
	}
	wg.Wait()
	check(t, errors.Join(errs...))
	check(t, o.Commit(g))
	wantResume(t, d, 1)
}

func TestLargeSectionIsNeverCopied(t *testing.T) {
	var before, after runtime.MemStats
	d, s := tempDir(t), raw(16<<20)
	runtime.ReadMemStats(&before)
	check(t, d.Write(sample, 0, []store.Section{s}))
	r, err := d.Open(sample, 0)
	check(t, err)
	entries, err := r.Sections()
	check(t, err)
	check(t, errors.Join(r.Verify(), r.Read(entries[0], s.Data), r.Close()))
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 1<<20 {
		t.Errorf("writing, verifying and reading 16 MiB allocated %d bytes", n)
	}
}

func TestSmallSectionsShareSystemCalls(t *testing.T) {
	ops := 0
	d := at(t, "/", storetest.Hook(storetest.NewMem(), func(storetest.Op) error { ops++; return nil }))
	g := store.Generation{Number: 1, Ranks: 1}
	check(t, d.Write(g, 0, messages(100_000)))
	check(t, d.Verify(g))
	if ops > 100 {
		t.Errorf("writing and verifying 100,000 messages took %d file operations", ops)
	}
}

func TestBadArgumentsTouchNothing(t *testing.T) {
	d := tempDir(t)
	long := strings.Repeat("x", store.MaxName+1)
	one := func(l store.Label) []store.Section { return []store.Section{{Label: l}} }
	for want, err := range map[string]error{
		"number 0":           d.Write(store.Generation{Ranks: 1}, 0, nil),
		"rank count 0":       d.Verify(store.Generation{Number: 1}),
		"no rank 2":          d.Write(sample, 2, nil),
		"no rank -1":         d.Write(sample, -1, nil),
		"unknown kind 0":     d.Write(sample, 0, one(store.Label{})),
		"a name of 65536":    d.Write(sample, 0, one(store.Label{Kind: store.Raw, Name: long})),
		"type name of 65536": d.Write(sample, 0, one(store.Label{Kind: store.Raw, Type: long})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if got := names(t, store.OS{}, d.Path()); got != nil {
		t.Errorf("left %v", got)
	}
	if _, err := store.At("", store.OS{}); err == nil {
		t.Error("accepted an empty path")
	}
}

func TestRankWritesOnce(t *testing.T) {
	d := tempDir(t)
	check(t, d.Write(sample, 0, nil))
	wantErr(t, d.Write(sample, 0, nil), fs.ErrExist)

	g := run(t, d, 1)
	check(t, os.Remove(file(d, g.Number, "rank-0.shmrun")))
	if d.Write(g, 0, nil) == nil {
		t.Error("wrote into a committed generation")
	}
}

func TestReadChecksAgain(t *testing.T) {
	d := tempDir(t)
	r, err := d.Open(run(t, d, 1), 1)
	check(t, err)
	defer func() { check(t, r.Close()) }()
	entries, err := r.Sections()
	check(t, err)
	dst := make([]byte, entries[0].Size)
	if err := r.Read(entries[0], dst[1:]); err == nil || errors.Is(err, store.ErrDamaged) {
		t.Errorf("a short buffer gave %v", err)
	}
	check(t, os.Truncate(file(d, 1, "rank-1.shmrun"), 65))
	wantErr(t, r.Read(entries[0], dst), store.ErrDamaged)
	wantErr(t, r.Verify(), store.ErrDamaged)
}

// BenchmarkDurable compares a checkpoint of 256 MiB with a plain write and fsync.
// It alternates them, because a disk's speed drifts.
func BenchmarkDurable(b *testing.B) {
	d, sections := tempDir(b), []store.Section{raw(256 << 20)}
	o := lock(b, d)
	plainPath := filepath.Join(d.Path(), "plain")
	timed := func(f func()) float64 {
		start := b.Elapsed()
		f()
		return (b.Elapsed() - start).Seconds()
	}
	var plain, ours float64
	for g := o.First(1); b.Loop(); g = g.Next() {
		plain += timed(func() {
			f, err := os.Create(plainPath)
			check(b, err)
			_, err = f.Write(sections[0].Data)
			check(b, errors.Join(err, f.Sync(), f.Close()))
		})
		check(b, errors.Join(os.Remove(plainPath), store.OS{}.SyncDir(d.Path())))
		ours += timed(func() { check(b, errors.Join(d.Write(g, 0, sections), o.Commit(g))) })
		check(b, errors.Join(os.RemoveAll(file(d, g.Number, "")), store.OS{}.SyncDir(d.Path())))
	}
	b.ReportMetric(ours*1e9/float64(b.N), "ns/op")
	b.ReportMetric(ours/plain, "x-plain")
}

func BenchmarkMessages(b *testing.B) {
	for name, n := range map[string]int{"100k": 100_000, "1M": 1_000_000} {
		b.Run(name, func(b *testing.B) {
			d, sections := tempDir(b), messages(n)
			for g := (store.Generation{Number: 1, Ranks: 1}); b.Loop(); g = g.Next() {
				check(b, errors.Join(d.Write(g, 0, sections), d.Verify(g)))
				_, err := load(d, g, 0)
				check(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/message")
		})
	}
}
