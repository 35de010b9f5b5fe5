package conformance

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpitest"
)

// raise sets a flag that ranks can wait for without calling package mpi.
func raise(t testing.TB, flag ...any) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(mpitest.SharedDir(t), fmt.Sprint(flag...)), nil, 0o666))
}

// stayAwayUntil keeps the caller out of package mpi until a flag is raised.
func stayAwayUntil(t testing.TB, flag ...any) {
	path := filepath.Join(mpitest.SharedDir(t), fmt.Sprint(flag...))
	for errorOf(os.Stat(path)) != nil {
		select {
		case <-time.After(200 * time.Microsecond):
		case <-t.Context().Done():
			t.FailNow()
		}
	}
}

// dawdle lets the other ranks get ahead, by a random distance.
func dawdle() {
	for range rand.IntN(3) * rand.IntN(50) {
		runtime.Gosched()
	}
}
