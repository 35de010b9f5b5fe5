//go:build linux

package test

import (
	"testing"

	"github.com/shmrun/shmrun/internal/test/killtest"
)

func TestKilledAndResumedOnAnyRanks(t *testing.T) {
	t.Parallel()
	program := t.TempDir() + "/resume"
	output(t, "", plain+"/bin/mpicc", "-O2", "testdata/resume.c", "-o", program)
	killtest.Run(t, plain+"/bin/shmrun", program)
}
