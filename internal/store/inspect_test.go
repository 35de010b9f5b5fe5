package store_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/store"
	"github.com/shmrun/shmrun/internal/store/storetest"
)

func TestInspect(t *testing.T) {
	d := tempDir(t)
	expect := func(target error, lines ...string) {
		t.Helper()
		var out strings.Builder
		wantErr(t, d.Inspect(&out, func(g store.Generation) error { _, err := fmt.Fprintln(&out, "described", g.Number); return err }), target)
		for _, line := range lines {
			if !regexp.MustCompile(`(?m)^` + strings.ReplaceAll(line, " ", " +") + `$`).MatchString(out.String()) {
				t.Fatalf("no line matches %q in:\n%s", line, &out)
			}
		}
	}
	wantErr(t, at(t, d.Path()+"/missing", store.OS{}).Inspect(io.Discard, nil), fs.ErrNotExist)
	write(t, d.Path()+"/notes.txt", nil)
	expect(store.ErrNotCheckpoint)
	run(t, d, 0)
	expect(nil, "Nothing is committed.*")

	check(t, d.Write(run(t, d, 2).Next(), 0, nil))
	o := lock(t, d) // a running job is no obstacle
	expect(nil, "3 - - - not committed", `2 \S+ 2 10 whole`, `1 \S+ 2 10 whole`, ".* from generation 2.")
	spoil(t, d, 2)
	expect(store.ErrDamaged, `2 \S+ 2 - damaged`, ".* from generation 1.", "described 1")
	check(t, os.Remove(file(d, 1, "manifest.shmrun")))
	expect(store.ErrDamaged, "1 - - - damaged", "No generation is whole.*")
	write(t, file(d, 1, "manifest.shmrun"), preamble("SHMRUNMF", 3))
	expect(store.ErrVersion, "1 - - - newer format", "A newer release .*")
	check(t, o.Finish())
	expect(store.ErrDamaged, "2 .* damaged, of a finished job", "The job finished.*")
}

func TestInspectBesidePruning(t *testing.T) {
	for k, pruned := 1, true; pruned; k++ {
		mem := storetest.NewMem()
		d := at(t, "/ckpt", mem)
		run(t, d, 2)
		o := lock(t, d)
		ops := 0
		pruned = false
		check(t, at(t, "/ckpt", storetest.Hook(mem, func(storetest.Op) error {
			if ops++; ops == k {
				check(t, save(d, o, o.First(ranks)))
				check(t, o.Prune(1))
				pruned = true
			}
			return nil
		})).Inspect(io.Discard, d.Verify))
	}
}
