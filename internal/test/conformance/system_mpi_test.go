//go:build mpi

package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/shmrun/shmrun/internal/test/colltest"
	"github.com/shmrun/shmrun/mpitest"
)

// With the tag the suite runs on the system's MPI alone.
func init() {
	colltest.ExactSums = true
	transports = []transport{{
		name: "mpi", option: mpitest.SystemMPI(), after: wantSkipExplained,
		lacks: []feature{oneProcess, sharedMemory, everyTag, peerDone, withdrawnSends, fixedOrder},
	}}
}

// wantSkipExplained fails a skipped test unless the table of differences names it.
// One row covers all the subtests that repeat their test under another tuning.
func wantSkipExplained(t *testing.T) {
	test, _, _ := strings.Cut(t.Name(), "/")
	needed, _ := declared.Load(test)
	ofTest, _ := needed.([]feature)
	whole := slices.ContainsFunc(ofTest, func(f feature) bool { return slices.Contains(transports[0].lacks, f) })
	retuned := !whole && slices.Contains(needsOf(t), sharedMemory)
	if t.Skipped() && !retuned && !slices.Contains(listedAsSkipped(t), test) {
		t.Errorf("it is skipped, but no row of the table in %s names it", differences)
	}
}
