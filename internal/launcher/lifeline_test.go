//go:build linux

package launcher

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/shmrun/shmrun/internal/base/host"
)

// Older kernels kill every rank when one end of the lifeline is closed for good.
func TestNoEndOfTheLifelineClosesWhileTheJobRuns(t *testing.T) {
	const ranks = 3
	l, err := newLauncher(Spec{Programs: shell(ranks, "true")})
	if err != nil {
		t.Fatal(err)
	}
	defer l.streams.close()
	a, err := l.newAttempt()
	if err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Readlink(fmt.Sprint("/proc/self/fd/", a.lifeline.r.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	a.supervise(t.Context())
	open, _ := host.Descriptors("self")
	ends := slices.DeleteFunc(slices.Collect(maps.Values(open)), func(target string) bool { return target != pipe })
	if len(ends) != 2+ranks {
		t.Errorf("the launcher holds %d ends after its ranks have exited, want %d", len(ends), 2+ranks)
	}
	if err := a.close(t.Context()); err != nil || a.verdict != nil {
		t.Error(err, a.verdict)
	}
}
