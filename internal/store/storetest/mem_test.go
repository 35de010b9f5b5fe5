package storetest_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/shmrun/shmrun/internal/store/storetest"
)

func contents(mem *storetest.Mem, path string) string {
	f, err := mem.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return "missing"
	}
	b := make([]byte, 16)
	n, _ := f.ReadAt(b, 0)
	return string(b[:n])
}

func TestPowerCutLosesOnlyWhatWasNotSynced(t *testing.T) {
	mem := storetest.NewMem()
	f, err := mem.OpenFile("/f", os.O_WRONLY|os.O_CREATE)
	if err != nil {
		t.Fatal(err)
	}
	step := func(err error, want string) {
		t.Helper()
		if got := contents(mem.AfterKill().AfterPowerCut(nil), "/f"); err != nil || got != want {
			t.Fatalf("a power cut leaves %q (error %v), want %q", got, err, want)
		}
	}
	_, err = f.Write([]byte("ab"))
	step(err, "missing")
	if got := contents(mem.AfterKill(), "/f"); got != "ab" {
		t.Errorf("a kill leaves %q", got)
	}

	seen, rng := map[string]bool{}, rand.New(rand.NewPCG(1, 2))
	for range 200 {
		seen[contents(mem.AfterPowerCut(rng), "/f")] = true
	}
	for _, want := range []string{"missing", "", "a", "a\x00", "ab"} {
		if !seen[want] {
			t.Errorf("no power cut left %q", want)
		}
	}

	step(mem.SyncDir("/"), "")
	step(errors.Join(f.Sync(), f.Close()), "ab")
	step(mem.Rename("/f", "/g"), "ab")
	step(mem.SyncDir("/"), "missing")
}
