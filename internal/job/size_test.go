//go:build linux

package job

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/shmrun/shmrun/internal/base/host"
)

// limits has, for each rank of the role confined, a limit and what it must do.
var limits = []struct {
	name     string
	resource int
	counter  string // of what is already used, in /proc/self/status
	tries    []func(name string) error
}{
	{"ulimit -v", unix.RLIMIT_AS, "VmSize:", []func(string) error{fits(Create, 1), fits(Create, 64), fits(Local, 4), cannotFit}},
	{"ulimit -f", unix.RLIMIT_FSIZE, "", []func(string) error{fits(Create, 1), fits(Create, 64), cannotFit}},
	{"ulimit -d", unix.RLIMIT_DATA, "VmData:", []func(string) error{fits(Local, 4), privateIsRefused}},
}

const headroom = 500 * mib

func confined(m *Member) error {
	limit := limits[m.Rank()]
	var kib uint64
	if _, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), limit.counter); limit.counter != "" {
		must(fmt.Sscan(rest, &kib))
	}
	size := kib<<10 + headroom
	err := unix.Setrlimit(limit.resource, &unix.Rlimit{Cur: size, Max: size})
	for _, try := range limit.tries {
		err = errors.Join(err, try(limit.name))
	}
	return err
}

func wantText(err error, texts ...string) error {
	for _, text := range texts {
		if !strings.Contains(fmt.Sprint(err), text) {
			return fmt.Errorf("got %w, want an error with %q", err, text)
		}
	}
	return nil
}

func fits(construct func(Config) (*Job, error), ranks int) func(string) error {
	return func(name string) error {
		j, err := construct(Config{Ranks: ranks})
		if err != nil {
			return err
		}
		_, _, err = j.Heap().Alloc(2*mib, true)
		_, _, refusal := j.Heap().Alloc(headroom, true)
		if err = errors.Join(err, wantText(refusal, "set by "+name)); j.InProcess() {
			return err
		}
		return errors.Join(err, j.Close())
	}
}

func cannotFit(name string) error {
	_, many := Create(Config{Ranks: 400})
	_, large := Create(Config{Ranks: 1, Tuning: "heap=1g"})
	return errors.Join(wantText(many, name, "fewer ranks"), wantText(large, name, "heap=SIZE"))
}

func privateIsRefused(name string) error {
	_, err := Private(headroom)
	return wantText(err, name)
}

func TestDefaultHeapFitsTheLimits(t *testing.T) {
	if host.Tightest(host.SpareMemory(), host.AddressSpace(), host.FileSize()).Left < 2*headroom {
		t.Skip("a tighter limit is in force")
	}
	// The race detector brings in glibc, which would take 64 MiB of the headroom for each new thread.
	t.Setenv("MALLOC_ARENA_MAX", "1")
	play(t, create(t, withHeap(len(limits), 0)), "confined", 0, 1, 2)()
}
